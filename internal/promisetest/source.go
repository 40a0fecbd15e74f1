package promisetest

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Source is the command line's package, and the public ones, as the compiler sees them.
type Source struct {
	files  []*ast.File
	info   *types.Info
	public []*types.Package
}

// Load reads the module at root. What the command line imports comes from the
// build cache, which has it already if the caller is one of that package's tests.
func Load(root string) (*Source, error) {
	cli, err := build.ImportDir(filepath.Join(root, "internal", "cli"), 0)
	if err != nil {
		return nil, err
	}
	wanted := cli.Imports
	for _, name := range publicPackages {
		// go test reuses a result until something that the test read has changed.
		if _, err := os.ReadDir(filepath.Join(root, name)); err != nil {
			return nil, err
		}
		wanted = append(wanted, module+name)
	}
	places := token.NewFileSet()
	imports, err := compiled(places, root, wanted)
	if err != nil {
		return nil, err
	}
	s := &Source{info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}}
	for _, name := range publicPackages {
		pkg, err := imports.Import(module + name)
		if err != nil {
			return nil, err
		}
		s.public = append(s.public, pkg)
	}
	for _, name := range cli.GoFiles {
		file, err := parser.ParseFile(places, filepath.Join(cli.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		s.files = append(s.files, file)
	}
	_, err = (&types.Config{Importer: imports}).Check(module+"internal/cli", places, s.files, s.info)
	return s, err
}

func compiled(places *token.FileSet, root string, packages []string) (types.Importer, error) {
	var complaint bytes.Buffer
	list := exec.Command("go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, packages...)...)
	list.Dir, list.Stderr = root, &complaint
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w: %s", err, &complaint)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	return importer.ForCompiler(places, "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) }), nil
}
