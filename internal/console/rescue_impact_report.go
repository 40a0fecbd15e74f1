package console

import (
	"math"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/impact"
)

// An impactReport is a report in a reader's words.
type impactReport struct {
	Name, From, To string
	Example        bool
	Documents      *humanitarian.Tally
	Headlines, All []impactFigure
	Charts         []barChart
	Rejections     []bar
	Gaps           []string
	Packs          string
}

type impactFigure struct {
	Name, Value, Method string
	// Records is how many are behind a value that was measured.
	Records  int
	Measured bool
}

// figureWords has each measure's name and method.
var figureWords = map[string][2]string{
	"kgRescued":                {msg("Food rescued"), msg("Weight accepted from donors at handover. Food passed on later is not counted again.")},
	"kgRejected":               {msg("Food turned away"), msg("Weight refused at any handover.")},
	"mealsServed":              {msg("Meals served"), msg("The meals in each site's daily record, added up.")},
	"peopleReached":            {msg("People reached"), msg("The people in each site's daily record, added up. Someone who came on two days counts twice.")},
	"nutritionPassRate":        {msg("Menus that met the nutrition rules"), msg("Of the daily records with a menu, those with no finding on nutrition, school meals or sodium.")},
	"costPerMeal":              {msg("Cost of a meal"), msg("Food, transport, staff and energy, divided by meals, where a cost was recorded.")},
	"timeToClaimMinutesMedian": {msg("Typical wait for a claim"), msg("The median time from an offer to a claim on it.")},
	"claimRate":                {msg("Offers claimed"), msg("Of the period's offers, those claimed in whole or in part within it.")},
	"safetyBlockFindings":      {msg("Safety blocks at handover"), msg("How often a rule said that food must not be accepted. Warnings are not counted.")},
	"safetyIncidents":          {msg("Safety incidents"), msg("The incidents that sites reported, added up.")},
	"volunteerMinutesPer100Kg": {msg("Volunteer time for 100 kg"), msg("Volunteers' minutes for each 100 kg used, where both were recorded.")},
}

var gapWords = map[string]string{
	"volunteerCost":     msg("Volunteers' time is not part of the cost."),
	"menusOnly":         msg("Nutrition is known only where a menu was recorded."),
	"noClaimTimes":      msg("No claim has the times that its wait could be told from."),
	"fewMeals":          msg("Daily records of under ten meals, left out of meals and cost to protect those who came: %s."),
	"fewPeople":         msg("Daily records of under ten people, left out of the people reached: %s."),
	"uncounted":         msg("Daily records with no count of people: %s."),
	"currencies":        msg("Currencies are never added together. In each, a meal cost: %s."),
	"mixedCosts":        msg("Daily records that mix currencies, so that no cost of a meal can be given: %s."),
	"silentOnIncidents": msg("Daily records that do not say whether there was an incident: %s."),
	"unranked":          msg("Findings from a rule pack that is not at hand, judged by their names: %s."),
}

var stepWords = map[impact.Step]struct{ kg, meals, layout string }{
	impact.Daily:   {msg("Kilograms rescued, by day"), msg("Meals served, by day"), "01-02"},
	impact.Weekly:  {msg("Kilograms rescued, by week"), msg("Meals served, by week"), "01-02"},
	impact.Monthly: {msg("Kilograms rescued, by month"), msg("Meals served, by month"), "2006-01"},
	impact.Yearly:  {msg("Kilograms rescued, by year"), msg("Meals served, by year"), "2006"},
}

func (l *locale) impactReport(r *impact.Report, name string) *impactReport {
	s := r.Summary
	out := &impactReport{Name: name, From: l.Isolate(s.Period.From), To: l.Isolate(s.Period.To), Documents: s.Documents, Packs: s.RulePack}
	for _, f := range impact.Figures(s) {
		shown := impactFigure{l.T(figureWords[f.Name][0]), l.figureValue(f), l.T(figureWords[f.Name][1]), *f.N, f.Method == impact.Measured}
		switch out.All = append(out.All, shown); f.Name {
		case "kgRescued", "mealsServed", "peopleReached", "costPerMeal":
			out.Headlines = append(out.Headlines, shown)
		}
	}
	for _, g := range r.Gaps {
		switch {
		case g.Kind == impact.Example:
			out.Example = true
		case g.Detail == "":
			out.Gaps = append(out.Gaps, l.T(gapWords[g.Kind]))
		default:
			out.Gaps = append(out.Gaps, l.T(gapWords[g.Kind], l.Isolate(g.Detail)))
		}
	}
	var kg, meals []bar
	words := stepWords[r.Step]
	for _, span := range r.Spans {
		label := span.From.Format(words.layout)
		kg, meals = append(kg, bar{Label: label, amount: span.Kg}), append(meals, bar{Label: label, amount: span.Meals})
	}
	out.Charts = []barChart{newBarChart(l.T(words.kg), kg), newBarChart(l.T(words.meals), meals)}
	for _, rejected := range r.Rejections {
		label := l.T("No reason recorded")
		if rejected.Reason != "" {
			label = l.Term("reason", rejected.Reason)
		}
		out.Rejections = append(out.Rejections, bar{Label: label, Value: l.T("%s kg", grouped(rejected.Kg)), Size: percent(rejected.Kg, r.Rejections[0].Kg)})
	}
	return out
}

func (l *locale) figureValue(f impact.Figure) string {
	n, ok := f.Number()
	switch {
	case f.Method == impact.NotRecorded:
		return l.T("Not recorded")
	case !ok:
		return l.T("Under 10 each time")
	case f.Unit == "ratio":
		return l.Isolate(n.Shift(2).String() + "%")
	case f.Unit == "kg":
		return l.T("%s kg", grouped(n.InexactFloat64()))
	case f.Unit == "min":
		return l.T("%s minutes", grouped(n.InexactFloat64()))
	case f.Name == "costPerMeal":
		return l.Isolate(n.StringFixed(2) + " " + f.Unit)
	}
	return grouped(n.InexactFloat64())
}

// grouped writes 12,345.6 in either language, as the other pages' digits are.
func grouped(v float64) string { return message.NewPrinter(language.English).Sprint(number.Decimal(v)) }

// A barChart is laid out in per cent of its plot, so that it fills any width.
type barChart struct {
	Title string
	Bars  []bar
	// Scale has a bar for each line of the grid. It is nil if every amount is 0.
	Scale []bar
}

type bar struct {
	Label, Value           string
	X, Middle, Top         float64
	Width, Size            float64
	ShowsLabel, ShowsValue bool
	amount                 float64
}

func newBarChart(title string, bars []bar) barChart {
	c := barChart{Title: title, Bars: bars}
	var most float64
	for _, b := range bars {
		most = max(most, b.amount)
	}
	if most == 0 {
		return c
	}
	// The scale ends at a round number, whose half is round too.
	top := math.Pow(10, math.Floor(math.Log10(most)))
	top *= 2 * math.Ceil(most/top/2)
	for _, v := range []float64{0, top / 2, top} {
		c.Scale = append(c.Scale, bar{Label: short(v), Top: 100 - percent(v, top)})
	}
	slots := float64(len(bars))
	for i := range bars {
		b := &bars[i]
		b.Value, b.Size, b.Width = grouped(b.amount), percent(b.amount, top), min(percent(.7, slots), 14)
		b.Middle, b.Top = percent(float64(i)+.5, slots), 100-b.Size
		b.X = b.Middle - b.Width/2
		// A phone has room for about five labels.
		b.ShowsLabel, b.ShowsValue = i%((len(bars)+4)/5) == 0, len(bars) <= 7 && b.amount > 0
	}
	return c
}

// short keeps a number on the scale within its margin.
func short(v float64) string {
	suffix := ""
	for _, next := range strings.Fields("k M G T") {
		if v >= 10_000 || v >= 1000 && suffix != "" {
			v, suffix = v/1000, next
		}
	}
	return decimal.NewFromFloat(v).Round(2).String() + suffix
}

func percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(1e4*part/whole) / 100
}
