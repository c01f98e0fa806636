// Print the routes that an Express 4 application adds while it loads, for compare.py.
//
//     node list_express.cjs ROOT ENTRY
//
// It runs ENTRY, which should build the application and not listen. A route that is added from outside ROOT is a library's.
const path = require("node:path");
const [root, entry] = process.argv.slice(2).map((each) => path.resolve(each));
const express = require(require.resolve("express", { paths: [root] }));
const mounts = new Map();
const routes = [];

function watch(owner, name, record) {
  const original = owner[name];
  owner[name] = function (...given) {
    const result = original.apply(this, given);
    record(this._router ?? this, given, result);
    return result;
  };
}

function mount(parent, given) {
  const prefix = typeof given[0] === "string" ? given[0] : "";
  for (const child of given.flat().filter((each) => each?.use)) {
    child.lazyrouter?.();
    mounts.set(child._router ?? child, { parent, prefix });
  }
}

function prefixOf(router) {
  const above = mounts.get(router);
  return above ? prefixOf(above.parent) + above.prefix : "";
}

watch(express.application, "use", mount);
watch(express.Router, "use", mount);
watch(express.Router, "route", (router, _, route) => {
  const caller = new Error().stack.split("\n").slice(1).find((line) => !/node_modules\/express\/|list_express/.test(line));
  routes.push({ router, route, isOwn: caller.includes(root + path.sep) });
});
require(entry);

for (const { router, route, isOwn } of routes) {
  for (const own of [route.path].flat()) {
    // A regular expression is listed with a parameter for each of its outermost groups.
    const text = own.source?.replace(/\((?:[^()]|\([^()]*\))*\)/g, "*").replace(/[\\^$?]/g, "") ?? own;
    const url = `/${prefixOf(router)}/${text}`.replace(/:\w+(\(.*?\))?\??|\*/g, "{}").replace(/\/+/g, "/");
    for (const method of route.methods._all ? ["any"] : Object.keys(route.methods)) {
      console.log(method.toUpperCase(), url.replace(/(.)\/$/, "$1"), isOwn ? "" : "library");
    }
  }
}
process.exit();
