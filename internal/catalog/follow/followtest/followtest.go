// Package followtest is a catalog in memory, which a test can make lie. It shares
// only the layout with the real one, as another program's catalog would.
package followtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

// Epoch is when version 0 of every catalog would be. Each version is a minute later.
var Epoch = time.Date(2026, 10, 4, 10, 0, 0, 0, time.UTC)

// A Site is a source of files, and remembers what it was asked. It is safe for concurrent use.
type Site struct {
	Name string

	mu      sync.Mutex
	files   map[string][]byte
	failure *peer.Refusal
	asked   []peer.Request
}

func (s *Site) String() string { return s.Name }

// Do takes any POST.
func (s *Site) Do(_ context.Context, r peer.Request) (peer.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, r)
	data, found := s.files[r.Path]
	switch etag := strconv.Quote(layout.HashBytes(data)); {
	case s.failure != nil:
		return peer.Reply{}, s.failure
	case len(r.Body) > 0:
		return peer.Reply{}, nil
	case !found:
		return peer.Reply{}, &peer.Refusal{Status: http.StatusNotFound}
	case r.ETag == etag:
		return peer.Reply{ETag: etag, Unchanged: true}, nil
	default:
		return peer.Reply{Body: data, ETag: etag}, nil
	}
}

// Serve puts the site on a loopback server, whose address becomes its name.
func (s *Site) Serve(tb testing.TB) string {
	server := httptest.NewServer(s)
	tb.Cleanup(server.Close)
	s.Name = server.URL
	return s.Name
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	reply, err := s.Do(r.Context(), peer.Request{Path: r.URL.Path, Body: body, Key: r.Header.Get("Idempotency-Key"), ETag: r.Header.Get("If-None-Match")})
	w.Header().Set("ETag", reply.ETag)
	if refusal, ok := errors.AsType[*peer.Refusal](err); ok {
		w.WriteHeader(refusal.Status)
	} else if reply.Unchanged {
		w.WriteHeader(http.StatusNotModified)
	}
	_, _ = w.Write(reply.Body)
}

// Fail gives every request a refusal, until it is called with nil.
func (s *Site) Fail(with *peer.Refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = with
}

// Asked returns the requests since it was last called.
func (s *Site) Asked() (asked []peer.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked, s.asked = s.asked, nil
	return asked
}

// File returns nil if there is none.
func (s *Site) File(path string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files[path]
}

// Put replaces a file, or with nil removes it.
func (s *Site) Put(path string, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files[path] = data; data == nil {
		delete(s.files, path)
	}
}

// Copy returns a mirror of the site as it is now.
func (s *Site) Copy(name string) *Site {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &Site{Name: name, files: maps.Clone(s.files)}
}

// A Catalog shows its changes when it publishes them. Only its Site is safe for concurrent use.
type Catalog struct {
	*Site
	// Key signs the manifest, unless it is nil.
	Key      *trust.Signer
	Sequence int64

	tb      testing.TB
	entries map[string]document.Raw
	recalls []*document.Document
	changes layout.Changes
}

// New returns one with a key of its own, and nothing published.
func New(tb testing.TB, name string) *Catalog {
	return &Catalog{Site: &Site{Name: name, files: map[string][]byte{}}, Key: catalogtest.Key(tb), tb: tb, entries: map[string]document.Raw{}}
}

// Keys is the public half of its key.
func (c *Catalog) Keys() trust.Keyring { return trust.Keyring{c.Key.Record()} }

func (c *Catalog) encode(v any) []byte {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		c.tb.Fatal(err)
	}
	return data
}

// List adds an entry to the index, with no recipe behind it.
func (c *Catalog) List(id, hash string) *Catalog {
	c.entries[id] = c.encode(map[string]string{"id": id, "hash": hash, "title": "A dish called " + id, "level": string(recipe.V1)})
	c.changes.Upserted = append(c.changes.Upserted, layout.Upserted{ID: id, Hash: hash, Entries: map[string]document.Raw{"en": c.entries[id]}})
	return c
}

// Pad lists so many made-up entries.
func (c *Catalog) Pad(n int) *Catalog {
	for i := range n {
		c.List(fmt.Sprintf("pad-%06d", i), layout.HashBytes([]byte(strconv.Itoa(i))))
	}
	return c
}

// Add lists a recipe under an id, which need not be its own.
func (c *Catalog) Add(id string, doc *document.Document) *Catalog {
	c.Put(layout.RecipePath(id), doc.Bytes())
	return c.List(id, doc.Hash())
}

// Remove withdraws a recipe.
func (c *Catalog) Remove(id string) *Catalog {
	c.Put(layout.RecipePath(id), nil)
	delete(c.entries, id)
	c.changes.Removed = append(c.changes.Removed, layout.Removed{ID: id, Reason: layout.Withdrawn})
	return c
}

// Recall adds a signer's recall of every revision of a recipe, issued at a time.
func (c *Catalog) Recall(by *trust.Signer, ref string, at time.Time) *Catalog {
	id, target := "recall-"+strconv.Itoa(len(c.recalls)), execution.RecallTarget{Ref: ref, AllRevisions: true}
	c.recalls = append(c.recalls, catalogtest.Recall(c.tb, by, id, at, execution.RecallBlockAndStopRunning, target))
	return c
}

// Publish makes the next version.
func (c *Catalog) Publish() *Catalog {
	c.Sequence++
	var entries []document.Raw
	for _, id := range slices.Sorted(maps.Keys(c.entries)) {
		entries = append(entries, c.entries[id])
	}
	at, feed := Epoch.Add(time.Duration(c.Sequence)*time.Minute), layout.RecallFeed(c.recalls)
	m := layout.Manifest{
		Cookwala: document.CoreVersion, Version: fmt.Sprint("v", c.Sequence), GeneratedAt: document.TimestampOf(at),
		Counts: layout.Counts{Recipes: len(entries)}, Sequence: c.Sequence, Recalls: layout.HashBytes(feed),
	}
	for n := range layout.PageCount(len(entries)) {
		page := layout.PageOf(entries, n)
		c.Put(layout.PagePath("en", n), page)
		m.Shards = append(m.Shards, layout.ShardOf("en", n, page))
	}
	c.changes.From, c.changes.To = fmt.Sprint("v", c.Sequence-1), m.Version
	c.Put(layout.ChangesPath(c.changes.From), c.encode(c.changes))
	c.Put(layout.RecallsPath, feed)
	// As in the standard's own, there is an endpoint that the schema forbids.
	discovery, manifest := map[string]any{"keys": []any{}, "endpoints": map[string]string{"certifications": "/x"}}, c.encode(m)
	if c.changes = (layout.Changes{}); c.Key != nil {
		discovery["keys"], manifest = c.Keys(), catalogtest.Signed(c.tb, c.Key, at, m).Bytes()
	}
	c.Put(layout.DiscoveryPath, c.encode(discovery))
	c.Put(layout.ManifestPath, manifest)
	return c
}
