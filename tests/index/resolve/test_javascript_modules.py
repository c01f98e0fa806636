"""Imports resolve as TypeScript, Node, the package managers and the bundlers resolve them."""

import json
import random

import pytest

from tests.index.resolve.marked import check, repository

CASES = {
    "configDir moves only the target that names it": """
        --- base.json
        {"compilerOptions": {"paths": {"~/*": ["${configDir}/lib/*"], "common/*": ["./common/*"],
          "@feature/*": ["./features/*/src/index.ts"]}}}
        --- site/tsconfig.json
        {"extends": "../base"}
        --- site/page.ts
        import "~/cart";         // imports site/lib/cart.ts
        import "common/money";   // imports common/money.ts
        import "@feature/pay";   // imports features/pay/src/index.ts
        --- site/lib/cart.ts
        --- site/common/money.ts
        --- common/money.ts
        --- features/pay/src/index.ts
        """,
    "include, exclude and files choose the project": """
        --- tsconfig.json
        {"files": [], "references": [{"path": "tools.json"}, {"path": "web.json"}, {"path": "spec.json"}]}
        --- tools.json
        {"include": ["*.ts", "src/serv"], "compilerOptions": {"paths": {"env": ["./env/tools.ts"]}}}
        --- web.json
        {"include": ["src"], "exclude": ["**/*.spec.ts"],
          "compilerOptions": {"paths": {"env": ["./env/web.ts"]}}}
        --- spec.json
        {"include": ["src/**/*.spec.ts"], "compilerOptions": {"paths": {"env": ["./env/spec.ts"]}}}
        --- build.ts
        import "env";   // imports env/tools.ts
        --- src/service.ts
        import "env";   // imports env/web.ts
        --- src/service.spec.ts
        import "env";   // imports env/spec.ts
        --- env/tools.ts
        --- env/web.ts
        --- env/spec.ts
        """,
    "options that are replaced, removed or in a project of another name": """
        --- base.json
        {"compilerOptions": {"baseUrl": "old"}}
        --- phone/tsconfig.json
        {"extends": "../base.json", "compilerOptions": {"baseUrl": null, "moduleSuffixes": [".ios", ""],
          "paths": {"@/*": ["./*"]}}}
        --- phone/main.ts
        import "@/button";   // imports phone/button.ios.ts
        import "legacy";     // imports nothing
        --- phone/button.ts
        --- phone/button.ios.ts
        --- old/legacy.ts
        --- api/tsconfig.build.json
        {"compilerOptions": {"baseUrl": ".", "paths": {"db/*": ["gone/*"]}}}
        --- api/main.ts
        import "routes";    // imports api/routes.ts
        import "db/pool";   // imports nothing
        --- api/routes.ts
        --- api/db/pool.ts
        """,
    "workspace patterns and renamed dependencies": """
        --- package.json
        {"workspaces": {"packages": ["./libs/{tax,events}", "apps/*/", "!apps/old"], "nohoist": ["spare"]}}
        --- libs/tax/package.json
        {"name": "@shop/tax", "types": "main.d.ts", "main": "main.js"}
        --- libs/tax/main.js
        --- libs/tax/main.d.ts
        --- libs/events/package.json
        {"name": "events"}
        --- libs/events/index.js
        --- apps/old/package.json
        {"name": "old"}
        --- apps/old/index.js
        --- spare/package.json
        {"name": "spare"}
        --- spare/index.js
        --- apps/web/package.json
        {"imports": {"#vat": "@shop/tax"}, "dependencies": {"duty": "workspace:@shop/tax@^",
          "near": "workspace:../../spare", "levy": "npm:@shop/tax@1"}}
        --- apps/web/a.js
        import "@shop/tax";   // imports libs/tax/main.js
        import "old";         // imports nothing
        import "spare";       // imports nothing
        import "events";      // imports nothing
        --- apps/web/b.js
        import "duty";   // imports libs/tax/main.js
        import "near";   // imports spare/index.js
        --- apps/web/c.js
        import "#vat";   // imports libs/tax/main.js
        --- apps/web/d.ts
        import "levy";   // imports libs/tax/main.d.ts
        """,
    "pnpm members in flow style": """
        --- pnpm-workspace.yaml
        catalog: {left: ^1}
        "packages": ["{libs,apps}/**", "!**/fixtures/**"]
        --- libs/a/package.json
        {"name": "a"}
        --- libs/a/index.js
        --- libs/a/fixtures/package.json
        {"name": "left"}
        --- libs/a/fixtures/index.js
        --- apps/main.js
        import "a";      // imports libs/a/index.js
        import "left";   // imports nothing
        """,
    "conditions": """
        --- package.json
        {"name": "dual", "exports": {".": {"require": "./old.cjs", "import": "./new.mjs"},
          "./io": {"node": "./disk.js", "default": "./web.js"}}}
        --- old.cjs
        function run() {}
        module.exports = { run };
        --- new.mjs
        export function run() {}
        --- disk.js
        --- web.js
        --- both.js
        const { run } = require("dual");   // imports old.cjs
        import("dual");                    // imports new.mjs
        run();                             // calls old.cjs:run
        --- node/tsconfig.json
        {"compilerOptions": {"module": "NodeNext"}}
        --- node/a.ts
        import "dual";      // imports old.cjs
        import "dual/io";   // imports disk.js
        --- node/b.mts
        import "dual";      // imports new.mjs
        --- bundled/tsconfig.json
        {"compilerOptions": {"module": "esnext", "moduleResolution": "bundler"}}
        --- bundled/a.ts
        import "dual";      // imports new.mjs
        import "dual/io";   // imports web.js
        """,
    "frameworks": """
        --- kit/svelte.config.js
        export default { kit: { files: { lib: "code" }, alias: { $ui: "src/ui", "$db/*": "src/db/*" } } };
        --- kit/tsconfig.json
        {"extends": "./.svelte-kit/tsconfig.json"}
        --- kit/page.ts
        import "$lib";           // imports kit/code/index.ts
        import "$ui/card";       // imports kit/src/ui/card.ts
        import "$db/rows";       // imports kit/src/db/rows.ts
        import "$app/stores";    // imports nothing
        --- kit/code/index.ts
        --- kit/src/ui/card.ts
        --- kit/src/db/rows.ts
        --- four/nuxt.config.ts
        export default defineNuxtConfig({});
        --- four/app/page.ts
        import "~/utils/a";      // imports four/app/utils/a.ts
        import "~~/utils/a";     // imports four/utils/a.ts
        import "#shared/kinds";  // imports four/shared/kinds.ts
        import "$lib";           // imports nothing
        --- four/app/utils/a.ts
        --- four/utils/a.ts
        --- four/shared/kinds.ts
        --- three/nuxt.config.ts
        export default defineNuxtConfig({ srcDir: "client/" });
        --- three/client/page.ts
        import "@/a";   // imports three/client/a.ts
        --- three/client/a.ts
        """,
    "bundlers": r"""
        --- a/vite.config.ts
        const src = fileURLToPath(new URL("./src", import.meta.url));
        export default defineConfig(() => ({
          resolve: { alias: [
            { find: "@", replacement: src },
            { find: /^~(.*)$/, replacement: `${src}/parts/$1` },
            // { find: "off", replacement: src },
            { find: "store", replacement: path.join(__dirname, "src", "state.ts") },
          ] },
          test: { alias: { axios: "./src/state.ts" } },
        }));
        --- a/src/main.ts
        import "@/parts/bar";   // imports a/src/parts/bar.ts
        import "~bar";          // imports a/src/parts/bar.ts
        import "store";         // imports a/src/state.ts
        import "/src/state";    // imports a/src/state.ts
        import "off/state";     // imports nothing
        import "@parts/bar";    // imports nothing
        import "axios";         // imports nothing
        --- a/src/parts/bar.ts
        --- a/src/state.ts
        --- b/webpack.config.js
        const alias = { Only$: path.resolve(__dirname, "js/one.js"), Up: __dirname + "/../a/src",
          gone: false };
        module.exports = { resolve: { alias, modules: ["node_modules", path.resolve(__dirname, "js")] } };
        --- b/main.js
        import "Only";              // imports b/js/one.js
        import "Only/one";          // imports nothing
        import "Up/state";          // imports a/src/state.ts
        import "raw-loader!one";    // imports b/js/one.js
        --- b/js/one.js
        --- c/vue.config.js
        module.exports = { chainWebpack(c) {
          c.resolve.alias.set("x", resolve("lib")).set("y", resolve("lib")); } };
        --- c/src/main.js
        import "x/z";      // imports c/lib/z.js
        import "y/z";      // imports c/lib/z.js
        import "@/view";   // imports c/src/view.js
        --- c/lib/z.js
        --- c/src/view.js
        """,
}


@pytest.mark.parametrize("name", CASES)
def test_imports(tmp_path, name):
    check(tmp_path, CASES[name])


def test_settings_of_any_shape_leave_relative_imports_working(tmp_path):
    rng = random.Random(4)
    words = (
        "name exports imports workspaces packages dependencies extends references path include exclude files"
    )
    words = [
        *words.split(),
        "compilerOptions",
        "paths",
        "baseUrl",
        "typesVersions",
        "",
        "*",
        ".",
        "#a",
        "[z-a]",
        "{,}",
    ]

    def value(depth):
        kind = rng.randrange(5 if depth else 2)
        if kind < 2:
            return rng.choice([None, 1, True, *words])
        return [value(depth - 1)] if kind == 2 else {rng.choice(words): value(depth - 1) for _ in range(8)}

    script = (
        "const a = b, b = a, c = [c]; export default { alias: { ...c, x: a, y: f(), z: `${b}` }, srcDir: 3 };"
    )
    text = "".join(
        f"--- p{n}/package.json\n{json.dumps({word: value(2) for word in words})}\n"
        f"--- p{n}/tsconfig.json\n{json.dumps({word: value(2) for word in words})}\n"
        f"--- p{n}/nuxt.config.js\n{script[: rng.randrange(60, 130)]}\n"
        f"--- p{n}/a.ts\nimport './b'; import '#a'; import 'name/x';\n--- p{n}/b.ts\n"
        for n in range(25)
    )
    with repository(tmp_path, text) as repo:
        for n in range(25):
            assert repo.imports(f"p{n}/a.ts")[0].paths == (f"p{n}/b.ts",)
            assert f"p{n}/a.ts" in repo.dependencies(f"p{n}/b.ts", reverse=True)
