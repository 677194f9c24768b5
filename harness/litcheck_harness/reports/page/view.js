// What is shown is all in the address, after `#`, so that a link and the Back button restore it.

const view = {
  current: new URLSearchParams(location.hash.slice(1)),
  get: (name) => view.current.get(name) ?? "",

  reread() {
    view.current = new URLSearchParams(location.hash.slice(1));
  },

  // Steps of one `series`, such as the letters of a word, share an entry of the history.
  change(values, series = null) {
    for (const [name, value] of Object.entries(values)) {
      view.current.delete(name);
      for (const each of Array.isArray(value) ? value : value ? [value] : []) view.current.append(name, each);
    }
    const continues = series !== null && history.state === series;
    history[continues ? "replaceState" : "pushState"](series, "", `#${view.current}`);
  },
};

// A test of a text for every whole word and quoted phrase of the query. `*` stands for the rest of a word.
function searchFor(query) {
  const letter = "[\\p{L}\\p{N}_]";
  const isLetter = new RegExp(letter, "u");
  const terms = [...query.matchAll(/"([^"]*)"?|(\S+)/g)].map((found) => (found[1] ?? found[2]).trim()).filter(Boolean);
  const patterns = terms.map((term) => {
    const escaped = term.replace(/[\\^$.+?()[\]{}|/]/g, "\\$&");
    const body = escaped.replace(/\s+/g, "\\s+").replace(/\*+/g, `${letter}*\\*?`);
    const before = isLetter.test(term[0]) || term[0] === "*" ? `(?<!${letter})` : "";
    const after = isLetter.test(term.at(-1)) ? `(?!${letter})` : "";
    return new RegExp(before + body + after, "iu");
  });
  return (textOfItem) => patterns.every((pattern) => pattern.test(textOfItem()));
}
