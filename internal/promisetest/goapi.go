package promisetest

import (
	"go/types"
	"reflect"
	"strings"
)

// GoAPI states every exported name of the public packages, much as Go's own api folder does.
func (s *Source) GoAPI() Facts {
	f := Facts{}
	for _, pkg := range s.public {
		a := goAPI{f, pkg}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				a.object(object)
			}
		}
	}
	return f
}

type goAPI struct {
	facts Facts
	pkg   *types.Package
}

func (a goAPI) add(format string, args ...any) {
	a.facts.Add("pkg "+a.pkg.Name()+", "+format, args...)
}

// moving are the constants that exist to tell each release's own value.
var moving = map[string]bool{"CoreVersion": true, "MaxNodes": true}

func (a goAPI) object(object types.Object) {
	switch o := object.(type) {
	case *types.Const:
		if moving[o.Name()] {
			a.add("const %s %s", o.Name(), a.text(o.Type()))
		} else {
			a.add("const %s %s = %s", o.Name(), a.text(o.Type()), o.Val().ExactString())
		}
	case *types.Var:
		a.add("var %s %s", o.Name(), a.text(o.Type()))
	case *types.Func:
		a.add("func %s%s", o.Name(), a.signature(o.Signature()))
	case *types.TypeName:
		if named, ok := o.Type().(*types.Named); ok {
			a.named(named)
		} else {
			a.add("type %s = %s", o.Name(), a.text(types.Unalias(o.Type())))
		}
	}
}

func (a goAPI) named(t *types.Named) {
	name := t.Obj().Name() + a.typeParams(t.TypeParams())
	switch under := t.Underlying().(type) {
	case *types.Struct:
		a.add("type %s struct", name)
		a.fields(name, under)
	case *types.Interface:
		// All on one line, since one more method breaks those who implement it.
		var names []string
		for m := range under.Methods() {
			if names = append(names, m.Name()); m.Exported() {
				a.add("type %s interface, %s%s", name, m.Name(), a.signature(m.Signature()))
			}
		}
		a.add("type %s interface { %s }", name, strings.Join(names, ", "))
		return
	default:
		a.add("type %s %s", name, a.text(under))
	}
	if types.Comparable(t) {
		a.add("type %s comparable", name)
	}
	byValue := types.NewMethodSet(t)
	for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if method := m.Obj().(*types.Func); method.Exported() {
			star := map[bool]string{true: "*"}[byValue.Lookup(method.Pkg(), method.Name()) == nil]
			a.add("method (%s%s) %s%s", star, t.Obj().Name(), method.Name(), a.signature(method.Signature()))
		}
	}
}

func (a goAPI) fields(owner string, s *types.Struct) {
	for i := range s.NumFields() {
		switch field := s.Field(i); {
		case field.Exported():
			a.add("type %s struct, %s%s %s", owner, map[bool]string{true: "embedded "}[field.Embedded()], field.Name(), a.text(field.Type()))
			if member, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ","); member != "" && member != "-" {
				a.add("type %s struct, %s is JSON %q", owner, field.Name(), member)
			}
		case field.Embedded():
			if promoted, ok := pointee(field.Type()).Underlying().(*types.Struct); ok {
				a.fields(owner, promoted)
			}
		}
	}
}

func pointee(t types.Type) types.Type {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointee(p.Elem())
	}
	return types.Unalias(t)
}

func (a goAPI) signature(s *types.Signature) string {
	return a.typeParams(s.TypeParams()) + strings.TrimPrefix(a.text(s), "func")
}

func (a goAPI) typeParams(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var params []string
	for p := range list.TypeParams() {
		params = append(params, p.Obj().Name()+" "+a.text(p.Constraint()))
	}
	return "[" + strings.Join(params, ", ") + "]"
}

func (a goAPI) text(t types.Type) string {
	return types.TypeString(nameless(t), func(pkg *types.Package) string {
		if pkg == a.pkg {
			return ""
		}
		return pkg.Name()
	})
}

// nameless drops the names of a function's parameters, on which no caller can depend.
func nameless(t types.Type) types.Type {
	s, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	bare := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(0, nil, "", nameless(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, bare(s.Params()), bare(s.Results()), s.Variadic())
}
