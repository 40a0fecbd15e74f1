package catalog

import (
	"context"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/search"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/trust"
)

var errNoRecipe = denial.Errorf(denial.NotFound, "this catalog has no such recipe")

// WitnessPath is where a served catalog takes ledgers.
const WitnessPath = "/v1/witness"

// Discovery adds what only a server can do to that of a site.
func (s *Service) Discovery(ctx context.Context) ([]byte, error) {
	records, err := s.store.CatalogKeys(ctx)
	if err != nil {
		return nil, err
	}
	keys := make(trust.Keyring, len(records))
	for i, record := range records {
		if err := json.Unmarshal(record, &keys[i]); err != nil {
			return nil, err
		}
	}
	d := s.discovery(keys)
	e := &d.Endpoints
	e.Incidents, e.Search, e.Witness = s.URL+layout.IncidentsPath, s.URL+layout.SearchPath, s.URL+WitnessPath
	e.Certifications, e.OpenAPI = s.URL+layout.CertificationsPath, s.URL+"/v1/openapi.json"
	return document.Marshal(d)
}

// Manifest returns the latest, as it was signed.
func (s *Service) Manifest(ctx context.Context) ([]byte, error) {
	v, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	return v.signed, nil
}

// Page returns one of the latest index.
func (s *Service) Page(ctx context.Context, lang string, page int) ([]byte, error) {
	v, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	language := slices.Index(v.index.languages, lang)
	if language < 0 || page < 0 || page >= v.index.pageCount() {
		return nil, denial.Errorf(denial.NotFound, "the index has no such page; the manifest lists them")
	}
	return v.index.appendPage(nil, language, page), nil
}

// Recipe returns a revision, or for 0 the current one.
func (s *Service) Recipe(ctx context.Context, id string, revision int) ([]byte, error) {
	v, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	l := v.index.find(id)
	if l == nil {
		return nil, errNoRecipe
	}
	hash := l.Hash
	if revision == 0 {
		revision = l.Revision
	} else if hash, err = s.store.RevisionHash(ctx, id, revision); err != nil {
		return nil, err
	}
	switch r := v.feed.blocker(id, hash); {
	case hash == "":
		return nil, denial.Errorf(denial.NotFound, "the recipe has no such revision; its latest is %d", l.Revision)
	case r != nil:
		return nil, blockedBy(&r.Recall)
	case l.TakenDown != "":
		return nil, denial.Errorf(denial.Gone, "the catalog has taken this recipe down (%s)", l.TakenDown)
	}
	return s.store.Revision(ctx, id, revision)
}

// Changes returns those since any version that the catalog has had.
func (s *Service) Changes(ctx context.Context, since string) (*layout.Changes, error) {
	from, err := strconv.ParseInt(since, 10, 64)
	known := err == nil && strconv.FormatInt(from, 10) == since
	if known {
		if known, err = s.store.HasCatalogVersion(ctx, from); err != nil {
			return nil, err
		}
	}
	if !known {
		return nil, denial.Errorf(denial.NotFound, "this catalog has had no such version; read its manifest and pages")
	}
	v, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	var changed []*Listing
	for _, list := range [][]*Listing{v.index.listed, v.index.removed} {
		for _, l := range list {
			if l.Sequence > from {
				changed = append(changed, l)
			}
		}
	}
	recalls := slices.DeleteFunc(slices.Clone(v.feed.recalls), func(r *recall) bool { return r.sequence <= from })
	return v.index.changes(since, v.manifest.Version, changed, recalls), nil
}

// Recalls returns the feed from a time on, that time included. For the zero time it is the whole.
func (s *Service) Recalls(ctx context.Context, since time.Time) ([]byte, error) {
	v, err := s.current(ctx)
	if err != nil {
		return nil, err
	} else if since.IsZero() {
		return v.feed.text, nil
	}
	return v.feed.since(since), nil
}

// Dump writes the recipes of the latest version, which has to be the one named.
// It calls open only once it has no reason to refuse, and writes nothing if that gives nil.
func (s *Service) Dump(ctx context.Context, name string, open func() io.Writer) error {
	v, err := s.current(ctx)
	if err != nil {
		return err
	} else if name != v.manifest.Version {
		return denial.Errorf(denial.NotFound, "there is a dump only of the latest version, at %s", layout.DumpPath(v.manifest.Version))
	}
	select {
	case s.dumps <- struct{}{}:
		defer func() { <-s.dumps }()
	default:
		return denial.Errorf(denial.Unavailable, "this server is sending its limit of %d dumps at once; try again", cap(s.dumps))
	}
	w := open()
	if w == nil {
		return nil
	}
	dump := newDump(w)
	for _, l := range v.index.listed {
		doc, err := s.stored(ctx, l)
		if err != nil {
			return err
		}
		if _, err := dump.Write(append(slices.Clip(doc.Canonical()), '\n')); err != nil {
			return err
		}
	}
	return dump.Close()
}

// Found is a part of a search's result.
type Found struct {
	Total int `json:"total"`
	// Items are index entries, best first.
	Items []document.Raw `json:"items"`
	// Next is the cursor of the following part, if there is one.
	Next string `json:"next,omitzero"`
}

// DeepestHit is how far into a result one can page.
const DeepestHit = 1000

// Search gives the entries in a language or, if the index has not that, in English or its first.
func (s *Service) Search(ctx context.Context, q search.Query, lang string, skip, limit int) (*Found, error) {
	if skip >= DeepestHit {
		return nil, denial.Errorf(denial.Invalid, "only the best %d hits can be listed; add a word or a filter", DeepestHit)
	}
	v, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	language := slices.Index(v.index.languages, lang)
	if language < 0 {
		language = max(slices.Index(v.index.languages, "en"), 0)
	}
	hits, total := v.finder.Search(q, min(skip+limit, DeepestHit))
	found := &Found{Total: total}
	for _, l := range hits[min(skip, len(hits)):] {
		// The finder may be a version ahead, with other languages.
		found.Items = append(found.Items, l.appendEntry(nil, min(language, len(l.Titles)-1)))
	}
	if len(hits) < min(total, DeepestHit) {
		found.Next = strconv.Itoa(len(hits))
	}
	return found, nil
}
