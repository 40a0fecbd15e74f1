package rules

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const module = "github.com/cookwala/cookwala"

// A source is one Go file. Build constraints are ignored, so the rules hold on
// every platform.
type source struct {
	name, dir string
	syntax    *ast.File
}

// A breach is a place that breaks a rule.
type breach struct{ rule, file, detail string }

func (b breach) String() string { return fmt.Sprintf("%s: %s (%s)", b.file, b.rule, b.detail) }

// The rules, as they are reported.
const (
	publicRule  = "public packages import nothing from internal"
	domainRule  = "domains import neither a door nor app"
	cookRule    = "cook imports no other domain"
	kernelRule  = "the kernel has no I/O, clock, chance or concurrency"
	simRule     = "the simulator knows nothing of a recipe's process"
	httpRule    = "a domain keeps HTTP in a subpackage"
	nameRule    = "a package is named for its job"
	cgoRule     = "no cgo"
	replaceRule = "no replace directive"
)

var (
	notDomains = []string{"internal/api", "internal/app", "internal/cli", "internal/console", "internal/mcp"}
	vagueNames = []string{"util", "utils", "common", "helper", "helpers", "manager"}

	// kernelImports lists what is allowed, since what does I/O has no end.
	kernelImports = []string{
		"cmp", "errors", "fmt", "iter", "maps", "math", "math/bits", "slices", "sort", "strconv", "strings", "time",
		module + "/device", module + "/document", module + "/recipe",
	}
	impure      = regexp.MustCompile(`^(time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|LoadLocation|Local)|fmt\.(Print|Scan).*)$`)
	process     = regexp.MustCompile(`^(recipe\.(Condition|Node)|.*\.Process)$`)
	replaceLine = regexp.MustCompile(`(?m)^\s*replace\b.*`)
)

// check returns every breach in a module, and the folders that it looked at.
func check(tree fs.FS) (breaches []breach, dirs []string, err error) {
	goMod, err := fs.ReadFile(tree, "go.mod")
	if err != nil {
		return nil, nil, err
	}
	if line := replaceLine.Find(goMod); line != nil {
		breaches = append(breaches, breach{replaceRule, "go.mod", strings.TrimSpace(string(line))})
	}
	sources, err := load(tree)
	for _, s := range sources {
		dirs = append(dirs, s.dir)
		s.check(func(rule, detail string) { breaches = append(breaches, breach{rule, s.name, detail}) })
	}
	return breaches, dirs, err
}

func load(tree fs.FS) (sources []source, err error) {
	files := token.NewFileSet()
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (base[0] == '.' || base == "testdata" || base == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) != ".go":
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		syntax, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		sources = append(sources, source{name, path.Dir(name), syntax})
		return nil
	})
	return sources, err
}

func (s source) check(report func(rule, detail string)) {
	for _, name := range []string{path.Base(s.dir), s.syntax.Name.Name} {
		if slices.Contains(vagueNames, name) {
			report(nameRule, name)
			break
		}
	}
	// A test may wire up whatever it needs.
	test := strings.HasSuffix(s.name, "_test.go")
	packages := map[string]string{} // by the name that this file gives them
	for _, spec := range s.syntax.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if imported == "C" {
			report(cgoRule, `import "C"`)
		} else if rule := importRule(s.dir, imported); rule != "" && !test {
			report(rule, imported)
		}
		if spec.Name != nil {
			packages[spec.Name.Name] = path.Base(imported)
		}
	}
	switch {
	case test:
	case under(s.dir, "internal/cook/kernel"):
		s.mentions(packages, impure, func(what string) { report(kernelRule, what) })
		ast.Inspect(s.syntax, func(n ast.Node) bool {
			switch n.(type) {
			case *ast.GoStmt, *ast.SelectStmt, *ast.ChanType:
				report(kernelRule, fmt.Sprintf("%T", n))
			}
			return true
		})
	case s.dir == "internal/sim":
		s.mentions(packages, process, func(what string) { report(simRule, what) })
	}
}

// importRule returns the rule that forbids the package in dir an import, if any does.
func importRule(dir, imported string) string {
	var ours string
	if rest, ok := strings.CutPrefix(imported, module+"/"); ok {
		ours = rest
	}
	domain := under(dir, "internal") && !under(dir, notDomains...)
	switch {
	case !under(dir, "internal", "cmd") && under(ours, "internal"):
		return publicRule
	case domain && under(ours, notDomains...):
		return domainRule
	case under(dir, "internal/cook/kernel") && !slices.Contains(kernelImports, imported) && !under(ours, "internal/cook/kernel"):
		return kernelRule
	case under(dir, "internal/cook") && under(ours, "internal") && !under(ours, "internal/cook"):
		return cookRule
	case dir == "internal/sim" && under(ours, "internal/cook", "execution"):
		return simRule
	case domain && path.Dir(dir) == "internal" && under(imported, "net/http"):
		return httpRule
	}
	return ""
}

// mentions reports each x.Y that matches, seeing through renamed imports. A dot
// import would hide such names, and so is reported itself.
func (s source) mentions(packages map[string]string, forbidden *regexp.Regexp, report func(string)) {
	if hidden, ok := packages["."]; ok {
		report("dot import of " + hidden)
	}
	ast.Inspect(s.syntax, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			var owner string
			if x, ok := selector.X.(*ast.Ident); ok {
				owner = cmp.Or(packages[x.Name], x.Name)
			}
			if name := owner + "." + selector.Sel.Name; forbidden.MatchString(name) {
				report(name)
			}
		}
		return true
	})
}

// under reports whether name is one of the roots or lies below one.
func under(name string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return name == root || strings.HasPrefix(name, root+"/") })
}
