package console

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
