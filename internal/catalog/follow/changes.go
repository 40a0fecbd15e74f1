package follow

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
)

// applyChanges pages the entries held again with the changes in them, and keeps
// each page that then has a hash which is missing. Changes that are absent or
// false only leave more to fetch.
func (r *Reader) applyChanges(ctx context.Context, from Source, held, next *Edition, missing map[string]string) error {
	changes := changesSince(ctx, from, held)
	if changes == nil {
		return nil
	}
	for _, lang := range slices.Compact(slices.Sorted(maps.Values(missing))) {
		p := pager{total: next.recipes, emit: func(page []byte) error {
			hash := layout.HashBytes(page)
			if missing[hash] == "" {
				return nil
			}
			delete(missing, hash)
			return r.Keeper.Put(ctx, Item{PageKey(hash), page})
		}}
		if err := r.merge(ctx, held, lang, changes, &p); err != nil && !errors.Is(err, errUnreadablePage) {
			return err
		}
	}
	return nil
}

func changesSince(ctx context.Context, from Source, held *Edition) *layout.Changes {
	reply, err := fetch(ctx, from, peer.Request{Path: layout.ChangesPath(url.PathEscape(held.Version)), Limit: largestFile})
	if changes := new(layout.Changes); err == nil && json.Unmarshal(reply.Body, changes) == nil {
		return changes
	}
	return nil
}

// merge has only a page at a time in memory.
func (r *Reader) merge(ctx context.Context, held *Edition, lang string, changes *layout.Changes, p *pager) error {
	changed := map[string]document.Raw{} // nil for one that is removed
	for _, removed := range changes.Removed {
		changed[removed.ID] = nil
	}
	for _, upserted := range changes.Upserted {
		if entry := upserted.Entries[lang].Clone(); entry.Canonicalize() == nil {
			changed[upserted.ID] = entry
		}
	}
	ids := slices.Sorted(maps.Keys(changed))
	addUpTo := func(last string) error {
		for ; len(ids) > 0 && ids[0] <= last; ids = ids[1:] {
			if err := p.add(changed[ids[0]]); err != nil {
				return err
			}
		}
		return nil
	}
	_, err := r.Walk(ctx, held, lang, func(_ string, entry Entry, raw document.Raw) error {
		if _, replaced := changed[entry.ID]; replaced {
			raw = nil
		}
		return errors.Join(addUpTo(entry.ID), p.add(raw))
	})
	if err != nil {
		return err
	}
	return addUpTo("~") // which is after every id
}

// A pager cuts a stream of entries into pages.
type pager struct {
	total, page int
	entries     []document.Raw
	emit        func([]byte) error
}

func (p *pager) add(entry document.Raw) error {
	from, to := layout.PageBounds(p.page, p.total)
	if entry == nil || from >= to {
		return nil
	}
	if p.entries = append(p.entries, entry); len(p.entries) < to-from {
		return nil
	}
	page := layout.AppendPage(nil, p.page, p.total, func(out []byte, i int) []byte { return append(out, p.entries[i-from]...) })
	p.page, p.entries = p.page+1, p.entries[:0]
	return p.emit(page)
}
