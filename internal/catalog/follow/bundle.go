package follow

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/trust"
)

// WriteBundle writes a catalog as one ZIP file of its own layout: the manifest,
// the recall feed, the index and every recipe. The manifest's signature covers
// them all, so whoever makes or carries the file need not be trusted.
func WriteBundle(ctx context.Context, w io.Writer, from Source, keys trust.Keyring) (e *Edition, recipes int, err error) {
	p := &packer{zip: zip.NewWriter(w), pages: map[string][]byte{}}
	r := &Reader{Keys: keys, Relaying: true, Keeper: p}
	if e, _, err = r.Manifest(ctx, from, nil, ""); err != nil {
		return nil, 0, err
	}
	feed, err := ReadFeed(ctx, from)
	if err == nil {
		err = errors.Join(feed.Check(from, e), p.write(layout.ManifestPath, e.Bytes), p.write(layout.RecallsPath, feed.Bytes))
	}
	if err == nil {
		err = r.Index(ctx, from, nil, e)
	}
	if err != nil {
		return nil, 0, err
	}
	entries, _, err := r.Entries(ctx, e)
	if err != nil {
		return nil, 0, err
	}
	for _, shard := range e.Shards {
		if err := p.write(shard.Path, p.pages[PageKey(shard.Hash)]); err != nil {
			return nil, 0, err
		}
	}
	p.pages, p.ids = nil, map[string][]string{}
	for _, entry := range entries {
		p.ids[entry.Hash] = append(p.ids[entry.Hash], entry.ID)
	}
	if _, _, err := r.Recipes(ctx, from, entries); err != nil {
		return nil, 0, err
	}
	return e, len(entries), p.zip.Close()
}

// A packer holds the pages while the index is read, and then writes each recipe as it comes.
type packer struct {
	zip   *zip.Writer
	pages map[string][]byte
	// ids are those that each recipe's hash has yet to be written under.
	ids map[string][]string
}

func (p *packer) Has(_ context.Context, hash string) (bool, error) { return p.pages[hash] != nil, nil }

func (p *packer) Get(_ context.Context, hash string) ([]byte, error) { return p.pages[hash], nil }

func (p *packer) Put(_ context.Context, items ...Item) (err error) {
	for _, item := range items {
		if p.pages != nil {
			p.pages[item.Hash] = item.Bytes
		}
		for _, id := range p.ids[item.Hash] {
			err = errors.Join(err, p.write(layout.RecipePath(id), item.Bytes))
		}
		delete(p.ids, item.Hash)
	}
	return err
}

func (p *packer) write(path string, data []byte) error {
	w, err := p.zip.Create(strings.TrimPrefix(path, "/"))
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// OpenBundle returns a bundle as a source. Nothing in it is unpacked to disk.
func OpenBundle(path string) (Source, io.Closer, error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		err = fmt.Errorf("%s: this is no bundle, or it is cut short; cookwala catalog bundle writes one", path)
	}
	if err != nil {
		return nil, nil, err
	}
	return Files(path, archive), archive, nil
}

// Identify returns the followed catalog whose key has signed a source's manifest.
func (s *Service) Identify(ctx context.Context, from Source) (*Catalog, error) {
	all, err := s.Followed(ctx)
	if err != nil {
		return nil, err
	}
	list, err := s.Keys()
	if err != nil {
		return nil, err
	}
	e, _, err := (&Reader{Unverified: true}).Manifest(ctx, from, nil, "")
	if err != nil {
		return nil, err
	}
	var signers []*Catalog
	for i := range all {
		if _, known := s.reader(&all[i], list).Keys.Find(e.kid); known {
			signers = append(signers, &all[i])
		}
	}
	if len(signers) != 1 {
		return nil, fmt.Errorf("%s names the key %.200q, which %d followed catalogs have; say whose it is with --catalog URL, and for a new one give its key with --keys", from, e.kid, len(signers))
	}
	return signers[0], nil
}
