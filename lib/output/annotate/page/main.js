// What is chosen, how the address names it, and the controls that change it.

const MOST_RANGES = 200;
const TOUCHES = { "^": "w", v: "r", x: "rw" };
const VIEWS = { source: sourceView, instructions: instructionView };

const { kernels } = JSON.parse(byId("data").textContent);
const box = byId("listing");

let kernelIndex = null, kernel, plot, listings, listing, view, place, track, found;

// Drawing

/** The index of the entry that shows the chosen place, or -1 if this view does not have it. */
function chosenEntry() {
  const key = view === "source" ? "line" : "row";
  return listing.entries.findIndex(entry => entry.rows && entry.place[key] === place[key]);
}

function paintListing() {
  const chosen = chosenEntry();
  const { width, right } = listing.columns[1];
  listing.paint(({ rows = [], sign, live }, index) => {
    const band = element("div", `band ${sign ?? ""}`);
    const marks = new Set(track ? rows.map(row => track.markAt(row)) : []);
    marks.delete(" ");
    band.classList.toggle("chosen", index === chosen);
    band.classList.toggle("peak", rows.includes(kernel.peak.row));
    band.classList.toggle("held", marks.size > 0);
    const touches = [...marks].map(mark => TOUCHES[mark] ?? "").join("");
    band.dataset.touch = [..."rw"].filter(letter => touches.includes(letter)).join("");
    if (live?.vgprs) {
      const length = (width - 1) * live.vgprs / kernel.live.vgprs;
      Object.assign(band.appendChild(element("i")).style,
        { left: `calc(${right - length}ch + 6px)`, width: `${length}ch` });
    }
    return band;
  }, found);
}

function drawReadout({ row, line }) {
  const names = [line !== null && kernel.lineName(line), row !== null && kernel.offsetName(row)];
  // The name of the place is cut short if need be, so that the counts are always shown.
  fill(byId("readout"), element("b", "", element("bdi", "", joined(names, " "))),
    row !== null && element("span", "", ` ${kernel.describeLive(kernel.rows[row].live)}`));
}

function draw() {
  paintListing();
  plot.mark(place.row, track);
  drawReadout(place);
}

const say = text => fill(byId("message"), text);

// What is chosen

const defaultView = () =>
  kernel.isCompiled && kernel.lines.some(line => line.text) ? "source" : "instructions";

function setKernel(index) {
  byId("kernel").selectedIndex = index;
  if (index === kernelIndex) return;
  kernelIndex = index;
  kernel = new Kernel(kernels[index]);
  listings = {};
  drawHeader(kernel);
  drawSummary(kernel);
  plot = new Plot(kernel);
  byId("show-source").hidden = !kernel.lines.length;
  byId("go").placeholder = kernel.lines.length ? "Go to line" : "Go to offset";
  fill(byId("register"), new Option("none", ""), kernel.registers.map(({ name }) => new Option(name)));
}

const listingOf = name => listings[name] ??= VIEWS[name](kernel);

function setView(name) {
  view = name;
  if (listing === listingOf(name)) return;
  listing = listingOf(name);
  found = null;
  fill(box, listing.sheet).scrollTo(0, 0);
  for (const other of Object.keys(VIEWS))
    byId(`show-${other}`).setAttribute("aria-pressed", other === name);
}

function setRegister(name) {
  const json = kernel.registers.find(register => register.name === name);
  track = json ? new Track(json, kernel.rows.length) : null;
  byId("register").value = track?.name ?? "";
  if (!track) return fill(byId("ranges"), "Click a register to see where it is live.");
  const rest = track.ranges.length - MOST_RANGES;
  fill(byId("ranges"), track.ranges.length ? "is live from " : "is never live",
    track.ranges.slice(0, MOST_RANGES).map(([first, last], index) =>
      [index && ", ", rowLink(kernel, first), " to ", rowLink(kernel, last)]),
    rest > 0 && ` and in ${counted(rest, "more range")}`);
}

/** Chooses a place, in the wanted view if that has it. */
function setPlace(next, isJump, wanted = view) {
  place = next;
  setView(place.line === null ? "instructions" : place.row === null ? "source" : wanted);
  const index = chosenEntry();
  if (index >= 0) listing.reveal(index, isJump);
  // A search may have scrolled sideways to its match, which has no bearing on the next place.
  if (found) box.scrollLeft = 0;
  found = null;
  say("");
  draw();
}

// The address

/** The name is enough unless several targets, or several members of an archive, share it. */
function kernelParameters() {
  const namesakes = kernels.filter(other => other.name === kernel.name);
  const copy = namesakes.filter(other => other.target === kernel.target).indexOf(kernels[kernelIndex]);
  return { kernel: kernel.name, target: namesakes.length > 1 && kernel.target, copy: copy && copy + 1 };
}

function address() {
  const { row, line } = place;
  const parameters = {
    ...kernelParameters(),
    line: line !== null && (kernel.isCompiled ? kernel.lineName(line) : kernel.lines[line].line),
    at: row !== null && row !== kernel.rowOfLine[line] && kernel.offsetName(row).replace(/^\+/, ""),
    view: view !== defaultView() && view,
    register: track?.name,
  };
  return "#" + Object.entries(parameters).filter(([, value]) => value)
    .map(([key, value]) => `${key}=${encodeURIComponent(value).replaceAll("%3A", ":")}`).join("&");
}

/** Back undoes a jump, but not each step. */
function writeAddress(isJump, state = null) {
  if (location.hash !== address()) history[isJump ? "pushState" : "replaceState"](state, "", address());
}

function readAddress() {
  const asked = Object.fromEntries(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")));
  const matches = kernels.filter(({ name, target }) =>
    name === (asked.kernel ?? name) && target === (asked.target ?? target));
  const match = matches[(asked.copy ?? 1) - 1];
  setKernel(match ? kernels.indexOf(match) : 0);
  setRegister(asked.register);
  const wanted = Object.hasOwn(VIEWS, asked.view) ? asked.view : defaultView();
  // An offset may be gone from a page that was written again, and then the line is the next best.
  const names = present(match ? [asked.at, asked.line] : []);
  const where = names.at(-1);
  const located = names.map(name => kernel.locate(name, wanted)).find(Boolean);
  // The page writes the peak into its own address, and a reload should still show the header.
  const isAtStart = history.state?.isAtStart;
  setPlace(located || kernel.atPeak(), true, wanted);
  if (located && !isAtStart) showListing();
  if (!match) say(`This page has no kernel ${asked.kernel ?? "like that"}.`);
  else if (where && (!located || located.isNear)) say(`This kernel has no code at ${where}.`);
}

// What the reader does

/** On a narrow screen the listing lies below the plot and the cards, and may be out of view. */
function showListing() {
  box.scrollIntoView({ block: "nearest" });
}

/** Goes to a place and brings it into view. Back returns to the place before. */
function jump(next, wanted) {
  setPlace(next, true, wanted);
  writeAddress(true);
  showListing();
}

function openKernel(index) {
  writeAddress(false);
  setKernel(index);
  setRegister(null);
}

function chooseRegister(name) {
  setRegister(name);
  draw();
  writeAddress(false);
}

function chooseView(name) {
  if (name === "source" && !kernel.lines.length) return;
  // The other view may lack the place, and then its nearest neighbour will do.
  const firstFrom = (items, start) =>
    items.slice(start).find(item => item !== null) ?? items.findLast(item => item !== null) ?? null;
  let next = place;
  if (name === "source" && place.line === null)
    next = kernel.atLine(firstFrom(kernel.lineOfRow, place.row) ?? 0);
  else if (name === "instructions" && place.row === null)
    next = kernel.atRow(firstFrom(kernel.rowOfLine, place.line));
  jump(next, name);
}

function step(distance) {
  const [index, count] =
    view === "source" ? [place.line, kernel.lines.length] : [place.row, kernel.rows.length];
  if (!count) return;
  const next = clamp(index + distance, 0, count - 1);
  setPlace(view === "source" ? kernel.atLine(next) : kernel.atRow(next), false);
  showListing();
}

function goToUse(direction) {
  const row = track?.useAfter(place.row ?? 0, direction) ?? null;
  if (row !== null) jump(kernel.atRow(row), "instructions");
  else say(track ? `Nothing uses ${track.name}.` : "Choose a register first.");
}

function goToFinding(direction) {
  const key = view === "source" ? "line" : "row";
  const places = kernel.findings.map(finding => kernel.atFinding(finding)).filter(Boolean)
    .sort((one, other) => direction * (one[key] - other[key]));
  const next = places.find(other => direction * (other[key] - place[key]) > 0) ?? places[0];
  if (next) jump(next);
  else say("No finding has a line.");
}

/** The first other kernel that has just this line or label, and the place there, or null. */
function locateElsewhere(text) {
  for (const [index, json] of kernels.entries()) {
    const next = index !== kernelIndex && new Kernel(json).locate(text, view);
    if (next && !next.isNear) return { index, next };
  }
  return null;
}

function goTo(text) {
  let next = kernel.locate(text, view, place.line);
  const isLine = /^(.+:|line )?\d+$/.test(text);
  // Every kernel has its own offsets, so those are never looked for in another.
  const elsewhere = (!next || next.isNear) && !/0x[\da-f]+$/i.test(text) && locateElsewhere(text);
  if (elsewhere) {
    openKernel(elsewhere.index);
    next = elsewhere.next;
  }
  if (!next && isLine && !kernel.lines.length)
    return say("There are no lines; give an offset, as +0x10.");
  if (!next) return say(`This kernel has no ${text.replace(/^\d+$/, "line $&")}.`);
  jump(next, isLine ? view : "instructions");
  if (elsewhere) say(`${text} is in the kernel ${kernel.demangled}.`);
  if (next.isNear) say(`${text} has no code; this is the next line that has.`);
  box.focus({ preventScroll: true });
}

/**
 * Goes to the next line that has the text, in the other view if this one has none. The offset of a
 * line and the findings below it count as its text too.
 */
function findText(text, direction) {
  const pattern = new RegExp(text.replace(/[^\w\s]/g, "\\$&"), "i");
  const matchesIn = name => listingOf(name).entries.flatMap(
    (entry, index) => [entry.text, listingOf(name).besideText(index)].some(own => pattern.test(own))
      ? [index] : []);
  const name = [view, ...Object.keys(VIEWS)].find(name => matchesIn(name).length);
  if (!name) {
    found = null;
    paintListing();
    return say("No line has that text.");
  }
  setView(name);
  const matches = matchesIn(name);
  const ordered = direction > 0 ? matches : matches.toReversed();
  const from = found && listing.entries[found.index].place === place ? found.index : chosenEntry();
  const index = ordered.find(index => direction * (index - from) > 0) ?? ordered[0];
  const match = pattern.exec(listing.entries[index].text);
  setPlace(listing.entries[index].place, true);
  if (view === name) {
    found = { index, start: match?.index ?? 0, end: match ? match.index + match[0].length : 0 };
    box.scrollLeft = 0;
    if (match) listing.revealSideways(index, found);
    paintListing();
  }
  say(`${number(matches.indexOf(index) + 1)} of ${counted(matches.length, "line")}`);
  writeAddress(false);
}

function actionOf({ key, shiftKey, target }) {
  const page = Math.max(Math.floor(box.clientHeight / LINE_HEIGHT) - 2, 1);
  const distance = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page }[key];
  // A list keeps the keys that move through its options.
  if (target instanceof HTMLSelectElement && (distance || key === "Home" || key === "End")) return null;
  if (distance) return !shiftKey && (() => step(distance));
  // A field keeps the keys that edit its text.
  if (target instanceof HTMLInputElement) return key === "Escape" && (() => box.focus());
  const direction = shiftKey ? -1 : 1;
  const edit = id => () => { byId(id).focus(); byId(id).select(); };
  return {
    home: !shiftKey && (() => step(-Infinity)),
    end: !shiftKey && (() => step(Infinity)),
    escape: () => chooseRegister(null),
    p: () => jump(kernel.atPeak()),
    s: () => chooseView(view === "source" ? "instructions" : "source"),
    n: () => goToUse(direction),
    f: () => goToFinding(direction),
    g: edit("go"),
    "/": edit("find"),
  }[key?.toLowerCase()];
}

function onKey(event) {
  const isCommand = event.ctrlKey || event.metaKey;
  if (isCommand && event.key === "a" && event.target === box) {
    event.preventDefault();
    getSelection().selectAllChildren(listing.sheet);
  }
  const action = !isCommand && !event.altKey && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
  // Browsers limit how often the address may change, so a held key writes it on release.
  if (!event.repeat) writeAddress(false);
  else addEventListener("keyup", () => writeAddress(false), { once: true });
}

function onListingClick(event) {
  const { entry, token } = listing.hit(event);
  // A drag that selects text ends in a click too.
  if (!entry || !getSelection().isCollapsed) return;
  if (token?.register) setRegister(token.register);
  setPlace(entry.place, false);
  writeAddress(false);
  if (token?.target !== undefined) jump(kernel.atRow(token.target));
}

function onEnter(id, action) {
  byId(id).onkeydown = ({ key, shiftKey, target }) => {
    if (key === "Enter" && target.value.trim()) action(target.value.trim(), shiftKey ? -1 : 1);
  };
}

function start() {
  fill(byId("kernel"), kernels.map(({ demangled, target, member }) =>
    new Option(`${demangled} (${present([target, member && baseName(member)]).join(", ")})`)));
  byId("kernel").hidden = kernels.length === 1;
  byId("kernel").onchange = ({ target }) => {
    openKernel(target.selectedIndex);
    setPlace(kernel.atPeak(), true, defaultView());
    writeAddress(true);
  };
  byId("register").onchange = ({ target }) => chooseRegister(target.value);
  for (const name of Object.keys(VIEWS)) byId(`show-${name}`).onclick = () => chooseView(name);
  onEnter("go", goTo);
  onEnter("find", findText);

  box.onscroll = paintListing;
  box.onclick = onListingClick;
  box.onmousemove = event => {
    const { token } = listing.hit(event);
    box.style.cursor = token?.register || token?.target !== undefined ? "pointer" : "";
  };
  const onPlot = action => event => kernel.rows.length && action(kernel.atRow(plot.rowAt(event)));
  byId("plot").onclick = onPlot(jump);
  byId("plot").onmousemove = onPlot(drawReadout);
  byId("plot").onmouseleave = () => drawReadout(place);
  addEventListener("keydown", onKey);
  addEventListener("popstate", readAddress);
  PHONE.onchange = () => {
    listings = {};
    setPlace(place, true);
  };

  history.scrollRestoration = "manual";
  readAddress();
  if (!location.hash) writeAddress(false, { isAtStart: true });
  const observer = new ResizeObserver(() => {
    plot.draw();
    plot.mark(place.row, track);
    paintListing();
  });
  observer.observe(byId("plot"));
  observer.observe(box);
}

if (kernels.length) start();
else fill(document.body, element("p", "", "The input has no kernel."));
