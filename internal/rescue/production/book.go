package production

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/recipe"
)

// A Store keeps kitchens, runs and leases beside a program's records, and joins
// their transactions. What is not there is nil, and no error.
type Store interface {
	Kitchen(ctx context.Context, id string) (*fleet.Kitchen, error)
	Kitchens(ctx context.Context) ([]fleet.Kitchen, error)
	PutKitchen(ctx context.Context, k *fleet.Kitchen) error

	// KitchenDocuments returns the latest recipe or manifest under each id.
	KitchenDocuments(ctx context.Context, kind string) ([][]byte, error)
	KitchenDocument(ctx context.Context, hash string) ([]byte, error)
	AddKitchenDocument(ctx context.Context, kind, id, hash string, doc []byte) error

	Run(ctx context.Context, id string) (*fleet.ProductionRun, error)
	// Runs returns a kitchen's that start serving in a time, the latest first.
	Runs(ctx context.Context, kitchen string, from, to time.Time, limit int) ([]fleet.ProductionRun, error)
	PutRun(ctx context.Context, run *fleet.ProductionRun, at time.Time) error

	Lease(ctx context.Context, id string) (*fleet.StationLease, error)
	// Leases returns a kitchen's that cover some of a time, the earliest first.
	Leases(ctx context.Context, kitchen string, from, to time.Time) ([]fleet.StationLease, error)
	RunLeases(ctx context.Context, run string) ([]fleet.StationLease, error)
	PutLease(ctx context.Context, l *fleet.StationLease) error

	AddAudit(ctx context.Context, at time.Time, hash string) error
}

// A Book is a program's kitchens and their runs. Each belongs to the kitchen's
// organization: only that, or a coordinator, can see or change it.
type Book struct{ store Store }

// NewBook returns the book that is in store.
func NewBook(store Store) *Book { return &Book{store} }

// forever is later than any lease ends.
var forever = time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)

// Kitchens returns those that an actor may use, by id.
func (b *Book) Kitchens(v *rescue.View, who rescue.Actor) ([]fleet.Kitchen, error) {
	all, err := b.store.Kitchens(v.Context())
	own := []fleet.Kitchen{}
	for _, k := range all {
		if who.ActsFor(k.Organization) {
			own = append(own, k)
		}
	}
	return own, err
}

// Kitchen returns a stored kitchen.
func (b *Book) Kitchen(v *rescue.View, who rescue.Actor, id string) (*fleet.Kitchen, error) {
	switch k, err := b.store.Kitchen(v.Context(), id); {
	case err != nil:
		return nil, err
	case k == nil:
		return nil, rescue.Errorf(rescue.NotFound, "there is no kitchen %.100q; add it first", id)
	case !who.ActsFor(k.Organization):
		return nil, rescue.Errorf(rescue.Forbidden, "only %s may use kitchen %s", k.Organization, id)
	default:
		return k, nil
	}
}

// Runs returns the latest runs of a kitchen.
func (b *Book) Runs(v *rescue.View, k *fleet.Kitchen, limit int) ([]fleet.ProductionRun, error) {
	return b.store.Runs(v.Context(), k.ID, time.Time{}, forever, limit)
}

// Sheet returns a stored run.
func (b *Book) Sheet(v *rescue.View, who rescue.Actor, id string) (*Sheet, error) {
	run, err := b.store.Run(v.Context(), id)
	if err != nil {
		return nil, err
	} else if run == nil {
		return nil, rescue.Errorf(rescue.NotFound, "there is no run %.100q", id)
	}
	k, err := b.Kitchen(v, who, run.Kitchen)
	if err != nil {
		return nil, err
	}
	dishes, err := b.dishesOf(v, run)
	if err != nil {
		return nil, err
	}
	rules, err := v.LoadPacks(k.RulePacks)
	if err != nil {
		return nil, err
	}
	s := NewSheet(run, k, dishes, rules)
	s.Leases, err = b.store.RunLeases(v.Context(), id)
	return s, err
}

// dishesOf finds the very revisions that a run names.
func (b *Book) dishesOf(v *rescue.View, run *fleet.ProductionRun) (dishes []*Dish, err error) {
	for i, made := range run.Recipes[:min(len(run.Recipes), MostDishes+1)] {
		var doc *document.Document
		data, err := b.store.KitchenDocument(v.Context(), made.RecipeHash)
		if data != nil {
			doc, err = document.Parse(made.Recipe, data)
		}
		for _, entry := range cookbook.Recipes().Entries() {
			if data == nil && entry.Doc.Hash() == made.RecipeHash {
				doc = entry.Doc
			}
		}
		if err != nil {
			return nil, err
		} else if doc == nil {
			return nil, invalid("no recipe at hand has the hash of %.80s; add that revision first", made.Recipe).At("recipes", i, "recipeHash")
		}
		d, err := NewDish(doc)
		if err != nil {
			return nil, invalid("%v", err).At("recipes", i)
		}
		dishes = append(dishes, d)
	}
	return dishes, nil
}

// Recipes returns those that have been added, and then the bundled ones.
func (b *Book) Recipes(v *rescue.View) ([]*document.Document, error) {
	return b.documents(v, conformance.KindRecipe, cookbook.Recipes())
}

func (b *Book) documents(v *rescue.View, kind conformance.Kind, bundled *cookbook.Shelf) (docs []*document.Document, err error) {
	stored, err := b.store.KitchenDocuments(v.Context(), string(kind))
	for _, data := range stored {
		doc, err := document.Parse("", data)
		if err != nil {
			return nil, fmt.Errorf("a stored %s is damaged: %w", kind, err)
		}
		docs = append(docs, doc)
	}
	for _, entry := range bundled.Entries() {
		docs = append(docs, entry.Doc)
	}
	return docs, err
}

// Decode checks a document of a kind, and reads it.
func Decode[T fleet.Kitchen | fleet.ProductionRun | fleet.StationLease](doc *document.Document) (*T, error) {
	v, kind := new(T), conformance.KindKitchen
	switch any(v).(type) {
	case *fleet.ProductionRun:
		kind = conformance.KindRun
	case *fleet.StationLease:
		kind = conformance.KindLease
	}
	if err := conformance.ValidateAs(kind, doc).Err(); err != nil {
		return nil, err
	}
	return v, doc.Decode(v)
}

// vet holds what we write to the same rules as what we read, and returns its hash.
func vet[T fleet.Kitchen | fleet.ProductionRun | fleet.StationLease](v *T) (hash string, err error) {
	data, err := json.Marshal(v)
	if err != nil {
		return "", invalid("%v", err)
	}
	doc, err := document.Parse("", data)
	if err == nil {
		_, err = Decode[T](doc)
	}
	if err != nil {
		return "", refusalOf(err)
	}
	return doc.Hash(), nil
}

func (b *Book) putRun(d *rescue.Desk, run *fleet.ProductionRun) error {
	hash, err := vet(run)
	if err != nil {
		return err
	}
	if err := b.store.PutRun(d.Context(), run, d.Now); err != nil {
		return err
	}
	return b.store.AddAudit(d.Context(), d.Now, hash)
}

// Dishes returns stored or bundled recipes by their ids.
func (b *Book) Dishes(v *rescue.View, ids []string) (dishes []*Dish, err error) {
	if len(ids) > MostDishes {
		return nil, invalid("a run has at most %d recipes", MostDishes).At("recipes")
	}
	docs, err := b.Recipes(v)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		i := slices.IndexFunc(docs, func(doc *document.Document) bool { r, err := recipe.Decode(doc); return err == nil && r.ID == id })
		if i < 0 {
			return nil, invalid("there is no recipe %.80q; a coordinator can add it", id).At("recipes")
		}
		d, err := NewDish(docs[i])
		if err != nil {
			return nil, refusalOf(err)
		}
		dishes = append(dishes, d)
	}
	return dishes, nil
}
