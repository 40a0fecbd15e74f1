package catalog

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/search"
	"github.com/cookwala/cookwala/internal/denial"
)

// A Store is a catalog's database. A transaction travels in the context.
type Store interface {
	Write(ctx context.Context, do func(context.Context) error) error
	Read(ctx context.Context, do func(context.Context) error) error
	Signer(ctx context.Context, kid string) (string, error)

	CatalogSequence(ctx context.Context) (int64, error)
	CatalogManifest(ctx context.Context) ([]byte, error)
	HasCatalogVersion(ctx context.Context, sequence int64) (bool, error)
	AddCatalogVersion(ctx context.Context, sequence int64, manifest []byte, cards []Row, recalls map[string][]byte) error
	EachCatalogCard(ctx context.Context, after int64, do func(Row) error) error
	CatalogRecalls(ctx context.Context, after int64) ([]Row, error)
	TakeCarried(ctx context.Context) (manifests, recalls [][]byte, err error)
	CatalogKeys(ctx context.Context) ([][]byte, error)
	PutCatalogKey(ctx context.Context, kid string, record []byte) error

	RevisionHash(ctx context.Context, id string, revision int) (string, error)
	Revision(ctx context.Context, id string, revision int) ([]byte, error)
	AddRevision(ctx context.Context, id string, revision int, hash string, doc []byte) error

	Certification(ctx context.Context, id string) ([]byte, error)
	Certifications(ctx context.Context, f CertificationFilter) ([][]byte, error)
	PutCertification(ctx context.Context, id string, f CertificationFilter, doc []byte) error
	AddIncident(ctx context.Context, hash, day string, doc []byte, most int) (kept bool, err error)
	Incidents(ctx context.Context, skip, limit int) ([][]byte, error)
}

// A Row is a card or a recall as it is stored, with the version that it is from.
type Row struct {
	ID, Removal string
	Sequence    int64
	JSON        []byte
}

// A card is all that a replica needs of a recipe, so that none has to read the recipes to start.
type card struct {
	Listing *Listing `json:"listing"`
	// Terms is nil for a recipe that is not listed.
	Terms *search.Terms `json:"terms,omitzero"`
}

// A Service is a catalog on a database that several may share. What it holds in
// memory is checked against the database at every call. It is safe for concurrent use.
type Service struct {
	*Publisher
	store Store

	// seen is the latest version that this replica has read, and catchingUp is held to replace it.
	seen       atomic.Pointer[version]
	catchingUp sync.Mutex
	// dumps has a token for each that is being written.
	dumps chan struct{}
}

// A version never changes, but for its finder, which later versions share.
type version struct {
	// manifest is nil until the first version.
	manifest *layout.Manifest
	signed   []byte
	sequence int64
	index    *index
	feed     *feed
	finder   *search.Index[*Listing]
}

func noVersion() *version {
	return &version{index: newIndex(nil), feed: newFeed(nil), finder: new(search.Index[*Listing])}
}

// Open makes a new version if there is none yet, if the key or the languages have changed, or after a restore.
func Open(ctx context.Context, p *Publisher, store Store) (*Service, error) {
	s := &Service{Publisher: p, store: store, dumps: make(chan struct{}, 2)}
	s.seen.Store(noVersion())
	if err := p.checkKey(p.Now()); err != nil {
		return nil, err
	}
	return s, s.change(ctx, func(ctx context.Context, d *draft) (err error) {
		for _, key := range append(slices.Clip(p.OtherKeys), p.Signer.Record()) {
			record, err := json.Marshal(key, json.Deterministic(true))
			if err != nil {
				return err
			}
			if err := store.PutCatalogKey(ctx, key.Kid, record); err != nil {
				return err
			}
		}
		if d.languages, err = p.languages(d.base.manifest); err != nil {
			return err
		}
		last, err := document.Parse("", d.base.signed)
		relist := !slices.Equal(d.languages, d.base.index.languages)
		if d.forced = relist || err != nil || !p.isSignedByUs(last); relist {
			if err := s.relist(ctx, d); err != nil {
				return err
			}
		}
		return s.takeCarried(ctx, d)
	})
}

// current returns the latest version. Within a Write, it has to come before any change.
func (s *Service) current(ctx context.Context) (*version, error) {
	seen := s.seen.Load()
	if sequence, err := s.store.CatalogSequence(ctx); err != nil || sequence == seen.sequence {
		return seen, err
	}
	// The connection is taken before the lock, so that whoever has the lock waits for no one.
	// Others wait for this work, so it does not end with the request.
	err := s.store.Read(context.WithoutCancel(ctx), func(ctx context.Context) (err error) {
		s.catchingUp.Lock()
		defer s.catchingUp.Unlock()
		if seen, err = s.catchUp(ctx, s.seen.Load()); err == nil {
			s.seen.Store(seen)
		}
		return err
	})
	return seen, err
}

// catchUp reads what has changed since a version. Failing halfway leaves the finder
// ahead, which the next try makes good, as putting a card again does no harm.
func (s *Service) catchUp(ctx context.Context, from *version) (*version, error) {
	sequence, err := s.store.CatalogSequence(ctx)
	if err != nil || sequence == from.sequence {
		return from, err
	}
	if known, err := s.store.HasCatalogVersion(ctx, from.sequence); err != nil {
		return nil, err
	} else if !known { // the database has been restored from before it
		from = noVersion()
	}
	v := &version{manifest: new(layout.Manifest), sequence: sequence, feed: from.feed, finder: from.finder}
	if v.signed, err = s.store.CatalogManifest(ctx); err != nil {
		return nil, err
	} else if err := json.Unmarshal(v.signed, v.manifest); err != nil {
		return nil, err
	}

	var changed []*Listing
	err = s.store.EachCatalogCard(ctx, from.sequence, func(row Row) error {
		var c card
		if err := json.Unmarshal(row.JSON, &c); err != nil {
			return err
		}
		c.Listing.Sequence, c.Listing.Removal = row.Sequence, layout.Removal(row.Removal)
		v.finder.Put(c.Listing.ID, c.Listing, c.Terms)
		changed = append(changed, c.Listing)
		return nil
	})
	if err != nil {
		return nil, err
	}
	v.index = from.index.with(changed)
	v.index.languages = v.manifest.Languages

	rows, err := s.store.CatalogRecalls(ctx, from.sequence)
	if err != nil || len(rows) == 0 {
		return v, err
	}
	recalls := slices.Clone(from.feed.recalls)
	for _, row := range rows {
		r, err := storedRecall(row.JSON)
		if err != nil {
			return nil, err
		}
		r.sequence, recalls = row.Sequence, append(recalls, r)
	}
	v.feed = newFeed(recalls)
	return v, nil
}

// A draft is the next version.
type draft struct {
	base *version
	// follows is the manifest that it has to come after: the base's, unless a restore has lost a later one.
	follows   *layout.Manifest
	languages []string
	// cards are those that change, by id.
	cards   map[string]card
	feed    *feed
	added   []*recall
	patches []filedPatch
	// forced makes a version of it even if neither recipes nor recalls change.
	forced bool
}

// find returns a recipe as the draft has it, or nil.
func (d *draft) find(id string) *Listing {
	if c, changed := d.cards[id]; changed {
		return c.Listing
	}
	return d.base.index.find(id)
}

func (d *draft) remove(l *Listing, why layout.Removal) { d.cards[l.ID] = card{Listing: l.removed(why)} }

// change has edit fill in a draft, and makes a version of that. Writers take turns across replicas.
func (s *Service) change(ctx context.Context, edit func(context.Context, *draft) error) error {
	// Most of the catching up is done while others can still write.
	if _, err := s.current(ctx); err != nil {
		return err
	}
	return s.store.Write(ctx, func(ctx context.Context) error {
		base, err := s.current(ctx)
		if err != nil {
			return err
		}
		d := &draft{base: base, follows: base.manifest, languages: base.index.languages, cards: map[string]card{}, feed: base.feed}
		if d.patches, err = patchesOf(base.manifest); err != nil {
			return err
		}
		if err := edit(ctx, d); err != nil || len(d.cards)+len(d.added) == 0 && !d.forced {
			return err
		}
		return s.commit(ctx, d)
	})
}

// commit hashes only the pages that change. It leaves memory alone, as the transaction may yet fail.
func (s *Service) commit(ctx context.Context, d *draft) (err error) {
	if kid, err := s.store.Signer(ctx, s.Signer.Record().Kid); err != nil {
		return err
	} else if kid != s.Signer.Record().Kid {
		return denial.Errorf(denial.Unavailable, "the catalog has changed keys since this replica started; its operator has to restart it with the new one")
	}
	var (
		changed []*Listing
		rows    []Row
		shards  []layout.Shard
	)
	for id, c := range d.cards {
		data, err := json.Marshal(c, json.Deterministic(true))
		if err != nil {
			return err
		}
		changed, rows = append(changed, c.Listing), append(rows, Row{ID: id, Removal: string(c.Listing.Removal), JSON: data})
	}
	recalls := map[string][]byte{}
	for _, r := range d.added {
		recalls[r.doc.Hash()] = r.doc.Canonical()
	}
	if d.base.manifest != nil {
		shards = d.base.manifest.Shards
	}
	x, m := d.base.index.with(changed), nextManifest(d.follows, s.Now())
	x.languages = d.languages
	signed, err := s.seal(m, x, x.shards(d.base.index, shards), d.feed, d.patches)
	if err != nil {
		return err
	}
	return s.store.AddCatalogVersion(ctx, m.Sequence, signed, rows, recalls)
}

// refusal makes a denial of a vetter's problems.
func refusal(code denial.Code, err error) error {
	if err == nil {
		return nil
	} else if errors.As(err, new(untrusted)) {
		code = denial.Forbidden
	}
	return denial.Errorf(code, "%s", document.Clip(err.Error(), 4000))
}
