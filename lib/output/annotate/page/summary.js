// The header, and the cards that say why the kernel needs its registers.

const MOST_FINDINGS = 100;
const LIMITERS = { vgprs: "VGPRs", sgprs: "SGPRs", lds: "LDS" };

const placeLink = (kernel, place) => button(kernel.placeName(place), () => jump(place));
const rowLink = (kernel, row) => button(kernel.rowName(row), () => jump(kernel.atRow(row),
  kernel.isCompiled ? "instructions" : undefined));
const registerLinks = text => joined(text.split(", ").map(
  run => button(run, () => chooseRegister(firstRegister(run)))), ", ");

function figure(name, className, value, unit, detail) {
  return element("div", `card ${className}`, element("dt", "", name),
    element("dd", "", element("b", "", value), unit && ` ${unit}`), element("dd", "", detail));
}

function registerFigure(kernel, file) {
  const { allocated, declared, referenced, live, atLeast } = kernel;
  const held = live && `${atLeast}${live[file]} live`;
  // The descriptor has one count for both kinds of vector register.
  if (!allocated || file === "agprs")
    return figure(`${NOUNS[file]}s`, file, `${atLeast}${referenced[file]}`, "referenced", held);
  const withAgprs = file === "vgprs" && kernel.shared_vector_file && referenced.agprs;
  const made = figure(`${NOUNS[file]}s`, file, `${allocated[file]}`,
    withAgprs ? "allocated, with AGPRs" : "allocated",
    present([held, `${atLeast}${referenced[file]} referenced`]).join(", "));
  if (declared) made.title = `${declared[file]} declared${declared.exact ? "" : ", as encoded"}`;
  return made;
}

function wavesFigure({ occupancy, next_wave: step, max_waves_per_simd: most }) {
  const isSpilling = step?.already_spills;
  const next = !isSpilling && step;
  if (!occupancy) return figure("Waves per SIMD", "", "?", most && `of ${most}`, "no descriptor");
  const shed = next && present([
    next.shed_vgprs && counted(next.shed_vgprs, "VGPR"),
    next.shed_sgprs && counted(next.shed_sgprs, "SGPR"),
    next.shed_lds_bytes && `${number(next.shed_lds_bytes)} B of LDS`]).join(" and ");
  const limit = occupancy.limited_by === "none" ? "the most that the device runs"
    : `limited by ${LIMITERS[occupancy.limited_by] ?? "the workgroup size"}`;
  return figure("Waves per SIMD", "", `${occupancy.exact ? "" : "at most "}${occupancy.waves_per_simd}`,
    `of ${most}`, [limit, next && `; shed ${shed} for ${next.waves_per_simd}`,
      isSpilling && "; it already spills"]);
}

function memoryFigures(kernel) {
  const bytes = (name, count, isOpen, detail) => count === null
    ? figure(name, "", "?", "", "not declared")
    : figure(name, "", `${isOpen ? "at least " : ""}${number(count)}`, "B", detail);
  const added = kernel.launch_config.lds_bytes;
  const lacksLds = kernel.needs_launch_lds && added === null;
  const coverage = kernel.lds_coverage;
  const total = Object.values(coverage ?? {}).reduce((sum, count) => sum + count, 0);
  return [
    bytes("LDS", kernel.lds_bytes === null ? null : kernel.lds_bytes + added, lacksLds,
      [lacksLds ? "the launch adds more" : added ? `${number(added)} from the launch` : "per workgroup",
        coverage && `; ${coverage.judged} of ${counted(total, "instruction")} checked for races`]),
    bytes("Scratch", kernel.scratch_bytes, kernel.dynamic_stack,
      kernel.dynamic_stack ? "the stack is dynamic" : "per work-item"),
  ];
}

function drawHeader(kernel) {
  document.title = `${kernel.demangled}: live registers`;
  fill(byId("name"), kernel.demangled).classList.toggle("long", kernel.demangled.length > 60);
  const findings = kernel.findings.length && button(counted(kernel.findings.length, "finding"),
    () => byId("findings").scrollIntoView({ block: "nearest" }));
  if (findings)
    findings.classList.add(kernel.findings.some(one => one.severity === "error") ? "error" : "warning");
  fill(byId("origin"), joined([kernel.target, `wave${kernel.wave_size}`, baseName(kernel.file),
    kernel.member && baseName(kernel.member), counted(kernel.rows.length, "instruction"),
    findings], " · "));
  fill(byId("figures"), kernel.files.map(file => registerFigure(kernel, file)),
    memoryFigures(kernel), wavesFigure(kernel));
  fill(byId("bounds"), kernel.lower_bound_rows.map((row, index) => element("p", "notice bound",
    element("b", "", "The counts are a lower bound: "), "at ", rowLink(kernel, row),
    `, ${describeBound(kernel.lower_bounds[index])}`)));
}

function historyOf(kernel, { written_at: first, last_written_at: last, read_at: read }) {
  const written = first === null ? "as at launch" : kernel.rowName(first) === kernel.rowName(last)
    ? ["written at ", rowLink(kernel, first)]
    : ["written from ", rowLink(kernel, first), " to ", rowLink(kernel, last)];
  return [written, read === null ? ", never read" : [", next read at ", rowLink(kernel, read)]];
}

function groupRow(kernel, group, most, isSpilled) {
  const file = FILES[group.file];
  const count = element("span", "count", counted(group.count, NOUNS[file]));
  count.style.setProperty("--share", `${100 * group.count / most}%`);
  const name = group.name && element("b", "", group.name);
  const place = group.source_line !== null && placeLink(kernel, kernel.atLine(group.source_line));
  const registers = !isSpilled && registerLinks(group.registers);
  const row = (...parts) => element("div", `group ${file}`, count, parts);
  if (!kernel.isCompiled && !isSpilled)
    return row(element("div", "", name, " ", registers),
      element("small", "", historyOf(kernel, group)));
  const title = name ? [name, " ", place]
    : place ? ["made at ", place] : "from the launch, or from no line";
  return row(element("div", "", title, element("small", "", registers)));
}

/** The largest groups of vector and of scalar registers, each with the others folded away. */
function groupRows(kernel, groups, room, isSpilled) {
  const most = largest(groups, group => group.count);
  const rowsOf = some => some.map(group => groupRow(kernel, group, most, isSpilled));
  return ["vector register", "SGPR"].map((noun, isScalar) => {
    const sorted = groups.filter(group => (group.file === "s") === Boolean(isScalar))
      .sort((one, other) => other.count - one.count);
    const rest = sorted.length > room[isScalar] + 1 ? sorted.splice(room[isScalar]) : [];
    const others = rest.reduce((sum, group) => sum + group.count, 0);
    return [rowsOf(sorted), others &&
      element("details", "", element("summary", "", counted(others, `other ${noun}`)), rowsOf(rest))];
  });
}

function card(id, heading, ...content) {
  return present(content).length &&
    Object.assign(element("section", "card", element("h2", "", heading), content), { id });
}

function peakCard(kernel) {
  const place = kernel.atPeak();
  if (place.row === null) return null;
  const row = kernel.rows[place.row];
  const text = kernel.lines[place.line]?.text.trim() || (row.labelled_text ?? row.text);
  return card("peak", ["The peak is at ", placeLink(kernel, place)], element("code", "excerpt", text),
    element("p", "dim", `Live there: ${kernel.describeLive(row.live)}`),
    groupRows(kernel, kernel.peak.groups, kernel.isCompiled ? [6, 1] : [8, 2], false));
}

function spillCard(kernel) {
  const total = (place, isReload) => kernel.rows.reduce((sum, { spill }) =>
    sum + (spill?.place === place && spill.reload === isReload ? spill.registers : 0), 0);
  const lines = [["scratch", "VGPR", "scratch"], ["lane", "SGPR", "lanes"], ["agpr", "VGPR", "AGPRs"]]
    .map(([place, noun, name]) => total(place, false) &&
      `${counted(total(place, false), noun)} to ${name}, and ${number(total(place, true))} reloaded`);
  const [out, back] = [total("agpr-copy", false), total("agpr-copy", true)];
  return card("spills", "Spills", present(lines).map(line => element("p", "dim", line)),
    kernel.isCompiled && groupRows(kernel, kernel.spilled, [3, 1], true),
    out + back && element("p", "dim",
      `${out} copied to AGPRs and ${back} back, which the compiler does not count as spills`));
}

function scratchCard(kernel) {
  const { scratch_text: text, private_access_row: row } = kernel;
  return card("scratch", "Scratch", text && element("p", "dim", text,
    row !== null && ["; first used at ", placeLink(kernel, kernel.atRow(row))]));
}

function findingCard(kernel) {
  const rest = kernel.findings.length - MOST_FINDINGS;
  return card("findings", counted(kernel.findings.length, "finding"),
    kernel.findings.slice(0, MOST_FINDINGS).map(finding => {
      const place = kernel.atFinding(finding);
      return element("p", `notice ${finding.severity}`, element("b", "", finding.rule), " ",
        place ? placeLink(kernel, place) : describeLocation(finding.location),
        element("br"), finding.message);
    }), rest > 0 && element("p", "dim", `${number(rest)} more are in the listing.`));
}

function drawSummary(kernel) {
  const paragraphs = texts => texts.map(text => element("p", "", text));
  const hint = !kernel.lines.length && "compile with -g to see variables and source lines here";
  fill(byId("summary"), card("advice", "Advice", paragraphs(kernel.advice?.text ?? [])),
    peakCard(kernel), spillCard(kernel), scratchCard(kernel), findingCard(kernel),
    card("launch", "At launch", kernel.launch.map(({ registers, meaning }) =>
      element("div", "pair", element("code", "", registerLinks(registers)), meaning))),
    card("unreferenced", "Allocated, but never named",
      kernel.unreferenced.length && element("code", "", kernel.unreferenced.join(", "))),
    card("remarks", "Notes", paragraphs(present([kernel.remarks, hint])))).scrollTop = 0;
}
