package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/trust"
)

// A site is the folder of a static catalog. Its methods take the paths of the layout.
type site string

func (s site) file(path string) string { return filepath.Join(string(s), filepath.FromSlash(path)) }

// temporary is where a file is written before it takes its place.
func temporary(file string) string {
	return filepath.Join(filepath.Dir(file), ".new-"+filepath.Base(file))
}

// write leaves a file alone if it is already right, and never shows half of one.
func (s site) write(path string, data []byte) error {
	file := s.file(path)
	if old, err := os.ReadFile(file); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(temporary(file), data, 0o644); err != nil { //nolint:gosec // a web server has to read it
		return err
	}
	return os.Rename(temporary(file), file)
}

// names lists what a folder of the site holds, which is nothing if it is not there.
func (s site) names(dir string) ([]string, error) {
	f, err := os.Open(s.file(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdirnames(0)
}

// prune removes the files of a folder that have a suffix and, going by the rest of their names, are not wanted.
func (s site) prune(dir, suffix string, wanted func(stem string) bool) error {
	names, err := s.names(dir)
	for _, name := range names {
		if stem, ours := strings.CutSuffix(name, suffix); ours && !wanted(stem) {
			err = errors.Join(err, os.Remove(s.file(dir+"/"+name)))
		}
	}
	return err
}

// published returns the hash of a revision that the site has, or "".
func (s site) published(id string, revision int) (string, error) {
	doc, err := readDocument(s.file(layout.RevisionPath(id, revision)))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("%w; the site is damaged, so restore that file or delete it", err)
	}
	return doc.Hash(), nil
}

// lastRevision is 0 for a recipe that the site has never had.
func (s site) lastRevision(id string) (last int, err error) {
	names, err := s.names("/v1/recipes/" + id + "/revisions")
	for _, name := range names {
		if n, err := strconv.Atoi(strings.TrimSuffix(name, recipeSuffix)); err == nil {
			last = max(last, n)
		}
	}
	return last, err
}

// past is what an earlier build has left. The manifest is nil if none has finished.
type past struct {
	keys     trust.Keyring
	manifest *layout.Manifest
	feed     *feed
}

// past refuses a folder that is neither empty nor a site. A build writes the
// discovery document first, so that is the mark of one.
func (s site) past() (*past, error) {
	p := &past{feed: newFeed(nil)}
	names, err := s.names("")
	if err != nil {
		return nil, err
	} else if !slices.ContainsFunc(names, func(name string) bool { return name != ".git" }) {
		return p, nil
	}
	d, isSite := ReadDiscovery(string(s))
	if !isSite {
		return nil, fileProblem(string(s), "this folder holds something other than a catalog's site, and is left as it is", "name a new or empty folder")
	}
	p.keys = d.Keys

	if doc, err := readDocument(s.file(layout.ManifestPath)); err == nil {
		p.manifest = new(layout.Manifest)
		if doc.Decode(p.manifest) != nil || p.manifest.Signature == nil {
			return nil, s.damaged(layout.ManifestPath)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, s.damaged(layout.ManifestPath)
	}
	p.feed, err = s.feed(p.manifest)
	return p, err
}

// ReadDiscovery returns what the site in a folder says of itself, if there is one.
func ReadDiscovery(dir string) (d layout.Discovery, isSite bool) {
	doc, err := readDocument(site(dir).file(layout.DiscoveryPath))
	return d, err == nil && doc.Decode(&d) == nil && slices.Contains(d.Roles, "catalog") && len(d.Keys) > 0
}

func (s site) damaged(path string) error {
	return fileProblem(s.file(path), "this is not what the last build left", "restore it, or build into an empty folder with every recall among the inputs")
}

// feed makes sure that no recall has gone missing. A build that was cut short may have added some.
func (s site) feed(m *layout.Manifest) (*feed, error) {
	var items []document.Raw
	if doc, err := readDocument(s.file(layout.RecallsPath)); !errors.Is(err, fs.ErrNotExist) && (err != nil || doc.Decode(&items) != nil) {
		return nil, s.damaged(layout.RecallsPath)
	}
	recalls := make([]*recall, len(items))
	for i, item := range items {
		doc, err := document.Parse(s.file(layout.RecallsPath), item)
		if err == nil {
			recalls[i], err = readRecall(doc)
		}
		if err != nil {
			return nil, s.damaged(layout.RecallsPath)
		}
	}
	f := newFeed(recalls)
	if m != nil && m.Recalls != f.hash {
		if had, _ := strconv.Atoi(string(m.Counts.Extensions[recallCount])); len(recalls) <= had {
			return nil, s.damaged(layout.RecallsPath)
		}
	}
	return f, nil
}

// hashes returns those of the recipes that a manifest lists, by id, or nil if its pages are no longer there.
func (s site) hashes(m *layout.Manifest) map[string]string {
	hashes := map[string]string{}
	for _, shard := range m.Shards {
		if lang, _, ok := layout.ParsePagePath(shard.Path); !ok || slices.Index(m.Languages, lang) != 0 {
			continue
		}
		var page struct {
			Items []struct {
				ID   string `json:"id"`
				Hash string `json:"hash"`
			} `json:"items"`
		}
		if data, err := os.ReadFile(s.file(shard.Path)); err != nil || layout.HashBytes(data) != shard.Hash || json.Unmarshal(data, &page) != nil {
			return nil
		}
		for _, item := range page.Items {
			hashes[item.ID] = item.Hash
		}
	}
	return hashes
}
