package account

import (
	"math"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
)

// A Bar is how one budget stands.
type Bar struct {
	Name, Text Words
	// Used is the forecast as a fraction of the limit, and may be over 1.
	Used float64
	// State is the standard's, such as ok, warning or over_hard.
	State string
}

// Percent is Used, rounded.
func (b Bar) Percent() int { return int(100*b.Used + 0.5) }

// Bars leaves out the retries that nothing has needed.
func (a *Account) Bars() (bars []Bar) {
	for _, b := range a.Budgets {
		s, limit := b.Status, a.amount(b.Limit, b.Unit)
		if b.Kind == "retries" && (s == nil || s.Used == 0) {
			continue
		}
		bar := Bar{Name: term(budgets, b.Kind), Text: say("At most %s.", "بحد أقصى %s.", limit), State: "ok"}
		if role, scoped := strings.CutPrefix(b.Scope, "role:"); scoped {
			bar.Name = say("%s (%s)", "%s (%s)", bar.Name, term(roles, role))
		}
		if s != nil {
			bar.Used, bar.State = s.Used, s.State
			switch forecast := a.amount(s.Forecast, b.Unit); b.Kind {
			case "cost":
				bar.Text = say("%s of %s. Spent %s, and ordered %s.", "المتوقع %s من %s. المصروف %s، والمطلوب %s.", forecast, limit, a.amount(s.Spent, b.Unit), a.amount(s.Committed, b.Unit))
			case "time":
				bar.Text = say("Ready at %s, and %s at the latest.", "جاهزة في %s، وآخر موعد %s.", forecast, limit)
			default:
				bar.Text = say("%s of %s.", "المتوقع %s من %s.", forecast, limit)
			}
		}
		bars = append(bars, bar)
	}
	return bars
}

// measure is an estimate's amount.
func (a *Account) measure(raw document.Raw, unit string) Words {
	if unit == "min" {
		return say("%s min", "%s دقيقة", a.amount(raw, ""))
	}
	return or(nil, a.amount(raw, unit))
}

// amount writes money, a number with its unit, a time or a word.
func (a *Account) amount(raw document.Raw, unit string) string {
	var (
		money document.Money
		n     float64
		text  string
	)
	switch {
	case read(raw, &money):
		return sum(money)
	case read(raw, &n):
		text = strconv.FormatFloat(math.Round(100*n)/100, 'f', -1, 64)
		if short, known := map[string]string{"pct": "%", "count": "", "": ""}[unit]; known {
			return text + short
		}
		return text + " " + unit
	case !read(raw, &text):
		return "?"
	}
	if at, err := document.Timestamp(text).Value(); err == nil {
		return a.Clock(at)
	}
	return text
}
