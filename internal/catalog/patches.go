package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/patch"
	"github.com/cookwala/cookwala/internal/denial"
)

// A filedPatch has the form of one.
type filedPatch struct {
	*patch.Patch
	doc *document.Document
}

func isPatch(doc *document.Document) bool { return string(doc.At("/kind")) == `"`+patch.Kind+`"` }

func readPatch(doc *document.Document) (filedPatch, error) {
	p, err := patch.Read(doc)
	if err == nil && len(doc.Content()) > patch.Largest/2 {
		return filedPatch{}, problem(doc, "", "it is over the limit of %d KiB for a patch that is yet to be signed", patch.Largest>>11)
	} else if err != nil {
		return filedPatch{}, problem(doc, "", "%v", err)
	}
	return filedPatch{p, doc}, nil
}

// patchesOf returns those of one of our own manifests, which may be nil.
func patchesOf(m *layout.Manifest) (all []filedPatch, _ error) {
	if m == nil {
		return nil, nil
	}
	for _, raw := range m.Patches {
		doc, err := document.Parse("a published patch", raw)
		if err != nil {
			return nil, err
		}
		p, err := readPatch(doc)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}

func samePatch(a, b filedPatch) bool { return a.doc.Hash() == b.doc.Hash() }

// stillListed leaves out the patches of revisions that have been replaced, withdrawn or recalled.
func (x *index) stillListed(patches []filedPatch) []filedPatch {
	return slices.DeleteFunc(slices.Clone(patches), func(p filedPatch) bool {
		l := x.find(p.Recipe)
		return l == nil || l.Removal != "" || l.Hash != p.RecipeHash
	})
}

// vetPatches applies them in turn, as a kitchen will.
func vetPatches(patches []filedPatch, recipe func(id string) (*document.Document, error)) error {
	patched, ids := map[string]*document.Document{}, map[string]bool{}
	for i, p := range patches {
		original, err := recipe(p.Recipe)
		switch {
		case err != nil:
			return err
		case ids[p.ID] || i >= layout.MostPatches:
			return problem(p.doc, "/id", "a catalog has at most %d patches, each with an id of its own; withdraw one first", layout.MostPatches)
		case patched[p.Recipe] == nil:
			patched[p.Recipe] = original
		}
		if patched[p.Recipe], err = p.Apply(original, patched[p.Recipe]); err != nil {
			return problem(p.doc, "", "no kitchen would take %s, as %v", p.ID, err)
		}
		ids[p.ID] = true
	}
	return nil
}

// vetPatches keeps those of the folder that are for a recipe as it is listed.
func (b *build) vetPatches() error {
	b.inputs.patches = b.index.stillListed(b.inputs.patches)
	return vetPatches(b.inputs.patches, func(id string) (*document.Document, error) {
		return b.inputs.recipes[slices.IndexFunc(b.inputs.recipes, func(s source) bool { return s.Listing == b.index.find(id) })].reread()
	})
}

// Patches are those that a catalog could publish, and those that it has.
type Patches struct {
	Drafts    []patch.Patch `json:"drafts"`
	Published []patch.Patch `json:"published"`
}

func (s *Service) listedRecipe(ctx context.Context, id string) (*document.Document, error) {
	data, err := s.Recipe(ctx, id, 0)
	if err != nil {
		return nil, err
	}
	return document.Parse(id, data)
}

// Patches drafts from the reports as they now stand.
func (s *Service) Patches(ctx context.Context) (*Patches, error) {
	v, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	published, err := patchesOf(v.manifest)
	if err != nil {
		return nil, err
	}
	all := &Patches{Drafts: []patch.Patch{}, Published: []patch.Patch{}}
	for _, p := range published {
		all.Published = append(all.Published, *p.Patch)
	}
	stored, err := s.store.Incidents(ctx, 0, mostIncidents)
	if err != nil {
		return nil, err
	}
	about := map[string][]execution.IncidentReport{}
	for _, data := range stored {
		var report execution.IncidentReport
		if err := json.Unmarshal(data, &report); err != nil {
			return nil, err
		}
		id := execution.ReferredID(report.Recipe)
		about[id] = append(about[id], report)
	}
	for _, id := range slices.SortedFunc(maps.Keys(about), strings.Compare) {
		if l := v.index.find(id); l == nil || l.Removal != "" || len(about[id]) < patch.LeastReports {
			continue
		}
		doc, err := s.listedRecipe(ctx, id)
		if err != nil {
			return nil, err
		}
		drafts, err := patch.Draft(id, doc, about[id], s.Now())
		if err != nil {
			return nil, err
		}
		all.Drafts = append(all.Drafts, slices.DeleteFunc(drafts, func(d patch.Patch) bool {
			return slices.ContainsFunc(published, func(p filedPatch) bool { return p.ID == d.ID })
		})...)
	}
	return all, nil
}

// PublishPatch signs one, which may be a draft or the operator's own, and puts it in the manifest.
func (s *Service) PublishPatch(ctx context.Context, doc *document.Document) error {
	p, err := readPatch(doc)
	if err != nil {
		return refusal(denial.Invalid, err)
	}
	return s.change(ctx, func(ctx context.Context, d *draft) error {
		if slices.ContainsFunc(d.patches, func(old filedPatch) bool { return samePatch(old, p) }) {
			return nil
		} else if len(d.base.index.stillListed([]filedPatch{p})) == 0 {
			return denial.Errorf(denial.Conflict, "this catalog does not list %s with the hash %s; a patch is for a current revision", p.Recipe, p.RecipeHash)
		}
		d.patches, d.forced = append(d.patches, p), true
		return refusal(denial.Invalid, vetPatches(d.patches, func(id string) (*document.Document, error) { return s.listedRecipe(ctx, id) }))
	})
}

// WithdrawPatch takes one out of the manifest, and so off each hub at its next sync.
func (s *Service) WithdrawPatch(ctx context.Context, id string) error {
	return s.change(ctx, func(_ context.Context, d *draft) error {
		i := slices.IndexFunc(d.patches, func(p filedPatch) bool { return p.ID == id })
		if i < 0 {
			return denial.Errorf(denial.NotFound, "this catalog has published no patch %.80q", id)
		}
		d.patches, d.forced = slices.Delete(d.patches, i, i+1), true
		return nil
	})
}
