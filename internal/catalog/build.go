package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/datadir"
)

const recipeSuffix = ".cookwala.json"

// manyFiles is where a build starts to spend time to save memory.
const manyFiles = 50_000

// Built sums up a site.
type Built struct {
	Version string `json:"version"`
	// Unchanged says that the version is the one that the site had.
	Unchanged      bool `json:"unchanged"`
	Recipes        int  `json:"recipes"`
	Recalls        int  `json:"recalls"`
	Certifications int  `json:"certifications"`
	// Blocked are left out of the index because of a recall, and Withdrawn because they have left the folder.
	Blocked   int `json:"blocked"`
	Withdrawn int `json:"withdrawn"`
}

// A build is one run of [Build], once its inputs are known to be sound.
type build struct {
	*Publisher
	site   site
	now    time.Time
	past   *past
	inputs *folder
	index  *index
	feed   *feed
	// added are the recalls that the site did not have.
	added []*recall
	// before has the hashes of the last version by id. It is nil if they are not known.
	before map[string]string
}

// Build writes the static catalog of the documents in dir to the folder out, which is
// new, empty, or has an earlier build; by the same key, unless newKey is set. It
// writes nothing until every input has passed, and its error joins all their problems.
func Build(ctx context.Context, p *Publisher, dir, out string, newKey bool) (*Built, error) {
	info, err := os.Stat(out)
	if err == nil && !info.IsDir() {
		return nil, fileProblem(out, "this is a file", "name a folder for the site")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err == nil {
		// The folder itself is locked, so that the site has no file of ours. Not every system can do that.
		lock := flock.New(out, flock.SetFlag(os.O_RDONLY))
		if held, err := lock.TryLock(); err == nil && !held {
			return nil, fileProblem(out, "another build is writing this site", "wait for it")
		}
		defer lock.Close()
	}
	b := &build{Publisher: p, site: site(out), now: p.Now()}
	if err := p.checkKey(b.now); err != nil {
		return nil, err
	}
	if b.past, err = b.site.past(); err != nil {
		return nil, err
	}
	if len(b.past.keys) > 0 && !b.past.keys[0].SameKey(p.Signer.Record()) && !newKey {
		return nil, fileProblem(out, fmt.Sprintf("this site is signed with the key %s, which its readers trust", b.past.keys[0].Kid), "give that one with --key, or change keys with --new-key")
	}
	// The collector lets the heap grow to twice what is held, which for a large index is too much.
	restore := func() {}
	defer func() { restore() }()
	if err := b.read(ctx, dir, info, func(files int) {
		if files > manyFiles {
			usual := debug.SetGCPercent(33)
			restore = func() { debug.SetGCPercent(usual) }
		}
	}); err != nil {
		return nil, err
	}
	return b.write(ctx)
}

func (b *build) read(ctx context.Context, dir string, out fs.FileInfo, counted func(files int)) (err error) {
	reader := &folderReader{published: b.site.published, counted: counted}
	if reader.languages, err = b.languages(b.past.manifest); err != nil {
		return err
	}
	if reader.vetter, err = b.vetter(); err != nil {
		return err
	}
	if b.inputs, err = reader.read(ctx, dir, out); b.inputs == nil {
		return err
	} else if err == nil && len(b.inputs.recipes)+len(b.inputs.recalls)+len(b.inputs.certifications) == 0 {
		return fileProblem(dir, "there is no recipe, recall or certification here", "their files end in .json")
	}
	problems := []error{err}
	b.feed, b.added, err = b.past.feed.with(b.inputs.recalls)
	problems = append(problems, err)
	for _, c := range b.inputs.certifications {
		if doc, err := readDocument(b.site.file(layout.CertificationPath(c.ID))); err == nil {
			if published, err := readCertification(doc); err == nil {
				problems = append(problems, c.mayReplace(published))
			}
		}
	}
	var current []*Listing
	for i, s := range b.inputs.recipes {
		if !b.inputs.isLatest(i) {
			continue
		}
		last, err := b.site.lastRevision(s.ID)
		if last > s.Revision {
			err = fileProblem(s.path, fmt.Sprintf("the site has revision %d of %s, and readers do not go back to %d", last, s.ID, s.Revision), "put that revision back, or give this one a higher number")
		}
		problems, current = append(problems, err), append(current, s.Listing)
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	b.list(reader.languages, current)
	return b.vetPatches()
}

func (f *folder) isLatest(i int) bool {
	return i+1 == len(f.recipes) || f.recipes[i+1].ID != f.recipes[i].ID
}

// list makes the index, with a mark for each recipe that is blocked or has gone.
func (b *build) list(languages []string, current []*Listing) {
	if b.past.manifest != nil {
		b.before = b.site.hashes(b.past.manifest)
	}
	var gone []*Listing
	for id, hash := range b.before {
		if _, found := slices.BinarySearchFunc(current, id, compareID); !found {
			gone = append(gone, &Listing{ID: id, Hash: hash, Removal: layout.Withdrawn})
		}
	}
	current = append(current, gone...)
	for i, l := range current {
		if b.feed.blocker(l.ID, l.Hash) != nil {
			current[i] = l.removed(layout.SafetyRecall)
		}
	}
	b.index = newIndex(languages).with(current)
}

// write puts the manifest last, so that all it vouches for is there when a reader sees it.
func (b *build) write(ctx context.Context) (*Built, error) {
	shards, last := b.index.shards(nil, nil), b.past.manifest
	sameShard := func(a, b layout.Shard) bool { return a.Path == b.Path && a.Hash == b.Hash }
	had, err := patchesOf(last)
	unchanged := last != nil && err == nil && slices.EqualFunc(had, b.inputs.patches, samePatch) &&
		slices.EqualFunc(last.Shards, shards, sameShard) && last.Recalls == b.feed.hash && b.isOurs()
	m := last
	if !unchanged {
		m = nextManifest(last, b.now)
	}
	for _, step := range []func() error{
		b.writeAbout,
		func() error { return b.writeRecipes(ctx, m.Version) },
		b.writeCertifications,
		b.writePages,
		func() error { return b.writeChanges(m.Version) },
		func() error { return b.site.write(layout.RecallsPath, b.feed.text) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if !unchanged {
		data, err := b.seal(m, b.index, shards, b.feed, b.inputs.patches)
		if err != nil {
			return nil, err
		}
		if err := datadir.WriteFile(b.site.file(layout.ManifestPath), data, 0o644); err != nil {
			return nil, err
		}
	}
	built := &Built{Version: m.Version, Unchanged: unchanged, Recipes: len(b.index.listed), Recalls: len(b.feed.recalls), Certifications: len(b.inputs.certifications)}
	for _, l := range b.index.removed {
		if l.Removal == layout.SafetyRecall {
			built.Blocked++
		} else {
			built.Withdrawn++
		}
	}
	return built, b.prune(m.Version)
}

// isOurs reports whether the site's manifest bears a good signature of the present key.
func (b *build) isOurs() bool {
	doc, err := readDocument(b.site.file(layout.ManifestPath))
	return err == nil && b.isSignedByUs(doc)
}

func (b *build) writeAbout() error {
	discovery, err := document.Marshal(b.discovery(b.past.keys))
	if err != nil {
		return err
	}
	if err := b.site.write(layout.DiscoveryPath, discovery); err != nil {
		return err
	}
	files, err := DataFiles()
	for path, data := range files {
		err = errors.Join(err, b.site.write(path, data))
	}
	return err
}
