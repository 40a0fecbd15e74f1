package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/trust"
)

// patience is for one source, so that a slow one cannot keep the recalls of the
// next away. What has been fetched by then is not fetched again.
const patience = 10 * time.Minute

// Sync brings a catalog up to date from the first source that passes every
// check: those given, or else the catalog itself and then its mirrors.
func (s *Service) Sync(ctx context.Context, name string, sources ...Source) error {
	if err := s.Recheck(ctx); err != nil {
		return err
	}
	c, err := s.Find(ctx, name)
	if err != nil {
		return err
	}
	if sources == nil {
		for _, address := range append([]string{c.URL}, c.Mirrors...) {
			source, err := s.dial(address)
			if err != nil {
				return err
			}
			sources = append(sources, source)
		}
	}
	p := c.Progress
	p.TriedAt, p.Failed, p.Faults = s.Now(), true, nil
	var faults error
	for _, source := range sources {
		err := s.try(ctx, c.URL, source, &p)
		if p.Failed = err != nil; !p.Failed {
			faults = nil
			break
		} else if ctx.Err() != nil {
			return err
		}
		faults, p.Faults = errors.Join(faults, err), append(p.Faults, oneLine(err))
	}
	return errors.Join(faults, s.Store.SaveProgress(ctx, c.URL, p))
}

func oneLine(err error) string {
	return document.Printable(document.Clip(strings.ReplaceAll(err.Error(), "\n", "; "), 800))
}

// try has a second go at a source that answers, since a version that is published
// in the middle of the first makes an honest source look false.
func (s *Service) try(ctx context.Context, url string, from Source, p *Progress) (err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for range 2 {
		a := attempt{Service: s, from: from, progress: p}
		if a.catalog, err = s.Find(ctx, url); err != nil {
			return err
		}
		if a.list, err = s.Keys(); err != nil {
			return err
		}
		if err = a.run(ctx); err == nil || !a.answered || retryAfter(err) > 0 {
			break
		}
	}
	return err
}

// An attempt is one pass over one source.
type attempt struct {
	*Service
	catalog  *Catalog
	list     trust.Keyring
	from     Source
	progress *Progress
	answered bool
}

func (a *attempt) run(ctx context.Context) error {
	// Recalls carry their own signatures, so they wait for nothing else.
	feed, feedErr := ReadFeed(ctx, a.from)
	if hasStatus(feedErr, http.StatusNotFound) && !a.catalog.Verified() {
		feed, feedErr = new(Feed), nil
	}
	if feedErr == nil {
		if err := a.takeRecalls(ctx, feed); err != nil {
			return err
		}
	} else if retryAfter(feedErr) > 0 {
		return feedErr
	}

	r, p := a.reader(a.catalog, a.list), a.progress
	held, err := ReadEdition(a.catalog.Manifest)
	if err != nil {
		return err
	}
	etag := ""
	if p.From == a.from.String() && p.Settled == a.wishes(held) {
		etag = p.ETag
	}
	next, etag, err := r.Manifest(ctx, a.from, held.Mark(a.list), etag)
	if err != nil {
		return err
	}
	if a.answered = true; feedErr == nil {
		feedErr = feed.Check(a.from, next)
	}
	// A version is taken even from a source that hides a recall: it may well have dropped the recipe.
	if p.Settled != a.wishes(next) || p.Settled != a.wishes(held) {
		err = a.switchTo(ctx, r, held, next)
	}
	if err = errors.Join(feedErr, err); err != nil {
		return err
	}
	current := a.Now()
	if a.from.String() != a.catalog.URL && next.Generated.Before(current) {
		current = next.Generated
	}
	if p.From, p.ETag = a.from.String(), etag; current.After(p.CurrentAt) || p.CurrentAt.After(a.Now()) {
		p.CurrentAt = current
	}
	return nil
}

// wishes stands for all that decides what is kept.
func (a *attempt) wishes(e *Edition) string {
	if e == nil {
		return "nothing"
	}
	return layout.HashBytes(fmt.Appendf(slices.Clip(e.Bytes), "%q", a.catalog.Wanted))
}

func (a *attempt) takeRecalls(ctx context.Context, feed *Feed) (err error) {
	keys := a.list.For(trust.ForRecalls)
	a.progress.Uncounted = feed.Unreadable
	for _, doc := range feed.Recalls {
		var recall execution.Recall
		if doc.Decode(&recall) != nil || recall.Issuer == "" || keys.Verify(doc, recall.Issuer) != trust.OK || !conformance.ValidateAs(conformance.KindRecall, doc).OK() {
			a.progress.Uncounted++
		} else if _, unreadable := recall.IssuedAt.Value(); unreadable != nil {
			a.progress.Uncounted++
		} else {
			err = cmp.Or(err, a.Recall(ctx, doc)) // one that fails must not keep the rest out
		}
	}
	return err
}

func (a *attempt) switchTo(ctx context.Context, r *Reader, held, next *Edition) (err error) {
	change := Switch{Was: a.catalog, To: next.Bytes, Pages: next.pages()}
	var entries []Entry
	defer func() {
		if err != nil && !errors.Is(err, ErrOvertaken) { // what this version needs stays, for the next try
			keep := slices.Concat(change.Pages, held.pages())
			for _, entry := range entries {
				keep = append(keep, entry.Hash)
			}
			err = errors.Join(err, a.Store.PruneCatalog(context.WithoutCancel(ctx), a.catalog, keep))
		}
	}()
	if err := r.Index(ctx, a.from, held, next); err != nil {
		return err
	}
	all, unreadable, err := r.Entries(ctx, next)
	if err != nil {
		return fmt.Errorf("%s: %w", a.from, err)
	}
	listed, wanted := len(all), a.catalog.Wanted
	if entries = all; listed > MostKept {
		if change.Wanted, err = a.outgrown(ctx, all); err != nil {
			return err
		}
		wanted = slices.Compact(slices.Sorted(slices.Values(slices.Concat(wanted, change.Wanted))))
		entries = slices.DeleteFunc(all, func(e Entry) bool { _, found := slices.BinarySearch(wanted, e.ID); return !found })
	}
	var leftOut []LeftOut
	if change.Recipes, leftOut, err = r.Recipes(ctx, a.from, entries); err != nil {
		return err
	}
	if err := a.Store.SwitchCatalog(ctx, change); err != nil {
		return err
	}
	p := a.progress
	a.catalog.Wanted = wanted
	if p.Listed, p.LeftOut, p.Settled = listed, describe(leftOut, unreadable), a.wishes(next); r.Unverified && leftOut != nil {
		p.Settled = "" // they may turn up
	}
	return nil
}

// outgrown returns the ids that are held of a catalog that has been kept whole until now,
// and that it still lists. Nobody had to ask for them, and the kitchen may rely on any.
func (a *attempt) outgrown(ctx context.Context, listed []Entry) (ids []string, err error) {
	if a.catalog.Listed > MostKept {
		return nil, nil
	}
	held, err := a.Store.HeldRecipes(ctx, a.catalog.URL)
	for _, e := range listed {
		if _, found := slices.BinarySearch(held, e.ID); found {
			ids = append(ids, e.ID)
		}
	}
	return ids, err
}

func (e *Edition) pages() (hashes []string) {
	if e != nil {
		for _, shard := range e.Shards {
			hashes = append(hashes, PageKey(shard.Hash))
		}
	}
	return hashes
}

func describe(leftOut []LeftOut, unreadable int) (lines []string) {
	const most = 10
	for _, l := range leftOut[:min(len(leftOut), most)] {
		lines = append(lines, l.ID+": "+oneLine(l.Why))
	}
	if len(leftOut) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(leftOut)-most))
	}
	if unreadable > 0 {
		lines = append(lines, fmt.Sprintf("entries of the index with no usable id and hash: %d", unreadable))
	}
	return lines
}
