package registry

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
)

const deleted = string(listing.Deleted)

// A request is a directory entry that has been checked.
type request struct {
	entry  listing.DirectoryEntry
	before *listing.DirectoryEntry
	issues issues
}

// ValidateListing runs the checks of List and stores nothing.
func (r *Registry) ValidateListing(ctx context.Context, by Caller, doc *document.Document) (*ValidationResult, error) {
	q, err := r.checkListing(ctx, by, doc)
	if err != nil {
		return nil, err
	}
	return q.issues.result(), nil
}

// checkListing leaves in the entry the verification that the caller has earned.
func (r *Registry) checkListing(ctx context.Context, by Caller, doc *document.Document) (*request, error) {
	q := new(request)
	if len(doc.Canonical()) > largestEntry {
		q.issues.add(BadSchema, "", "the entry is over the limit of %d KiB", largestEntry>>10)
		return q, nil
	}
	q.issues.addErrors(BadSchema, "", conformance.ValidateShape(conformance.KindDirectoryEntry, doc).Problems)
	if len(q.issues) > 0 {
		return q, nil
	}
	e := &q.entry
	if err := doc.Decode(e); err != nil {
		return nil, err
	}
	if len(e.ID) > 200 {
		q.issues.add(BadName, "/id", "the id is over the limit of 200 characters")
		return q, nil
	}
	findPersons(e, &q.issues)
	var err error
	if q.before, err = r.Organization(ctx, e.ID); err != nil && !denial.Is(err, denial.NotFound) {
		return nil, err
	}
	if q.before != nil && q.before.Status == deleted {
		q.issues.add(Duplicate, "/id", "%s has been deleted, and an id is never used again", e.ID)
	}
	if by.Operator && q.before != nil && e.Status == deleted { // the one thing that it may do in another's name
		e.Verification = q.before.Verification
		return q, nil
	}
	g, err := r.Store.Grant(ctx, digest(by.Token), r.Now())
	if err != nil {
		return nil, err
	}
	if namespace := NamespaceOf(e.ID); namespace != "" {
		return q, r.proveListing(ctx, by, g, namespace, q)
	}
	r.vouch(by, g, q)
	return q, nil
}

func (r *Registry) proveListing(ctx context.Context, by Caller, g *Grant, namespace string, q *request) error {
	if g != nil {
		method, ofDomain := map[Method]string{ByDNS: "dns_txt", ByWellKnown: "well_known"}[g.Method]
		if !ofDomain && g.Namespace == namespace {
			q.issues.add(Unproven, "/id", "the directory needs a proof of the domain itself, and this token was earned with a key; prove %s by DNS or by its well-known file", namespace)
		}
		q.entry.Verification = &listing.OrganizationCheck{Method: method, VerifiedAt: document.TimestampOf(g.ProvedAt), By: r.Address}
	}
	return r.checkProof(ctx, by, namespace, "/id", &q.issues)
}

// vouch is for an id with no domain, which nothing can prove.
func (r *Registry) vouch(by Caller, g *Grant, q *request) {
	voucher := r.Address
	if !by.Operator {
		i := slices.IndexFunc(r.Programs, func(id string) bool { return g != nil && NamespaceOf(id) == g.Namespace })
		if i < 0 {
			q.issues.add(Unproven, "/id", "%s has no domain to prove; a program that this registry knows, or its operator, has to send the entry and so vouch for it", q.entry.ID)
			return
		}
		if voucher = r.Programs[i]; q.before != nil && q.before.Verification.By != voucher {
			q.issues.add(Unproven, "/id", "%s has vouched for %s, and only it or the operator can change the entry", q.before.Verification.By, q.entry.ID)
		}
	}
	q.entry.Verification = &listing.OrganizationCheck{Method: listing.Vouched, VerifiedAt: document.TimestampOf(r.Now()), By: voucher}
}

// List adds or replaces an organization's entry, and returns it as listed. A
// failed check is a *ValidationResult.
func (r *Registry) List(ctx context.Context, by Caller, doc *document.Document) (listed document.Raw, err error) {
	err = r.Store.Write(ctx, func(ctx context.Context) error {
		if _, err := r.Grant(ctx, by); err != nil && !by.Operator {
			return err
		}
		q, err := r.checkListing(ctx, by, doc)
		if err != nil {
			return err
		} else if len(q.issues) > 0 {
			return q.issues.result()
		}
		e, now := q.entry, document.TimestampOf(r.Now())
		if e.AddedAt, e.UpdatedAt = now, ""; q.before != nil {
			e.AddedAt, e.UpdatedAt = q.before.AddedAt, now
		}
		if e.Status == deleted { // a tombstone keeps no free text, which may be why it has to go
			e = listing.DirectoryEntry{
				Kind: e.Kind, ID: e.ID, Name: document.Clip(e.ID, 120), Roles: e.Roles, Country: e.Country,
				Verification: e.Verification, Status: deleted, AddedAt: e.AddedAt, UpdatedAt: e.UpdatedAt,
			}
		}
		if listed, err = json.Marshal(e, json.Deterministic(true)); err != nil {
			return err
		}
		return r.Store.PutListing(ctx, e.ID, listed)
	})
	return listed, err
}

// Directory returns every entry, tombstones included.
func (r *Registry) Directory(ctx context.Context) ([]document.Raw, error) {
	docs, err := r.Store.Listings(ctx)
	return raws(docs), err
}

// Organization returns one entry.
func (r *Registry) Organization(ctx context.Context, id string) (*listing.DirectoryEntry, error) {
	data, err := r.Store.Listing(ctx, document.Printable(id))
	if err != nil {
		return nil, err
	} else if data == nil {
		return nil, denial.Errorf(denial.NotFound, "%.200q is not in the directory", id)
	}
	e := new(listing.DirectoryEntry)
	return e, json.Unmarshal(data, e)
}
