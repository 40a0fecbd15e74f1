package promisetest

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"
)

// Printed states the members of the JSON that commands print. It is given each
// command's short description by its path, and finds the command in the source by
// that. From there it follows calls within the package to printJSON, and takes the
// type of what is handed over. So it does not see into JSON that is only relayed.
func (s *Source) Printed(commands map[string]string) Facts {
	p := &printers{Source: s, bodies: map[types.Object]*ast.FuncDecl{}, argument: map[types.Object]int{}, shorts: map[string]bool{}}
	for _, short := range commands {
		p.shorts[short] = true
	}
	for _, file := range s.files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				p.bodies[s.info.Defs[fn.Name]] = fn
				if fn.Name.Name == "printJSON" {
					p.argument[s.info.Defs[fn.Name]] = 0
				}
			}
		}
	}
	for p.findWrappers() {
	}
	f, definitions := Facts{}, p.definitions()
	for path, short := range commands {
		seen := map[ast.Node]bool{}
		// Two commands with one description cannot be told apart.
		if found := definitions[short]; len(found) == 1 {
			p.follow(found[0], seen, func(value ast.Expr) { p.addValue(f, path+" gives $", value) })
		}
	}
	return f
}

type printers struct {
	*Source
	bodies map[types.Object]*ast.FuncDecl
	// argument is which one a function prints as JSON.
	argument map[types.Object]int
	shorts   map[string]bool
}

// printedBy returns the argument that a call prints, if it is such a call.
func (p *printers) printedBy(n ast.Node) ast.Expr {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return nil
	}
	name, _ := call.Fun.(*ast.Ident)
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		name = method.Sel
	}
	if i, ok := p.argument[p.info.Uses[name]]; ok && i < len(call.Args) {
		return call.Args[i]
	}
	return nil
}

// findWrappers notes the functions that print an argument of any type, and reports whether one was new.
func (p *printers) findWrappers() (more bool) {
	for object, fn := range p.bodies {
		params := slices.Collect(object.(*types.Func).Signature().Params().Variables())
		for n := range ast.Preorder(fn.Body) {
			name, _ := p.printedBy(n).(*ast.Ident)
			i := slices.IndexFunc(params, func(v *types.Var) bool { return v == p.info.Uses[name] && types.IsInterface(v.Type()) })
			if _, known := p.argument[object]; i >= 0 && !known {
				p.argument[object], more = i, true
			}
		}
	}
	return more
}

// definitions finds, by its description, the function that makes a command. If
// that makes several, it is the innermost call or literal with the description.
func (p *printers) definitions() map[string][]ast.Node {
	found := map[string][]ast.Node{}
	for _, fn := range p.bodies {
		own := map[string]ast.Node{}
		ast.PreorderStack(fn.Body, nil, func(n ast.Node, around []ast.Node) bool {
			if lit, ok := n.(*ast.BasicLit); ok && p.shorts[p.text(lit)] {
				for _, outer := range around {
					switch outer.(type) {
					case *ast.CallExpr, *ast.CompositeLit:
						own[p.text(lit)] = outer
					}
				}
			}
			return true
		})
		for short, node := range own {
			if len(own) == 1 {
				node = fn.Body
			}
			found[short] = append(found[short], node)
		}
	}
	return found
}

func (p *printers) text(e ast.Expr) string {
	if v := p.info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v)
	}
	return ""
}

func (p *printers) follow(from ast.Node, seen map[ast.Node]bool, found func(ast.Expr)) {
	seen[from] = true
	for n := range ast.Preorder(from) {
		if value := p.printedBy(n); value != nil {
			found(value)
		}
		name, _ := n.(*ast.Ident)
		if fn := p.bodies[p.info.Uses[name]]; fn != nil && !seen[fn.Body] && !makesACommand(fn) {
			p.follow(fn.Body, seen, found)
		}
	}
}

func makesACommand(fn *ast.FuncDecl) bool {
	return strings.HasPrefix(fn.Name.Name, "new") && strings.HasSuffix(fn.Name.Name, "Command")
}

// addValue takes the keys of a map that is written out for its members.
func (p *printers) addValue(f Facts, at string, value ast.Expr) {
	t := p.info.TypeOf(value)
	literal, _ := value.(*ast.CompositeLit)
	if _, isMap := t.Underlying().(*types.Map); !isMap || literal == nil {
		typeWalk{f, nil}.value(at, t)
		return
	}
	f.Add("%s object", at)
	for _, element := range literal.Elts {
		if pair := element.(*ast.KeyValueExpr); p.text(pair.Key) != "" {
			p.addValue(f, at+"."+p.text(pair.Key), pair.Value)
		}
	}
}
