// A kernel of the JSON, with the names of its places.
//
// A row is an instruction. A line is a line of what the author wrote: of the compiled source if
// there is debug information, and else of the assembly. A place has an index of each, and either
// may be null, since some lines make no code and some code has no line.

class Kernel {
  constructor(json) {
    Object.assign(this, json);
    this.isAssembly = this.rows.some(row => "source" in row);
    this.isCompiled = this.source_lines.length > 0;
    this.files = Object.values(FILES).filter(file => file !== "agprs" || this.referenced.agprs);
    this.atLeast = this.referenced.exact ? "" : "at least ";
    this.starts = this.rows.flatMap((row, index) => row.symbol ? [index] : []);
    this.lines = this.isCompiled ? this.source_lines : this.linesOfAssembly();
    this.nameFiles();
    this.linkLines();
  }

  linesOfAssembly() {
    const lines = new Map();
    const lineAt = (line, text) => lines.get(line) ?? lines.set(line, {
      file: this.file, line, text, instructions: 0, live: { vgprs: 0, agprs: 0, sgprs: 0 },
      spills: 0, reloads: 0, loop_depth: 0,
    }).get(line);
    for (const row of this.rows.filter(row => "source" in row)) {
      const line = lineAt(row.line, row.source);
      ++line.instructions;
      for (const file of this.files) line.live[file] = Math.max(line.live[file], row.live[file]);
      line.loop_depth = Math.max(line.loop_depth, row.loop_depth ?? 0);
      if (row.spill) line[row.spill.reload ? "reloads" : "spills"] += row.spill.registers;
    }
    // A finding or a note may be about a directive, which makes no row. A note on an instruction
    // leads to that instruction's row instead.
    const directives = this.findings.flatMap(
      finding => [finding, ...finding.notes.filter(note => note.location.offset === null)]);
    for (const { location } of directives)
      if (this.isAssembly && location.line && location.file === this.file)
        lineAt(location.line, location.text?.trim() ?? "");
    return [...lines.values()].sort((one, other) => one.line - other.line);
  }

  /** A file goes by the shortest end of its path that tells it from the others. */
  nameFiles() {
    const paths = [...new Set(this.lines.map(line => line.file))];
    const end = (path, length) => path.split(/[\\/]/).slice(-length).join("/");
    this.fileNames = new Map(paths.map(path => {
      let length = 1;
      const isShared = other => other !== path && end(other, length) === end(path, length);
      while (length < path.length && paths.some(isShared)) ++length;
      return [path, end(path, length)];
    }));
  }

  /** A line of assembly leads to its first row, and a compiled line to its fullest. */
  linkLines() {
    const indexes = new Map(this.lines.map((line, index) => [line.line, index]));
    const weight = row => this.rows[row].live.vgprs + this.rows[row].live.agprs;
    this.rowsOfLine = this.lines.map(() => []);
    this.lineOfRow = this.rows.map((row, index) => {
      const line = (this.isCompiled ? row.source_line : indexes.get(row.line)) ?? null;
      this.rowsOfLine[line]?.push(index);
      return line;
    });
    this.rowOfLine = this.rowsOfLine.map(rows => {
      if (!this.isCompiled || !rows.length) return rows[0] ?? null;
      if (rows.includes(this.peak.row)) return this.peak.row;
      return rows.reduce((best, row) => weight(row) > weight(best) ? row : best);
    });
  }

  atRow(row) { return { row, line: this.lineOfRow[row] ?? null }; }
  atLine(line) { return { row: this.rowOfLine[line], line }; }
  atPeak() { return this.atRow(this.rows.length ? this.peak.row : null); }

  /** Where a finding stands, or null if the page does not have its place. */
  atFinding({ row, location }) {
    if (row !== null) return this.atRow(row);
    const line = this.lines.findIndex(
      ({ file, line }) => file === location.file && line === location.line);
    return line < 0 ? null : this.atLine(line);
  }

  /** The place of a note's location, or null if the page does not have it. */
  atLocation(location) {
    const { symbol, offset } = location;
    const place = symbol && offset !== null && this.locate(`${symbol}+0x${offset.toString(16)}`);
    return place || this.atFinding({ row: null, location });
  }

  lineName(index) {
    const { file, line } = this.lines[index];
    return `${this.fileNames.get(file)}:${line}`;
  }

  /** An offset in a callee has the callee's symbol before it. */
  offsetName(row) {
    const start = this.starts[lastAtMost(this.starts, row)];
    return `${start ? this.rows[start].symbol : ""}+0x${this.rows[row].offset.toString(16)}`;
  }

  rowName(row) {
    return "source" in this.rows[row] ? `line ${this.rows[row].line}` : this.offsetName(row);
  }

  placeName({ row, line }) { return line === null ? this.rowName(row) : this.lineName(line); }

  describeLive(live) {
    return this.atLeast + this.files.map(file => counted(live[file], NOUNS[file])).join(", ");
  }

  /**
   * The place of "34", "file.hip:34", "+0x750", "callee+0x10" or a label, or null. A line that
   * the page does not have gives the next one, with `isNear` set. Compiler output has two kinds
   * of line numbers, and a bare number is of the kind that `view` shows.
   */
  locate(text, view, currentLine = null) {
    const atRow = row => row < 0 ? null : this.atRow(row);
    const offset = /^(?:(.*)\+)?0x([\da-f]+)$/i.exec(text);
    if (offset) {
      const name = `${offset[1] === this.rows[0]?.symbol ? "" : offset[1] ?? ""}+0x`;
      const value = parseInt(offset[2], 16);
      return atRow(this.rows.findIndex(
        (row, index) => row.offset === value && this.offsetName(index).startsWith(name)));
    }
    const [, file, digits] = /^(?:(.+):|line )?(\d+)$/.exec(text) ?? [];
    if (!digits) return atRow(this.rows.findIndex(
      row => row.label === text || row.symbol === text || row.own_labels?.includes(text)));

    const wanted = Number(digits);
    const nearest = (items, accepts, placeOf) => {
      let best = null;
      items.forEach((item, index) => {
        if (accepts(item) && item.line >= wanted && (best === null || item.line < items[best].line))
          best = index;
      });
      return best === null ? null : { ...placeOf(best), isNear: items[best].line !== wanted };
    };
    if (this.isAssembly && this.isCompiled &&
        (file ? file === baseName(this.file) : view === "instructions"))
      return nearest(this.rows, row => "source" in row, atRow);
    const home = this.lines[currentLine ?? this.atPeak().line ?? 0]?.file;
    const isInFile = line =>
      file ? line.file === file || this.fileNames.get(line.file) === file : line.file === home;
    return nearest(this.lines, isInFile, line => this.atLine(line));
  }
}

/** What the rows do with one register: "^" written, "v" read, "x" both, ":" live, " " dead. */
class Track {
  constructor(json, rowCount) {
    Object.assign(this, json);
    this.rowCount = rowCount;
    // A write that follows a last read starts a range of its own.
    this.ranges = [];
    this.rows.forEach((first, index) => {
      const last = (this.rows[index + 1] ?? rowCount) - 1;
      const mark = this.marks[index];
      if (mark === " ") return;
      if (mark !== "^" && this.ranges.at(-1)?.[1] === first - 1) this.ranges.at(-1)[1] = last;
      else this.ranges.push([first, last]);
    });
  }

  markAt(row) { return this.marks[lastAtMost(this.rows, row)]; }

  /** The next row that reads or writes the register, going round at the end. */
  useAfter(from, step) {
    for (let distance = 1; distance <= this.rowCount; ++distance) {
      const row = (from + step * distance + this.rowCount) % this.rowCount;
      if ("v^x".includes(this.markAt(row))) return row;
    }
    return null;
  }
}

const firstRegister = text => text.replace("[", "").split(/[:\]]/)[0];
