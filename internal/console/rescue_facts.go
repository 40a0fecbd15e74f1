package console

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A fact is one line of a record, for the template "record-facts", which leaves out an empty one.
type fact struct{ Label, Value string }

// A description is a record in words.
type description struct {
	Summary string
	Facts   []fact
	// findings are the ids that it keeps.
	findings []string
}

// describe reads a stored document, or the copy of one in the trail.
func (v *visit) describe(kind string, body []byte, orgs directory) (description, error) {
	switch kind {
	case humanitarian.KindOffer:
		return described(body, func(o *humanitarian.Offer) description {
			var facts []fact
			for _, item := range o.Items {
				facts = append(facts, fact{item.Name, v.joined(v.Kg(item.Kg), v.Term("storage", item.Storage), v.AllergensOf(item), item.Lot)})
			}
			return description{v.joined(o.Code, v.FoodsOf(o.Items), v.Term("state", o.State)), append(facts, v.pickupFacts(o, nil, orgs)...), o.Findings}
		})
	case humanitarian.KindClaim:
		return described(body, func(c *humanitarian.Claim) description {
			var facts []fact
			for _, line := range c.Lines {
				facts = append(facts, fact{v.T("Food %s", line.LineID), v.Kg(line.Kg)})
			}
			return description{Summary: v.T("Claimed by %s", orgs.Name(c.Claimant)), Facts: append(facts, v.claimFacts(c, orgs)...)}
		})
	case humanitarian.KindHandover:
		return described(body, func(h *humanitarian.Handover) description {
			return description{v.handoverWords(h, orgs), v.handoverFacts(h), h.Findings}
		})
	case humanitarian.KindDistribution:
		return described(body, func(d *humanitarian.Distribution) description {
			return description{v.T("Meals served by %s: %d", orgs.Name(d.Org), d.Meals), v.distributionFacts(d), d.Findings}
		})
	case rescue.KindRecall:
		return described(body, func(r *rescue.Recall) description {
			return description{Summary: v.T("Recall of %s", v.suspectWords(r.Suspect, orgs)), Facts: []fact{{v.T("Reason"), r.Reason}}}
		})
	}
	return description{Summary: kind}, nil
}

func described[T any](body []byte, describe func(*T) description) (description, error) {
	var doc T
	if err := json.Unmarshal(body, &doc); err != nil {
		return description{}, err
	}
	return describe(&doc), nil
}

// joined lists the words that are not empty.
func (l *locale) joined(words ...string) string {
	words = slices.DeleteFunc(words, func(w string) bool { return w == "" })
	for i := range words {
		words[i] = l.apart(words[i])
	}
	if l.IsArabic() && len(words) > 0 {
		words[0] = "\u200f" + words[0] // or else a list of nothing but isolates would read from the left
	}
	return l.List(words)
}

// apart lets text of either direction keep its own inside an Arabic sentence.
func (l *locale) apart(text string) string {
	if l.IsArabic() {
		return "\u2068" + text + "\u2069"
	}
	return text
}

// FoodsOf names the first few items.
func (l *locale) FoodsOf(items []humanitarian.Item) string {
	const most = 3
	var names []string
	for _, item := range items[:min(len(items), most)] {
		names = append(names, l.apart(item.Name)+" "+l.Kg(item.Kg))
	}
	if len(items) > most {
		names = append(names, "…")
	}
	return l.joined(names...)
}

func (l *locale) placeOf(s humanitarian.Site) string { return l.joined(s.Name, s.Admin2, s.Admin1) }

func (v *visit) pickupFacts(o *humanitarian.Offer, claim *humanitarian.Claim, orgs directory) []fact {
	var needs []string
	for _, need := range o.Needs {
		needs = append(needs, v.Term("need", need))
	}
	facts := []fact{
		{v.T("Donor"), orgs.Name(o.Donor)}, {v.T("Place"), v.placeOf(o.Site)},
		{v.T("Ready from"), v.moment(timeOf(o.Window.From))}, {v.T("To be fetched by"), v.moment(timeOf(o.Window.To))},
		{v.T("Whoever fetches it needs"), v.List(needs)}, {v.T("Temperature"), v.readingsOf(o.Readings, "")}, {v.T("Note"), o.Note},
	}
	if claim != nil {
		facts = append(facts, v.claimFacts(claim, orgs)...)
	}
	return facts
}

func (v *visit) claimFacts(c *humanitarian.Claim, orgs directory) []fact {
	return []fact{
		{v.T("Claimant"), orgs.Name(c.Claimant)}, {v.T("Pickup promised by"), v.moment(timeOf(c.PickupBy))},
		{v.T("Carrier"), orgs.Name(c.Transporter)}, {v.T("Vehicle"), v.Term("vehicle", c.Vehicle)}, {v.T("The claimant's note"), c.Note},
	}
}

// readingsOf lists those that were really taken: of one line, or of all.
func (l *locale) readingsOf(readings []humanitarian.Reading, line string) string {
	var taken []string
	for _, r := range readings {
		if r.Method != humanitarian.NotMeasured && (line == "" || r.LineID == line) {
			taken = append(taken, l.Temp(r.TempC))
		}
	}
	return l.List(taken)
}

func (v *visit) handoverFacts(h *humanitarian.Handover) (facts []fact) {
	for _, line := range h.Lines {
		words := v.T("accepted %s", v.Kg(line.KgAccepted))
		if line.KgRejected > 0 {
			words = v.joined(v.T("%s, and turned away %s", words, v.Kg(line.KgRejected)), v.Term("reason", line.Reason))
		}
		facts = append(facts, fact{v.T("Food %s", line.LineID), v.joined(words, cmp.Or(v.readingsOf(h.Readings, line.LineID), v.Term("method", humanitarian.NotMeasured)))})
	}
	return append(facts, fact{v.T("Date"), v.moment(timeOf(h.At))}, fact{v.T("Checked by"), v.Term("checker", h.CheckedBy)}, fact{v.T("Note"), h.Note})
}

func (v *visit) distributionFacts(d *humanitarian.Distribution) []fact {
	weight := func(kg *float64) string {
		if kg == nil {
			return ""
		}
		return v.Number(*kg)
	}
	whole := func(n *int) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(*n)
	}
	money := func(m *humanitarian.Money) string {
		if m == nil {
			return ""
		}
		return m.Amount + " " + m.Currency
	}
	count := func(c humanitarian.Count) string {
		return strings.Replace(c.String(), humanitarian.Few.String(), v.T("Under 10"), 1)
	}
	people, cost := cmp.Or(d.People, new(humanitarian.People)), cmp.Or(d.Cost, new(humanitarian.Cost))
	return []fact{
		{v.T("Date"), d.Date}, {v.T("Place"), v.placeOf(d.Site)}, {v.T("Meals or parcels"), strconv.Itoa(d.Meals)}, {v.T("Served as"), v.Term("form", d.Form)},
		{v.T("People"), count(people.Total)}, {v.T("Children"), count(people.Children)}, {v.T("Adults"), count(people.Adults)}, {v.T("Older people"), count(people.OlderAdults)},
		{v.T("All food used, kg"), weight(d.KgUsed)}, {v.T("Of that, rescued, kg"), weight(d.KgRescuedUsed)},
		{v.T("Cost of food"), money(cost.Food)}, {v.T("Cost of transport"), money(cost.Transport)}, {v.T("Cost of staff"), money(cost.Staff)}, {v.T("Cost of energy"), money(cost.Energy)},
		{v.T("Volunteers' minutes"), whole(d.VolunteerMinutes)}, {v.T("Food safety incidents"), whole(d.SafetyIncidents)}, {v.T("Note"), d.Note},
	}
}
