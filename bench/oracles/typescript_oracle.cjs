// Prints the imports and calls of a folder's TypeScript and JavaScript according to the TypeScript compiler.
//
//   NODE_PATH=<a node_modules with typescript> node bench/oracles/typescript_oracle.cjs ROOT FOLDER [EVERY]
//
// harness.py describes the output. Calls are taken from every EVERY-th file.
require("assert")(parseInt(process.versions.node) >= 26, "this needs Node 26 or later");
const path = require("path");
const ts = require("typescript");

const root = path.resolve(process.argv[2]);
const folder = path.join(root, process.argv[3]);
const every = Number(process.argv[4] ?? 1);
const relative = (file) => path.relative(root, file).split(path.sep).join("/");
const isInside = (file) => file.startsWith(root + path.sep) && !file.includes("node_modules");

function compilerOptions() {
  const file = ts.findConfigFile(folder, ts.sys.fileExists);
  const settings = file && isInside(file) ? ts.readConfigFile(file, ts.sys.readFile).config : {};
  const { options } = ts.parseJsonConfigFileContent(settings, ts.sys, file ? path.dirname(file) : root);
  return {
    ...options,
    allowJs: true,
    resolveJsonModule: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
}

const options = compilerOptions();
const files = ts.sys.readDirectory(folder, [".ts", ".tsx", ".js", ".jsx"], ["**/node_modules"]).sort();
const program = ts.createProgram(files, options);
const checker = program.getTypeChecker();

function importsOf(file) {
  return program
    .getSourceFile(file)
    .imports.map((specifier) => ts.resolveModuleName(specifier.text, file, options, ts.sys).resolvedModule)
    .filter((module) => module && isInside(module.resolvedFileName))
    .map((module) => relative(module.resolvedFileName));
}

function calledName(node) {
  const isCall = ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isDecorator(node);
  const callee = isCall ? node.expression : ts.isJsxOpeningLikeElement(node) ? node.tagName : undefined;
  if (!callee) return undefined;
  if (ts.isPropertyAccessExpression(callee)) return callee.name;
  return ts.isIdentifier(callee) || callee.kind === ts.SyntaxKind.SuperKeyword ? callee : undefined;
}

// A function, method or class, however it is written, or a variable of a module.
function isDeclared(node) {
  const value = ts.isBinaryExpression(node.parent) ? node.parent.right : node.initializer;
  if (ts.isParameter(node) || ts.isBindingElement(node)) return false;
  if (ts.isFunctionLike(node) || ts.isClassLike(node) || (value && ts.isFunctionLike(value))) return true;
  return ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent);
}

function place(node) {
  const source = node.getSourceFile();
  const name = ts.getNameOfDeclaration(node);
  const line = source.getLineAndCharacterOfPosition((name ?? node).getStart()).line + 1;
  return { path: relative(source.fileName), line, name: name?.getText() ?? "default" };
}

const unaliased = (symbol) => (symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const isInTree = (node) => isInside(node.getSourceFile().fileName);

// What a declaration only hands on: the property in `const { a } = b`, or the value in `{ a }` and `{ b: a }`.
function handedOn(node) {
  if (ts.isShorthandPropertyAssignment(node)) return checker.getShorthandAssignmentValueSymbol(node);
  if (ts.isPropertyAssignment(node)) return checker.getSymbolAtLocation(node.initializer);
  if (!ts.isBindingElement(node) || !ts.isObjectBindingPattern(node.parent)) return undefined;
  return checker.getTypeAtLocation(node.parent).getProperty((node.propertyName ?? node.name).getText());
}

function withOrigins(declarations) {
  const found = new Set(declarations);
  for (const node of found) unaliased(handedOn(node))?.declarations?.forEach((origin) => found.add(origin));
  return [...found].filter(isInTree);
}

function judged(source, name) {
  const symbol = unaliased(checker.getSymbolAtLocation(name));
  const inside = (symbol?.declarations ?? []).filter(isInTree);
  return {
    line: source.getLineAndCharacterOfPosition(name.getStart()).line + 1,
    name: name.getText(),
    targets: symbol?.declarations?.length ? withOrigins(inside).map(place) : null,
    declared: inside.some(isDeclared),
  };
}

function callsOf(file) {
  const source = program.getSourceFile(file);
  const calls = [];
  const visit = (node) => {
    const name = calledName(node);
    if (name) calls.push(judged(source, name));
    // `f.call()` and `f.apply()` also call `f`.
    const applied = ["call", "apply"].includes(name?.getText()) && name.parent.expression;
    if (applied) calls.push({ ...judged(source, applied.name ?? applied), declared: false });
    ts.forEachChild(node, visit);
  };
  visit(source);
  return calls;
}

const byFile = (some, describe) => Object.fromEntries(some.map((file) => [relative(file), describe(file)]));
console.log(
  JSON.stringify({
    imports: byFile(files, (file) => ({ files: [relative(file)], imports: importsOf(file) })),
    calls: byFile(files.filter((_, index) => index % every === 0), callsOf),
  }),
);
