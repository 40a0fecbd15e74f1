package mirror

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
)

// ErrIncomplete is for a sync that has shown the latest version, but lacks some of what the manifest does not cover.
var ErrIncomplete = errors.New("the latest version is relayed, but not all that goes with it; the next sync will try again")

// patience is for fetching those things, so that they cannot keep the next recall away.
const patience = 2 * time.Minute

// complete adds to the version on show its dump, its certifications and its earlier revisions.
func (m *Mirror) complete(ctx context.Context, feed *follow.Feed) error {
	v := new(*m.seen)
	v.Files, v.Recalled = maps.Clone(v.Files), maps.Clone(v.Recalled)
	err := m.addDump(ctx, v)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err = errors.Join(err, m.addCertifications(ctx, v), m.fetchOwed(ctx, v))
	if !maps.Equal(v.Files, m.seen.Files) || len(v.Owed) != len(m.seen.Owed) {
		m.dropRecalled(v, feed)
		err = errors.Join(err, m.show(v))
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrIncomplete, err)
	}
	return nil
}

// ask returns nil for what the origin does not have, or will not give.
func (m *Mirror) ask(ctx context.Context, path string) ([]byte, error) {
	reply, err := m.origin.Do(ctx, peer.Request{Path: path, Limit: 8 << 20})
	if peer.Final(err) {
		return nil, nil
	}
	return reply.Body, err
}

// addDump packs the recipes that have been verified, as a catalog does. The origin's
// own dump is unsigned, and would cost the whole catalog again for each change.
func (m *Mirror) addDump(ctx context.Context, v *version) error {
	path := layout.DumpPath(v.edition.Version)
	if v.Files[path] != "" || !fileName.MatchString(v.edition.Version) {
		return nil
	}
	var ids []string
	for path := range v.Files {
		if id, ok := recipeAt(path); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	f, err := os.CreateTemp(string(m.objects), ".dump-")
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(f)
	dump, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // the level is one that it has
	key := v.Files[layout.ManifestPath] + ".dump"
	if err := errors.Join(m.pack(ctx, dump, v, ids), dump.Close(), buffered.Flush(), f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	if err := os.Rename(f.Name(), m.objects.path(key)); err != nil {
		return err
	}
	v.Files[path] = key
	return nil
}

func (m *Mirror) pack(ctx context.Context, dump *gzip.Writer, v *version, ids []string) error {
	for _, id := range ids {
		data, err := m.objects.Get(ctx, v.hashOf(id))
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		doc, err := document.Parse(id, data)
		if err != nil {
			return err
		}
		if _, err := dump.Write(append(slices.Clip(doc.Canonical()), '\n')); err != nil {
			return err
		}
	}
	return nil
}
