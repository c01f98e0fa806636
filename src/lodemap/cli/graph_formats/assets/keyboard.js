// What keys do.
"use strict";

(() => {
  const searchBox = document.getElementById("search");

  /** Move the focus through the search box and the rows below it. */
  function step(distance) {
    const stops = [searchBox, ...panel.rows()];
    stops[Math.max(0, stops.indexOf(document.activeElement)) + distance]?.focus();
  }

  function escape() {
    const { query, item } = actions.place();
    if (query) actions.find("");
    else if (item) actions.choose(null);
    else searchBox.blur();
  }

  function takeFirstMatch() {
    const [first] = searchBox.value.trim() ? panel.rows() : [];
    first?.focus();
    first?.click();
  }

  function openChosen() {
    const { item } = actions.place();
    if (item?.children) actions.open(item);
  }

  function closeOrGoUp() {
    const { sight, item } = actions.place();
    if (!item) return;
    if (sight.isOpen(item)) actions.close(item);
    else actions.choose(item.parent === tree.root ? null : item.parent);
  }

  const ANYWHERE = { ArrowDown: () => step(1), ArrowUp: () => step(-1), Escape: escape };
  const IN_SEARCH_BOX = { ...ANYWHERE, Enter: takeFirstMatch };
  const ELSEWHERE = { ...ANYWHERE, "/": () => searchBox.select(), ArrowRight: openChosen, ArrowLeft: closeOrGoUp };

  document.addEventListener("keydown", (event) => {
    // Shortcuts such as Alt+Left belong to the browser, and keys that compose a character to the input method.
    if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    const action = (event.target === searchBox ? IN_SEARCH_BOX : ELSEWHERE)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  searchBox.addEventListener("input", () => actions.find(searchBox.value));
})();
