// The list of results, in sections of rows that open, and the controls that filter it. A page gives:
//   functions        the names of the functions that its items are about
//   select(search)   the sections for the view, each { heading(), items, isFolded, isPinned }, and their count
//   summary(item)    the parts of an item's row; an item has a `key` that names it in the address
//   body(item, search)  what the row holds when it is open
//   opens(items)     which of all the listed items are open at first
//
// The address holds only what the reader changed: `open=KEY` and `shut=KEY`, after `open=*` for all or `open=` for none.

const ROWS_OF_A_SECTION = 25, ROWS_OF_A_LIST = 200, SECTIONS = 50, EVERY_ROW = "*", NO_ROW = "";
const CONTROLS = [...document.querySelectorAll("[data-view]")];
const NO_FILTERS = ["open", "shut", "order"];
let page, functions, search, openAtFirst;

const linkedKeys = () => view.all("open").filter((key) => key !== EVERY_ROW && key !== NO_ROW);
const filters = () => [...view.current].filter(([name]) => !NO_FILTERS.includes(name));

function showList(given) {
  page = given;
  functions = new Set(page.functions.map(functionKey));
  for (const control of CONTROLS) {
    control.addEventListener(control.type === "search" ? "input" : "change", () => {
      const value = control.type === "checkbox" ? (control.checked ? "yes" : "") : control.value;
      filter({ [control.dataset.view]: value }, control.type === "search" ? "typing" : null);
    });
  }
  byId("clear").addEventListener("click", () => {
    showOnly({});
    byId("search").focus();
  });
  byId("open-all").addEventListener("click", () => filter({ open: EVERY_ROW, only: view.get("only") }));
  byId("close-all").addEventListener("click", () => filter({ open: [NO_ROW], only: view.get("only") }));
  byId("to-list").addEventListener("click", (event) => {
    event.preventDefault();
    jumpTo(byId("list").querySelector(".row") ?? byId("list"));
  });
  byId("to-panels").addEventListener("click", (event) => {
    event.preventDefault();
    jumpTo(document.querySelector(".panel:not([hidden])") ?? byId("panels"));
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
    event.preventDefault();
    byId("search").focus();
  });
  // Also after a link is pasted into the open page.
  addEventListener("popstate", () => {
    view.reread();
    followAddress();
  });
  // On a narrow screen the panels stand above the list, and would push it out of sight.
  for (const panel of document.querySelectorAll(".panel")) panel.open = matchMedia("(min-width: 60.01rem)").matches;
  history.scrollRestoration = "manual";
  followAddress();
}

// A link leads to the row that was opened last.
function followAddress() {
  draw();
  const last = linkedKeys().at(-1);
  const linked = [...byId("list").querySelectorAll(".row")].find((row) => row.key === last);
  if (linked) jumpTo(linked);
  else if (byId("status").getBoundingClientRect().top < 0) byId("results").scrollIntoView();
}

function filter(values, series = null) {
  view.change({ open: "", shut: "", only: "", ...values }, series);
  draw();
}

function showOnly(values) {
  const names = [...view.current.keys()].filter((name) => name !== "order");
  filter({ ...Object.fromEntries(names.map((name) => [name, ""])), ...values });
}

function goToItem(values) {
  showOnly(values);
  jumpTo(byId("list").querySelector(".row") ?? byId("list"));
}

function jumpTo(part) {
  focusOn(part);
  const { top } = part.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) part.scrollIntoView();
}

// Pressed again, it takes its filter off.
function filterButton(name, value, className, ...children) {
  const made = button(className, () => {
    filter({ [name]: view.get(name) === value ? "" : value });
    const { top, bottom } = byId("results").getBoundingClientRect();
    if (top > innerHeight / 2 || bottom < innerHeight / 2) byId("results").scrollIntoView();
  }, ...children);
  made.dataset.filter = name;
  made.value = value;
  return made;
}

function draw() {
  for (const control of CONTROLS) {
    const value = view.get(control.dataset.view);
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
  }
  for (const choice of document.querySelectorAll("[data-filter]")) {
    choice.setAttribute("aria-pressed", view.get(choice.dataset.filter) === choice.value);
  }
  search = searchFor(view.get("q"), functions);
  const { sections, count } = page.select(search);
  const filled = sections.filter((section) => section.items.length);
  const items = filled.flatMap((section) => section.items);
  const opensAll = view.all("open").includes(EVERY_ROW);
  const atFirst = opensAll ? items : view.all("open").includes(NO_ROW) ? [] : page.opens(items);
  openAtFirst = new Set(atFirst.map((item) => item.key));
  byId("count").textContent = count;
  byId("clear").hidden = !filters().length;
  byId("notice").textContent = notice(items);

  const batch = filled.length > 1 ? (page.rowsOfASection ?? ROWS_OF_A_SECTION) : ROWS_OF_A_LIST;
  const linked = new Set(linkedKeys());
  const isLinked = (item) => linked.has(item.key);
  const section = ({ heading, items, isFolded }) => {
    const first = isFolded && !opensAll ? 0 : batch;
    return element("section", "", heading?.(), inBatches(items, first, Math.max(batch, ROWS_OF_A_SECTION), row, isLinked));
  };
  // What ends the list, such as the errors, is never behind a button. Nor is a section that is pinned.
  const isWanted = (each) => each === filled.at(-1) || each.isPinned || each.items.some(isLinked);
  byId("list").replaceChildren(inBatches(filled, SECTIONS, SECTIONS, section, isWanted, "Show more groups"));
}

// A link may come from the page of another run.
function notice(items) {
  const listed = new Set(items.map((item) => item.key));
  const absent = [...linkedKeys(), ...view.all("only")].filter((key) => !listed.has(key));
  if (absent.length) return `The link is to ${absent.join(", ")}, which is not listed here.`;
  if (items.length || !filters().length) return search.hint;
  return `Nothing matches ${filters().map(([name, value]) => (name === "q" ? value : `${name} ${value}`)).join(", ")}.`;
}

function row(item) {
  const summary = element("summary", "", ...page.summary(item));
  const made = element("details", "row", summary);
  const setOpen = (isOpen) => {
    if (isOpen && made.childElementCount === 1) made.append(element("div", "body", ...page.body(item, search)));
    made.open = isOpen;
  };
  made.key = item.key;
  setOpen((openAtFirst.has(item.key) || view.all("open").includes(item.key)) && !view.all("shut").includes(item.key));
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    setOpen(!made.open);
    const [open, shut] = ["open", "shut"].map((name) => view.all(name).filter((key) => key !== item.key));
    if (made.open) open.push(item.key);
    else if (openAtFirst.has(item.key)) shut.push(item.key);
    view.change({ open, shut });
  });
  return made;
}

function heading(title, detail, { tag = "h2", below = [] } = {}) {
  return element("div", "heading", element(tag, "", title, " ", element("span", "faint", detail)), ...below);
}

// The groups that a row is in. Each shows its group alone.
function groupLinks(name, groups) {
  const link = ({ id, title }) => element("li", "", button("link", () => goToItem({ [name]: id }), title));
  return element("ul", "", ...groups.map(link));
}
