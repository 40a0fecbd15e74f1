package catalog

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

// writeRecipes writes the revisions, the current ones and the dump, a few recipes at a time.
func (b *build) writeRecipes(ctx context.Context, version string) (err error) {
	file := b.site.file(layout.DumpPath(version))
	if _, err := os.Stat(file); err == nil && b.past.manifest != nil && b.past.manifest.Version == version {
		return b.eachRecipe(ctx, io.Discard)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(temporary(file), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644) //nolint:gosec // a web server has to read it
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(f, 1<<20)
	dump := newDump(buffered)
	if err := errors.Join(b.eachRecipe(ctx, dump), dump.Close(), buffered.Flush(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return os.Rename(f.Name(), file)
}

// newDump writes no name and no time, so the same lines give the same bytes.
func newDump(w io.Writer) *gzip.Writer {
	dump, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is one that it has
	return dump
}

func (b *build) eachRecipe(ctx context.Context, dump io.Writer) error {
	const batch = 128
	for from := 0; from < len(b.inputs.recipes); from += batch {
		n := min(batch, len(b.inputs.recipes)-from)
		lines, failures := make([][]byte, n), make([]error, n)
		inParallel(n, func(i int) { lines[i], failures[i] = b.writeRecipe(from + i) })
		if err := cmp.Or(append(failures, ctx.Err())...); err != nil {
			return err
		}
		if _, err := dump.Write(slices.Concat(lines...)); err != nil {
			return err
		}
	}
	return nil
}

// writeRecipe returns the ith recipe's line in the dump, if it has one.
func (b *build) writeRecipe(i int) ([]byte, error) {
	s := b.inputs.recipes[i]
	revision := layout.RevisionPath(s.ID, s.Revision)
	// A revision that is there keeps its bytes, and so the time of its signature.
	doc, err := readDocument(b.site.file(revision))
	if errors.Is(err, fs.ErrNotExist) {
		if doc, err = s.reread(); err != nil {
			return nil, err
		}
		if doc, err = b.signed(doc, b.now); err != nil {
			return nil, err
		}
		err = b.site.write(revision, doc.Bytes())
	}
	if err != nil || b.index.find(s.ID) != s.Listing {
		return nil, err
	}
	// A second name for the file saves the room, where the name is free and the disk can do that.
	if os.Link(b.site.file(revision), b.site.file(layout.RecipePath(s.ID))) != nil {
		err = b.site.write(layout.RecipePath(s.ID), doc.Bytes())
	}
	return append(slices.Clip(doc.Canonical()), '\n'), err
}

func (b *build) writeCertifications() error {
	all := []document.Raw{}
	for _, c := range b.inputs.certifications {
		if err := b.site.write(layout.CertificationPath(c.ID), c.doc.Bytes()); err != nil {
			return err
		}
		all = append(all, c.doc.Canonical())
	}
	data, err := document.Marshal(all)
	if err != nil {
		return err
	}
	return b.site.write(layout.AllCertificationsPath, data)
}

func (b *build) writePages() error {
	var data []byte
	for language, lang := range b.index.languages {
		for page := range b.index.pageCount() {
			data = b.index.appendPage(data[:0], language, page)
			if err := b.site.write(layout.PagePath(lang, page), data); err != nil {
				return err
			}
		}
	}
	return nil
}

// prune removes what the version no longer has. Revisions stay.
func (b *build) prune(version string) error {
	err := errors.Join(
		b.site.prune("/v1/recipes", recipeSuffix, func(id string) bool {
			l := b.index.find(id)
			return l != nil && l.Removal == ""
		}),
		b.site.prune("/v1/dumps", ".ndjson.gz", func(stem string) bool { return stem == "cookwala-all-"+version }),
		b.site.prune(layout.CertificationsPath, ".json", func(id string) bool {
			_, found := slices.BinarySearchFunc(b.inputs.certifications, id, func(c *certification, id string) int { return strings.Compare(c.ID, id) })
			return found || id == "index"
		}),
	)
	languages, failure := b.site.names("/v1/index")
	for _, lang := range slices.DeleteFunc(languages, func(name string) bool { return !layout.IsLanguage(name) }) {
		err = errors.Join(err, b.site.prune("/v1/index/"+lang, ".json", func(stem string) bool {
			page, err := strconv.Atoi(stem)
			return err == nil && page < b.index.pageCount() && slices.Contains(b.index.languages, lang)
		}))
	}
	return errors.Join(err, failure)
}
