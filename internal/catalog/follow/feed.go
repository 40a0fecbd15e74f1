package follow

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
)

// A Feed is a catalog's recalls, none of which has been judged.
type Feed struct {
	// Bytes are the feed as it was served.
	Bytes   []byte
	Recalls []*document.Document
	// Unreadable counts the other items, which do not spoil these.
	Unreadable int
}

// ReadFeed fetches the whole feed, since asking for the recalls since a time
// would miss an old one that reached the source late.
func ReadFeed(ctx context.Context, from Source) (*Feed, error) {
	reply, err := fetch(ctx, from, peer.Request{Path: layout.RecallsPath, Limit: largestFile})
	if err != nil {
		return nil, err
	}
	var items []document.Raw
	if json.Unmarshal(reply.Body, &items, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		return nil, fmt.Errorf("%s: the recall feed is not a JSON array", from)
	}
	feed := &Feed{Bytes: reply.Body}
	for _, item := range items {
		if doc, err := document.Parse("a recall", item); err == nil {
			feed.Recalls = append(feed.Recalls, doc)
		} else {
			feed.Unreadable++
		}
	}
	return feed, nil
}

// Check says so if the feed is not the one that an edition vouches for.
func (f *Feed) Check(from Source, e *Edition) error {
	if e.recalls == "" || f.Unreadable == 0 && layout.HashBytes(layout.RecallFeed(f.Recalls)) == e.recalls {
		return nil
	}
	return fmt.Errorf("%s: the recall feed does not match the manifest, so a recall may be hidden or edited", from)
}
