// Text from the input reaches the page only through text nodes and attribute values.

const FILES = { v: "vgprs", a: "agprs", s: "sgprs" };
const NOUNS = { vgprs: "VGPR", agprs: "AGPR", sgprs: "SGPR" };
const PHONE = matchMedia("(max-width: 520px)");

const byId = id => document.getElementById(id);
const number = value => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const baseName = path => path.split(/[\\/]/).at(-1);
const clamp = (value, least, most) => Math.max(Math.min(value, most), least);
const largest = (items, valueOf) => items.reduce((most, item) => Math.max(most, valueOf(item)), 0);

/** Drops what a failed condition leaves behind, so that callers can write `condition && node`. */
const present = parts => parts.flat(Infinity).filter(Boolean);
const joined = (parts, separator) => present(parts).map((part, index) => [index && separator, part]);

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of present(children)) parent.append(child);
  return parent;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  return fill(made, children);
}

const button = (text, onclick) => Object.assign(element("button", "link", text), { onclick });

/** The last index whose value is at most `value`, or 0. The values must ascend. */
function lastAtMost(items, value, valueOf = item => item) {
  let low = 0;
  for (let high = items.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (valueOf(items[middle]) <= value) low = middle;
    else high = middle;
  }
  return low;
}

function addTo(map, key, value) {
  if (!map.has(key)) map.set(key, []);
  map.get(key).push(value);
}
