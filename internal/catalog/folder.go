package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
)

// A folder is the documents that an operator keeps in one. Recipes stay on disk, as they may be many.
type folder struct {
	// recipes are in the order of id and revision.
	recipes        []source
	recalls        []*recall
	certifications []*certification
	// patches are in the order of their files' names.
	patches []filedPatch
}

// A source is a recipe's file.
type source struct {
	path string
	*Listing
	// published says that the catalog has this revision.
	published bool
}

// A folderReader vets every file, so that one run shows all there is to mend.
type folderReader struct {
	*vetter
	languages []string
	// published returns the hash that a revision has been published with, or "".
	published func(id string, revision int) (string, error)
	// counted, if set, is told how many files there are before they are read.
	counted func(files int)

	mu sync.Mutex
	folder
}

// read leaves out hidden files, those that are not JSON, and the folder skip.
func (r *folderReader) read(ctx context.Context, dir string, skip fs.FileInfo) (*folder, error) {
	paths, err := jsonFiles(dir, skip)
	if err != nil {
		return nil, err
	}
	if r.counted != nil {
		r.counted(len(paths))
	}
	problems := make([]error, len(paths))
	inParallel(len(paths), func(i int) {
		if ctx.Err() == nil {
			problems[i] = r.readFile(paths[i])
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	slices.SortFunc(r.recipes, func(a, b source) int {
		return cmp.Or(byID(a.Listing, b.Listing), cmp.Compare(a.Revision, b.Revision), strings.Compare(a.path, b.path))
	})
	slices.SortFunc(r.recalls, func(a, b *recall) int { return strings.Compare(a.doc.Name(), b.doc.Name()) })
	slices.SortFunc(r.patches, func(a, b filedPatch) int { return strings.Compare(a.doc.Name(), b.doc.Name()) })
	slices.SortFunc(r.certifications, func(a, b *certification) int {
		return cmp.Or(strings.Compare(a.ID, b.ID), strings.Compare(a.doc.Name(), b.doc.Name()))
	})
	r.recipes = slices.CompactFunc(r.recipes, func(a, b source) bool {
		same := a.ID == b.ID && a.Revision == b.Revision
		if same && a.Hash != b.Hash {
			problems = append(problems, fileProblem(a.path, fmt.Sprintf("%s is also revision %d of %s, with other content", b.path, a.Revision, a.ID), "give the later one a higher revision"))
		}
		return same
	})
	r.certifications = slices.CompactFunc(r.certifications, func(a, b *certification) bool {
		if a.ID == b.ID && a.doc.Hash() != b.doc.Hash() {
			problems = append(problems, problem(a.doc, "/id", "%s has the same id; keep the later of the two", b.doc.Name()))
		}
		return a.ID == b.ID
	})
	return &r.folder, errors.Join(problems...)
}

func jsonFiles(dir string, skip fs.FileInfo) (paths []string, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fileProblem(dir, "no such folder", "name the folder that holds the recipes")
	}
	// With a separator at its end, a link to the folder is followed.
	root := filepath.Clean(dir) + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		hidden := path != root && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			if info, err := entry.Info(); hidden || err == nil && skip != nil && os.SameFile(info, skip) {
				return fs.SkipDir
			}
		case !hidden && strings.EqualFold(filepath.Ext(path), ".json"):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

func (r *folderReader) readFile(path string) error {
	doc, err := readDocument(path)
	if err != nil {
		return err
	}
	if isPatch(doc) {
		p, err := readPatch(doc)
		return keep(&r.mu, &r.patches, p, err)
	}
	switch KindOf(doc) {
	case conformance.KindRecall:
		recall, err := r.recall(doc)
		return keep(&r.mu, &r.recalls, recall, err)
	case conformance.KindCertification:
		c, err := r.certification(doc)
		return keep(&r.mu, &r.certifications, c, err)
	}
	recipe, err := r.recipe(doc)
	if err != nil {
		return err
	}
	l, err := newListing(doc, recipe, r.languages)
	if err != nil {
		return err
	}
	hash, err := r.published(l.ID, l.Revision)
	if err == nil && hash != "" && hash != l.Hash {
		err = errChanged(doc, l.ID, l.Revision)
	}
	return keep(&r.mu, &r.recipes, source{path, l, hash != ""}, err)
}

// keep adds an item to a list unless there is an error.
func keep[T any](mu *sync.Mutex, list *[]T, item T, err error) error {
	if err == nil {
		mu.Lock()
		defer mu.Unlock()
		*list = append(*list, item)
	}
	return err
}

// reread returns the recipe that was vetted.
func (s source) reread() (*document.Document, error) {
	doc, err := readDocument(s.path)
	if err == nil && doc.Hash() != s.Hash {
		return nil, fileProblem(s.path, "it changed while it was being published", "run the command again")
	}
	return doc, err
}

func readDocument(path string) (*document.Document, error) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fileProblem(path, "this is not a regular file", "")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return document.Read(path, f)
}

func fileProblem(path, message, suggestion string) error {
	return &document.Problem{File: path, Severity: document.SeverityError, Message: message, Suggestion: suggestion}
}
