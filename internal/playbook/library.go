package playbook

import (
	_ "embed" // for the playbooks
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// A Playbook is the options for some incidents, the best first.
type Playbook struct {
	ID        string           `json:"id"`
	Incidents []string         `json:"incidents"`
	Title     document.LangMap `json:"title"`
	// Ops are the operations in which it is likely to be needed. With none, that is all.
	Ops []string `json:"ops,omitzero"`
	// Machines says that it never happens to someone who cooks by hand.
	Machines bool     `json:"machines,omitzero"`
	Options  []Option `json:"options"`
}

// A Special is a playbook for one step of one revision of a recipe. It has no words of its own:
// it names the options to try first, and every condition on safety still binds them.
type Special struct {
	RecipeHash, Node, Incident string
	// First are [Option.Ref]s.
	First []string
}

// A Library is playbooks. It does not change.
type Library struct {
	// WrittenBy and Reviewed say how far the words can be trusted.
	WrittenBy string     `json:"writtenBy"`
	Reviewed  bool       `json:"reviewed"`
	Playbooks []Playbook `json:"playbooks"`

	specials []Special
}

//go:embed playbooks.json
var bundled []byte

// Bundled returns those that come with the program.
var Bundled = sync.OnceValue(func() *Library {
	l := new(Library)
	if err := json.Unmarshal(bundled, l, json.RejectUnknownMembers(true)); err != nil {
		panic(err) // only a change to the file can bring this about
	}
	for _, p := range l.Playbooks {
		for i := range p.Options {
			p.Options[i].Playbook = p.ID
		}
	}
	return l
})

// With returns a library that has more specials.
func (l *Library) With(specials ...Special) *Library {
	more := *l
	more.specials = slices.Concat(l.specials, specials)
	return &more
}

// For returns an incident's playbook, or nil.
func (l *Library) For(incident string) *Playbook {
	if i := slices.IndexFunc(l.Playbooks, func(p Playbook) bool { return slices.Contains(p.Incidents, incident) }); i >= 0 {
		return &l.Playbooks[i]
	}
	return nil
}

// ByHand lists the playbooks that a person may need in a step.
func (l *Library) ByHand(op string) []Playbook {
	return slices.DeleteFunc(slices.Clone(l.Playbooks), func(p Playbook) bool { return p.Machines || !suits(p.Ops, op) })
}

// Find returns the option with an [Option.Ref].
func (l *Library) Find(ref string) (Option, bool) {
	for _, p := range l.Playbooks {
		if i := slices.IndexFunc(p.Options, func(o Option) bool { return o.Ref() == ref }); i >= 0 {
			return p.Options[i], true
		}
	}
	return Option{}, false
}

// Options returns what can be done about an incident, the best first.
func (l *Library) Options(incident string, f Facts) []Option {
	p := l.For(incident)
	if p == nil {
		return nil
	}
	var first []string
	for _, s := range l.specials {
		if s.RecipeHash == f.RecipeHash && s.Node == f.Node && s.Incident == incident {
			first = append(first, s.First...)
		}
	}
	rank := func(o Option) int {
		if i := slices.Index(first, o.Ref()); i >= 0 {
			return i
		}
		return len(first)
	}
	options := slices.DeleteFunc(slices.Clone(p.Options), func(o Option) bool { return !suits(o.Ops, f.Op) || !f.allows(incident, o) })
	slices.SortStableFunc(options, func(a, b Option) int { return rank(a) - rank(b) })
	return options
}

// Timed reports whether the options depend on how long the food has been warm.
func (p *Playbook) Timed() bool {
	return slices.ContainsFunc(p.Options, func(o Option) bool { return o.MostWarmMinutes > 0 })
}
