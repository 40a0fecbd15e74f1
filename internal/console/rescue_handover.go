package console

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// handedOverIn are the states in which food can change hands.
var handedOverIn = []humanitarian.State{humanitarian.Claimed, humanitarian.Collected, humanitarian.Delivered, humanitarian.Distributed}

func handoverPath(offer, from string) string {
	return offerPath(offer) + "/handover?from=" + url.QueryEscape(from)
}

// stockOf returns the items that an organization has, at the weights that it has.
func stockOf(o *humanitarian.Offer, custody *rescue.Custody, org string) (items []humanitarian.Item) {
	for i, item := range o.Items {
		item.LineID = o.LineID(i)
		if item.Kg = custody.Held(org, item.LineID); org == o.Donor {
			item.Kg = custody.Waiting(item.LineID)
		}
		if item.Kg > 0 {
			items = append(items, item)
		}
	}
	return items
}

// holders returns those who have some of an offer's food, the donor first.
func holders(o *humanitarian.Offer, custody *rescue.Custody) []string {
	orgs := []string{o.Donor}
	for _, h := range custody.Handovers {
		if !slices.Contains(orgs, h.To) {
			orgs = append(orgs, h.To)
		}
	}
	return slices.DeleteFunc(orgs, func(org string) bool { return stockOf(o, custody, org) == nil })
}

// mayTake decides only whether a button is shown. The desk has the last word.
func (v *visit) mayTake(o *humanitarian.Offer, claim *humanitarian.Claim, giver string) bool {
	if me := v.member.ID; giver == o.Donor || giver == claim.Transporter {
		return me == claim.Claimant || me == claim.Transporter
	}
	return v.member.Receives() && v.member.ID != o.Donor && v.member.ID != claim.Claimant
}

func handoverForm(f *form, r *rescue.View) error {
	v, query := f.v, f.v.URL.Query()
	o, err := r.Offer(v.PathValue("id"))
	if err != nil {
		return err
	}
	orgs, err := directoryOf(r)
	if err != nil {
		return err
	}
	custody, err := r.Custody(o)
	if err != nil {
		return err
	}
	h := &humanitarian.Handover{
		Profile: humanitarian.Profile, Kind: humanitarian.KindHandover, ID: r.NewID("ho"), Offer: o.ID, At: r.Stamp(r.Now),
		From: cmp.Or(query.Get("from"), o.Donor), To: cmp.Or(query.Get("to"), v.member.ID),
	}
	stock := stockOf(o, custody, h.From)
	if stock == nil || !slices.Contains(handedOverIn, o.State) {
		return rescue.Errorf(rescue.IllegalMove, "the offer is %s, and %s has none of it to hand over", o.State, orgs.Name(h.From))
	}
	f.Title, f.Submit, f.Back = v.T("Handover of %s", o.Code), v.T("Record the handover"), offerPath(o.ID)
	f.Lead = v.T("From %s to %s. Check each food before you take it.", orgs.Name(h.From), orgs.Name(h.To))
	var temperature *field
	for i := range stock {
		temperature = cmp.Or(temperature, f.handoverLine(h, &stock[i]))
	}
	if h.Lines == nil {
		f.Groups[0].Fields[0].fault(v.T("Give a weight above 0."))
	}
	f.group(v.T("The check"))
	f.handoverMethod(h, temperature)
	chooseTerm(f, "checkedBy", v.T("Checked by"), "checker", &h.CheckedBy)
	f.note(&h.Note)
	h.Outcome = humanitarian.OutcomeOf(h.Lines)

	f.save = func(d *rescue.Desk) (string, error) {
		recorded, err := added(h, d.AddHandover)
		if err != nil {
			return "", err
		}
		return f.Back + "?done=handover", f.warnOfBlocks(&d.View, h, recorded.Findings)
	}
	return nil
}

// handoverLine asks about one item, and returns the field for its temperature.
func (f *form) handoverLine(h *humanitarian.Handover, item *humanitarian.Item) *field {
	line := humanitarian.HandoverLine{LineID: item.LineID, KgAccepted: item.Kg}
	f.group("").Item = item
	accepted := f.lineFields(&line, mostKg)
	if decimal.NewFromFloat(line.KgAccepted).Add(decimal.NewFromFloat(line.KgRejected)).GreaterThan(decimal.NewFromFloat(item.Kg)) {
		accepted.fault(f.v.T("Accepted and turned away come to more than the %s that there is.", f.v.Kg(item.Kg)))
	}
	var celsius *float64
	temperature := f.degrees("tempC/"+item.LineID, &celsius)
	if line.KgAccepted+line.KgRejected > 0 {
		if h.Lines = append(h.Lines, line); celsius != nil {
			h.Readings = append(h.Readings, humanitarian.Reading{At: h.At, TempC: *celsius, LineID: item.LineID})
		}
	}
	return temperature
}

func (f *form) lineFields(line *humanitarian.HandoverLine, most float64) (accepted *field) {
	accepted = f.kilograms("accepted/"+line.LineID, f.v.T("Accepted, kg"), &line.KgAccepted, most)
	f.kilograms("rejected/"+line.LineID, f.v.T("Turned away, kg"), &line.KgRejected, most)
	reason := chooseTerm(f, "reason/"+line.LineID, f.v.T("Why turned away?"), "reason", &line.Reason)
	if line.KgRejected > 0 {
		reason.needed()
	} else if line.Reason != "" {
		reason.fault(f.v.T("Say how much was turned away, or take out the reason."))
	}
	return accepted
}

// handoverMethod never makes up a reading: that none was taken has to be said.
func (f *form) handoverMethod(h *humanitarian.Handover, temperature *field) {
	var method humanitarian.Method
	how := chooseTerm(f, "method", f.v.T("Measured with"), "method", &method).required()
	for i := range h.Readings {
		h.Readings[i].Method = method
	}
	switch unmeasured := method == humanitarian.NotMeasured; {
	case unmeasured && h.Readings != nil:
		how.fault(f.v.T("You gave a temperature. Say how it was taken."))
	case unmeasured:
		h.Readings = []humanitarian.Reading{{At: h.At, Method: method}}
	case h.Readings == nil:
		temperature.fault(f.v.T("Give a temperature, or say below that none was taken."))
	}
}

// warnOfBlocks turns the form down if it accepts food that a rule blocks, until
// those very findings have been seen and overridden.
func (f *form) warnOfBlocks(r *rescue.View, h *humanitarian.Handover, findings []humanitarian.Finding) (err error) {
	var blocks []humanitarian.Finding
	var lines []string
	for _, finding := range findings {
		if finding.Severity == humanitarian.Block && slices.ContainsFunc(h.Lines, func(l humanitarian.HandoverLine) bool { return l.LineID == finding.LineID && l.KgAccepted > 0 }) {
			blocks, lines = append(blocks, finding), append(lines, finding.LineID)
		}
	}
	seen := strings.Join(append(pack.IDs(blocks), lines...), " ")
	if blocks == nil || f.v.PostFormValue("override") == seen {
		return nil
	}
	if f.Findings, err = f.v.findingViews(r, blocks); err != nil {
		return err
	}
	for _, g := range f.Groups {
		if g.Item != nil && slices.Contains(lines, g.Item.LineID) {
			g.Fields[0].fault(f.v.T("Not safe to accept."))
		}
	}
	f.Override = seen
	return &rebuff{Message: f.v.T("Do not accept this food. Nothing is saved yet: put its weight under “Turned away”.")}
}

func (v *visit) handoverWords(h *humanitarian.Handover, orgs directory) string {
	var accepted, rejected decimal.Decimal
	for _, line := range h.Lines {
		accepted, rejected = accepted.Add(decimal.NewFromFloat(line.KgAccepted)), rejected.Add(decimal.NewFromFloat(line.KgRejected))
	}
	words := v.T("%s accepted %s from %s", orgs.Name(h.To), v.Kg(accepted.InexactFloat64()), orgs.Name(h.From))
	if rejected.IsPositive() {
		return v.T("%s, and turned away %s", words, v.Kg(rejected.InexactFloat64()))
	}
	return words
}
