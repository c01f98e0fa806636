// Keeps the user's place in the page's address, so that Back, reload and a copied link return to it.
// A place is { sight, item, symbol, chain, query }: what is open, what is chosen, and what is being searched for.
"use strict";

const address = (() => {
  const LISTS = ["open", "whole", "revealed"];
  // An address cannot hold the lone surrogates that stand for a name's undecodable bytes.
  const byPath = new Map([tree.root, ...tree.items].map((item) => [item.path.toWellFormed(), item]));
  const symbolKey = ({ name, line }) => `${name}:${line}`.toWellFormed();

  /** The fragment for a place. It names no folders while the place shows the first view. */
  function of({ sight, item, symbol, chain, query }, firstSight) {
    const fields = new URLSearchParams();
    if (item) fields.set(chain ? "cycle" : "at", item.path);
    if (symbol) fields.set("symbol", symbolKey(symbol));
    if (query) fields.set("find", query);
    if (sight !== firstSight) {
      for (const list of LISTS) for (const listed of sight[list]) fields.append(list, listed.path);
      // The root is named so that a view with every folder closed is not read as the first view.
      if (!fields.has("open")) fields.set("open", tree.root.path);
    }
    return `#${fields.toString().replaceAll("%2F", "/")}`;
  }

  /** The place that the address names. Paths that this graph does not have are passed over. */
  function read(firstSight) {
    const fields = new URLSearchParams(location.hash.slice(1));
    const items = (field) => fields.getAll(field).flatMap((path) => byPath.get(path) ?? []);
    const [item] = [...items("cycle"), ...items("at")].filter((item) => item !== tree.root);
    const chain = fields.has("cycle") && item?.cycle ? tree.chain(item) : null;
    const open = items("open").filter((folder) => folder.children && folder !== tree.root);
    const sight = fields.has("open") ? new Sight({ open, whole: items("whole"), revealed: items("revealed") }) : firstSight;
    return {
      sight: item ? sight.revealing(...(chain ?? [item])) : sight,
      item,
      symbol: item?.symbols?.find((symbol) => symbolKey(symbol) === fields.get("symbol")),
      chain,
      query: fields.get("find") ?? "",
    };
  }

  return { of, read };
})();
