// Package patch is what a catalog makes of incidents that repeat, and what a kitchen checks before it believes that.
package patch

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/playbook"
	"github.com/cookwala/cookwala/recipe"
)

// Kind is that of a patch's document.
const Kind = "Patch"

// Largest is the limit on one, in bytes.
const Largest = 4 << 10

// A Patch answers an incident that repeats in one step of one revision of a recipe.
type Patch struct {
	Kind       string `json:"kind" const:"Patch"`
	ID         string `json:"id" is:"ref" maxLength:"64"`
	Recipe     string `json:"recipe" maxLength:"64"`
	RecipeHash string `json:"recipeHash" is:"hash"`
	Node       string `json:"node" is:"ref" maxLength:"64"`
	Incident   string `json:"incident" is:"vocabId" maxLength:"100"`
	// Reports is how many counted towards it.
	Reports int `json:"reports,omitzero" minimum:"0"`
	// Changes are to the recipe. First is a playbook for the step: the options to try before the rest.
	Changes   []Change            `json:"changes,omitzero" maxItems:"8"`
	First     []string            `json:"first,omitzero" maxItems:"8" maxLength:"100"`
	Hash      string              `json:"hash,omitzero" is:"hash"`
	Signature *document.Signature `json:"signature,omitzero"`
}

// A Change sets the member at a JSON pointer.
type Change struct {
	Path  string       `json:"path" maxLength:"200"`
	Value document.Raw `json:"value"`
}

// Read checks a patch's form, and not its signature.
func Read(doc *document.Document) (*Patch, error) {
	if len(doc.Canonical()) > Largest {
		return nil, fmt.Errorf("it is over the limit of %d KiB for a patch", Largest>>10)
	} else if wrong := schema.For(reflect.TypeFor[Patch]()).Check(doc.Value()); len(wrong) > 0 {
		return nil, fmt.Errorf("it is not a patch: %s: %s", wrong[0].Pointer(), wrong[0].Message)
	}
	p := new(Patch)
	return p, doc.Decode(p)
}

// Special is the patch's playbook.
func (p *Patch) Special() playbook.Special {
	return playbook.Special{RecipeHash: p.RecipeHash, Node: p.Node, Incident: p.Incident, First: p.First}
}

// Apply returns the recipe as patched, unless that would loosen anything. current is the
// original with any earlier patches, and is held to as well, so that none undoes another.
func (p *Patch) Apply(original, current *document.Document) (*document.Document, error) {
	r, err := recipe.Decode(original)
	switch {
	case err != nil:
		return nil, err
	case original.Hash() != p.RecipeHash:
		return nil, errors.New("it is for another revision of the recipe")
	case !slices.ContainsFunc(r.Process.Nodes, func(n recipe.Node) bool { return n.ID == p.Node }):
		return nil, fmt.Errorf("the recipe has no step %s", p.Node)
	case len(p.Changes)+len(p.First) == 0:
		return nil, errors.New("it changes nothing")
	}
	for _, ref := range p.First {
		if o, known := playbook.Bundled().Find(ref); !known || playbook.Bundled().For(p.Incident) == nil || o.Playbook != playbook.Bundled().For(p.Incident).ID {
			return nil, fmt.Errorf("%q is not among this program's options for %s", ref, p.Incident)
		}
	}
	if len(p.Changes) == 0 {
		return current, nil
	}
	// The author's signature is not of the patched recipe.
	patched, err := document.Parse(original.Name(), current.Content())
	for _, c := range p.Changes {
		if !strings.HasPrefix(c.Path, "/process/nodes/") { // a hash would not show a change to its own member, or to the signature
			return nil, fmt.Errorf("%.80s is not a member that it may change", c.Path)
		} else if err == nil {
			patched, err = patched.Edit(map[string]document.Raw{c.Path: c.Value})
		}
	}
	if err == nil {
		err = conformance.ValidateAs(conformance.KindRecipe, patched).Err()
	}
	if err != nil {
		return nil, fmt.Errorf("it does not leave a valid recipe: %w", err)
	} else if patched.Hash() == current.Hash() {
		return nil, errors.New("the recipe already has its changes")
	}
	for _, was := range []*document.Document{original, current} {
		if err := Compare(was, patched, p.Node, was == original && original != current); err != nil {
			return nil, fmt.Errorf("it could loosen a limit: %w", err)
		}
	}
	return patched, nil
}
