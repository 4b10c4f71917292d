// A table of text that stays quick with very many lines.
//
// All of the text is in the document, so that the browser can select, copy and search it. To keep
// that cheap, a chunk of lines has one text node for each column, and is laid out only when it is
// in view. The nodes never change, since that would lose a selection: colours are highlights, and
// the backgrounds are bands behind the text. Both are made only for the lines in view.

const LINE_HEIGHT = 19;
const CHUNK_LINES = 128;

/** An entry must take one line, whatever the input holds. */
const oneLine = text => text.replaceAll("\t", "    ").replace(/[\0-\x1f\u2028\u2029]/g, "\ufffd");

class Listing {
  /**
   * A column has a `heading`, a `className`, and `cell(entry)`, which gives its text. An entry has
   * a `text` and a `place`, and may have `notices` to stand below it. `tokensOf(entry)` gives the
   * spans to colour. `notices` stand above all entries.
   */
  constructor({ columns, heading, entries, tokensOf, notices }) {
    Object.assign(this, { entries, tokensOf, chunks: [], painted: [], box: byId("listing") });
    let gutter = 0;
    this.columns = columns.map(column => {
      const cells = entries.map(entry => String(column.cell(entry) ?? ""));
      const width = Math.max(column.heading.length, largest(cells, cell => cell.length)) + 1;
      gutter += width;
      return { ...column, cells, width, right: gutter };
    });
    const headings = this.makeStrip("headings", column => column.heading, heading);
    this.sheet = element("div", "sheet", headings, notices);
    this.sheet.style.width = `${gutter + 10 + largest(entries, entry => entry.text.length)}ch`;
    this.sheet.style.setProperty("--gutter", `${gutter}ch`);
    this.box.style.setProperty("--line-height", `${LINE_HEIGHT}px`);
    for (let first = 0, end = 1; end <= entries.length; ++end) {
      const { notices = [] } = entries[end - 1];
      if (!notices.length && end - first < CHUNK_LINES && end < entries.length) continue;
      this.addChunk(first, end);
      for (const notice of notices) this.sheet.append(notice);
      first = end;
    }
  }

  makeStrip(className, textOf, code) {
    const cells = this.columns.map(column => {
      const made = element("div", `cells ${column.className ?? ""}`, textOf(column));
      made.style.width = `${column.width}ch`;
      return made;
    });
    return element("div", className, cells, element("div", "code", code));
  }

  addChunk(first, end) {
    let length = 0;
    const texts = this.entries.slice(first, end).map(entry => {
      entry.start = length;
      length += entry.text.length + 1;
      return entry.text;
    });
    // An empty last line would be dropped from a copy.
    const text = new Text(texts.join("\n") + (texts.at(-1) ? "" : "\n"));
    const node = this.makeStrip("chunk", column => column.cells.slice(first, end).join("\n"), text);
    const bands = element("div", "bands");
    node.prepend(bands);
    node.style.height = `${(end - first) * LINE_HEIGHT}px`;
    this.sheet.append(node);
    this.chunks.push({ first, end, node, text, bands });
  }

  /** The text that is shown with an entry besides its own: its line or offset, and its notices. */
  besideText(index) {
    const { notices = [] } = this.entries[index];
    const where = this.columns[0].cells[index];
    // A bare number is a line's, and would match the digits of any search.
    return [where.startsWith("+") && where, notices.map(notice => notice.textContent)]
      .flat().filter(Boolean).join("\n");
  }

  chunkOf(index) { return this.chunks[lastAtMost(this.chunks, index, chunk => chunk.first)]; }

  topOf(index) {
    const chunk = this.chunkOf(index);
    return chunk.node.offsetTop + (index - chunk.first) * LINE_HEIGHT;
  }

  indexAt(top) {
    const chunk = this.chunks[lastAtMost(this.chunks, top, ({ node }) => node.offsetTop)];
    const index = chunk.first + Math.floor((top - chunk.node.offsetTop) / LINE_HEIGHT);
    return clamp(index, chunk.first, chunk.end - 1);
  }

  rangeOf(index, { start, end }) {
    const { text } = this.chunkOf(index);
    const range = new Range();
    range.setStart(text, this.entries[index].start + start);
    range.setEnd(text, this.entries[index].start + end);
    return range;
  }

  /** The entry under the pointer and the token there, if any. */
  hit({ target, clientX, clientY }) {
    if (!target.closest(".chunk")) return {};
    const index = this.indexAt(clientY - this.sheet.getBoundingClientRect().top);
    const token = this.tokensOf(this.entries[index]).find(token => {
      const { left, right } = this.rangeOf(index, token).getBoundingClientRect();
      return left <= clientX && clientX <= right;
    });
    return { entry: this.entries[index], token };
  }

  /** A step scrolls no further than it must, and a jump puts the entry in the middle. */
  reveal(index, isJump) {
    const { box } = this;
    const top = this.topOf(index);
    const [least, most] = [top + LINE_HEIGHT - box.clientHeight, top - LINE_HEIGHT];
    box.scrollTop = isJump ? (least + most) / 2 : clamp(box.scrollTop, least, most);
  }

  revealSideways(index, span) {
    const { left, right } = this.rangeOf(index, span).getBoundingClientRect();
    const edge = this.box.getBoundingClientRect().left;
    if (left < edge || right > edge + this.box.clientWidth)
      this.box.scrollLeft += left - edge - this.box.clientWidth / 3;
  }

  /** `bandOf(entry, index)` gives the element behind a line. `found` is a match of a search. */
  paint(bandOf, found) {
    if (!this.entries.length) return;
    const margin = 10 * LINE_HEIGHT;
    const first = this.indexAt(this.box.scrollTop - margin);
    const last = this.indexAt(this.box.scrollTop + this.box.clientHeight + margin);
    for (const band of this.painted.splice(0)) band.remove();
    const ranges = new Map();
    for (let index = first; index <= last; ++index) {
      const chunk = this.chunkOf(index);
      const band = bandOf(this.entries[index], index);
      band.style.top = `${(index - chunk.first) * LINE_HEIGHT}px`;
      this.painted.push(chunk.bands.appendChild(band));
      for (const token of this.tokensOf(this.entries[index]))
        addTo(ranges, token.kind, this.rangeOf(index, token));
    }
    if (found) addTo(ranges, "found", this.rangeOf(found.index, found));
    // A browser without highlights shows the same text in one colour.
    CSS.highlights?.clear();
    for (const [kind, spans] of ranges) CSS.highlights?.set(kind, new Highlight(...spans));
  }
}
