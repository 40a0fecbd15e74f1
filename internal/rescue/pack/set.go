// Package pack reads rule packs and judges offers, handovers and menus by them.
// It carries four drafts of its own, with the standard's ids and figures.
package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Default is the pack that holds when none is named.
const Default = basicID + "@" + bundledVersion

// formerBasicID is what documents of profile 0.1 call the default pack.
const formerBasicID = "who-codex-basic"

// A Set is the rules of some packs and of those that they extend. It never
// changes and is safe for concurrent use.
type Set struct {
	refs     []string
	rules    []h.Rule
	severity map[string]h.Severity
}

// Load finds each ref, an id or id@version, among own and then the bundled
// packs. An id alone means its highest version, and no refs mean Default. Rules
// that share an id all apply, so a pack can tighten its base but not loosen it.
func Load(refs []string, own ...*h.RulePack) (*Set, error) {
	if len(refs) == 0 {
		refs = []string{Default}
	}
	s := newSet()
	shelves := [][]*h.RulePack{own, Bundled()}
	for _, ref := range refs {
		chain, err := lineage(ref, shelves)
		if err != nil {
			return nil, err
		}
		for _, p := range slices.Backward(chain) {
			if err := s.add(p); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

func newSet() *Set {
	return &Set{severity: map[string]h.Severity{h.RuleTempNotRecorded: h.Block, h.RuleRecalled: h.Block}}
}

// Find returns the pack that Load would take ref to mean.
func Find(ref string, own ...*h.RulePack) (*h.RulePack, error) {
	chain, err := lineage(ref, [][]*h.RulePack{own, Bundled()})
	if err != nil {
		return nil, err
	}
	return chain[0], nil
}

// lineage returns the pack that ref names, then its base, and so on.
func lineage(ref string, shelves [][]*h.RulePack) (chain []*h.RulePack, _ error) {
	for {
		p := find(ref, shelves)
		switch {
		case p == nil && chain == nil:
			return nil, fmt.Errorf("there is no rule pack %q; %s", ref, choices(ref, shelves))
		case p == nil:
			return nil, fmt.Errorf("rule pack %s extends %q, which is not at hand; supply that pack too", chain[len(chain)-1].Ref(), ref)
		case slices.Contains(chain, p):
			return nil, fmt.Errorf("rule pack %s extends %s, which leads back to it; take extends out of one", chain[len(chain)-1].Ref(), p.Ref())
		}
		if chain, ref = append(chain, p), p.Extends; ref == "" {
			return chain, nil
		}
	}
}

func find(ref string, shelves [][]*h.RulePack) (found *h.RulePack) {
	id, version, pinned := strings.Cut(strings.TrimSpace(ref), "@")
	for _, shelf := range shelves {
		for _, p := range shelf {
			named := p.ID == id || id == formerBasicID && p.ID == basicID
			if named && (!pinned || p.Version == version) && (found == nil || compareVersions(p.Version, found.Version) > 0) {
				found = p
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

func compareVersions(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(a, b string) int {
		x, _ := strconv.Atoi(a)
		y, _ := strconv.Atoi(b)
		return cmp.Compare(x, y)
	})
}

func choices(ref string, shelves [][]*h.RulePack) string {
	var ids, refs []string
	for _, p := range slices.Concat(shelves...) {
		ids, refs = append(ids, p.ID), append(refs, p.Ref())
	}
	if near, ok := document.Nearest(ref, slices.Concat(ids, refs)); ok {
		return fmt.Sprintf("did you mean %s?", near)
	}
	return "the packs are " + strings.Join(refs, ", ")
}

func (s *Set) add(p *h.RulePack) error {
	if slices.Contains(s.refs, p.Ref()) {
		return nil
	}
	s.refs = append(s.refs, p.Ref())
	for _, r := range p.Rules {
		// The engine trusts its rules, and not every pack has come through Read.
		if _, why := r.Unusable(); why != "" {
			return fmt.Errorf("rule pack %s, rule %s: %s", p.Ref(), r.ID, why)
		}
		s.rules = append(s.rules, r)
		if s.severity[r.ID] != h.Block {
			s.severity[r.ID] = r.Severity
		}
	}
	return nil
}

// Refs lists the packs as id@version, each after its base.
func (s *Set) Refs() []string { return slices.Clone(s.refs) }

// String is how a document's rulePack member cites the set.
func (s *Set) String() string { return strings.Join(s.refs, ", ") }

// Severity returns that of a rule; of the stricter, if two share the id.
func (s *Set) Severity(ruleID string) (h.Severity, bool) {
	severity, ok := s.severity[ruleID]
	return severity, ok
}

// IDs returns what a document's findings member holds: each rule once, sorted.
func IDs(findings []h.Finding) []string {
	ids := make([]string, len(findings))
	for i, f := range findings {
		ids[i] = f.Rule
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
