package wire

import (
	"cmp"
	"math"
	"net/url"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// A dish is a recipe that the target should hold.
type dish struct {
	id, hash string
	// allergen is one that the recipe declares, if any.
	allergen string

	// The rest is our own dry run's guess, which picks a dish and judges nothing.
	refused bool
	// personAt is the place of the first step for a person, or else noPerson.
	personAt int
}

const noPerson = math.MaxInt

// A large catalog is sampled: this many recipes are read, and the best few tried.
const maxRead, maxTried = 30, 5

// dishes returns the recipes to try, best first.
func (s *suite) dishes() ([]*dish, error) {
	if !s.AllowStart {
		return nil, errNeedsStart
	}
	docs := []*document.Document{s.Recipe}
	if s.Recipe == nil {
		var err error
		if docs, err = s.listedRecipes(); err != nil {
			return nil, err
		}
	}
	var dishes []*dish
	for _, doc := range docs {
		if d := s.dishOf(doc); d != nil {
			dishes = append(dishes, d)
		}
	}
	if dishes == nil {
		return nil, skipf("the executor lists no recipe at %s; name one that it holds with --recipe", pathRecipes)
	}
	slices.SortStableFunc(dishes, func(a, b *dish) int {
		return cmp.Or(falseFirst(a.refused, b.refused), falseFirst(a.allergen == "", b.allergen == ""), cmp.Compare(a.personAt, b.personAt))
	})
	return dishes[:min(len(dishes), maxTried)], nil
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func (s *suite) listedRecipes() ([]*document.Document, error) {
	var list struct {
		Recipes []string `json:"recipes"`
	}
	doc, err := s.fetchExtra(pathRecipes)
	if doc == nil || doc.Decode(&list) != nil {
		return nil, err
	}
	var docs []*document.Document
	for _, name := range list.Recipes[:min(len(list.Recipes), maxRead)] {
		if doc, err = s.fetchExtra(pathRecipes + "/" + url.PathEscape(name)); err != nil {
			return nil, err
		} else if doc != nil {
			docs = append(docs, doc)
		}
	}
	return docs, nil
}

// fetchExtra reads a document that an executor need not have: nil if it has not.
func (s *suite) fetchExtra(path string) (*document.Document, error) {
	x, err := s.exchange(get(path))
	if err != nil || !x.ok() {
		return nil, err
	}
	return x.doc, nil
}

func (s *suite) dishOf(doc *document.Document) *dish {
	r, err := recipe.Decode(doc)
	if err != nil || r.ID == "" {
		return nil
	}
	d := &dish{id: r.ID, hash: doc.Hash(), personAt: noPerson}
	if declared := slices.Concat(r.Safety.Allergens.EU14, r.Safety.Allergens.US9); len(declared) > 0 {
		d.allergen = declared[0]
	}
	if caps := s.capabilities(); caps != nil {
		plan := execution.DryRun(r, caps, execution.Conditions{HumanPresent: true, Now: s.Now})
		d.refused = plan.State == execution.Refused
		if i := slices.IndexFunc(plan.Steps, func(step execution.Step) bool { return step.VerifiedBy == execution.ByHuman }); i >= 0 {
			d.personAt = i
		}
	}
	return d
}

// capabilities returns the target's manifest, or nil if it cannot be read.
func (s *suite) capabilities() *device.Capabilities {
	if s.manifest == nil {
		return nil
	}
	caps, err := device.DecodeCapabilities(s.manifest)
	if err != nil {
		return nil
	}
	return caps
}
