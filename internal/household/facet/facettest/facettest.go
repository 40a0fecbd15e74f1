// Package facettest makes facets of any type, with a marker in every text, so
// that a test can see where each one gets to.
package facettest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// A Mark says where a marker was planted. The place is a member of the facet,
// "value" for one that we do not read, or "value." and the name of one that we do.
type Mark struct{ Type, Place string }

// A Planter makes facets. The same seed gives the same ones.
type Planter struct {
	rand  *rand.Rand
	now   time.Time
	Marks map[string]Mark
}

// New returns a planter whose facts were observed at a time.
func New(seed uint64, now time.Time) *Planter {
	return &Planter{rand: rand.New(rand.NewPCG(seed, 0)), now: now, Marks: map[string]Mark{}}
}

var marker = regexp.MustCompile(`(?i)zq[a-z]{10}qz`)

// Find returns the markers in some bytes, whatever their case.
func Find(data []byte) []string {
	found := marker.FindAllString(string(data), -1)
	for i, m := range found {
		found[i] = strings.ToLower(m)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Mark returns a new marker. It is all letters, so that it passes for a word, a food or an id.
func (p *Planter) Mark(typeID, place string) string {
	letters := make([]byte, 10)
	for i := range letters {
		letters[i] = byte('a' + p.rand.IntN(26))
	}
	m := "zq" + string(letters) + "qz"
	p.Marks[m] = Mark{typeID, place}
	return m
}

// All returns a facet of each type.
func (p *Planter) All() (facets []facet.Facet) {
	for _, t := range facet.Types() {
		facets = append(facets, p.Facet(t))
	}
	return facets
}

// Facet returns a valid one, whose value has every member of its shape.
func (p *Planter) Facet(t *facet.Type) facet.Facet {
	value := map[string]any{}
	if shape := t.Shape(); shape != nil {
		value = p.object(t, shape, shape)
	}
	value["remark"] = p.Mark(t.ID, "value")
	data, _ := json.Marshal(value, json.Deterministic(true)) // plain values
	return facet.Facet{
		ID: p.Mark(t.ID, "id"), Type: t.ID, Subject: p.Mark(t.ID, "subject"), Value: data, Summary: p.Mark(t.ID, "summary"),
		Source:     facet.Source{Kind: t.Sources[0], Actor: p.Mark(t.ID, "source"), Evidence: []string{p.Mark(t.ID, "source")}},
		ObservedAt: document.TimestampOf(p.now), Privacy: t.Privacy,
		Extensions: document.Extensions{"x-note": document.Raw(`"` + p.Mark(t.ID, "extension") + `"`)},
	}
}

func (p *Planter) object(t *facet.Type, root, s *schema.Schema) map[string]any {
	members := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		members[name] = p.value(t, root, s.Properties[name], name)
	}
	if s.PatternProperties != nil {
		members["x-note"] = p.Mark(t.ID, "value")
	}
	return members
}

// known has values for the members that take only certain texts.
var known = map[string][]string{
	"allergens":  {"peanuts", "sesame", "lupin", "mustard"},
	"operations": {"cw.op.deep_fry", "cw.op.grill"},
	"cuisines":   {"EG", "IN", "SE"},
	"languages":  {"ar", "en"},
	"currency":   {"USD"},
	"amount":     {"12.50", "40", "7.25"},
}

func (p *Planter) value(t *facet.Type, root, s *schema.Schema, name string) any {
	if s.Ref != "" {
		s = root.Defs[s.Ref[strings.LastIndexByte(s.Ref, '/')+1:]]
	}
	pick := func(texts []string) string { return texts[p.rand.IntN(len(texts))] }
	switch {
	case s.Type == "object":
		return p.object(t, root, s)
	case s.Type == "array":
		return []any{p.value(t, root, s.Items, name)}
	case s.Type == "boolean":
		return p.rand.IntN(4) > 0
	case s.Maximum != nil:
		return *s.Minimum + float64(p.rand.IntN(int(min(*s.Maximum-*s.Minimum, 50))+1))
	case s.Enum != nil:
		return pick(s.Enum)
	case known[name] != nil:
		return pick(known[name])
	case s.Pattern != "":
		return fmt.Sprintf("%02d:%02d", p.rand.IntN(24), p.rand.IntN(60))
	}
	return p.Mark(t.ID, "value."+name)
}
