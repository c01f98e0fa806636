// The graph's data as a tree of folders and files. An item is either one; only a folder has `children`.
"use strict";

const tree = (() => {
  const data = JSON.parse(document.getElementById("data").textContent);
  const folders = new Map();
  let made = 0;

  function add(path, parent, children) {
    const item = { id: `n${made++}`, path, parent, children, files: [], imported: 0, weight: 0, inCycle: false };
    parent?.children.push(item);
    return item;
  }

  function folderAbove(path) {
    const above = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (!folders.has(above)) folders.set(above, add(above, folderAbove(above), []));
    return folders.get(above);
  }

  /** Name the items below `folder`. A run of folders that hold only each other becomes one, such as `main/java`. */
  function nameChildren(folder) {
    folder.children = folder.children.map((child) => {
      while (child.children?.length === 1 && child.children[0].children) child = child.children[0];
      const name = child.path.slice(folder.parent ? folder.path.length + 1 : 0);
      return Object.assign(child, { parent: folder, name });
    });
    for (const child of folder.children) if (child.children) nameChildren(child);
  }

  /** An item and the folders around it, innermost first. */
  function lineage(item) {
    const line = [];
    for (; item; item = item.parent) line.push(item);
    return line;
  }

  function below(folder) {
    return folder.children.flatMap((child) => (child.children ? [child, ...below(child)] : [child]));
  }

  const mostImportedFirst = (items) => items.toSorted((a, b) => b.imported - a.imported);

  /** The files outside `item` that it imports, or that import it. */
  function neighbours(item, direction) {
    const linked = new Set(item.files.flatMap((file) => file[direction]));
    return mostImportedFirst([...linked.difference(new Set(item.files))]);
  }

  /** The shortest chain of imports that leads from a file of a cycle back to it. Both ends are that file. */
  function chain(start) {
    const reachedFrom = new Map();
    const queue = [start];
    for (const file of queue) {
      for (const next of file.imports) {
        if (next === file || next.cycle !== start.cycle || reachedFrom.has(next)) continue;
        reachedFrom.set(next, file);
        queue.push(next);
      }
    }
    const steps = [start];
    for (let file = reachedFrom.get(start); file && file !== start; file = reachedFrom.get(file)) steps.push(file);
    return [...steps, start].reverse();
  }

  /** How much a file adds to the rank of its part. Tests, examples and generated code add little. */
  function weightOf(file) {
    return (2 + file.imports.length + file.importers.length) * (file.isSource ? 1 : 0.1);
  }

  const root = add("", null, []);
  folders.set("", root);
  const files = data.files.map((path, number) => Object.assign(add(path, folderAbove(path), null), {
    symbols: data.symbols[number].map(([name, kind, line]) => ({ name, kind, line })),
    isSource: data.isSource[number], imports: [], importers: [], cycle: null,
  }));
  nameChildren(root);
  const cycles = data.cycles.map((cycle) => cycle.map((number) => files[number]));
  for (const cycle of cycles) for (const file of cycle) file.cycle = cycle;
  for (const [from, to] of data.edges) {
    files[from].imports.push(files[to]);
    files[to].importers.push(files[from]);
  }
  for (const file of files) {
    for (const item of lineage(file)) {
      item.files.push(file);
      item.imported += file.importers.length;
      item.weight += weightOf(file);
      item.inCycle ||= file.cycle !== null;
    }
  }

  return {
    root, files, cycles, items: below(root), imports: data.edges.length,
    lineage, mostImportedFirst, neighbours, chain,
  };
})();
