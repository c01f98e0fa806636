// Check `lodemap serve` with the protocol's own clients and its conformance suite.
//
//   npm install --prefix DIR @modelcontextprotocol/{inspector,sdk,client,conformance}
//   node bench/mcp_clients.mjs DIR .venv/bin/lodemap
//
// It needs Node 26. The project, the home folder and the servers are its own, and it uses only 127.0.0.1.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

assert(parseInt(process.versions.node) >= 26, "this needs Node 26 or later");

const FILES = {
  "tax.py": 'def tax_rate(country):\n    """The sales tax."""\n    return 0.19\n',
  "test_tax.py": 'from tax import tax_rate\n\n\ndef test_rate():\n    assert tax_rate("DE")\n',
};
// For each tool, its arguments and a part of the right answer.
const CALLS = {
  context: [{ task: "the sales tax is wrong", max_tokens: 1000 }, "return 0.19"],
  search: [{ query: "tax_rate" }, "tax.py:1"],
  grep: [{ pattern: "RETURN", ignore_case: true }, "[tax_rate]"],
  outline: [{ path: "tax.py" }, "1-3 def tax_rate"],
  read: [{ target: "tax_rate" }, "return 0.19"],
  references: [{ target: "tax_rate", relation: "callers" }, "test_tax.py:5"],
  impact: [{ target: "tax_rate" }, "tests to run: 1"],
  overview: [{ max_tokens: 500 }, "tax_rate"],
};
// The suite's other scenarios need capabilities that lodemap does not declare, or the suite's own sample tools.
const SCENARIOS = ["server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"];

const [packages, lodemap] = process.argv.slice(2).map((given) => path.resolve(given));
const load = createRequire(path.join(packages, "index.js"));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "lodemap-mcp-"));
const project = path.join(scratch, "project");
const env = { PATH: process.env.PATH, HOME: path.join(scratch, "home"), LODEMAP_TOKEN: crypto.randomUUID() };
const headers = { authorization: `Bearer ${env.LODEMAP_TOKEN}` };

async function run(program, args) {
  const file = path.join(packages, "node_modules", ".bin", program);
  return (await promisify(execFile)(file, args, { env, cwd: project })).stdout;
}

async function callEveryTool(list, call) {
  assert.deepEqual((await list()).tools.map((tool) => tool.name), Object.keys(CALLS));
  for (const [name, [args, expected]] of Object.entries(CALLS)) {
    const reply = await call(name, args);
    assert(!reply.isError && reply.content[0].text.includes(expected), `${name}: ${JSON.stringify(reply)}`);
  }
}

function withInspector(target, era) {
  const ask = async (...args) =>
    JSON.parse(await run("mcp-inspector", ["--cli", ...target, "--protocol-era", era, "--connect-timeout", "0", "--method", ...args]));
  const pairs = (args) => Object.entries(args).map(([name, value]) => `${name}=${value}`);
  return callEveryTool(
    () => ask("tools/list", "--strict"),
    (name, args) => ask("tools/call", "--tool-name", name, "--tool-arg", ...pairs(args)),
  );
}

async function withClient(Client, transport) {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(transport);
  try {
    await callEveryTool(
      () => client.listTools(),
      (name, args) => client.callTool({ name, arguments: args }),
    );
  } finally {
    await client.close();
  }
}

// The conformance suite cannot send a token, so this adds it and passes on all else, Host and Origin too.
async function relayTo(url) {
  const relay = http.createServer((request, response) => {
    const options = { method: request.method, headers: { ...request.headers, ...headers } };
    const onward = http.request(url, options, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(response);
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${relay.address().port}/mcp`;
}

function* checks(url, relayed) {
  for (const era of ["legacy", "modern"]) {
    yield [`Inspector, stdio, ${era}`, () => withInspector([lodemap, "serve"], era)];
    const remote = [url, "--header", `Authorization: ${headers.authorization}`];
    yield [`Inspector, HTTP, ${era}`, () => withInspector(remote, era)];
  }
  const versions = {
    1: ["sdk/client/index.js", "sdk/client/stdio.js", "sdk/client/streamableHttp.js"],
    2: ["client", "client/stdio"],
  };
  for (const [version, modules] of Object.entries(versions)) {
    const sdk = Object.assign({}, ...modules.map((name) => load(`@modelcontextprotocol/${name}`)));
    const local = new sdk.StdioClientTransport({ command: lodemap, args: ["serve"], env, cwd: project });
    const remote = new sdk.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
    yield [`TypeScript SDK ${version}, stdio`, () => withClient(sdk.Client, local)];
    yield [`TypeScript SDK ${version}, HTTP`, () => withClient(sdk.Client, remote)];
  }
  for (const scenario of SCENARIOS) {
    const check = async () => {
      const report = await run("conformance", ["server", "--url", relayed, "--scenario", scenario]);
      assert.match(report, /Passed: ([1-9]\d*)\/\1, 0 failed/);
    };
    yield [`conformance, ${scenario}`, check];
  }
}

for (const folder of [project, env.HOME]) fs.mkdirSync(folder);
for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(path.join(project, name), text);
const server = spawn(lodemap, ["-C", project, "serve", "--http", "--port", "0"], { env });
try {
  const [url] = String(await once(server.stderr, "data")).match(/http:\S+/);
  for (const [name, check] of checks(url, await relayTo(url))) {
    try {
      await check();
      console.log(`pass  ${name}`);
    } catch (error) {
      console.log(`FAIL  ${name}: ${error.message}${error.stdout ?? ""}`);
      process.exitCode = 1;
    }
  }
} finally {
  server.kill();
  await once(server, "exit");
  fs.rmSync(scratch, { recursive: true });
}
process.exit();
