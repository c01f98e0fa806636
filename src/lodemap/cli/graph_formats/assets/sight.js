// Which boxes are in sight. An open folder shows its main children, and one box that stands for the rest.
"use strict";

class Sight {
  static #MAIN_CHILDREN = 9;
  static #FEWEST_IN_REST = 4;
  static #MAIN_SHARE = 0.2;
  static #FIRST_VIEW_BOXES = 26;
  static #ENOUGH_BOXES = 8;

  /** The open folders, those of them that show every child, and the lesser children that were asked for. */
  constructor({ open = [], whole = [], revealed = [] } = {}) {
    this.open = new Set(open);
    this.whole = new Set(whole);
    this.revealed = new Set(revealed);
  }

  /**
   * The first view. The main folders are opened while the boxes stay few and `isLegible` agrees. One that holds only
   * files stays closed if there is enough to see without it.
   */
  static first(isLegible) {
    let sight = new Sight();
    const main = tree.items.filter((item) => item.children && item.weight >= Sight.#MAIN_SHARE * tree.root.weight);
    for (const folder of main.sort((a, b) => b.weight - a.weight)) {
      const holdsParts = folder.children.some((child) => child.children);
      if (!sight.isOpen(folder.parent) || (!holdsParts && sight.boxes().length >= Sight.#ENOUGH_BOXES)) continue;
      const wider = sight.opening(folder);
      const fits = wider.boxes().length <= Sight.#FIRST_VIEW_BOXES && isLegible(wider);
      if (fits || folder.weight === tree.root.weight) sight = wider;
    }
    return sight;
  }

  static #mainChildren({ children }) {
    if (children.length < Sight.#MAIN_CHILDREN + Sight.#FEWEST_IN_REST) return children;
    return children.toSorted((a, b) => b.weight - a.weight).slice(0, Sight.#MAIN_CHILDREN);
  }

  isOpen(item) {
    return item === tree.root || this.open.has(item);
  }

  /** What an open folder shows. The box for the rest has `isRest`, and is no item of the tree. */
  children(folder) {
    if (this.whole.has(folder)) return folder.children;
    const main = Sight.#mainChildren(folder);
    const isShown = (child) => main.includes(child) || this.revealed.has(child) || this.open.has(child);
    const { shown = [], rest } = Object.groupBy(folder.children, (child) => (isShown(child) ? "shown" : "rest"));
    if (!rest) return shown;
    const files = rest.flatMap((child) => child.files);
    return [...shown, { id: `${folder.id}-rest`, isRest: true, name: `+ ${rest.length} more`, parent: folder, files }];
  }

  /** The innermost boxes: each file is in exactly one. */
  boxes(folder = tree.root) {
    return this.children(folder).flatMap((child) => (this.isOpen(child) ? this.boxes(child) : [child]));
  }

  revealing(...items) {
    const sight = new Sight(this);
    for (const item of items.flatMap(tree.lineage).filter((item) => item !== tree.root)) {
      if (item.parent !== tree.root) sight.open.add(item.parent);
      if (!Sight.#mainChildren(item.parent).includes(item)) sight.revealed.add(item);
    }
    return sight;
  }

  opening(folder) {
    const sight = this.revealing(folder);
    sight.open.add(folder);
    return sight;
  }

  showingAllOf(folder) {
    return new Sight({ ...this, whole: [...this.whole, folder] });
  }

  closing(folder) {
    const outside = (item) => !tree.lineage(item).includes(folder);
    return new Sight({
      open: [...this.open].filter(outside),
      whole: [...this.whole].filter(outside),
      revealed: [...this.revealed].filter((item) => outside(item.parent)),
    });
  }
}
