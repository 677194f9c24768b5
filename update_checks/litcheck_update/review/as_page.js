// The page of a review.

const GROWN = 10, TAGS = 6, NO_PASS = data.noPass;
const { groups, changes, unnoticed } = data;
for (const each of unnoticed) each.key = `${each.test} ${each.title} ${each.figures}`;
const errors = data.errors.flatMap(({ tests }, at) => tests.map(([test, text]) => ({ key: test, test, text, message: at })));
for (const change of changes) {
  change.key = [change.test, change.title, ...change.targets.slice(0, 1), change.line].join(" ");
  change.growth = change.after - change.before;
  change.groups = [];
}
// Two RUN lines may have no name to tell them apart.
for (const [key, alike] of Map.groupBy(changes, (change) => change.key)) {
  alike.slice(1).forEach((change, at) => (change.key = `${key} (${at + 2})`));
}
// A change has a row in each of its groups.
for (const group of groups) {
  for (const at of group.changes) changes[at].groups.push(group);
  group.rows = group.changes.map((at) => ({ ...changes[at], change: changes[at], group, key: `${group.id} ${changes[at].key}` }));
}
const warnings = Map.groupBy(data.warnings, ([test]) => test);
const hasPasses = changes.some((change) => change.pass || change.afterPass);
const grownFirst = [...changes].sort((a, b) => b.growth - a.growth);

const signed = (count) => (count > 0 ? "+" : "") + number(count);
const tone = (growth) => (growth > 0 ? "failed" : growth < 0 ? "passed" : "");
const passOf = (change) => change.pass ?? NO_PASS;
const titleOf = (group) => (group.noise ? "Noise: " : group.regression ? "Regression: " : "") + group.title;

function sortOf(item) {
  if ("text" in item) return "errors";
  if ("figures" in item) return "unnoticed";
  return item.groups.every((group) => group.noise) ? "noise" : "causes";
}

function searchedText(item) {
  if (sortOf(item) === "errors") return item.text;
  if (sortOf(item) === "unnoticed") return `${item.key}\n${textOf(item.lines)}`;
  const names = [item.test, item.title, ...item.targets, item.pass ?? ""];
  return (item.searched ??= [...names, ...item.groups.map((group) => `${group.id} ${group.title}`), textOf(item.lines)].join("\n"));
}

function tally(members) {
  const functions = new Set(members.map((change) => `${change.test}\n${change.function}`)).size;
  const tests = new Set(members.map((change) => change.test)).size;
  return { functions, tests, growth: members.reduce((sum, change) => sum + change.growth, 0) };
}

const sizeOf = ({ functions, tests, growth }) =>
  `${counted(functions, "function")} in ${counted(tests, "test")}, ${signed(growth)} instr.`;

// The pass that changed most functions is first, and what has no pass is last.
const passes = [...Map.groupBy(changes, passOf)].map(([name, members]) => ({ name, ...tally(members) }));
passes.sort((a, b) => (a.name === NO_PASS) - (b.name === NO_PASS) || b.functions - a.functions);

function select(search) {
  const [sort, target, pass, only, order] = ["sort", "target", "pass", "only", "order"].map(view.get);
  const words = view.get("q").split(/\s+/);
  const id = view.get("group") || groups.find((group) => words.includes(group.id))?.id;
  const isListed = (item) =>
    (!only || item.key === only) &&
    (!sort || sortOf(item) === sort) &&
    (!target || item.processors?.includes(target)) &&
    (!pass || (item.groups && passOf(item) === pass)) &&
    (!id || item.groups?.some((group) => group.id === id)) &&
    search.matches(item.function ? [item.function] : [], () => searchedText(item));
  const listed = (order === "shrank" ? grownFirst.toReversed() : grownFirst).filter(isListed);
  const count = `${number(listed.length)} of ${counted(changes.length, "change")}${target ? `, for ${target}` : ""}`;
  const byMessage = [...Map.groupBy(errors.filter(isListed), (error) => error.message)].map(([at, items]) => ({
    heading: () => heading(`Error: ${data.errors[at].title}`, counted(data.errors[at].tests.length, "test")),
    items,
  }));
  const sections = order || only ? [{ items: listed }] : byPassAndGroup(new Set(listed), id);
  const grown = {
    heading: () => heading("No check noticed", `${counted(unnoticed.length, "function")} grew`),
    items: unnoticed.filter(isListed),
    isPinned: true,
  };
  return { sections: [...sections, grown, ...byMessage], count };
}

function byPassAndGroup(listed, id) {
  const rows = groups.filter((group) => !id || group.id === id).flatMap((group) => group.rows);
  const byPass = Map.groupBy(rows.filter((row) => listed.has(row.change)), passOf);
  return passes.flatMap((pass) =>
    [...Map.groupBy(byPass.get(pass.name) ?? [], (row) => row.group)].map(([group, items], at) => ({
      heading: () => {
        const parts = new DocumentFragment();
        if (hasPasses && at === 0) parts.append(passHeading(pass));
        parts.append(groupHeading(group, items));
        return parts;
      },
      items,
      isFolded: group.noise && !filters().length,
      isPinned: group.noise || at === 0,
    })),
  );
}

function passHeading(pass) {
  const below = (data.passCommands[pass.name] ?? []).slice(-1).map((pair) => command(...pair));
  const made = heading(pass.name === NO_PASS ? "The pass cannot be told" : `Pass ${pass.name}`, sizeOf(pass), { below });
  made.classList.add("pass");
  return made;
}

// Its command is about the whole group, however much of that is listed.
function groupHeading(group, rows) {
  const share = rows.length < group.rows.length ? `${number(tally(rows).functions)} of its ` : "";
  const below = group.commands.slice(-1).map((pair) => command(...pair));
  return heading(titleOf(group), `${share}${sizeOf(group)}, id ${group.id}`, { tag: hasPasses ? "h3" : "h2", below });
}

function summary(item) {
  if ("text" in item) return [element("span", "code failed", "ERROR"), element("span", "name", item.test)];
  const name = element("span", "name", `${item.test} `, element("strong", "", item.title));
  const growth = element("span", `figure ${tone(item.growth)}`, signed(item.growth));
  if (sortOf(item) === "unnoticed") return [name, growth, element("span", "caption", item.figures)];
  const more = item.targets.length > TAGS ? [`+${item.targets.length - TAGS}`] : [];
  return [
    name,
    element("span", "tags", ...[...item.targets.slice(0, TAGS), ...more].map((name) => element("span", "", name))),
    growth,
    !item.group && element("span", "caption brief", [item.pass, ...item.groups.map(titleOf)].filter(Boolean).join("; ")),
  ];
}

function body(item) {
  if ("text" in item) return [element("pre", "log", item.text)];
  if (sortOf(item) === "unnoticed") return [styledLines(item.lines)];
  const targets = item.targets.length > TAGS ? `; ${item.targets.join(", ")}` : "";
  const facts = `Line ${item.line}; ${number(item.before)} to ${number(item.after)} instructions${targets}`;
  const others = item.groups.filter((group) => group !== item.group);
  const links = others.length ? [element("p", "faint", item.group ? "It is also in:" : "It is in:"), groupLinks("group", others)] : [];
  const notes = (warnings.get(item.test) ?? []).map(([, text]) => element("p", "note", text));
  return [...notes, element("p", "faint", facts), styledLines(item.lines), item.afterPass && afterPass(item), ...links];
}

function afterPass({ pass, afterPass: { remark, lines, commands } }) {
  if (!pass) return element("p", "faint", `The pass cannot be told: ${remark}`);
  const title = element("summary", "", `Right after ${pass}${remark && ` (${remark})`}`);
  const printing = commands.map((text) => command("print it", text));
  return element("details", "after-pass", title, lines.length && styledLines(lines), ...printing);
}

// The simplest diff of each section is its example.
function opens(listed) {
  if (listed.length === 1) return listed;
  const examples = listed.filter((item) => item.group && !item.group.noise);
  return [...Map.groupBy(examples, (row) => `${row.group.id} ${row.pass}`).values()].map((members) => members[0]);
}

// Bars go right of the middle for more instructions, and left for fewer.
function barAround(growth, most) {
  const made = bar(tone(growth), Math.abs(growth) / most / 2);
  made.style.marginLeft = `${50 + (50 * Math.min(growth, 0)) / most}%`;
  return element("span", "axis", made);
}

function showPanels() {
  const cells = ({ functions, growth }) => [element("td", "", number(functions)), element("td", tone(growth), signed(growth))];
  for (const [sort, items] of Map.groupBy([...changes, ...unnoticed, ...errors], sortOf)) {
    const label = { causes: "Changes", noise: "Noise", unnoticed: "No check noticed", errors: "Errors" }[sort];
    byId("sorts").append(filterButton("sort", sort, sort === "errors" ? "failed" : "", `${label} ${number(items.length)}`));
  }
  for (const group of groups) {
    const name = filterButton("group", group.id, `${group.noise ? "faint" : "link"} brief`, titleOf(group));
    byId("causes").append(element("tr", "", element("td", "", name), ...cells(group), element("td", "faint", group.covers)));
  }
  for (const pass of passes) {
    byId("passes").append(element("tr", "", element("td", "", filterButton("pass", pass.name, "link", pass.name)), ...cells(pass)));
  }
  byId("pass-panel").hidden = !hasPasses;
  const growths = new Map();
  for (const { processors, growth } of changes) {
    for (const name of processors) growths.set(name, (growths.get(name) ?? 0) + growth);
  }
  const most = Math.max(1, ...[...growths.values()].map(Math.abs));
  const ranked = [...growths].sort(([a, x], [b, y]) => Math.abs(y) - Math.abs(x) || naturalOrder(a, b));
  for (const [name, growth] of ranked) {
    const labels = [element("span", "label", name), element("span", `figure ${tone(growth)}`, signed(growth))];
    byId("targets").append(filterButton("target", name, "", ...labels, barAround(growth, most)));
  }
  const grown = grownFirst.slice(0, GROWN).filter((change) => change.growth > 0);
  for (const change of grown) {
    const labels = [element("span", "label", `${change.test} ${change.title}`), element("span", "figure failed", signed(change.growth))];
    byId("grown").append(button("", () => goToItem({ only: change.key }), ...labels, bar("failed", change.growth / grown[0].growth)));
  }
  byId("cause-panel").hidden = byId("target-panel").hidden = !changes.length;
  for (const [test, text] of data.warnings) byId("warnings").append(element("pre", "log note", `${test}: ${text}`));
  byId("warning-panel").hidden = !data.warnings.length;
  byId("grown-panel").hidden = !grown.length;
}

showPanels();
showList({ functions: [...changes, ...unnoticed].map((change) => change.function), select, summary, body, opens, rowsOfASection: 5 });
