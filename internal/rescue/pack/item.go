package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A line is an item as one document saw it.
type line struct {
	*h.Item
	id        string
	moment    document.Timestamp
	audiences []h.Audience
	// temperatures are those that were really taken.
	temperatures []float64
}

// Offer judges each item as it will be when the pickup window opens.
func (s *Set) Offer(o *h.Offer) (findings []h.Finding) {
	taken := temperatures(o.Readings)
	// A reading that names no line is of them all, if they are all kept alike.
	var load []float64
	if !slices.ContainsFunc(o.Items, func(item h.Item) bool { return item.Storage != o.Items[0].Storage }) {
		load = taken[""]
	}
	for i := range o.Items {
		id := o.LineID(i)
		findings = append(findings, s.judge(&line{&o.Items[i], id, o.Window.From, nil, slices.Concat(taken[id], load)})...)
	}
	return findings
}

// Handover judges the lines that were handed over, accepted or not, by the
// handover's own readings. It needs the offer, and passes over a line that the
// offer does not have: the caller must refuse such a handover.
func (s *Set) Handover(ho *h.Handover, o *h.Offer) (findings []h.Finding) {
	taken := temperatures(ho.Readings)
	for _, l := range ho.Lines {
		item := o.Line(l.LineID)
		if item == nil {
			continue
		}
		findings = append(findings, s.judge(&line{item, l.LineID, ho.At, ho.Audiences, taken[l.LineID]})...)
		if item.Storage != h.Ambient && l.KgAccepted > 0 && taken[l.LineID] == nil {
			findings = append(findings, h.Finding{
				Rule: h.RuleTempNotRecorded, Severity: h.Block, LineID: l.LineID,
				Detail: fmt.Sprintf("%s is %s and was accepted with no temperature for its line", item.Name, spoken(item.Storage)),
			})
		}
	}
	return findings
}

func temperatures(readings []h.Reading) map[string][]float64 {
	if len(readings) == 0 {
		return nil
	}
	taken := make(map[string][]float64)
	for _, r := range readings {
		if r.Method != h.NotMeasured {
			taken[r.LineID] = append(taken[r.LineID], r.TempC)
		}
	}
	return taken
}

func (s *Set) judge(l *line) (findings []h.Finding) {
	for i := range s.rules {
		if r := &s.rules[i]; selects(r, l.Item) && concerns(r, l.audiences) {
			if fault := l.fault(r); fault != "" {
				findings = record(findings, r, l.Name+" "+fault, l.id)
			}
		}
	}
	return findings
}

func selects(r *h.Rule, item *h.Item) bool {
	switch r.Applies {
	case h.AnyItem:
		return true
	case h.ChilledItem:
		return item.Storage == h.Chilled
	case h.FrozenItem:
		return item.Storage == h.Frozen
	case h.HotItem:
		return item.Storage == h.HotHeld
	case h.CookedItem:
		// Food with a time of cooking is cooked, whether or not the flag was set.
		return item.Cooked || item.CookedAt != ""
	}
	return false
}

func concerns(r *h.Rule, audiences []h.Audience) bool {
	return r.AudienceGroup == "" || r.AudienceGroup == h.Everyone || slices.Contains(audiences, r.AudienceGroup)
}

// fault says how the line breaks a rule, or nothing if it does not.
func (l *line) fault(r *h.Rule) string {
	switch r.Kind {
	case h.TemperatureRule:
		// Cooling food again does not undo a warm spell, so every reading counts.
		for _, t := range l.temperatures {
			if how := outside(t, &r.Check); how != "" {
				return fmt.Sprintf("was at %v °C, %s °C", t, how)
			}
		}
	case h.TimeRule:
		if l.Storage != h.Ambient || l.CookedAt == "" {
			break
		}
		cooked, errCooked := l.CookedAt.Value()
		now, errNow := l.moment.Value()
		if hours := now.Sub(cooked).Hours(); cmp.Or(errCooked, errNow) == nil && hours > *r.Check.Max {
			return fmt.Sprintf("has stood for %s h since cooking, over the limit of %v h", figure(hours), *r.Check.Max)
		}
	case h.DateMarkRule:
		if m := l.DateMark; m != nil && m.Kind == r.Check.DateKind && m.Date < h.Day(l.moment) {
			return fmt.Sprintf("is past its %s date, %s", strings.ReplaceAll(m.Kind, "_", "-"), m.Date)
		}
	case h.AllergenRule:
		if slices.Contains(l.Allergens, h.Unlabelled) {
			return "has no list of allergens"
		}
	case h.FoodClassRule:
		if slices.Contains(l.FoodClasses, r.Check.FoodClass) {
			return "counts as " + spoken(r.Check.FoodClass)
		}
	}
	return ""
}
