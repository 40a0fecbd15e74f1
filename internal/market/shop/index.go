package shop

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
)

// How often another's feed is read, how long for, and how long it is shown if it then fails.
const (
	feedFresh    = 5 * time.Minute
	feedPatience = 10 * time.Second
	feedStale    = time.Hour
)

type other struct {
	remote.Contact
	mu         sync.Mutex
	feed       *market.OfferFeed
	tried, got time.Time
}

// Index returns the feeds to search, the shop's own first, and what to judge their credentials by.
func (s *Shop) Index(ctx context.Context) ([]*market.OfferFeed, market.Verifier, error) {
	feeds := make([]*market.OfferFeed, 1+len(s.others))
	var readers sync.WaitGroup
	for i, o := range s.others {
		readers.Go(func() { feeds[1+i] = s.feedOf(ctx, o) })
	}
	own, err := s.feed(ctx, "", market.MostOffers, tally.left)
	readers.Wait()
	if feeds[0] = own; err != nil {
		return nil, market.Verifier{}, err
	}
	keys, err := s.config.Certifiers()
	return slices.DeleteFunc(feeds, func(f *market.OfferFeed) bool { return f == nil }), market.Verifier{Keys: keys, Now: s.config.Now()}, err
}

func (s *Shop) feedOf(ctx context.Context, o *other) *market.OfferFeed {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := s.config.Now()
	if now.Sub(o.tried) >= feedFresh {
		// One caller who hangs up must not spoil it for the rest.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), feedPatience)
		defer cancel()
		feed, err := s.config.Client.Feed(ctx, &o.Contact)
		if o.tried = now; err == nil {
			o.feed, o.got = feed, now
		} else {
			s.config.Log.Warn("another provider's feed cannot be read", "provider", o.Name, "error", err)
		}
	}
	if now.Sub(o.got) >= feedStale {
		return nil
	}
	return o.feed
}
