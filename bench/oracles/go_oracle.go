// Prints a module's imports according to `go list`, and its calls according to go/types.
//
//	go run bench/oracles/go_oracle.go ROOT [PATTERN...]
//
// harness.py describes the output. Nothing is downloaded: a call into a missing module is unknown.
package main

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

type listed struct {
	Dir, ImportPath                              string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	Imports, TestImports, XTestImports           []string
}

type object = map[string]any

type checker struct {
	root     string
	files    *token.FileSet
	listed   map[string]*listed
	checked  map[string]*types.Package
	standard types.Importer
	calls    map[string][]object
}

// withoutRequirements writes a go.mod that needs no other module, so that `go list` works offline.
func withoutRequirements(root, folder string) string {
	manifest, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		log.Fatal(err)
	}
	kept := regexp.MustCompile(`(?m)^(module|go) .*\n`).FindAll(manifest, -1)
	path := filepath.Join(folder, "go.mod")
	if err := os.WriteFile(path, bytes.Join(kept, nil), 0o600); err != nil {
		log.Fatal(err)
	}
	return path
}

func list(root string, patterns []string) map[string]*listed {
	folder, _ := os.MkdirTemp("", "oracle")
	defer os.RemoveAll(folder)
	arguments := []string{"list", "-e", "-deps", "-test", "-json", "-mod=readonly", "-modfile", withoutRequirements(root, folder)}
	command := exec.Command("go", append(arguments, patterns...)...)
	command.Dir, command.Stderr = root, os.Stderr
	command.Env = append(os.Environ(), "GOPROXY=off", "CGO_ENABLED=0")
	output, err := command.Output()
	if err != nil {
		log.Fatal(err)
	}
	packages := map[string]*listed{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var one listed
		if err := decoder.Decode(&one); err != nil {
			log.Fatal(err)
		}
		isTestBuild := strings.Contains(one.ImportPath, " [") || strings.HasSuffix(one.ImportPath, ".test")
		if strings.HasPrefix(one.Dir+"/", root+"/") && !isTestBuild {
			packages[one.ImportPath] = &one
		}
	}
	return packages
}

func (c *checker) relative(path string) string {
	return strings.TrimPrefix(strings.TrimPrefix(path, c.root), "/")
}

func (c *checker) lookup(path string) *listed {
	// A copy of the standard library outside GOROOT is listed under its module's name.
	for _, prefix := range []string{"", "std/", "std/vendor/"} {
		if found := c.listed[prefix+path]; found != nil {
			return found
		}
	}
	return nil
}

func (c *checker) Import(path string) (*types.Package, error) {
	one := c.lookup(path)
	if one == nil || path == "unsafe" {
		return c.standard.Import(path)
	}
	if c.checked[path] == nil {
		c.checked[path] = c.check(one, one.GoFiles, nil)
	}
	return c.checked[path], nil
}

func (c *checker) check(one *listed, names []string, info *types.Info) *types.Package {
	var files []*ast.File
	for _, name := range names {
		if file, _ := parser.ParseFile(c.files, filepath.Join(one.Dir, name), nil, 0); file != nil {
			files = append(files, file)
		}
	}
	config := types.Config{Importer: c, Error: func(error) {}, IgnoreFuncBodies: info == nil}
	checked, _ := config.Check(one.ImportPath, c.files, files, info)
	if info != nil {
		for _, file := range files {
			c.record(file, info)
		}
	}
	return checked
}

func calledName(callee ast.Expr) *ast.Ident {
	switch node := callee.(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.IndexExpr:
		return calledName(node.X)
	case *ast.IndexListExpr:
		return calledName(node.X)
	}
	return nil
}

func (c *checker) record(file *ast.File, info *types.Info) {
	ast.Inspect(file, func(node ast.Node) bool {
		call, isCall := node.(*ast.CallExpr)
		if !isCall || calledName(call.Fun) == nil {
			return true
		}
		name := calledName(call.Fun)
		site := c.files.PositionFor(name.Pos(), false)
		found := object{"line": site.Line, "name": name.Name, "targets": nil, "declared": false}
		if used := info.Uses[name]; used != nil {
			found["targets"] = []object{}
			if place := c.files.PositionFor(used.Pos(), false); strings.HasPrefix(place.Filename, c.root+"/") {
				found["targets"] = []object{{"path": c.relative(place.Filename), "line": place.Line, "name": used.Name()}}
				_, found["declared"] = used.(*types.Func)
			}
		}
		path := c.relative(site.Filename)
		c.calls[path] = append(c.calls[path], found)
		return true
	})
}

func joined(lists ...[]string) (all []string) {
	for _, one := range lists {
		all = append(all, one...)
	}
	return all
}

func main() {
	root, err := filepath.EvalSymlinks(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	root, _ = filepath.Abs(root)
	patterns := os.Args[2:]
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	positions := token.NewFileSet()
	c := &checker{
		root:     root,
		files:    positions,
		listed:   list(root, patterns),
		checked:  map[string]*types.Package{},
		standard: importer.ForCompiler(positions, "gc", nil),
		calls:    map[string][]object{},
	}
	imports := object{}
	for _, one := range c.listed {
		files, folders := []string{}, []string{}
		for _, name := range joined(one.GoFiles, one.TestGoFiles, one.XTestGoFiles) {
			files = append(files, c.relative(filepath.Join(one.Dir, name)))
		}
		for _, path := range joined(one.Imports, one.TestImports, one.XTestImports) {
			if other := c.lookup(path); other != nil {
				folders = append(folders, c.relative(other.Dir))
			}
		}
		imports[c.relative(one.Dir)] = object{"files": files, "imports": folders}
		c.check(one, joined(one.GoFiles, one.TestGoFiles), &types.Info{Uses: map[*ast.Ident]types.Object{}})
	}
	if err := json.NewEncoder(os.Stdout).Encode(object{"by_folder": true, "imports": imports, "calls": c.calls}); err != nil {
		log.Fatal(err)
	}
}
