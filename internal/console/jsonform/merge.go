package jsonform

import (
	"bytes"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// earlier keeps a value that was no object, once the form has made one of it.
const earlier = "x-hub-earlier"

// Merge applies what was changed in the form to the value as it is now. With
// nothing changed it returns those very bytes, and with nothing left, nil.
// The result counts only if the form is not Faulty.
func (f *Form) Merge(now document.Raw) document.Raw {
	m := merger{Words: f.words}
	if now != nil { // or else it has gone, and all that was sent is new
		m.was, _ = url.ParseQuery(f.Was)
	}
	return m.merge(f.Field, now)
}

type merger struct {
	Words
	was url.Values
}

func encode(v any) document.Raw {
	data, _ := json.Marshal(v, json.Deterministic(true)) // tidy has made every text valid
	return data
}

func (m merger) touched(f *Field) bool {
	return f.any(func(x *Field) bool { return !slices.Equal(x.Values, m.was[x.Name]) })
}

func (m merger) merge(f *Field, now document.Raw) (next document.Raw) {
	switch {
	case f.Kind == Group:
		return m.group(f, now)
	case f.Kind == Rows:
		next = m.rows(f, now)
	case f.Kind == Ticks, f.Kind == Lines:
		next = m.list(f, now)
	case f.Kind == Tick && f.Values != nil:
		next = m.one(f)
	case !m.touched(f):
		next = now
	case f.Values != nil:
		next = m.one(f)
	}
	f.Blank = next == nil || string(next) == "[]" || f.Kind == Tick && string(next) == "false"
	return next
}

func (m merger) one(f *Field) document.Raw {
	var value any = f.Value()
	switch {
	case f.Kind == Tick:
		value = true
	case f.Kind == Choice && !f.offers(f.Value()):
		f.Fault = m.NotOffered
	case f.Parse != nil:
		value, f.Fault = f.Parse(f.Value())
	}
	return encode(value)
}

// list takes out only the entries that were shown and are gone, and has all that
// were sent. A page that a browser has gone back to has an old Was, so an allergy
// that was unticked by mistake and is now ticked again looks untouched.
func (m merger) list(f *Field, now document.Raw) document.Raw {
	was := m.was[f.Name]
	gone := func(option string) bool { return slices.Contains(was, option) && !f.Has(option) }
	stored := as[[]string](now)
	var next, held []string
	for _, entry := range stored {
		options := f.means(entry)
		if held = append(held, options...); slices.ContainsFunc(options, gone) {
			next = append(next, slices.DeleteFunc(options, gone)...)
		} else {
			next = append(next, entry)
		}
	}
	for _, typed := range f.Values {
		entries := []string{typed}
		switch {
		case slices.Contains(held, typed):
			continue
		case f.Kind == Ticks && !f.offers(typed):
			f.Fault = m.NotOffered
		case f.Split != nil:
			entries = f.Split(typed)
		}
		for _, entry := range entries {
			if len(next) < mostEntries && !slices.Contains(next, entry) {
				next = append(next, entry)
			}
		}
	}
	switch {
	case slices.Equal(next, stored):
		return now
	case next == nil:
		return nil
	}
	return encode(next)
}

// rows are written anew if any has been touched, since nothing tells one from another.
func (m merger) rows(f *Field, now document.Raw) document.Raw {
	shown := &Field{Kind: Rows, Row: f.Row, Most: f.Most}
	if shown.take(f.Name, m.was); len(shown.Parts) == len(f.Parts) && !m.touched(f) {
		return now
	}
	var next []document.Raw
	for _, row := range f.Parts {
		if item := (merger{Words: m.Words}).merge(row, nil); item != nil {
			next = append(next, item)
		}
	}
	if next == nil {
		return nil
	}
	return encode(next)
}

func (m merger) group(f *Field, now document.Raw) document.Raw {
	members, changed := as[map[string]document.Raw](now), false
	if members == nil {
		members = map[string]document.Raw{}
	}
	if now == nil {
		m.was = nil
	}
	f.Blank = true
	for _, part := range f.Parts {
		next := m.merge(part, members[part.Member])
		changed = changed || !bytes.Equal(next, members[part.Member])
		if members[part.Member] = next; next == nil {
			delete(members, part.Member)
		}
		f.Blank = f.Blank && (part.Blank || part.Minor)
	}
	lacking := slices.DeleteFunc(slices.Clone(f.Parts), func(part *Field) bool { return !part.Required || members[part.Member] != nil })
	switch {
	case !changed && now == nil, changed && f.Blank && (len(lacking) > 0 || len(members) == 0 || now == nil):
		return nil
	case !changed && f.Blank:
		return now
	}
	for _, part := range lacking {
		part.Fault = m.Needed
	}
	if !changed {
		return now
	}
	if now != nil && now.Kind() != '{' {
		members[earlier] = now
	}
	return encode(members)
}
