// The live registers along the kernel. A pixel that stands for several rows shows their most.

const PEAK_REACH = 14; // A click this many pixels from the peak means the peak.
const LABEL_HEIGHT = 12;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return fill(made, children);
}

class Plot {
  constructor(kernel) {
    this.kernel = kernel;
    const isStacked = kernel.shared_vector_file;
    this.series = [
      { file: "sgprs", name: "SGPRs", valueOf: live => live.sgprs },
      kernel.referenced.agprs && {
        file: "agprs", name: isStacked ? "VGPRs + AGPRs" : "AGPRs",
        valueOf: live => live.agprs + (isStacked ? live.vgprs : 0),
      },
      { file: "vgprs", name: "VGPRs", valueOf: live => live.vgprs },
    ].filter(Boolean);
    const rowsWith = test => kernel.rows.flatMap((row, index) => test(row) ? [[index, index]] : []);
    const findings = severity => kernel.findings
      .filter(finding => finding.severity === severity && finding.row !== null)
      .map(({ row }) => [row, row]);
    this.loops = rowsWith(row => row.loop_depth);
    this.lanes = Object.entries({
      spill: rowsWith(row => row.spill?.reload === false), reload: rowsWith(row => row.spill?.reload),
      error: findings("error"), warning: findings("warning"),
    }).filter(([, ranges]) => ranges.length);

    // The next step of occupancy is shown only if that does not flatten the curves.
    const highest = largest(this.series,
      ({ valueOf }) => largest(kernel.rows, row => valueOf(row.live)));
    const step = kernel.occupancy_steps.find(step => step.vgprs >= highest)?.vgprs;
    this.most = Math.max(step <= highest * 1.3 ? step : highest, 1);

    const key = (className, text) => element("span", "", element("i", className), text);
    fill(byId("plot-legend"), this.series.map(({ file, name }) => key(file, name)).reverse(),
      this.loops.length && key("loop", "loop"), this.lanes.map(([name]) => key(name, name)));
    this.draw();
  }

  x(row) { return this.left + row / Math.max(this.kernel.rows.length, 1) * this.span; }
  y(value) { return this.bottom - value / this.most * (this.bottom - this.top); }

  /** One path for ranges of rows, in which those that touch on the screen are joined. */
  boxes(className, ranges, top, height) {
    const spans = [];
    for (const [first, last] of ranges.toSorted((one, other) => one[0] - other[0])) {
      const [left, right] = [this.x(first), Math.max(this.x(last + 1), this.x(first) + 1.5)];
      if (spans.length && left <= spans.at(-1)[1]) spans.at(-1)[1] = right;
      else spans.push([left, right]);
    }
    const d = spans.map(([left, right]) => `M${left},${top}H${right}v${height}H${left}z`).join("");
    return shape("path", { class: className, d });
  }

  curve({ file, valueOf }) {
    const { rows } = this.kernel;
    const stride = Math.max(Math.floor(rows.length / this.span), 1);
    let d = "";
    for (let first = 0; first < rows.length; first += stride) {
      const some = rows.slice(first, first + stride);
      const y = this.y(largest(some, row => valueOf(row.live)));
      d += `${first ? "V" : `M${this.left},`}${y}H${this.x(first + some.length)}`;
    }
    return d && [
      file !== "sgprs" &&
        shape("path", { class: `area ${file}`, d: `${d}V${this.bottom}H${this.left}z` }),
      shape("path", { class: `curve ${file}`, d }),
    ];
  }

  /** Lines at the steps of occupancy, and at round numbers where there are no steps. */
  grid(steps) {
    const unit = 2 ** Math.max(Math.ceil(Math.log2(this.most / 4)), 0);
    const round = [0, 1, 2, 3, 4].map(index => ({ vgprs: index * unit }))
      .filter(({ vgprs }) => vgprs <= this.most &&
        !(vgprs > steps[0]?.vgprs && vgprs < steps.at(-1).vgprs));
    const taken = [];
    const levels = [...steps.toReversed(), { vgprs: this.most }, ...round];
    return levels.map(({ vgprs, waves_per_simd: waves }) => {
      const y = Math.round(this.y(vgprs)) + 0.5;
      if (taken.some(other => Math.abs(other - y) < LABEL_HEIGHT)) return null;
      taken.push(y);
      return [
        shape("path", { class: "grid", d: `M${this.left},${y}h${this.span}` }),
        shape("text", { class: "scale", x: this.left - 5, y: y + 4, "text-anchor": "end" }, `${vgprs}`),
        waves && shape("text", { x: this.left + this.span + 5, y: y + 4 }, counted(waves, "wave")),
      ];
    });
  }

  peakMarker() {
    const x = this.x(this.kernel.peak.row + 0.5);
    const middle = clamp(x, 20, this.width - 20);
    return shape("g", { id: "peak-marker" },
      shape("rect", { x: x - 1, y: 8, width: 2, height: this.bottom - 8 }),
      shape("rect", { x: middle - 20, y: 0, width: 40, height: 15, rx: 4 }),
      shape("text", { x: middle, y: 11, "text-anchor": "middle" }, "peak"));
  }

  draw() {
    const plot = byId("plot");
    const { width, height } = plot.getBoundingClientRect();
    const steps = this.kernel.occupancy_steps.filter(step => step.vgprs <= this.most);
    Object.assign(this, { width, left: 28, top: 20, bottom: height - 7 - 6 * this.lanes.length });
    this.span = Math.max(width - this.left - (steps.length ? 58 : 6), 1);
    this.overlay = shape("g", {});
    this.held = shape("g", {});
    this.heldTrack = null;
    fill(plot, this.boxes("loop", this.loops, this.top - 4, this.bottom - this.top + 4), this.held,
      this.grid(steps), this.series.map(series => this.curve(series)),
      this.lanes.map(([name, ranges], index) =>
        this.boxes(`ticks ${name}`, ranges, this.bottom + 3 + 6 * index, 5)),
      this.overlay, this.kernel.rows.length && this.peakMarker());
  }

  mark(row, track) {
    if (track !== this.heldTrack)
      fill(this.held, track && this.boxes("held", track.ranges, this.top, this.bottom - this.top));
    this.heldTrack = track;
    fill(this.overlay, row !== null &&
      shape("path", { class: "cursor", d: `M${this.x(row + 0.5)},${this.top - 4}V${this.bottom}` }));
  }

  rowAt({ clientX, target }) {
    const { rows, peak } = this.kernel;
    const x = clientX - byId("plot").getBoundingClientRect().left;
    if (target.closest("#peak-marker") || Math.abs(x - this.x(peak.row + 0.5)) <= PEAK_REACH)
      return peak.row;
    return clamp(Math.floor((x - this.left) / this.span * rows.length), 0, rows.length - 1);
  }
}
