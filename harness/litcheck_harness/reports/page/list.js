// The list of results, in sections of rows that open, and the controls that filter it. A page gives:
//   select()       the sections for the view, each { heading(), items, size }, and the text that counts them
//   summary(item)  the parts of an item's row; an item has a `key` that names it in the address
//   body(item)     what the row holds when it is open
//   opens(items)   which of all the listed items are open unless the address says otherwise

const ROWS_OF_A_SECTION = 25, ROWS_OF_A_LIST = 200, SECTIONS = 50, EVERY_ROW = "*";
const CONTROLS = [...document.querySelectorAll("[data-view]")];
let page, opened;

function showList(given) {
  page = given;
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
  byId("close-all").addEventListener("click", () => filter({ open: [""], only: view.get("only") }));
  byId("skip").addEventListener("click", (event) => {
    event.preventDefault();
    jumpTo(byId("list").querySelector(".row") ?? byId("list"));
  });
  addEventListener("popstate", () => {
    view.reread();
    draw();
  });
  // On a narrow screen the panels stand above the list, and would push it out of sight.
  for (const panel of document.querySelectorAll(".panel")) panel.open = matchMedia("(min-width: 60.01rem)").matches;
  draw();
  const linked = [...byId("list").querySelectorAll(".row[open]")].find((row) => row.key === [...opened].at(-1));
  if (linked && view.get("open")) jumpTo(linked);
}

function filter(values, series = null) {
  view.change({ open: "", only: "", ...values }, series);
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
  const { sections, count } = page.select();
  const filled = sections.filter((section) => section.items.length);
  const items = filled.flatMap((section) => section.items);
  opened = new Set(view.current.has("open") ? view.current.getAll("open") : page.opens(items).map((item) => item.key));
  byId("count").textContent = count;
  byId("clear").hidden = [...view.current.keys()].every((name) => name === "open" || name === "order");
  const batch = filled.length > 1 ? (page.rowsOfASection ?? ROWS_OF_A_SECTION) : ROWS_OF_A_LIST;
  const isLinked = (item) => view.current.has("open") && opened.has(item.key);
  const section = ({ heading, items, size = batch }) =>
    element("section", "", heading?.(), inBatches(items, size, Math.max(batch, ROWS_OF_A_SECTION), row, isLinked));
  // What ends the list, such as the errors, is never behind a button.
  const isWanted = (each) => each === filled.at(-1) || each.items.some(isLinked);
  byId("list").replaceChildren(inBatches(filled, SECTIONS, SECTIONS, section, isWanted, "Show more groups"));
}

function row(item) {
  const summary = element("summary", "", ...page.summary(item));
  const made = element("details", "row", summary);
  const setOpen = (isOpen) => {
    if (isOpen && made.childElementCount === 1) made.append(element("div", "body", ...page.body(item)));
    made.open = isOpen;
  };
  made.key = item.key;
  setOpen(opened.has(item.key) || opened.has(EVERY_ROW));
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    setOpen(!made.open);
    const others = [...byId("list").querySelectorAll(".row[open]")].filter((other) => other !== made);
    // The last is where a link leads.
    opened = new Set([...others, ...(made.open ? [made] : [])].map((each) => each.key));
    view.change({ open: opened.size ? [...opened] : [""] });
  });
  return made;
}

function heading(title, detail, ...more) {
  return element("div", "heading", element("h2", "", title, " ", element("span", "faint", detail)), ...more);
}
