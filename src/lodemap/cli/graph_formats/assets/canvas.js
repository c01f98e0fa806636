// Draws boxes and links with Cytoscape.
"use strict";

const canvas = (() => {
  const HUES = [212, 265, 172, 318, 48, 110, 192, 238];
  const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
  const line = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });

  const cy = cytoscape({
    container: document.getElementById("canvas"),
    minZoom: 0.04, maxZoom: 3, autoungrabify: true, autounselectify: true, boxSelectionEnabled: false,
    style: Object.entries({
      node: {
        shape: "round-rectangle", width: "data(width)", height: layout.BOX_HEIGHT, label: "data(label)",
        "font-family": layout.FONT_FAMILY, "font-size": layout.BOX_FONT_SIZE, "text-valign": "center",
        color: colour("ink"), "min-zoomed-font-size": 4, "background-color": "data(fill)",
        "border-color": "data(tint)", "border-width": 1, "overlay-opacity": 0,
      },
      // An open folder's name stands above its border, so the text has to take clicks itself.
      "node:parent": {
        padding: layout.PADDING, "background-color": "data(tint)", "background-opacity": 0.06,
        "border-opacity": 0.45, "text-valign": "top", "text-margin-y": -3, "text-events": "yes",
        "font-size": layout.TITLE_FONT_SIZE, "font-weight": 600, color: "data(tint)",
        "text-outline-color": colour("paper"), "text-outline-width": 3,
      },
      "node.rest": { "border-style": "dashed", "background-color": colour("paper") },
      edge: {
        ...line("faint"), width: "data(width)", "line-opacity": "data(opacity)", events: "no",
        "curve-style": "unbundled-bezier", "control-point-distances": "data(bend)", "edge-distances": "node-position",
        "target-arrow-shape": "triangle", "arrow-scale": 0.9, "z-compound-depth": "bottom",
      },
      "edge[?inCycle]": line("cycle"),
      "edge.imports": line("imports"),
      "edge.importers": line("importers"),
      "edge.imports[?inCycle], edge.importers[?inCycle]": { "line-style": "dashed" },
      "edge.chain": { width: 3, "line-opacity": 1 },
      "node.aside": { "text-opacity": 0.55, "background-blacken": 0.4, "border-opacity": 0.3 },
      "node.lit": { "border-color": colour("cycle"), "border-width": 2 },
      "node.chain": { "background-color": colour("cycle"), color: colour("paper") },
      "node.chosen": { "border-color": colour("ink"), "border-width": 2.5, "border-opacity": 1 },
    }).map(([selector, style]) => ({ selector, style })),
  });

  const folders = [tree.root, ...tree.items.filter((item) => item.children)];
  const hues = new Map([[tree.root, 0]]);
  for (const folder of folders) {
    // A folder never has the hue of the folder around it, and keeps its own whatever is open.
    for (const [number, child] of folder.children.filter((child) => child.children).entries()) {
      hues.set(child, (hues.get(folder) + 1 + (number % (HUES.length - 1))) % HUES.length);
    }
  }

  /** How a box stands to what is chosen, as Cytoscape's classes. */
  function emphasis(box, { sight, item, chain }, linked) {
    if (!item || sight.isOpen(box)) return [];
    if (chain?.includes(box)) return ["lit", "chain"];
    if (chain) return [box.files.some((file) => file.cycle === item.cycle) ? "lit" : "aside"];
    return linked.has(box.id) || tree.lineage(box).includes(item) ? [] : ["aside"];
  }

  function node({ item, label, width, centre }, place, linked) {
    const hue = HUES[hues.get(place.sight.isOpen(item) ? item : item.parent)];
    return {
      data: {
        id: item.id, parent: item.parent === tree.root ? undefined : item.parent.id, label, width,
        tint: `hsl(${hue}, 62%, 68%)`, fill: item.children ? `hsl(${hue}, 42%, 30%)` : `hsl(${hue}, 28%, 16%)`,
      },
      classes: [item === place.item && "chosen", item.isRest && "rest", ...emphasis(item, place, linked)].filter(Boolean),
      position: { ...centre }, scratch: { item }, pannable: true,
    };
  }

  function edge({ id, source, target, weight, inCycle, role }, heaviest, centres) {
    const [from, to] = [centres.get(source.id), centres.get(target.id)];
    const strength = Math.sqrt(weight / heaviest);
    // A level link has to arch over the boxes between its ends. Cytoscape drops a link that bends inside either end.
    const drop = Math.abs(to.y - from.y);
    const bend = drop < 1.9 * layout.BOX_HEIGHT ? 1.7 * layout.BOX_HEIGHT + drop / 2 : drop / 8;
    return {
      classes: role,
      data: {
        id, source: source.id, target: target.id, inCycle, bend,
        width: 1.2 + 1.3 * strength, opacity: (role === "inner" ? 0.4 : 0.65) + 0.3 * strength,
      },
    };
  }

  /** Draw the arranged boxes, and the links that were selected for the place. */
  function draw(place, boxes, { relevant, drawn }) {
    const linked = new Set(relevant.flatMap((link) => [link.source.id, link.target.id]));
    const centres = new Map(boxes.map((box) => [box.item.id, box.centre]));
    const heaviest = Math.max(2, ...drawn.map((link) => link.weight));
    cy.batch(() => {
      cy.elements().remove();
      cy.add([...boxes.map((box) => node(box, place, linked)), ...drawn.map((link) => edge(link, heaviest, centres))]);
    });
  }

  return { cy, draw };
})();
