import pytest

from tests.index.resolve.marked import check

IMPORTS = {
    "relative paths": """
        --- src/a.ts
        import "./b.js";                    // imports src/b.ts
        import "./user.service";            // imports src/user.service.ts
        import "./ui";                      // imports src/ui/index.tsx
        import data from "../data.json";    // imports data.json
        import "./look.css?inline";         // imports src/look.css
        export * from "./types";            // imports src/types.d.ts
        const lazy = () => import("./b");   // imports src/b.ts
        type B = typeof import("./b");      // imports src/b.ts
        import c = require("./c.cjs");      // imports src/c.cts
        import "b";                         // imports nothing
        import "../../outside";             // imports nothing
        --- src/b.ts
        --- src/c.cts
        --- src/user.service.ts
        --- src/types.d.ts
        --- src/look.css
        --- src/ui/index.tsx
        --- src/ui/button.tsx
        import { theme } from ".";          // imports src/ui/index.tsx
        --- data.json
        """,
    "paths from a base that is extended": """
        --- configs/base.json
        {
          // Shared by every app.
          "compilerOptions": {"paths": {"@acme/ui": ["../libs/kit/main.ts"], "~/*": ["../libs/*"],},},
        }
        --- apps/web/tsconfig.json
        {"extends": "../../configs/base"}
        --- apps/web/page.ts
        import { Button } from "@acme/ui";  // imports libs/kit/main.ts
        import "~/kit/main";                // imports libs/kit/main.ts
        Button();                           // calls libs/kit/main.ts:Button
        --- libs/kit/main.ts
        export function Button() {}
        --- decoy/ui.ts
        export function Button() {}
        """,
    "references and baseUrl": """
        --- tsconfig.json
        {"files": [], "references": [{"path": "./tsconfig.node.json"}, {"path": "./tsconfig.app.json"}]}
        --- tsconfig.node.json
        {"include": ["vite.config.ts"]}
        --- tsconfig.app.json
        {"include": ["src"], "compilerOptions": {"baseUrl": "src", "paths": {"@/*": ["./*"]}}}
        --- src/main.ts
        import "@/store";    // imports src/store.ts
        import "store";      // imports src/store.ts
        --- src/store.ts
        --- vite.config.ts
        import "store";      // imports nothing
        """,
    "workspaces, exports and imports": """
        --- package.json
        {"workspaces": ["packages/*"]}
        --- packages/core/package.json
        {"name": "@acme/core", "exports": {
          ".": {"require": "./old.cjs", "import": "./dist/main.js"}, "./parts/*": "./src/parts/*.ts"}}
        --- packages/core/old.cjs
        --- packages/core/src/main.ts
        --- packages/core/src/parts/wheel.ts
        --- packages/core/src/hidden.ts
        --- packages/app/package.json
        {"name": "app", "imports": {"#config": "./settings.js"}}
        --- packages/app/settings.ts
        --- packages/app/app.ts
        import "@acme/core";               // imports packages/core/src/main.ts
        import "@acme/core/parts/wheel";   // imports packages/core/src/parts/wheel.ts
        import "@acme/core/src/hidden";    // imports nothing
        import "#config";                  // imports packages/app/settings.ts
        import "react";                    // imports nothing
        --- packages/app/fixtures/react/package.json
        {"name": "react"}
        --- packages/app/fixtures/react/index.js
        """,
    "a pnpm workspace with a shared tsconfig package": """
        --- pnpm-workspace.yaml
        packages:
          - 'libs/**'  # all of them
        --- libs/deep/kit/package.json
        {"name": "kit", "main": "output/entry.js"}
        --- libs/deep/kit/tsconfig.json
        {"compilerOptions": {"outDir": "output", "rootDir": "code"}}
        --- libs/deep/kit/code/entry.ts
        --- libs/settings/package.json
        {"name": "settings"}
        --- libs/settings/base.json
        {"compilerOptions": {"paths": {"@/*": ["${configDir}/src/*"]}}}
        --- app/tsconfig.json
        {"extends": ["settings/base.json"]}
        --- app/src/other.ts
        --- app/src/main.ts
        import "kit";       // imports libs/deep/kit/code/entry.ts
        import "@/other";   // imports app/src/other.ts
        """,
    "broken manifests": """
        --- package.json
        {"workspaces": 3, "exports": [null], "main": {}, "name": ["x"], "imports": "y"}
        --- tsconfig.json
        {"extends": "./tsconfig.json", "references": [{"path": "."}], "compilerOptions": {"paths": {"a": 1}}}
        --- sub/tsconfig.json
        {{{
        --- sub/a.ts
        import "./b";  // imports sub/b.ts
        import "a";    // imports nothing
        import "#a";   // imports nothing
        --- sub/b.ts
        """,
}

CALLS = {
    "barrels, defaults and aliases": """
        --- lib/index.ts
        export * from "./private";
        export * from "./send";
        export { default as parse } from "./parse";
        export * as more from "./send";
        --- lib/private.ts
        function send() {}
        --- lib/send.ts
        export /* pure */ function send() {}
        export const first = 1, second = () => {};
        function inner() {}
        export { inner as outer };
        --- lib/parse.ts
        export default function read() {}
        --- lib/anonymous.ts
        export default () => {};
        --- app.ts
        import { send as post, parse, more, outer } from "./lib";
        import * as lib from "./lib";
        import load from "./lib/parse";
        import run from "./lib/anonymous";
        import { map } from "lodash";
        post();        // calls lib/send.ts:send
        lib.send();    // calls lib/send.ts:send
        lib.second();  // calls lib/send.ts:second
        more.send();   // calls lib/send.ts:send
        outer();       // calls lib/send.ts:inner
        parse();       // calls lib/parse.ts:read
        load();        // calls lib/parse.ts:read
        run();         // calls lib/anonymous.ts:default
        map();         // calls nothing
        --- unrelated.ts
        export function map() {}
        """,
    "CommonJS and prototypes": """
        --- shape.js
        function Shape() {}
        Shape.prototype.area = function () {};
        module.exports = Shape;
        --- tools.js
        function measure() {}
        module.exports = { size: measure, draw() {} };
        --- counter.js
        function Counter() {
          this.add = function () {};
          this.twice = function () { this.add(); };  // calls counter.js:Counter.add
        }
        new Counter().twice();       // calls counter.js:Counter counter.js:Counter.twice
        --- more.js
        exports.paint = function () {};
        --- square.js
        const Base = require("./shape");
        const { size, draw: sketch } = require("./tools");
        const more = require("./more");
        function Square() {
          this.area();               // calls shape.js:Shape.area
        }
        require("util").inherits(Square, Base);
        Square.prototype.grow = function () {
          var self = this;
          later(function () {
            self.grow();             // calls square.js:Square.grow
          });
        };
        new Base().area();           // calls shape.js:Shape shape.js:Shape.area
        size();                      // calls tools.js:measure
        sketch();                    // calls tools.js:draw
        more.paint();                // calls more.js:paint
        require("./more").paint();   // calls more.js:paint
        """,
    "classes and stated types": """
        --- store.ts
        export interface Store { load(): Promise<Row[]> }
        export class Row { save(): this { return this } }
        export class Box<T> { get(): T {} }
        export function each(visit: (row: Row) => void) {}
        --- a.ts
        import { Store, Row, Box, each } from "./store";
        class Job extends Row {
          private box = new Box<Row>();
          constructor(private readonly store: Store) {
            super();                               // calls store.ts:Row
          }
          async run(box: Box<Row>, maybe?: Row | null) {
            const rows = await this.store.load();  // calls store.ts:Store.load
            rows[0].save();                        // calls store.ts:Row.save
            rows.forEach((row) => row.save());     // calls store.ts:Row.save
            each((row) => {
              later(() => row.save());             // calls store.ts:Row.save
            });
            maybe?.save();                         // calls store.ts:Row.save
            box.get().save();                      // calls store.ts:Box.get store.ts:Row.save
            (unknown as Row).save();               // calls store.ts:Row.save
            this.save().run();                     // calls store.ts:Row.save a.ts:Job.run
            const { store } = this;
            store.load();                          // calls store.ts:Store.load
            { const each = pick(); each(); }       // calls nothing
            run();                                 // calls nothing
          }
        }
        """,
    "mixins, arrows and a stated this": """
        --- a.ts
        class Row { save() {} }
        interface Error { code: number }
        function mixin(): Row {}
        function watch(visit: (this: Job, row: Row) => void) {}
        class Job extends mixin() {                   // calls a.ts:mixin
          run() {
            listen({ next: () => { this.save(); } }); // calls a.ts:Row.save
            watch((row) =>
              row.run());                             // calls nothing
            throw new Error();                        // calls nothing
          }
        }
        """,
    "components and object literals": """
        --- a.tsx
        const Button = () => <button />;
        function button() {}
        const api = { get() {}, list() { this.get(); } };  // calls a.tsx:api.get
        api.list();                                        // calls a.tsx:api.list
        const page = <Button><button /></Button>;          // calls a.tsx:Button
        """,
}


@pytest.mark.parametrize("case", IMPORTS)
def test_imports(tmp_path, case):
    check(tmp_path, IMPORTS[case])


@pytest.mark.parametrize("case", CALLS)
def test_calls(tmp_path, case):
    check(tmp_path, CALLS[case])
