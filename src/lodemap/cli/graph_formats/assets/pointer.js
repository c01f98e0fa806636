// What clicks and taps do.
"use strict";

(() => {
  // The usual settings of desktop systems. A mouse also reports double-clicks by the user's own; a finger does not.
  const [DOUBLE_CLICK_MS, DOUBLE_CLICK_PIXELS] = [500, 8];
  const { cy } = canvas;
  let first = null;

  function isSecond({ originalEvent, renderedPosition: { x, y } }) {
    if (!first || Math.hypot(x - first.x, y - first.y) > DOUBLE_CLICK_PIXELS) return false;
    return originalEvent.detail > 1 || originalEvent.timeStamp - first.time <= DOUBLE_CLICK_MS;
  }

  function click(item) {
    if (item?.isRest) actions.showAllOf(item.parent);
    else if (item?.children && !actions.place().sight.isOpen(item)) actions.open(item);
    else actions.choose(item);
  }

  // A click acts at once, and may move the boxes. So a second click acts on what the first one hit.
  cy.on("tap", (event) => {
    if (isSecond(event)) {
      if (first.openFolder) actions.close(first.openFolder);
      first = null;
      return;
    }
    const item = event.target === cy ? null : event.target.scratch("item");
    const openFolder = actions.place().sight.isOpen(item) ? item : null;
    first = { ...event.renderedPosition, time: event.originalEvent.timeStamp, openFolder };
    click(item);
  });

  cy.on("mouseover mouseout", "node", ({ type, target }) => {
    const isOver = type === "mouseover";
    cy.container().style.cursor = isOver && target.isChildless() ? "pointer" : "";
    cy.container().title = (isOver && target.scratch("item").path) || "";
  });

  document.getElementById("fit").addEventListener("click", actions.fit);
  document.getElementById("reset").addEventListener("click", actions.startAgain);
})();
