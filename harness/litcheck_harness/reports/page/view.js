// What is shown is all in the address, after `#`, so that a link and the Back button restore it.

const view = {
  current: new URLSearchParams(location.hash.slice(1)),
  get: (name) => view.current.get(name) ?? "",
  all: (name) => view.current.getAll(name),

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

// `matches` asks an item for every whole word and quoted phrase of the query. `*` stands for the rest of a word.
// A word that names one of `functions` asks for that function, and not for its callers.
function searchFor(query, functions) {
  const wanted = [], patterns = [];
  for (const [, phrase, word] of query.matchAll(/"([^"]*)"?|(\S+)/g)) {
    if (word && functions.has(functionKey(word))) wanted.push(word);
    else if ((phrase ?? word).trim()) patterns.push(patternFor((phrase ?? word).trim()));
  }
  const keys = wanted.map(functionKey);
  return {
    isFor: (name) => keys.includes(functionKey(name ?? "")),
    hint: wanted.length ? `Showing the function ${wanted.join(" and ")}. Put a word in quotes to find it anywhere.` : "",
    matches: (names, textOfItem) =>
      keys.every((key) => names.some((name) => functionKey(name) === key)) &&
      patterns.every((pattern) => pattern.test(textOfItem())),
  };
}

const functionKey = (name) => name.replace(/^@/, "").toLowerCase();

function patternFor(term) {
  const letter = "[\\p{L}\\p{N}_]";
  const isLetter = new RegExp(letter, "u");
  const escaped = term.replace(/[\\^$.+?()[\]{}|/]/g, "\\$&");
  const body = escaped.replace(/\s+/g, "\\s+").replace(/\*+/g, `${letter}*\\*?`);
  const before = isLetter.test(term[0]) || term[0] === "*" ? `(?<!${letter})` : "";
  const after = isLetter.test(term.at(-1)) ? `(?!${letter})` : "";
  return new RegExp(before + body + after, "iu");
}
