package rescue

import (
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Added is a document as the program holds it.
type Added[T Document] struct {
	Doc      *T
	Findings []humanitarian.Finding
	// Repeated says that the same document had come before, and nothing was added.
	// Findings is then empty; Doc has their ids.
	Repeated bool
}

// NewID returns an id that no document has, such as of-2026-11-02-k3x9q2mw.
func (v *View) NewID(prefix string) string {
	return prefix + "-" + v.Today() + "-" + strings.ToLower(v.p.random()[:8])
}

// Records returns stored documents undecoded. Change nothing while reading them.
func (v *View) Records(q Query) iter.Seq2[*Record, error] { return v.store.Records(v.ctx, q) }

// Each returns the documents of type T that q selects, one at a time.
func Each[T Document](v *View, q Query) iter.Seq2[*T, error] {
	q.Kind = KindOf[T]()
	return each[T](v, q)
}

// All is like Each, for a number of documents that fits in memory.
func All[T Document](v *View, q Query) ([]*T, error) { return collect(Each[T](v, q)) }

// Get returns the document of type T with an id, unless it is void.
func Get[T Document](v *View, id string) (*T, error) {
	_, doc, err := load[T](v, id)
	return doc, err
}

func each[T any](v *View, q Query) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for r, err := range v.Records(q) {
			var doc *T
			if err == nil {
				doc, err = decode[T](r)
			}
			if !yield(doc, err) || err != nil {
				return
			}
		}
	}
}

func collect[T any](seq iter.Seq2[T, error]) ([]T, error) {
	values := []T{}
	for value, err := range seq {
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// Record returns a stored document undecoded, unless it is void.
func (v *View) Record(kind, id string) (*Record, error) {
	r, err := v.store.Record(v.ctx, kind, id)
	switch {
	case err != nil:
		return nil, err
	case r == nil:
		return nil, Errorf(NotFound, "there is no %s %.100q", strings.ToLower(kind), id)
	case r.Void:
		return nil, Errorf(NotFound, "the %s %s is void", strings.ToLower(kind), id)
	}
	return r, nil
}

func load[T Document](v *View, id string) (*Record, *T, error) {
	r, err := v.Record(KindOf[T](), id)
	if err != nil {
		return nil, nil, err
	}
	doc, err := decode[T](r)
	return r, doc, err
}

func decode[T any](r *Record) (*T, error) {
	doc := new(T)
	if err := json.Unmarshal(r.Body, doc); err != nil {
		return nil, fmt.Errorf("the stored %s %s is damaged: %w", r.Kind, r.ID, err)
	}
	return doc, nil
}

// seen looks for an earlier arrival of a document. One that has since been
// corrected or made void stays so.
func seen[T Document](d *Desk, id string, v Vetted[T]) (Added[T], error) {
	r, err := d.store.Record(d.ctx, KindOf[T](), id)
	switch {
	case r == nil:
		return Added[T]{}, err
	case r.Fingerprint != v.fingerprint:
		return Added[T]{}, Errorf(IDTaken, "a different %s already has the id %s; choose another, or have a coordinator correct that one", strings.ToLower(r.Kind), id).At("id")
	}
	doc, err := decode[T](r)
	return Added[T]{Doc: doc, Repeated: true}, err
}

// put stores doc as r, and its hash in the audit log.
func (d *Desk) put(r *Record, doc any) (err error) {
	if r.Body, err = json.Marshal(doc, json.Deterministic(true)); err != nil {
		return err
	}
	hash, err := hashOf(r.Body)
	if err != nil {
		return err
	}
	r.ChangedAt = d.Now
	if err := d.store.PutRecord(d.ctx, r); err != nil {
		return err
	}
	return d.store.AddAudit(d.ctx, d.Now, hash)
}

// Hash returns the hash that the audit log has for r.
func (r *Record) Hash() (string, error) { return hashOf(r.Body) }

// hashOf is document.Document.Hash, for JSON of our own that has no signature.
func hashOf(body []byte) (string, error) {
	canonical := jsontext.Value(body).Clone()
	err := canonical.Canonicalize()
	return digest(canonical), err
}

// An AuditEntry says that a document with this hash was stored, and no more.
// So it can be shared, and can outlive the document.
type AuditEntry struct {
	N    int64     `json:"n"`
	At   time.Time `json:"at"`
	Hash string    `json:"hash"`
}

// Audit returns the entries that follow number after.
func (v *View) Audit(after int64, limit int) ([]AuditEntry, error) {
	return v.store.Audit(v.ctx, after, limit)
}
