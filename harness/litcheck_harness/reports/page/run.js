// The page of a run.

const OPENED_AT_FIRST = 3, SLOWEST = 15, TAGS = 6, FAILURES = 10;
const COLUMNS = ["passed", "failed", "xfail", "not run"], WORST_FIRST = ["failed", "xfail", "not run", "passed"];

const { tests, causes, totals, noTarget } = data;
for (const test of tests) test.functions = (test.failures ?? []).map((failure) => failure.function).filter(Boolean);
const slowestFirst = [...tests].sort((a, b) => b.seconds - a.seconds);

const duration = (seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(2)} s`);
const tone = (code) => (totals.failing.includes(code) ? "failed" : code === "PASS" ? "passed" : "faint");
const namedTargets = (test) => test.targets.filter(([name]) => name !== noTarget);

// As for `--target`, a name may be a processor in any spelling, a family or a prefix.
function isCalled(name, wanted) {
  const lower = name.toLowerCase();
  return lower === wanted.toLowerCase() || lower.split("/").includes(wanted.toLowerCase());
}

// The worst of those that go by that name.
function resultFor(test, target) {
  const results = [...test.targets, ...(test.wider ?? [])].filter(([name]) => isCalled(name, target));
  return WORST_FIRST.find((worst) => results.some(([, result]) => result === worst));
}

// With a target chosen, a test's result is that of the target. Null if the test does not have it.
function codeOf(test) {
  const target = view.get("target");
  if (!target) return test.code;
  const result = resultFor(test, target);
  if (!result) return null;
  // Any other code, such as TIMEOUT or XPASS, is about the test as a whole.
  if (test.code !== "FAIL" && test.code !== "XFAIL") return test.code;
  return result === "passed" ? "PASS" : result === "not run" ? "SKIPPED" : test.code;
}

function failsAlone(test, target) {
  return test.failedLines?.every((names) => names.some((name) => isCalled(name, target)));
}

function searchedText(test) {
  const groups = (test.causes ?? []).map((at) => `${causes[at].id} ${causes[at].title}`);
  const said = test.failures?.map((failure) => textOf(failure.lines)) ?? [test.log ?? ""];
  return (test.searched ??= [test.name, ...groups, ...said].join("\n"));
}

function select(search) {
  const [code, target, cause, only, order] = ["code", "target", "cause", "only", "order"].map(view.get);
  const isAlone = target && view.get("alone");
  const listed = (order === "slowest" ? slowestFirst : tests).filter(
    (test) =>
      (!only || test.key === only) &&
      (code ? codeOf(test) === code : codeOf(test)) &&
      (!isAlone || failsAlone(test, target)) &&
      (!cause || test.causes?.some((at) => causes[at].id === cause)) &&
      search.matches(test.functions, () => searchedText(test)),
  );
  showCounts(target);
  const count = `${number(listed.length)} of ${counted(totals.tests, "test")}${target ? `, for ${target}` : ""}`;
  if (order === "slowest") return { sections: [{ items: listed }], count };
  const failing = listed.filter((test) => tone(codeOf(test)) === "failed");
  const others = listed.filter((test) => tone(codeOf(test)) !== "failed");
  if (order === "name") return { sections: [{ items: [...failing, ...others] }], count };
  const rest = { heading: () => failing.length && heading("Did not fail", counted(others.length, "test")), items: others };
  return { sections: [...byCause(failing, cause || view.get("q").trim()), rest], count };
}

// A test with several causes stands under the chosen one, or else under the first, which covers most.
function byCause(failing, chosen) {
  const members = causes.map(() => []);
  for (const test of failing) members[test.causes.find((at) => causes[at].id === chosen) ?? test.causes[0]].push(test);
  return causes.map((cause, at) => {
    const items = members[at];
    const share = items.length < cause.tests ? `${number(items.length)} of its ` : "";
    return { heading: () => heading(cause.title, `${share}${counted(cause.tests, "test")}, id ${cause.id}`), items };
  });
}

function showCounts(target) {
  for (const choice of byId("codes").children) {
    const count = target ? tests.filter((test) => codeOf(test) === choice.value).length : totals.codes[choice.value];
    choice.textContent = `${choice.value} ${number(count)}`;
    if (choice.disabled && target) choice.textContent = choice.value;
  }
  byId("alone-label").hidden = !target;
  byId("alone-label").lastChild.textContent = `only those that fail on ${target} alone`;
}

function tags(test) {
  const named = namedTargets(test).sort((a, b) => (b[1] === "failed") - (a[1] === "failed"));
  const shown = named.slice(0, TAGS).map(([name, result]) => {
    const tag = element("span", result === "passed" || result === "failed" ? result : "faint", name);
    tag.title = result;
    return tag;
  });
  if (named.length > TAGS) shown.push(element("span", "faint", `+${named.length - TAGS}`));
  return element("span", "tags", ...shown);
}

const summary = (test) => [
  element("span", `code ${tone(codeOf(test))}`, codeOf(test)),
  element("span", "name", test.name),
  tags(test),
  element("span", "figure", duration(test.seconds)),
  test.headline && element("span", "caption", test.headline),
];

// The function that was searched for comes first.
function failureLines(test, search) {
  const failures = test.failures.toSorted((a, b) => search.isFor(b.function) - search.isFor(a.function));
  return inBatches(failures, FAILURES, FAILURES, (failure) => styledLines(failure.lines), () => false, "Show more failures");
}

function body(test, search) {
  const parts = (test.warnings ?? []).map((text) => element("p", "note", text));
  if (test.failures) parts.push(failureLines(test, search), ...test.commands.map((pair) => command(...pair)));
  if (test.causes?.length > 1) {
    const links = groupLinks("cause", test.causes.map((at) => causes[at]));
    parts.push(element("details", "", element("summary", "", `Its ${number(test.causes.length)} causes`), links));
  }
  if (test.log) {
    const log = element("pre", "log", test.log);
    parts.push(test.failures ? element("details", "", element("summary", "", "Commands and their output"), log) : log);
  }
  const results = namedTargets(test).map((pair) => pair.join(" "));
  if (results.length > TAGS || !parts.length) parts.push(element("p", "faint", results.join(", ") || test.code));
  return parts;
}

function opens(listed) {
  const failed = listed.filter((test) => test.failed);
  return listed.length === 1 ? listed : failed.length <= OPENED_AT_FIRST ? failed : [];
}

function showPanels() {
  const listedCodes = new Set(tests.map((test) => test.code));
  for (const code of Object.keys(totals.codes).sort((a, b) => (tone(b) === "failed") - (tone(a) === "failed"))) {
    const choice = filterButton("code", code, tone(code));
    choice.disabled = !listedCodes.has(code);
    byId("codes").append(choice);
  }
  byId("cause-panel").hidden = !causes.length;
  for (const cause of causes) {
    const name = element("td", "", filterButton("cause", cause.id, "link brief", cause.title));
    byId("causes").append(element("tr", "", name, element("td", "", number(cause.tests))));
  }
  const ranked = totals.targets.map(([name, counts]) => [name, { passed: 0, failed: 0, ...counts }]);
  ranked.sort(([a, x], [b, y]) => y.failed - x.failed || y.passed - x.passed || naturalOrder(a, b));
  for (const [name, counts] of ranked) {
    const cells = COLUMNS.map((column) => element("td", counts[column] ? column : "faint", number(counts[column] ?? 0)));
    byId("targets").append(element("tr", "", element("td", "", filterButton("target", name, "link", name)), ...cells));
  }
  const names = new Set(tests.flatMap((test) => [...namedTargets(test), ...(test.wider ?? [])].map(([name]) => name)));
  for (const name of [...names].sort(naturalOrder)) byId("target-names").append(new Option(name));
  byId("target").hidden = !names.size;
  for (const test of slowestFirst.slice(0, SLOWEST).filter((test) => test.seconds)) {
    const length = bar(test.failed ? "failed" : "", test.seconds / slowestFirst[0].seconds);
    const labels = [element("span", "label", test.name), element("span", "figure", duration(test.seconds))];
    const choice = button("", () => goToItem({ only: test.key }), ...labels, length);
    choice.title = test.name;
    byId("slowest").append(choice);
  }
}

showPanels();
showList({ functions: tests.flatMap((test) => test.functions), select, summary, body, opens });
