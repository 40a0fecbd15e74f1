package registry

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/denial"
)

// The limits on what one publisher may keep here for ever.
const (
	mostOfName      = 1000
	mostOfNamespace = 10_000
)

// The members that the registry adds to an entry, beside the standard's.
const (
	MessageMember = "x-statusMessage"
	movedMember   = "x-statusAt"
	// CheckedMember counts the recipes that were sent along, and found valid.
	CheckedMember = "x-recipesChecked"
)

// Validate runs the checks of Publish and stores nothing. With no token, it asks
// only that someone has proved the namespace.
func (r *Registry) Validate(ctx context.Context, by Caller, s *Submission) (*ValidationResult, error) {
	found := slices.Clone(s.issues)
	if s.entry.Name == "" {
		return found.result(), nil
	}
	if err := r.checkProof(ctx, by, listing.Namespace(s.entry.Name), "/name", &found); err != nil {
		return nil, err
	}
	err := r.checkHistory(ctx, &s.entry, &found)
	return found.result(), err
}

func (r *Registry) checkProof(ctx context.Context, by Caller, namespace, path string, found *issues) (err error) {
	var proved bool
	if by.Token == "" {
		proved, err = r.Store.IsProved(ctx, namespace, r.Now())
	} else {
		var g *Grant
		g, err = r.Store.Grant(ctx, digest(by.Token), r.Now())
		proved = g != nil && g.Namespace == namespace
	}
	if !proved {
		found.add(Unproven, path, "this needs a live token for the namespace %[1]s; earn one with cookwala registry prove %[1]s", namespace)
	}
	return err
}

// checkHistory holds an entry to what its name has been.
func (r *Registry) checkHistory(ctx context.Context, e *listing.RegistryEntry, found *issues) error {
	inNamespace, err := r.Store.CountVersions(ctx, listing.Namespace(e.Name))
	if err != nil {
		return err
	}
	earlier, err := r.Store.Versions(ctx, Filter{Name: e.Name, IncludeDeleted: true})
	if err != nil {
		return err
	}
	if len(earlier) >= mostOfName || inNamespace >= mostOfNamespace {
		found.add(BadName, "/name", "a name may have %d versions, and a namespace %d", mostOfName, mostOfNamespace)
	}
	if len(earlier) == 0 {
		return nil
	}
	// The last to give this repository an id, or else the first of all. They are of one kind.
	var last listing.RegistryEntry
	for _, v := range earlier {
		last = listing.RegistryEntry{}
		if err := json.Unmarshal(v.Doc, &last); err != nil {
			return err
		} else if e.Repository == nil || last.Repository != nil && last.Repository.URL == e.Repository.URL && last.Repository.ID != "" {
			break
		}
	}
	was, is := last.Repository, e.Repository
	switch {
	case slices.ContainsFunc(earlier, func(v Version) bool { return v.Version == e.Version }):
		found.add(Duplicate, "/version", "%s@%s has been published, and never changes; publish a new version", e.Name, e.Version)
	case !slices.ContainsFunc(earlier, func(v Version) bool { return v.Status != listing.Deleted }):
		found.add(Duplicate, "/name", "%s has been deleted, and a name is never used again; choose another", e.Name)
	case last.Kind != e.Kind:
		found.add(BadName, "/kind", "%s is a %s; another kind needs another name", e.Name, last.Kind)
	case was != nil && is != nil && was.URL == is.URL && was.ID != "" && was.ID != is.ID:
		found.add(BadName, "/repository/id", "this repository had the id %.80q, so it has been made anew and may be someone else's; choose another name", was.ID)
	}
	return nil
}

// Publish lists a new version, and returns it as listed. A failed check is a *ValidationResult.
func (r *Registry) Publish(ctx context.Context, by Caller, s *Submission) (listed document.Raw, err error) {
	err = r.Store.Write(ctx, func(ctx context.Context) error {
		g, err := r.Grant(ctx, by)
		if err != nil {
			return err
		}
		switch result, err := r.Validate(ctx, by, s); {
		case err != nil:
			return err
		case len(result.Issues) == 1 && result.Issues[0].Code == Duplicate:
			return denial.Errorf(denial.Conflict, "%s", result.Issues[0].Message)
		case !result.Valid:
			return result
		}
		now, e := document.TimestampOf(r.Now()), &s.entry
		own := map[string]any{
			"status": listing.Active, "addedAt": now, "publishedAt": now, MessageMember: nil, movedMember: nil, CheckedMember: nil,
			"verified": true, "verification": listing.Verification{Method: string(g.Method), VerifiedAt: document.TimestampOf(g.ProvedAt), By: r.Address},
		}
		if s.recipes != nil {
			own[CheckedMember] = len(s.recipes)
		}
		doc, err := amend(s.doc, own)
		if err != nil {
			return err
		}
		listed = doc.Canonical()
		v := Version{Name: e.Name, Version: e.Version, Kind: e.Kind, Status: listing.Active, Hash: doc.Hash(), Doc: listed}
		return r.Store.AddVersion(ctx, v, wordsOf(e), s.recipes)
	})
	return listed, err
}

func wordsOf(e *listing.RegistryEntry) string {
	return fold(e.Name + " " + e.Description + " " + strings.Join(e.Tags, " "))
}
