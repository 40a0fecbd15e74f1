package registry

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/denial"
)

// A Filter picks versions. Its zero value picks all but tombstones.
type Filter struct {
	Name   string
	Kind   listing.Kind
	Status listing.Status
	// Text has words that must each be part of the name, the description or a tag.
	Text           string
	IncludeDeleted bool
	// Cursor, if set, leaves out the version with that Seq and all later ones. A Limit of 0 is none.
	Cursor int64
	Limit  int
}

// fold drops case, accents and Arabic's vowel marks, and what a database takes for no text.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case unicode.IsControl(r):
			return ' '
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

// Words returns those of f.Text, as they are compared.
func (f Filter) Words() []string { return strings.Fields(fold(f.Text)) }

// Matches applies f to an entry that is not in a database.
func (f Filter) Matches(e *listing.RegistryEntry) bool {
	words := wordsOf(e)
	return (f.Name == "" || f.Name == e.Name) && (f.Kind == "" || f.Kind == e.Kind) && (f.Status == "" || f.Status == e.Status) &&
		(f.IncludeDeleted || e.Status != listing.Deleted) && !slices.ContainsFunc(f.Words(), func(w string) bool { return !strings.Contains(words, w) })
}

// Check returns a denial if f cannot be searched by.
func (f Filter) Check() error {
	switch {
	case utf8.RuneCountInString(f.Text) > 200:
		return denial.Errorf(denial.Invalid, "the text to search for is over the limit of 200 characters")
	case f.Status != "" && !slices.Contains(f.Status.Values(), f.Status):
		return denial.Errorf(denial.Invalid, "the status is one of %v", f.Status.Values())
	}
	return nil
}

// Search lists the newest first, and returns the cursor of the next page if there is one.
func (r *Registry) Search(ctx context.Context, f Filter) (entries []document.Raw, next int64, err error) {
	if err := f.Check(); err != nil || f.Kind != "" && !slices.Contains(f.Kind.Values(), f.Kind) {
		return nil, 0, err
	}
	limit := f.Limit
	if limit > 0 {
		f.Limit++
	}
	versions, err := r.Store.Versions(ctx, f)
	if limit > 0 && len(versions) > limit {
		versions, next = versions[:limit], versions[limit-1].Seq
	}
	return docsOf(versions), next, err
}

// Entry returns every version of a name, tombstones included, the newest first.
func (r *Registry) Entry(ctx context.Context, name string) ([]document.Raw, error) {
	versions, err := r.versionsOf(ctx, name)
	return docsOf(versions), err
}

func (r *Registry) versionsOf(ctx context.Context, name string) (versions []Version, err error) {
	if listing.CheckName(name) == listing.OK {
		versions, err = r.Store.Versions(ctx, Filter{Name: name, IncludeDeleted: true})
	}
	if err == nil && len(versions) == 0 {
		err = denial.Errorf(denial.NotFound, "nothing has been published as %.200q", name)
	}
	return versions, err
}

func docsOf(versions []Version) []document.Raw {
	docs := make([]document.Raw, len(versions))
	for i, v := range versions {
		docs[i] = v.Doc
	}
	return docs
}
