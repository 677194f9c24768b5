// The page of a review.

const GROWN = 10, TAGS = 6;
const { groups, changes } = data;
const errors = data.errors.flatMap(({ tests }, at) => tests.map(([test, text]) => ({ key: test, test, text, message: at })));
for (const change of changes) {
  change.key = [change.test, change.title, ...change.targets.slice(0, 1), change.line].join(" ");
  change.growth = change.after - change.before;
}
// Two RUN lines may have no name to tell them apart.
for (const [key, alike] of Map.groupBy(changes, (change) => change.key)) {
  alike.slice(1).forEach((change, at) => (change.key = `${key} (${at + 2})`));
}
const grownFirst = [...changes].sort((a, b) => b.growth - a.growth);

const signed = (count) => (count > 0 ? "+" : "") + number(count);
const tone = (growth) => (growth > 0 ? "failed" : growth < 0 ? "passed" : "");
const sortOf = (item) => ("text" in item ? "errors" : groups[item.group].noise ? "noise" : "causes");
const searchedText = (item) =>
  (item.searched ??= item.text ?? [item.test, item.title, groups[item.group].title, textOf(item.lines)].join("\n"));

function select() {
  const [sort, target, group, only, order] = ["sort", "target", "group", "only", "order"].map(view.get);
  const matches = searchFor(view.get("q"));
  const isListed = (item) =>
    (!only || item.key === only) &&
    (!sort || sortOf(item) === sort) &&
    (!target || item.processors?.includes(target)) &&
    (!group || groups[item.group]?.id === group) &&
    matches(() => searchedText(item));
  const listed = { grew: grownFirst, shrank: grownFirst.toReversed() }[order]?.filter(isListed) ?? changes.filter(isListed);
  const failed = errors.filter(isListed);
  const count = `${number(listed.length)} of ${counted(changes.length, "change")}${target ? `, for ${target}` : ""}`;
  const byGroup = [...Map.groupBy(listed, (change) => change.group)].map(([at, items]) => ({
    heading: () => groupHeading(groups[at]),
    items,
    // Noise is folded away until it is asked for.
    size: groups[at].noise && !sort && !group && !only && !view.get("q") ? 0 : undefined,
  }));
  const byMessage = [...Map.groupBy(failed, (error) => error.message)].map(([at, items]) => ({
    heading: () => heading(`Error: ${data.errors[at].title}`, counted(data.errors[at].tests.length, "test")),
    items,
  }));
  return { sections: [...(order ? [{ items: listed }] : byGroup), ...byMessage], count };
}

function groupHeading(group) {
  const size = `${counted(group.functions, "function")} in ${counted(group.tests, "test")}`;
  const title = group.noise ? `Noise: ${group.title}` : group.title;
  return heading(title, `${size}, ${signed(group.growth)} instr.`, ...group.commands.slice(-1).map((pair) => command(...pair)));
}

function summary(item) {
  if ("text" in item) return [element("span", "code failed", "ERROR"), element("span", "name", item.test)];
  const more = item.targets.length > TAGS ? [`+${item.targets.length - TAGS}`] : [];
  return [
    element("span", "name", `${item.test} `, element("strong", "", item.title)),
    element("span", "tags", ...[...item.targets.slice(0, TAGS), ...more].map((name) => element("span", "", name))),
    element("span", `figure ${tone(item.growth)}`, signed(item.growth)),
    view.get("order") && element("span", "caption", groups[item.group].title),
  ];
}

function body(item) {
  if ("text" in item) return [element("pre", "log", item.text)];
  const targets = item.targets.length > TAGS ? `; ${item.targets.join(", ")}` : "";
  const facts = `Line ${item.line}; ${number(item.before)} to ${number(item.after)} instructions${targets}`;
  const commands = view.get("order") ? groups[item.group].commands.slice(-1).map((pair) => command(...pair)) : [];
  return [element("p", "faint", facts), styledLines(item.lines), ...commands];
}

// The smallest diff of each group is its example.
function opens(listed) {
  if (listed.length === 1) return listed;
  const examples = listed.filter((item) => sortOf(item) === "causes" && !view.get("order"));
  return [...Map.groupBy(examples, (change) => change.group).values()].map((members) => members[0]);
}

// Bars go right of the middle for more instructions, and left for fewer.
function barAround(growth, most) {
  const made = bar(tone(growth), Math.abs(growth) / most / 2);
  made.style.marginLeft = `${50 + (50 * Math.min(growth, 0)) / most}%`;
  return element("span", "axis", made);
}

function showPanels() {
  for (const [sort, items] of Map.groupBy([...changes, ...errors], sortOf)) {
    const label = { causes: "Changes", noise: "Noise", errors: "Errors" }[sort];
    byId("sorts").append(filterButton("sort", sort, sort === "errors" ? "failed" : "", `${label} ${number(items.length)}`));
  }
  for (const group of groups) {
    const name = filterButton("group", group.id, `${group.noise ? "faint" : "link"} brief`, group.title);
    const cells = [element("td", "", number(group.functions)), element("td", tone(group.growth), signed(group.growth))];
    byId("causes").append(element("tr", "", element("td", "", name), ...cells));
  }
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
  byId("grown-panel").hidden = !grown.length;
}

showPanels();
showList({ select, summary, body, opens, rowsOfASection: 5 });
