// Package mirror relays another's catalog, byte for byte. It shows a version only
// when it has verified all of it, and then in one step.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/trust"
)

// A Mirror keeps its copy in a folder, which it has to itself. It is safe for concurrent use.
type Mirror struct {
	origin  follow.Source
	reader  follow.Reader
	objects objects
	path    string

	// syncing guards seen, the latest version that has been shown, and its ETag.
	syncing sync.Mutex
	seen    *version
	etag    string
	// shown is nil until there is a version that the keys vouch for.
	shown atomic.Pointer[version]
}

// A version is all that is served at one time. It does not change.
type version struct {
	// Files has the hash of the object at each path.
	Files map[string]string `json:"files"`
	// Gone are the ids, in order, of the recipes that have left the index.
	Gone []string `json:"gone"`
	// Since has what has changed since this version and some before it, the latest first.
	Since []span `json:"since"`
	// Owed are the earlier revisions that have yet to be asked for, and Recalled the paths of those that are not to be run.
	Owed     []revision      `json:"owed"`
	Recalled map[string]bool `json:"recalled"`

	edition *follow.Edition
}

// Open opens the mirror of an origin, whose issuer has these keys.
func Open(ctx context.Context, dir string, origin follow.Source, keys trust.Keyring) (*Mirror, error) {
	m := &Mirror{origin: origin, objects: objects(filepath.Join(dir, "objects")), path: filepath.Join(dir, "version.json")}
	m.reader = follow.Reader{Keys: keys, Relaying: true, Keeper: m.objects}
	if err := os.MkdirAll(string(m.objects), 0o700); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(m.path)
	if errors.Is(err, fs.ErrNotExist) {
		m.seen = new(version)
		return m, nil
	}
	if err == nil {
		m.seen, err = m.load(ctx, data)
	}
	if err != nil {
		return nil, fmt.Errorf("the mirror's copy in %s cannot be read; remove that folder to fetch it again: %w", dir, err)
	}
	if m.reader.Vouches(m.seen.edition) == nil {
		m.shown.Store(m.seen)
	}
	return m, nil
}

func (m *Mirror) load(ctx context.Context, data []byte) (*version, error) {
	v := new(version)
	if err := json.Unmarshal(data, v); err != nil {
		return nil, err
	}
	manifest, err := m.objects.Get(ctx, v.Files[layout.ManifestPath])
	if err != nil {
		return nil, err
	}
	if v.edition, err = follow.ReadEdition(manifest); v.edition == nil {
		return nil, errors.Join(errors.New("it has no manifest"), err)
	}
	return v, nil
}

// Sync takes the origin's latest version. If it fails, the last is still
// served, unless the error is [ErrIncomplete].
func (m *Mirror) Sync(ctx context.Context) error {
	m.syncing.Lock()
	defer m.syncing.Unlock()
	next, etag, err := m.reader.Manifest(ctx, m.origin, m.seen.edition.Mark(m.reader.Keys), m.etag)
	if err != nil {
		return err
	}
	feed, err := m.feedOf(ctx, next)
	if err != nil {
		return err
	}
	last := m.seen
	if last.Files[layout.ManifestPath] != layout.HashBytes(next.Bytes) || last.Files[layout.RecallsPath] != layout.HashBytes(feed.Bytes) {
		v, err := m.fetch(ctx, next, feed)
		if err == nil {
			err = m.show(v)
		}
		if err != nil {
			return err
		}
	}
	m.etag = etag
	if err = m.complete(ctx, feed); m.seen == last {
		return err
	}
	if failed := m.objects.keepOnly(m.seen, last); failed != nil { // a reply may still be reading the last
		return failed
	}
	return err
}

func (m *Mirror) show(v *version) error {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err == nil {
		err = datadir.WriteFile(m.path, data, 0o600)
	}
	if err != nil {
		return err
	}
	m.seen = v
	m.shown.Store(v)
	return nil
}

func (m *Mirror) feedOf(ctx context.Context, e *follow.Edition) (*follow.Feed, error) {
	feed, err := follow.ReadFeed(ctx, m.origin)
	if err != nil {
		return nil, err
	}
	// Not every manifest vouches for its feed, and another's recall is for kitchens to judge.
	for _, recall := range feed.Recalls {
		if m.reader.Keys.Verify(recall, "") == trust.BadSignature {
			return nil, fmt.Errorf("%s: a recall in the feed has been edited (%s)", m.origin, trust.BadSignature)
		}
	}
	return feed, feed.Check(m.origin, e)
}

func (m *Mirror) fetch(ctx context.Context, e *follow.Edition, feed *follow.Feed) (*version, error) {
	if err := m.reader.Index(ctx, m.origin, m.seen.edition, e); err != nil {
		return nil, err
	}
	entries, _, err := m.reader.Entries(ctx, e)
	if err == nil {
		entries, _, err = m.reader.Recipes(ctx, m.origin, entries)
	}
	if err != nil {
		return nil, err
	}
	v := &version{Files: map[string]string{}, edition: e}
	for _, shard := range e.Shards {
		v.Files[shard.Path] = follow.PageKey(shard.Hash)
	}
	for _, entry := range entries {
		v.Files[layout.RecipePath(entry.ID)] = entry.Hash
	}
	for path, hash := range m.seen.Files { // these belong to no version
		if isCertification(path) {
			v.Files[path] = hash
		}
	}
	return v, errors.Join(m.add(ctx, v, layout.ManifestPath, e.Bytes), m.add(ctx, v, layout.RecallsPath, feed.Bytes), m.addHistory(ctx, v), m.addRevisions(ctx, v, feed))
}

func (m *Mirror) add(ctx context.Context, v *version, path string, data []byte) error {
	v.Files[path] = layout.HashBytes(data)
	return m.objects.Put(ctx, follow.Item{Hash: v.Files[path], Bytes: data})
}

// Edition is the one being served, or nil.
func (m *Mirror) Edition() *follow.Edition {
	if v := m.shown.Load(); v != nil {
		return v.edition
	}
	return nil
}

var errEmpty = denial.Errorf(denial.Unavailable, "this mirror has no verified copy of its catalog yet")

// File returns what is at a path of the layout.
func (m *Mirror) File(_ context.Context, path string) ([]byte, error) {
	f, err := m.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

// Open is [Mirror.File] for what may be too large to hold.
func (m *Mirror) Open(path string) (*os.File, error) {
	v := m.shown.Load()
	switch {
	case v == nil:
		return nil, errEmpty
	case v.isGone(path):
		return nil, denial.Errorf(denial.Gone, "the catalog has withdrawn or recalled this recipe, and it is not to be run")
	case v.Files[path] == "":
		return nil, denial.Errorf(denial.NotFound, "this mirror has nothing at this path")
	}
	return os.Open(m.objects.path(v.Files[path]))
}

// Discovery says that the node at an address relays. It lists no key, since a
// reader must have the issuer's from the issuer. The address may be empty.
func (m *Mirror) Discovery(address string) layout.Discovery {
	origin, _ := json.Marshal(strings.ToValidUTF8(m.origin.String(), "")) // a valid string
	return layout.Discovery{
		Cookwala: document.CoreVersion, Name: "A mirror of " + m.origin.String(), Versions: []string{"v1"}, Keys: trust.Keyring{},
		Terms: m.origin.String() + layout.DiscoveryPath, Roles: []string{"mirror"},
		Endpoints: layout.Endpoints{
			Manifest: address + layout.ManifestPath, Index: address + "/v1/index/{lang}/{page}.json", Recipe: address + layout.RecipePath("{id}"),
			Changes: address + layout.ChangesPath("{since}"), Recalls: address + layout.RecallsPath,
			Dump: address + layout.DumpPath("{version}"), Revision: address + "/v1/recipes/{id}/revisions/{n}.cookwala.json",
			Certifications: address + layout.AllCertificationsPath, Certification: address + layout.CertificationPath("{id}"),
		},
		Federation: layout.Federation{Relays: true, Extensions: document.Extensions{"x-origin": origin}},
	}
}
