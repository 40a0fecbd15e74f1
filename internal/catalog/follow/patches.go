package follow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/patch"
	"github.com/cookwala/cookwala/internal/playbook"
	"github.com/cookwala/cookwala/trust"
)

// A Verdict is what a hub has made of a patch.
type Verdict struct {
	ID       string `json:"id"`
	Recipe   string `json:"recipe,omitzero"`
	Incident string `json:"incident,omitzero"`
	Standing string `json:"standing" enum:"taken,refused,waiting"`
	Why      string `json:"why"`
	// Patch is its hash. Trial stands for all that its simulation rested on, if it had one.
	Patch string `json:"patch"`
	Trial string `json:"trial,omitzero"`
}

// The standings of a patch.
const (
	Taken   = "taken"
	Refused = "refused"
	Waiting = "waiting"
)

// A Trier simulates patched recipes on a hub's devices.
type Trier struct {
	// Kitchen stands for the devices and the limits, so that a verdict lasts only while they do.
	Kitchen string
	// Try says how it went, and whether that was well. Without it, what has not been tried waits.
	Try func(ctx context.Context, recipe *document.Document) (how string, well bool)
}

// Patched is what the patches that have been taken come to.
type Patched struct {
	// Recipes are by the hash of their originals.
	Recipes  map[string]*document.Document
	Specials []playbook.Special
}

// patches returns those in the copy's manifest. A catalog that is not verified has none.
func (c *Catalog) patches() (docs []*document.Document) {
	var m struct {
		Patches []document.Raw `json:"x-patches"`
	}
	if !c.Verified() || c.Distrusted || json.Unmarshal(c.Manifest, &m) != nil {
		return nil
	}
	for _, raw := range m.Patches[:min(len(m.Patches), layout.MostPatches)] {
		if doc, err := document.Parse("a patch", raw); err == nil {
			docs = append(docs, doc)
		}
	}
	return docs
}

func untried(doc *document.Document) Verdict {
	v := Verdict{Patch: doc.Hash(), Standing: Waiting, Why: "a running hub has yet to check it"}
	for pointer, to := range map[string]*string{"/id": &v.ID, "/recipe": &v.Recipe, "/incident": &v.Incident} {
		_ = json.Unmarshal(doc.At(pointer), to) // it may be anything
		*to = document.Clip(*to, 100)
	}
	return v
}

// verdicts has one for each patch that the catalog has now.
func (s *Service) verdicts(ctx context.Context, c *Catalog) ([]Verdict, error) {
	past, err := s.Store.PatchVerdicts(ctx, c.URL)
	all := []Verdict{}
	for _, doc := range c.patches() {
		if i := slices.IndexFunc(past, func(v Verdict) bool { return v.Patch == doc.Hash() }); i >= 0 {
			all = append(all, past[i])
		} else {
			all = append(all, untried(doc))
		}
	}
	return all, err
}

// ReviewPatches judges those of every catalog, the first in rank first, and records why. Only a simulation's result is
// taken from the record: the signature and the comparison are checked each time.
func (s *Service) ReviewPatches(ctx context.Context, t Trier) (*Patched, error) {
	catalogs, err := s.Followed(ctx)
	if err != nil {
		return nil, err
	}
	list, err := s.Keys()
	if err != nil {
		return nil, err
	}
	all := &Patched{Recipes: map[string]*document.Document{}}
	for i := range catalogs {
		c := &catalogs[i]
		past, err := s.Store.PatchVerdicts(ctx, c.URL)
		if err != nil {
			return nil, err
		}
		r, verdicts := review{t, s.reader(c, list), past, all}, []Verdict{}
		for _, doc := range c.patches() {
			v, err := r.judge(ctx, doc)
			if err = errors.Join(err, ctx.Err()); err != nil { // a simulation that was cut short is no verdict
				return nil, err
			}
			verdicts = append(verdicts, v)
		}
		if !slices.Equal(verdicts, past) {
			if err := s.Store.SavePatchVerdicts(ctx, c.URL, verdicts); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

type review struct {
	Trier
	*Reader
	past  []Verdict
	taken *Patched
}

func (r review) judge(ctx context.Context, doc *document.Document) (Verdict, error) {
	v := untried(doc)
	refuse := func(why error) (Verdict, error) {
		v.Standing, v.Why = Refused, oneLine(why)
		return v, nil
	}
	if reason := r.Keys.Verify(doc, ""); reason != trust.OK {
		return refuse(fmt.Errorf("it is not signed by a key of this catalog (%s)", reason))
	}
	p, err := patch.Read(doc)
	if err != nil {
		return refuse(err)
	}
	data, err := r.Keeper.Get(ctx, p.RecipeHash)
	if err != nil {
		return v, err
	}
	original, err := document.Parse(p.Recipe, data)
	if err != nil {
		return refuse(errors.New("this kitchen does not keep that revision from this catalog"))
	}
	current := original
	if earlier := r.taken.Recipes[p.RecipeHash]; earlier != nil {
		current = earlier
	}
	patched, err := p.Apply(original, current)
	if err != nil {
		return refuse(err)
	}
	trial := layout.HashBytes([]byte(r.Kitchen + patched.Hash()))
	if i := slices.IndexFunc(r.past, func(old Verdict) bool { return old.Trial == trial && old.Patch == v.Patch }); i >= 0 {
		v = r.past[i]
	} else if r.Try == nil {
		return v, nil
	} else if how, well := r.Try(ctx, patched); well {
		v.Trial, v.Standing, v.Why = trial, Taken, "it is signed, it loosens no limit, and "+how
	} else {
		v.Trial = trial
		return refuse(errors.New("it fails the simulation: " + how))
	}
	if v.Standing == Taken && patched.Hash() != p.RecipeHash {
		r.taken.Recipes[p.RecipeHash] = patched
	}
	if v.Standing == Taken && p.First != nil {
		r.taken.Specials = append(r.taken.Specials, p.Special())
	}
	return v, nil
}
