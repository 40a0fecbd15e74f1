package console

import "net/http"

// Patterns lists every page, and whether a stranger may ask for it.
func (c *Console) Patterns() map[string]bool {
	open := map[string]bool{}
	for _, p := range c.pages {
		open[p.pattern] = p.who == nil && p.home == nil && p.orgs == anyone
	}
	return open
}

// MayFetch lets a test open the guard to its own server.
var MayFetch = &mayFetch

// HoldReplays takes every place for a CookBench replay, until release is called.
func (c *Console) HoldReplays() (release func()) {
	c.replays.Add(mostReplays)
	return func() { c.replays.Add(-mostReplays) }
}

// Doorways is the console with each page's guard, and nothing behind it but a 204.
func (c *Console) Doorways() http.Handler {
	mux := http.NewServeMux()
	for _, p := range c.pages {
		p.serve = func(v *visit) error { v.w.WriteHeader(http.StatusNoContent); return nil }
		mux.Handle(p.pattern, c.handler(p))
	}
	return mux
}
