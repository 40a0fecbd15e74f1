package pack

import h "github.com/cookwala/cookwala/internal/rescue/humanitarian"

// Holding narrows a range of temperatures to what every blocking rule allows for
// cooked food that is kept some way.
func (s *Set) Holding(storage h.Storage, audiences []h.Audience, leastC, mostC float64) (float64, float64) {
	item := &h.Item{Storage: storage, Cooked: true}
	for i := range s.rules {
		r := &s.rules[i]
		if r.Kind != h.TemperatureRule || r.Severity != h.Block || !selects(r, item) || !concerns(r, audiences) {
			continue
		}
		if r.Check.Min != nil {
			leastC = max(leastC, *r.Check.Min)
		}
		if r.Check.Max != nil {
			mostC = min(mostC, *r.Check.Max)
		}
	}
	return leastC, mostC
}
