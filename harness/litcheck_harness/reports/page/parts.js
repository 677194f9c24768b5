"use strict";
// What every page is built from. Users' text enters a page only as text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) if (child) made.append(child);
  return made;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

// A line is a list of [style, text], as `layout.py` makes it.
function styledLines(lines) {
  const block = element("pre", "lines");
  for (const line of lines) {
    const kind = line.map(([style]) => style).find((style) => style !== "faint") ?? "faint";
    block.append(element("div", `${kind}-row`, ...line.map(([style, text]) => element("span", style, text))));
  }
  return block;
}

// Without the number or the place that starts a line.
function textOf(lines) {
  const said = lines.map((line) => (line.length > 1 && line[0][0] === "faint" ? line.slice(1) : line));
  return said.map((line) => line.map(([, text]) => text).join("")).join("\n");
}

function command(purpose, text) {
  const code = element("code", "command", text);
  const copy = button("copy", async () => {
    getSelection().selectAllChildren(code);
    copy.textContent = await navigator.clipboard?.writeText(text).then(() => "Copied", () => null) ?? "Selected";
  }, "Copy");
  copy.setAttribute("aria-label", `Copy the command to ${purpose}`);
  copy.setAttribute("aria-live", "polite");
  copy.addEventListener("blur", () => (copy.textContent = "Copy"));
  return element("div", "command-line", element("span", "faint", purpose), code, copy);
}

function bar(className, share) {
  const made = element("span", `bar ${className}`);
  made.style.width = `${100 * share}%`;
  return made;
}

// The first items, and a button for the next. One that `isWanted` is there from the start, however far down it is.
function inBatches(items, first, next, draw, isWanted, label = "Show more") {
  const drawn = new Map();
  const box = element("div", "");
  let reached = first;
  const showMore = () => {
    const start = reached;
    reached += next;
    show();
    focusOn(drawn.get(items[start]));
  };
  const show = () => {
    const shown = items.filter((item, at) => at < reached || drawn.has(item) || isWanted(item));
    for (const item of shown) if (!drawn.has(item)) drawn.set(item, draw(item));
    const left = items.length - shown.length;
    box.replaceChildren(...shown.map((item) => drawn.get(item)));
    if (left) box.append(button("more", showMore, `${label} (${number(left)} left)`));
  };
  show();
  return box;
}

function focusOn(part) {
  const target = part.querySelector("summary") ?? part;
  if (target === part) part.tabIndex = -1;
  target.focus({ preventScroll: true });
}
