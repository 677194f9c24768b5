"use strict";
// Users' text enters the page only as text nodes. Rows are made a batch at a time, and their details when opened.

const BATCH = 200, OPENED_AT_FIRST = 5, SLOWEST = 15, TAGS = 6;
const COLUMNS = ["passed", "failed", "xfail", "not run"];

const byId = (id) => document.getElementById(id);
const { tests, noTarget } = JSON.parse(byId("data").textContent);
const slowestFirst = [...tests].sort((a, b) => b.seconds - a.seconds);
const chosen = { code: null, target: null };
let matching = [];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) made.append(child);
  return made;
}

const number = new Intl.NumberFormat("en").format;
const duration = (seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(2)} s`);
const tone = (test) => (test.failed ? "failed" : test.code === "PASS" ? "passed" : "other");
const resultFor = (test, target) => test.targets.find(([name]) => name === target)?.[1];

function searchedText(test) {
  const lines = (test.lines ?? []).map((line) => line.map(([, text]) => text).join(""));
  return (test.searched ??= [test.name, ...lines].join("\n").toLowerCase());
}

function explanation(lines) {
  const rows = lines.map((line) => {
    const kind = line.map(([style]) => style).find((style) => style !== "faint") ?? "faint";
    return element("div", `${kind}-row`, ...line.map(([style, text]) => element("span", style, text)));
  });
  return element("pre", "lines", ...rows);
}

function details(test) {
  const body = element("div", "body", ...(test.warnings ?? []).map((text) => element("p", "note", text)));
  if (test.lines) body.append(explanation(test.lines));
  if (test.log) {
    const log = element("pre", "log", test.log);
    body.append(test.lines ? element("details", "", element("summary", "", "Commands and their output"), log) : log);
  }
  const results = test.targets.filter(([name]) => name !== noTarget).map((pair) => pair.join(" "));
  if (results.length > TAGS || !body.firstChild) body.append(element("p", "faint", results.join(", ") || test.code));
  return body;
}

function tags(test) {
  const named = test.targets.filter(([name]) => name !== noTarget);
  named.sort((a, b) => (b[1] === "failed") - (a[1] === "failed"));
  const shown = named.slice(0, TAGS).map(([name, result]) => {
    const tag = element("span", result === "passed" || result === "failed" ? result : "other", name);
    tag.title = result;
    return tag;
  });
  if (named.length > TAGS) shown.push(element("span", "other", `+${named.length - TAGS}`));
  return element("span", "tags", ...shown);
}

function row(test, open) {
  const summary = element(
    "summary", "",
    element("span", `code ${tone(test)}`, test.code),
    element("span", "name", test.name),
    tags(test),
    element("span", "seconds", duration(test.seconds)),
  );
  const made = element("details", "test", summary);
  const fill = () => made.childElementCount === 1 && made.append(details(test));
  made.addEventListener("toggle", fill);
  if (open) fill();
  made.open = open;
  return made;
}

function showMore() {
  const list = byId("tests"), start = list.childElementCount;
  const opens = (test, index) => matching.length === 1 || (Boolean(test.failed) && start + index < OPENED_AT_FIRST);
  list.append(...matching.slice(start, start + BATCH).map((test, index) => row(test, opens(test, index))));
  byId("more").hidden = list.childElementCount === matching.length;
}

function refresh() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const slowest = byId("order").value === "slowest";
  matching = (slowest ? slowestFirst : tests).filter(
    (test) =>
      (chosen.code === null || test.code === chosen.code) &&
      (chosen.target === null || resultFor(test, chosen.target)) &&
      words.every((word) => searchedText(test).includes(word)),
  );
  if (chosen.target !== null && !slowest) {
    const failsThere = (test) => resultFor(test, chosen.target) === "failed";
    matching.sort((a, b) => failsThere(b) - failsThere(a));
  }
  for (const button of document.querySelectorAll("[data-filter]")) {
    button.setAttribute("aria-pressed", chosen[button.dataset.filter] === button.value);
  }
  const scope = chosen.target === null ? "" : `, for ${chosen.target}`;
  byId("count").textContent = `${number(matching.length)} of ${number(tests.length)} tests${scope}`;
  byId("clear").hidden = !words.length && chosen.code === null && chosen.target === null;
  byId("tests").replaceChildren();
  showMore();
}

function searchAfresh(text) {
  chosen.code = chosen.target = null;
  byId("search").value = text;
  refresh();
}

function filterButton(filter, value, className, label) {
  const button = element("button", className, label);
  button.dataset.filter = filter;
  button.value = button.title = value;
  button.addEventListener("click", () => {
    chosen[filter] = chosen[filter] === value ? null : value;
    refresh();
  });
  return button;
}

function showCodes() {
  const codes = new Map();
  for (const test of tests) codes.set(test.code, [(codes.get(test.code)?.[0] ?? 0) + 1, tone(test)]);
  for (const [code, [count, className]] of codes) {
    byId("codes").append(filterButton("code", code, className, `${code} ${number(count)}`));
  }
}

function showTargets() {
  const counts = new Map();
  for (const [name, result] of tests.flatMap((test) => test.targets)) {
    if (!counts.has(name)) counts.set(name, Object.fromEntries(COLUMNS.map((column) => [column, 0])));
    counts.get(name)[result] += 1;
  }
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const ranked = [...counts].sort(([a, x], [b, y]) => y.failed - x.failed || y.passed - x.passed || byName(a, b));
  for (const [name, count] of ranked) {
    const cells = COLUMNS.map((column) => element("td", count[column] ? column : "faint", number(count[column])));
    byId("targets").append(element("tr", "", element("td", "", filterButton("target", name, "", name)), ...cells));
  }
}

function showSlowest() {
  for (const test of slowestFirst.slice(0, SLOWEST).filter((test) => test.seconds)) {
    const bar = element("span", `bar ${tone(test)}`);
    bar.style.width = `${(100 * test.seconds) / slowestFirst[0].seconds}%`;
    const label = element("span", "label", element("bdi", "", test.name));
    const button = element("button", "", label, element("span", "seconds", duration(test.seconds)), bar);
    button.title = test.name;
    button.addEventListener("click", () => searchAfresh(test.name));
    byId("slowest").append(button);
  }
}

byId("search").addEventListener("input", refresh);
byId("order").addEventListener("change", refresh);
byId("clear").addEventListener("click", () => searchAfresh(""));
byId("more").addEventListener("click", showMore);
showCodes();
showTargets();
showSlowest();
refresh();
