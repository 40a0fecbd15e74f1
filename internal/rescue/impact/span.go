package impact

import (
	"maps"
	"slices"
	"time"

	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Step is the stretch of time that one bar of a chart stands for.
type Step string

// The steps.
const (
	Daily   Step = "day"
	Weekly  Step = "week"
	Monthly Step = "month"
	Yearly  Step = "year"
)

// A Span is one step's worth of a period.
type Span struct {
	From      time.Time
	Kg, Meals float64
}

// mostSpans is about as many bars as can be told apart on paper.
const mostSpans = 31

// spans divides the period by the shortest step that does not give too many.
// Weeks count from the period's first day. Years without records are left out,
// since nothing else bounds their number.
func (t *tally) spans(p h.Period) (Step, []Span) {
	from, to := date(p.From), date(p.To)
	step, start, years, months, days := Daily, from, 0, 0, 1
	switch {
	case to.Before(from.AddDate(0, 0, mostSpans)):
	case to.Before(from.AddDate(0, 0, 7*mostSpans/2)):
		step, days = Weekly, 7
	case to.Before(from.AddDate(0, mostSpans-1, 0)):
		step, start, months, days = Monthly, from.AddDate(0, 0, 1-from.Day()), 1, 0
	default:
		step, start, years, days = Yearly, from.AddDate(0, 0, 1-from.YearDay()), 1, 0
	}
	dates := slices.Sorted(maps.Keys(t.days))
	var spans []Span
	for !start.After(to) {
		var sum day
		next, left := start.AddDate(years, months, days), len(dates)
		for ; len(dates) > 0 && date(dates[0]).Before(next); dates = dates[1:] {
			sum = day{sum.kg.Add(t.days[dates[0]].kg), sum.meals.Add(t.days[dates[0]].meals)}
		}
		if step != Yearly || len(dates) < left {
			spans = append(spans, Span{start, sum.kg.RoundBank(1).InexactFloat64(), sum.meals.InexactFloat64()})
		}
		start = next
	}
	return step, spans
}

func date(day string) time.Time {
	at, _ := time.Parse(time.DateOnly, day) // the period and the records are valid
	return at
}
