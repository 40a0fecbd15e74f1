package catalog

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

// largestFeed is in bytes. It keeps the feed within what a reader will parse.
const largestFeed = 8 << 20

// A recall was verified when it came, and stays even if its issuer's key is withdrawn.
type recall struct {
	execution.Recall
	doc      *document.Document
	issuedAt time.Time
	// sequence is that of the version which it came with, where that is known.
	sequence int64
}

func readRecall(doc *document.Document) (r *recall, err error) {
	r = &recall{doc: doc}
	if err := doc.Decode(&r.Recall); err != nil {
		return nil, err
	}
	if r.issuedAt, err = r.IssuedAt.Value(); err != nil {
		return nil, problem(doc, "/issuedAt", "%v", err)
	}
	return r, nil
}

// A feed is the recalls of one version. It never changes.
type feed struct {
	recalls []*recall
	text    []byte
	hash    string
	// blocking has the recalls that block, under each id and hash that they name.
	blocking map[string][]*recall
}

func newFeed(recalls []*recall) *feed {
	f := &feed{recalls: recalls, blocking: map[string][]*recall{}}
	f.text = f.since(time.Time{})
	f.hash = layout.HashBytes(f.text)
	for _, r := range recalls {
		for _, target := range r.Targets {
			for _, key := range []string{execution.ReferredID(target.Ref), target.Hash} {
				if r.Action != execution.RecallWarn && key != "" {
					f.blocking[key] = append(f.blocking[key], r)
				}
			}
		}
	}
	return f
}

// since returns the text of those issued at or after a time, or of all for the zero time.
func (f *feed) since(t time.Time) []byte {
	var docs []*document.Document
	for _, r := range f.recalls {
		if t.IsZero() || !r.issuedAt.Before(t) {
			docs = append(docs, r.doc)
		}
	}
	return layout.RecallFeed(docs)
}

// with returns the feed with more recalls, and those of them that are new to it.
func (f *feed) with(more []*recall) (_ *feed, added []*recall, err error) {
	if len(more) == 0 {
		return f, nil, nil
	}
	// Readers tell recalls apart by issuer and id, and would overlook a second one.
	known, size := map[[2]string]*recall{}, len(f.text)
	for _, r := range f.recalls {
		known[[2]string{r.Issuer, r.ID}] = r
	}
	for _, r := range more {
		name := [2]string{r.Issuer, r.ID}
		if first := known[name]; first == nil {
			known[name], added = r, append(added, r)
			if size += len(r.doc.Canonical()) + len(","); size > largestFeed {
				return nil, nil, problem(r.doc, "", "the recall feed would be over its limit of %d MiB", largestFeed>>20)
			}
		} else if first.doc.Hash() != r.doc.Hash() {
			return nil, nil, problem(r.doc, "/id", "its issuer has another recall with this id, and a recall never changes; issue this one under a new id")
		}
	}
	if added == nil {
		return f, nil, nil
	}
	return newFeed(slices.Concat(f.recalls, added)), added, nil
}

// blocker returns a recall that blocks a revision, or nil.
func (f *feed) blocker(id, hash string) *recall {
	for _, key := range [...]string{id, hash} {
		for _, r := range f.blocking[key] {
			if r.Covers(id, hash) {
				return r
			}
		}
	}
	return nil
}
