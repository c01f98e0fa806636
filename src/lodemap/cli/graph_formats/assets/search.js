// Finds paths and symbols by the words that they hold.
"use strict";

/** The items and symbols that hold every word of the query; the closest names come first. */
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const last = words.at(-1);
  const typed = query.trim().split(/\s+/).at(-1);
  const hits = [];
  const consider = (text, separator, item, symbol) => {
    const lower = text.toLowerCase();
    if (!words.every((word) => lower.includes(word))) return;
    const name = lower.slice(lower.lastIndexOf(separator) + 1);
    const exact = [lower, name, name.split(".")[0]].includes(last);
    const tests = [exact && text.includes(typed), exact, name.includes(last), true];
    hits.push({ item, symbol, rank: tests.indexOf(true) });
  };
  for (const item of tree.items) {
    consider(item.path, "/", item, null);
    for (const symbol of item.symbols ?? []) consider(symbol.name, ".", item, symbol);
  }
  return hits.sort((a, b) => a.rank - b.rank || b.item.imported - a.item.imported);
}
