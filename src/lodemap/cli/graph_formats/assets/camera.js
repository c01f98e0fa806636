// Which part of the drawing the window shows, and how large.
"use strict";

const camera = (() => {
  const MARGIN = 12;
  const CLOSEST_FIT = 1.3;
  const { cy } = canvas;
  const nodesOf = (items) => cy.collection(items.map((item) => cy.getElementById(item.id)[0]));

  /** The room for the drawing, in pixels. */
  function view() {
    return { width: Math.max(1, cy.width() - 2 * MARGIN), height: Math.max(1, cy.height() - 2 * MARGIN) };
  }

  function zoomFor({ w, h }) {
    return Math.min(view().width / w, view().height / h, CLOSEST_FIT);
  }

  /** Show everything, however small it becomes. */
  function fit() {
    if (cy.nodes().empty()) return;
    cy.zoom(zoomFor(cy.nodes().boundingBox()));
    cy.center(cy.nodes());
  }

  /** The pan along one axis that centres a subject, or shows its start, with no needless space beside the whole. */
  function panAlong(size, zoom, [start, end], [wholeStart, wholeEnd]) {
    const [least, most] = [size - MARGIN - wholeEnd * zoom, MARGIN - wholeStart * zoom];
    if (least >= most) return (least + most) / 2;
    const wanted = Math.max((size - (start + end) * zoom) / 2, MARGIN - start * zoom);
    return Math.min(Math.max(wanted, least), most);
  }

  /** Show as much as can be read, around `items`; if they lie too far apart for that, around the first. */
  function frame(items) {
    if (cy.nodes().empty()) return;
    const whole = cy.nodes().boundingBox();
    const zoom = Math.max(zoomFor(whole), layout.READABLE_ZOOM);
    const together = items.length > 0 && zoomFor(nodesOf(items).boundingBox()) >= zoom;
    const subject = items.length ? nodesOf(together ? items : items.slice(0, 1)).boundingBox() : whole;
    const x = panAlong(cy.width(), zoom, [subject.x1, subject.x2], [whole.x1, whole.x2]);
    const y = panAlong(cy.height(), zoom, [subject.y1, subject.y2], [whole.y1, whole.y2]);
    cy.viewport({ zoom, pan: { x, y } });
  }

  function shows(items) {
    const seen = cy.extent();
    return nodesOf(items).every((node) => {
      const { x1, x2, y1, y2 } = node.boundingBox();
      if (node.isParent()) return x2 > seen.x1 && x1 < seen.x2 && y2 > seen.y1 && y1 < seen.y2;
      return x1 >= seen.x1 && x2 <= seen.x2 && y1 >= seen.y1 && y2 <= seen.y2;
    });
  }

  /** The zoom and pan, with a description of the drawing and window for which they hold. */
  function position() {
    const { w, h } = cy.nodes().boundingBox();
    return { zoom: cy.zoom(), pan: { ...cy.pan() }, scene: [cy.width(), cy.height(), w, h].map(Math.round).join() };
  }

  /** Return to a position if it still holds, and say whether it did. */
  function restore(saved) {
    const holds = saved?.scene === position().scene;
    if (holds) cy.viewport(saved);
    return holds;
  }

  /** Call `action` once the user has stopped panning or zooming. */
  function onMoved(action) {
    let timer;
    cy.on("dragpan scrollzoom pinchzoom", () => {
      clearTimeout(timer);
      timer = setTimeout(action, 150);
    });
  }

  function onResized(action) {
    let known = view();
    new ResizeObserver(() => {
      cy.resize();
      if (view().width === known.width && view().height === known.height) return;
      known = view();
      action();
    }).observe(cy.container());
  }

  return { view, fit, frame, shows, position, restore, onMoved, onResized };
})();
