package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/recipe"
)

// ErrUnchangeable is for an option that does not fit a Cookwala recipe.
var ErrUnchangeable = errors.New("the recipe cannot be changed as asked")

func checked(doc *document.Document, format Format) (*Result, error) {
	if len(doc.Bytes()) > cookbook.LargestOwnSize {
		return nil, cookbook.ErrTooLarge
	}
	if err := conformance.ValidateAs(conformance.KindRecipe, doc).Err(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	r, err := recipe.Decode(doc)
	return &Result{Doc: doc, Recipe: r, Format: format}, err
}

// passThrough changes no byte of a Cookwala recipe, unless asked to.
func passThrough(text string, o Options) (*Result, error) {
	doc, err := document.Parse(cmp.Or(o.File, "recipe"), []byte(text))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	result, err := checked(doc, Cookwala)
	if err != nil {
		return nil, err
	}
	changes := map[string]document.Raw{}
	if o.ID != "" && o.ID != result.Recipe.ID {
		changes["/id"] = document.Raw(strconv.Quote(o.ID))
	}
	if o.Servings > 0 && o.Servings != result.Recipe.Yield.Servings && !draft.YieldIsUnstated(result.Recipe) {
		return nil, fmt.Errorf("%w: it states its own servings, and importing does not scale it", ErrUnchangeable)
	}
	if o.Servings > 0 && draft.YieldIsUnstated(result.Recipe) {
		changes["/yield"] = document.Raw(`{"servings": ` + draft.Figure(o.Servings) + `}`)
	}
	return result.edited(changes)
}

func (r *Result) edited(changes map[string]document.Raw) (*Result, error) {
	if len(changes) == 0 {
		return r, nil
	}
	if r.isSealed() {
		return nil, fmt.Errorf("%w: it has a hash or a signature, which would break", ErrUnchangeable)
	}
	doc, err := r.Doc.Edit(changes)
	if err != nil {
		return nil, err
	}
	return checked(doc, r.Format)
}

func (r *Result) isSealed() bool { return r.Recipe.Hash != "" || r.Recipe.Signature != nil }

// Save adds the recipe to a library and returns it as saved: under another id
// if a different recipe has its own. Saving the same one again adds nothing.
func (r *Result) Save(ctx context.Context, library *cookbook.Library) (*Result, error) {
	err := library.Save(ctx, r.Doc)
	if !errors.Is(err, cookbook.ErrTaken) || r.isSealed() {
		return r, err
	}
	as := func(id string) (*Result, error) {
		return r.edited(map[string]document.Raw{"/id": document.Raw(strconv.Quote(id))})
	}
	// The free id is found first, so that a second press at the same moment
	// either gets the same one or sees what the first has saved.
	id, err := library.FreeID(ctx, r.Recipe.ID)
	if err != nil {
		return nil, err
	}
	shelf, err := library.Shelf(ctx)
	if err != nil {
		return nil, err
	}
	for _, held := range shelf.Entries() {
		if held.Own && strings.HasPrefix(held.Name, id[:max(strings.LastIndexByte(id, '-'), 0)]) {
			if same, err := as(held.Name); err == nil && same.Doc.Hash() == held.Doc.Hash() {
				return same, nil
			}
		}
	}
	renamed, err := as(id)
	if err != nil {
		return nil, err
	}
	return renamed, library.Save(ctx, renamed.Doc)
}
