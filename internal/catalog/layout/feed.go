package layout

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
)

// RecallFeed returns the canonical feed: an array of the recalls' canonical
// forms, oldest first, and among equals by issuer, id and hash. So it does not
// depend on the order in which they came.
func RecallFeed(recalls []*document.Document) []byte {
	type item struct {
		doc    *document.Document
		issued time.Time
		key    []string
	}
	items := make([]item, len(recalls))
	for i, doc := range recalls {
		var head struct {
			ID       string             `json:"id"`
			Issuer   string             `json:"issuer"`
			IssuedAt document.Timestamp `json:"issuedAt"`
		}
		// What cannot be read sorts first: the order need only be the same for everyone.
		_ = doc.Decode(&head)
		issued, _ := head.IssuedAt.Value()
		items[i] = item{doc, issued, []string{head.Issuer, head.ID, doc.Hash()}}
	}
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Or(a.issued.Compare(b.issued), slices.Compare(a.key, b.key)) })
	feed := []byte{'['}
	for i, item := range items {
		if i > 0 {
			feed = append(feed, ',')
		}
		feed = append(feed, item.doc.Canonical()...)
	}
	return append(feed, ']')
}
