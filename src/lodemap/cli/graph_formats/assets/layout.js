// Sets the boxes in rows that suit the window. In each open folder, importers stand above what they import.
"use strict";

const layout = (() => {
  const [BOX_HEIGHT, GAP_X, GAP_Y, PADDING, TITLE] = [30, 16, 30, 12, 20];
  const [BOX_FONT_SIZE, TITLE_FONT_SIZE, FONT_FAMILY] = [13, 14, "system-ui, sans-serif"];
  const READABLE_ZOOM = 0.85;
  const [NAME_START, NAME_END] = [12, 23];
  const ROW_SHAPES = [0.4, 0.7, 1, 1.4, 2, 2.8, 4, 6];
  const UNLINKED = 2;
  const ruler = document.createElement("canvas").getContext("2d");

  /** A long name loses its middle, since names differ most at their ends. A path loses whole folders. */
  function shortened(name) {
    const letters = [...name];
    if (letters.length <= NAME_START + NAME_END + 1) return name;
    const [start, end] = [letters.slice(0, NAME_START).join(""), letters.slice(-NAME_END).join("")];
    return `${start.replace(/\/[^/]*$/, "/")}…${end.replace(/^[^/]*\//, "/")}`;
  }

  function textWidth(text, font) {
    ruler.font = `${font} ${FONT_FAMILY}`;
    return ruler.measureText(text).width;
  }

  /** For each item, a number from -1 if it only imports its siblings to 1 if they only import it. */
  function depths(allLinks) {
    const flow = new Map();
    const count = (item, change) => {
      const [net, all] = flow.get(item.id) ?? [0, 0];
      flow.set(item.id, [net + change, all + Math.abs(change)]);
    };
    for (const { source, target, weight } of allLinks) {
      const [from, to] = [tree.lineage(source).reverse(), tree.lineage(target).reverse()];
      const fork = from.findIndex((item, level) => item !== to[level]);
      count(from[fork], -weight);
      count(to[fork], weight);
    }
    return ({ id }) => (flow.has(id) ? flow.get(id)[0] / (flow.get(id)[1] + 1) : UNLINKED);
  }

  /** An item with its label and the least width that shows it; for an open folder, its children from the top. */
  function labelled(item, sight, depth) {
    const name = shortened(item.name ?? "");
    const isLinked = depth(item) !== UNLINKED;
    if (sight.isOpen(item)) {
      const children = sight.children(item).toSorted((a, b) => depth(a) - depth(b));
      const label = `${name}/`;
      const width = textWidth(label, `600 ${TITLE_FONT_SIZE}px`);
      return { item, label, width, isLinked, children: children.map((child) => labelled(child, sight, depth)) };
    }
    const label = `${item.inCycle ? "↻ " : ""}${name}${item.children ? `/  ${item.files.length}` : ""}`;
    return { item, label, isLinked, width: textWidth(label, `${BOX_FONT_SIZE}px`) + 20, height: BOX_HEIGHT };
  }

  /**
   * A box with its size. An open folder gets rows, about `shape` times as wide as tall and within `room`.
   * With `layered`, an open folder shares its row only with boxes that have no links, so that links run downwards.
   */
  function measured(box, room, { shape, layered }) {
    if (!box.children) return box;
    const [padding, title] = box.item === tree.root ? [0, 0] : [PADDING, TITLE];
    const children = box.children.map((child) => measured(child, room - 2 * padding, { shape, layered }));
    const area = children.reduce((sum, child) => sum + (child.width + GAP_X) * (child.height + GAP_Y), 0);
    const widest = children.reduce((most, child) => Math.max(most, child.width), 0);
    const limit = Math.max(widest, Math.min(Math.sqrt(area * shape), room - 2 * padding));
    const rows = [];
    for (const child of children) {
      const previous = rows.at(-1)?.boxes.at(-1);
      const startsLayer = layered && child.isLinked && (child.rows || previous?.rows);
      if (!previous || startsLayer || rows.at(-1).width + GAP_X + child.width > limit) {
        rows.push({ boxes: [], width: -GAP_X, height: 0 });
      }
      const row = rows.at(-1);
      row.boxes.push(child);
      row.width += GAP_X + child.width;
      row.height = Math.max(row.height, child.height);
    }
    const width = rows.reduce((most, row) => Math.max(most, row.width + 2 * padding), box.width);
    const height = rows.reduce((sum, row) => sum + row.height + GAP_Y, title + 2 * padding - GAP_Y);
    return { ...box, width, height: Math.max(height, BOX_HEIGHT), rows };
  }

  /** The boxes inside a measured folder, each with its centre, given the middle of the first row's top. */
  function positioned(folder, x, y) {
    const boxes = [];
    for (const row of folder.rows) {
      let left = x - row.width / 2;
      for (const box of row.boxes) {
        const centre = { x: left + box.width / 2, y: y + row.height / 2 };
        boxes.push([{ item: box.item, label: box.label, width: box.width, centre }]);
        if (box.rows) boxes.push(positioned(box, centre.x, centre.y - box.height / 2 + TITLE + PADDING));
        left += box.width + GAP_X;
      }
      y += row.height + GAP_Y;
    }
    return boxes.flat();
  }

  /** The arrangement for a view of the given size, in layers if there is room, and whether all of it can be read. */
  function arrange(sight, allLinks, view) {
    const root = labelled(tree.root, sight, depths(allLinks));
    const zoom = (box) => Math.min(view.width / box.width, view.height / box.height);
    const largest = (layered) => ROW_SHAPES
      .map((shape) => measured(root, view.width / READABLE_ZOOM, { shape, layered }))
      .reduce((best, box) => (zoom(box) > zoom(best) ? box : best));
    const inLayers = largest(true);
    const best = zoom(inLayers) >= READABLE_ZOOM ? inLayers : largest(false);
    return { boxes: positioned(best, 0, 0), isLegible: zoom(best) >= READABLE_ZOOM };
  }

  return { BOX_HEIGHT, PADDING, BOX_FONT_SIZE, TITLE_FONT_SIZE, FONT_FAMILY, READABLE_ZOOM, arrange };
})();
