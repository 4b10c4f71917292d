// The two listings of a kernel: by instruction, and by line of source.
//
// Beside what Listing needs, an entry that can be chosen has the `rows` that it stands for.

const COMMENT_COLUMN = 46;

function describeLocation({ file, line, symbol, offset }) {
  if (line) return `${baseName(file)}:${line}`;
  return offset === null ? "" : `${symbol ?? ""}+0x${offset.toString(16)}`;
}

function findingNotice(kernel, finding, withPlace) {
  const placed = location => {
    const [name, place] = [describeLocation(location), kernel.atLocation(location)];
    return name && [place ? button(name, () => jump(place)) : name, ": "];
  };
  return element("div", `notice ${finding.severity}`,
    withPlace && placed(finding.location), element("b", "", `${finding.severity}: `),
    `${finding.message} `, element("span", "dim", `[${finding.rule}]`),
    finding.notes.map(note => element("p", "dim", placed(note.location), note.message)));
}

const describeBound = ({ message, count }) =>
  message + (count > 1 ? ` (and ${counted(count - 1, "place")} like it)` : "");

/** The findings and lower bounds by their "row" or their "line". Those without are under null. */
function noticesBy(kernel, key) {
  const notices = new Map();
  for (const finding of kernel.findings) {
    const index = kernel.atFinding(finding)?.[key] ?? null;
    addTo(notices, index, findingNotice(kernel, finding, index === null));
  }
  kernel.lower_bound_rows.forEach((row, index) => addTo(notices, kernel.atRow(row)[key],
    element("div", "notice bound", element("b", "", "lower bound: "),
      describeBound(kernel.lower_bounds[index]))));
  return notices;
}

const liveColumns = kernel => kernel.files.map(file => ({
  heading: NOUNS[file], className: file, cell: entry => entry.live?.[file],
}));

const wholeLine = ({ kind, text }) => kind ? [{ kind, start: 0, end: text.length }] : [];

/** What the author wrote, without the instruction if that only repeats the listing. */
const beyondInstruction = ({ source, text }) =>
  source.startsWith(text) ? source.slice(text.length).replace(/^\s*(\/\/|;)?\s*/, "") : source;

function instructionEntries(kernel, notices) {
  const waits = new Map(kernel.waits.map(wait => [wait.row, wait.text]));
  const entries = [];
  let shownLine = null;
  kernel.rows.forEach((row, index) => {
    const place = kernel.atRow(index);
    const addHeading = (kind, text) => entries.push({ kind, place, text: oneLine(text).trimEnd() });
    if (row.symbol) addHeading("label", `${row.symbol}:`);
    for (const label of row.own_labels ?? [])
      if (label !== row.label) addHeading("label", `${label}:`);
    if (row.label && row.label !== row.symbol)
      addHeading("label", `${row.label}:${row.loop_depth ? ` // loop depth ${row.loop_depth}` : ""}`);
    const startsLine = place.line !== null && place.line !== shownLine;
    shownLine = place.line ?? shownLine;
    if (startsLine && kernel.isCompiled)
      addHeading("origin",
        `// ${kernel.lineName(place.line)}  ${kernel.lines[place.line].text.trim()}`);

    const code = oneLine(`  ${row.labelled_text ?? row.text}`);
    const comment = present([
      row.spill?.text,
      "target" in row && !row.labelled_text && `to ${kernel.rows[row.target].label}`,
      startsLine && !kernel.isCompiled && beyondInstruction(row),
      waits.get(index),
      row.lds?.text,
    ]).join("; ");
    entries.push({
      text: comment ? `${code.padEnd(COMMENT_COLUMN)} // ${oneLine(comment)}` : code,
      codeLength: code.length, place, row, rows: [index], live: row.live,
      sign: row.spill && (row.spill.reload ? "reload" : "spill"), notices: notices.get(index),
    });
  });
  return entries;
}

function instructionTokens(entry) {
  const { row, text, codeLength } = entry;
  if (!row) return wholeLine(entry);
  const code = text.slice(0, codeLength);
  const tokens = [...code.matchAll(/\b[vas](?:\d+\b|\[\d+(?::\d+)?\])/g)].map(match => ({
    kind: FILES[match[0][0]], start: match.index, end: match.index + match[0].length,
    register: firstRegister(match[0]),
  }));
  const target = { kind: "target", target: row.target };
  if (row.labelled_text) tokens.push({ ...target, start: code.lastIndexOf(" ") + 1, end: codeLength });
  if (text.length > codeLength)
    tokens.push({
      ..."target" in row && !row.labelled_text ? target : { kind: entry.sign ?? "comment" },
      start: text.indexOf("//", codeLength), end: text.length,
    });
  return tokens;
}

function instructionView(kernel) {
  const notices = noticesBy(kernel, "row");
  const where = kernel.isAssembly
    ? { heading: "Line", cell: ({ row }) => row?.line }
    : { heading: "Offset", cell: ({ row }) => row && `+0x${row.offset.toString(16)}` };
  return new Listing({
    columns: [where, ...liveColumns(kernel)], heading: "Instruction",
    entries: instructionEntries(kernel, notices), tokensOf: instructionTokens,
    notices: notices.get(null),
  });
}

/** On a phone, columns for these counts would push the text beyond the edge, so they follow it. */
function sourceText(line) {
  const counts = present(PHONE.matches ? [
    line.spills && counted(line.spills, "spill"), line.reloads && counted(line.reloads, "reload"),
    line.loop_depth && `loop depth ${line.loop_depth}`] : []);
  return oneLine(line.text) + (counts.length ? `  // ${counts.join(", ")}` : "");
}

function sourceView(kernel) {
  const notices = noticesBy(kernel, "line");
  const hasManyFiles = kernel.fileNames.size > 1;
  const entries = kernel.lines.flatMap((line, index) => {
    const place = kernel.atLine(index);
    const entry = {
      text: sourceText(line), place, line, rows: kernel.rowsOfLine[index],
      live: line.instructions ? line.live : null, kind: line.instructions ? null : "comment",
      sign: line.spills ? "spill" : line.reloads ? "reload" : null, notices: notices.get(index),
    };
    if (!hasManyFiles || line.file === kernel.lines[index - 1]?.file) return [entry];
    return [{ kind: "origin", place, text: oneLine(`// ${kernel.fileNames.get(line.file)}`) }, entry];
  });
  const counts = [
    { heading: "Spills", className: "spill", cell: ({ line }) => line?.spills || "" },
    { heading: "Reloads", className: "reload", cell: ({ line }) => line?.reloads || "" },
    { heading: "Loop", cell: ({ line }) => line?.loop_depth || "" },
  ].filter(({ cell }) => entries.some(cell));
  return new Listing({
    columns: [{ heading: "Line", cell: ({ line }) => line?.line }, ...liveColumns(kernel),
      ...PHONE.matches ? [] : counts],
    heading: hasManyFiles ? "Source" : [...kernel.fileNames.values()][0],
    entries, tokensOf: wholeLine, notices: notices.get(null),
  });
}
