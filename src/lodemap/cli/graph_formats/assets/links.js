// The imports between boxes, and which of them are worth drawing.
"use strict";

const links = (() => {
  const MOST_DRAWN = 300;
  const MAIN_PER_BOX = 1.5;

  /** One link for each pair of boxes, with the number of imports that it stands for; the heaviest come first. */
  function between(boxes) {
    const boxOf = new Map(boxes.flatMap((box) => box.files.map((file) => [file, box])));
    const found = new Map();
    for (const [file, source] of boxOf) {
      for (const imported of file.imports) {
        const target = boxOf.get(imported);
        if (target === source) continue;
        const id = `${source.id}>${target.id}`;
        if (!found.has(id)) found.set(id, { id, source, target, weight: 0, inCycle: false });
        const link = found.get(id);
        link.weight += 1;
        link.inCycle ||= file.cycle !== null && file.cycle === imported.cycle;
      }
    }
    return [...found.values()].sort((a, b) => b.weight - a.weight);
  }

  /** Few enough links to follow by eye: the heaviest of each box, then the heaviest of all. */
  function main(all) {
    const linked = new Set();
    const kept = new Set();
    for (const link of all) {
      if (!linked.has(link.source) || !linked.has(link.target)) kept.add(link);
      linked.add(link.source).add(link.target);
    }
    for (const link of all) if (kept.size < MAIN_PER_BOX * linked.size + 4) kept.add(link);
    return [...kept];
  }

  function alongChain(all, chain) {
    const steps = new Set(chain.slice(1).map((file, step) => `${chain[step].id}>${file.id}`));
    return all.filter((link) => steps.has(link.id)).map((link) => ({ ...link, role: "chain" }));
  }

  /** The links that bear on a place, and those of them to draw. A link's `role` is its part in that place. */
  function select(all, { sight, item, chain }) {
    if (chain) {
      const steps = alongChain(all, chain);
      return { relevant: steps, drawn: steps };
    }
    const isInside = (box) => tree.lineage(box).includes(item ?? tree.root);
    const relevant = all.flatMap((link) => {
      const [from, to] = [isInside(link.source), isInside(link.target)];
      return from || to ? [{ ...link, role: from && to ? "inner" : from ? "imports" : "importers" }] : [];
    });
    return { relevant, drawn: (sight.isOpen(item ?? tree.root) ? main(relevant) : relevant).slice(0, MOST_DRAWN) };
  }

  return { between, select };
})();
