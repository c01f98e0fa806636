// The side panel, which lists what the place is about. Names reach the page as text nodes alone.
"use strict";

const panel = (() => {
  const [ROWS, MATCH_ROWS, MORE_ROWS] = [12, 40, 500];
  const [subject, list] = [document.getElementById("subject"), document.getElementById("list")];
  const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

  /** An element that holds `text`, which may wrap after each slash. */
  function element(tag, text, className = "") {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...text.split(/(?<=\/)/).flatMap((part) => [part, document.createElement("wbr")]).slice(0, -1));
    return made;
  }

  /** A line of the list. One that does nothing is passed by Tab, and still reached by the arrow keys. */
  function row(name, remark, onclick) {
    const line = element(onclick ? "button" : "div", "", "row");
    line.append(element("span", name), element("small", remark));
    return Object.assign(line, { onclick, tabIndex: onclick ? 0 : -1 });
  }

  function itemRow(item) {
    return row(item.children ? `${item.name}/` : item.name, item.parent.path, () => actions.choose(item));
  }

  function actionRow(name, onclick) {
    return Object.assign(row(name, "", onclick), { className: "row action" });
  }

  function rows(entries, toRow, shown) {
    const rest = entries.slice(shown);
    const more = actionRow(`${rest.length.toLocaleString("en")} more…`, () => {
      const added = rows(rest, toRow, MORE_ROWS);
      more.replaceWith(...added);
      added[0].focus();
    });
    return [...entries.slice(0, shown).map(toRow), ...(rest.length ? [more] : [])];
  }

  function section(title, className, entries, toRow, shown = ROWS) {
    const heading = element("h3", `${title} · ${entries.length.toLocaleString("en")}`, className);
    return entries.length ? [heading, ...rows(entries, toRow, shown)] : [];
  }

  function overview() {
    const imported = tree.mostImportedFirst(tree.files.filter((file) => file.imported));
    const cycleRow = (cycle) => {
      const [file] = tree.mostImportedFirst(cycle);
      return row(file.path, count(cycle.length, "file"), () => actions.traceCycle(file));
    };
    return {
      sections: [
        section("Most imported", "", imported, itemRow),
        section("Import cycles", "cycle", tree.cycles, cycleRow),
        section("Holds", "", tree.root.children, itemRow),
      ],
    };
  }

  function matches(query) {
    const hits = search(query);
    const hitRow = ({ item, symbol }) =>
      symbol ? row(symbol.name, item.path, () => actions.choose(item, symbol)) : itemRow(item);
    return { sections: hits.length ? section("Matches", "", hits, hitRow, MATCH_ROWS) : [element("h3", "Nothing matches")] };
  }

  function neighbourSections(item) {
    return [
      section("Imports", "imports", tree.neighbours(item, "imports"), itemRow),
      section("Imported by", "importers", tree.neighbours(item, "importers"), itemRow),
    ];
  }

  function aboutFolder({ sight, item }) {
    const toggle = sight.isOpen(item)
      ? actionRow("Close this folder", () => actions.close(item))
      : actionRow("Open this folder", () => actions.open(item));
    return {
      title: item.path,
      remark: count(item.files.length, "file"),
      sections: [toggle, section("Holds", "", item.children, itemRow), ...neighbourSections(item)],
    };
  }

  function aboutFile({ item, symbol: found }) {
    const symbolRow = (symbol) => {
      const line = row(symbol.name, `${symbol.kind} · ${symbol.line}`, null);
      line.classList.toggle("found", symbol === found);
      return line;
    };
    return {
      title: item.path,
      remark: count(item.symbols.length, "symbol"),
      sections: [
        item.cycle ? actionRow(`Show its cycle of ${count(item.cycle.length, "file")}`, () => actions.traceCycle(item)) : [],
        section("Symbols", "", item.symbols, symbolRow, Math.max(ROWS, item.symbols.indexOf(found) + 1)),
        ...neighbourSections(item),
      ],
    };
  }

  function aboutCycle({ item, chain }) {
    const stepRow = (file, step) => row(step ? `→ ${file.name}` : file.name, file.parent.path, () => actions.choose(file));
    const memberRow = (file) => row(file.name, file.parent.path, () => actions.traceCycle(file));
    return {
      title: item.path,
      remark: `In a cycle of ${count(item.cycle.length, "file")}`,
      sections: [
        element("h3", `Shortest chain · ${count(chain.length - 1, "import")}`, "cycle"),
        chain.map(stepRow),
        section("Also in the cycle", "cycle", item.cycle.filter((file) => !chain.includes(file)), memberRow),
      ],
    };
  }

  function contents(place) {
    if (place.query.trim()) return matches(place.query);
    if (!place.item) return overview();
    if (place.chain) return aboutCycle(place);
    return place.item.children ? aboutFolder(place) : aboutFile(place);
  }

  /** Fill the panel. If one of its rows had the focus, one of the new rows gets it. */
  function show(place) {
    const hadFocus = list.contains(document.activeElement);
    const { title, remark, sections } = contents(place);
    subject.replaceChildren(...(title ? [element("h2", title), element("p", remark)] : []));
    list.replaceChildren(...sections.flat());
    list.scrollTop = 0;
    const found = list.querySelector(".found");
    found?.scrollIntoView({ block: "center" });
    if (hadFocus) (found ?? list.querySelector(".row") ?? list).focus();
  }

  document.getElementById("totals").textContent =
    [count(tree.files.length, "file"), count(tree.imports, "import"), count(tree.cycles.length, "cycle")].join(" · ");

  return { show, rows: () => [...list.querySelectorAll(".row")] };
})();
