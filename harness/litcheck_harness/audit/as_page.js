// The page of an audit. The tests come with the worst findings first.

const { tests, targets } = data;
const TONES = { error: "failed", warning: "note", note: "faint" };
const STANDINGS = [
  ["Faults", (test) => findingsOf(test).some((finding) => finding.level !== "note")],
  ["Failing, and so not audited", (test) => test.failing],
  ["Audited, the weakest first", (test) => !test.skipped, (a, b) => strength(a) - strength(b)],
  ["Skipped", () => true],
];

const isForTarget = (part) => !view.get("target") || part.targets.includes(view.get("target"));
const isOfKind = (finding) => !view.get("kind") || finding.kind === view.get("kind");
const findingsOf = (test) => test.findings.filter((finding) => isForTarget(finding) && isOfKind(finding));
const outputsOf = (test) => test.outputs.filter(isForTarget);
const share = ([caught, made]) => (made ? `${Math.floor((100 * caught) / made)}% of ${number(made)}` : "");
const total = (outputs) => [0, 1].map((at) => outputs.reduce((sum, output) => sum + output.score[at], 0));
const functionsOf = (test) => test.findings.map((finding) => finding.function).filter(Boolean);

// The share of mutations caught, for the chosen target. A test with none made is above them all.
function strength(test) {
  const [caught, made] = total(outputsOf(test));
  return made ? caught / made : 2;
}

function searchedText(test) {
  const findings = findingsOf(test).map((finding) => `${finding.kind} ${finding.message}`);
  return [test.key, test.skipped ?? "", ...findings, ...outputsOf(test).map((output) => output.label)].join("\n");
}

function select(search) {
  const listed = tests.filter(
    (test) =>
      (!view.get("target") || outputsOf(test).length) &&
      (!view.get("kind") || findingsOf(test).length) &&
      search.matches(functionsOf(test), () => searchedText(test)),
  );
  const members = STANDINGS.map(() => []);
  for (const test of listed) members[STANDINGS.findIndex(([, holds]) => holds(test))].push(test);
  const sections = STANDINGS.map(([title, , order], at) => ({
    heading: () => heading(title, counted(members[at].length, "test")),
    items: order ? members[at].sort(order) : members[at],
  }));
  return { sections, count: `${number(listed.length)} of ${counted(tests.length, "test")}` };
}

function summary(test) {
  const findings = findingsOf(test);
  const kinds = new Map(findings.map((finding) => [finding.kind, finding.level]));
  const tags = [...kinds].map(([kind, level]) => element("span", TONES[level], kind));
  const caught = share(total(outputsOf(test)));
  const caption = test.skipped ?? findings[0]?.message;
  return [
    element("span", "name", test.key),
    element("span", "tags", ...tags, test.generated && element("span", "faint", "generated")),
    element("span", "figure", caught && `${caught} mutations caught`),
    caption && element("span", "caption", caption),
  ];
}

function listing(output, isOpen) {
  const [matched, code] = output.matched.map(number);
  const figures = element("span", "faint", ` ${matched} of ${code} lines of code matched`);
  const made = element("details", "", element("summary", "", output.label, figures));
  const fill = () => {
    const stretches = output.stretches.map(([style, text]) => element("div", style, `${text}\n`));
    if (made.childElementCount === 1) made.append(element("pre", "listing", ...stretches));
  };
  made.addEventListener("toggle", fill);
  if ((made.open = isOpen)) fill();
  return made;
}

function body(test) {
  if (test.skipped) return [element("p", test.failing ? "failed" : "faint", `Not audited: ${test.skipped}`)];
  const outputs = outputsOf(test);
  return [
    ...findingsOf(test).map(({ level, line, message }) => element("p", "", element("span", TONES[level], `line ${line}: `), message)),
    ...outputs.map((output) => listing(output, outputs.length === 1)),
  ];
}

function showPanels() {
  const findings = tests.flatMap((test) => test.findings);
  const cell = (...parts) => element("td", "", ...parts);
  const count = (holds) => number(findings.filter(holds).length);
  for (const kind of new Set(findings.map((finding) => finding.kind))) {
    byId("kinds").append(element("tr", "", cell(filterButton("kind", kind, "link", kind)), cell(count((each) => each.kind === kind))));
  }
  const credited = new Map(targets.map(([name]) => [name, 0]));
  for (const name of findings.flatMap((finding) => finding.targets)) credited.set(name, credited.get(name) + 1);
  for (const [name, score] of [...targets].sort(([a], [b]) => credited.get(b) - credited.get(a))) {
    const choice = filterButton("target", name, "link", name);
    byId("targets").append(element("tr", "", cell(choice), cell(number(credited.get(name))), cell(share(score))));
  }
  byId("kind-panel").hidden = !findings.length;
  byId("target-panel").hidden = !targets.length;
}

showPanels();
showList({ functions: tests.flatMap(functionsOf), select, summary, body, opens: (listed) => (listed.length === 1 ? listed : []) });
