package conformance

import (
	"slices"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func checkOffer(c *checker, o *humanitarian.Offer) {
	lines := make([]string, len(o.Items))
	for i := range o.Items {
		lines[i] = o.LineID(i)
	}
	c.checkLineIDs("items", lines)
	c.checkReadings(o.Readings, lines)
	from, errFrom := o.Window.From.Value()
	to, errTo := o.Window.To.Value()
	if errFrom == nil && errTo == nil && !to.After(from) {
		c.errorf(at("window", "to"), "the window must close after it opens, at %s", o.Window.From)
	}
}

func checkOfferClaim(c *checker, claim *humanitarian.Claim) {
	lines := make([]string, len(claim.Lines))
	for i, line := range claim.Lines {
		lines[i] = line.LineID
	}
	c.checkLineIDs("lines", lines)
}

func checkHandover(c *checker, h *humanitarian.Handover) {
	lines := make([]string, len(h.Lines))
	for i, line := range h.Lines {
		lines[i] = line.LineID
	}
	c.checkLineIDs("lines", lines)
	c.checkReadings(h.Readings, lines)
	if want := humanitarian.OutcomeOf(h.Lines); h.Outcome != want {
		c.errorf(at("outcome"), "the lines add up to %q, not %q", want, h.Outcome)
	}
}

func checkDistribution(c *checker, d *humanitarian.Distribution) {
	if d.KgUsed != nil && d.KgRescuedUsed != nil && *d.KgRescuedUsed > *d.KgUsed {
		c.errorf(at("kgRescuedUsed"), "this is part of kgUsed, so it cannot be more than %v", *d.KgUsed)
	}
	if d.Meals > 0 && !humanitarian.CountOf(d.Meals).Shown() {
		c.warnf(at("meals"), "so few meals show that fewer than ten people came")
	}
	if d.People == nil {
		return
	}
	if _, changed := d.People.Suppressed(d.Meals); changed {
		c.warnf(at("people"), "a count under ten follows from the others by subtraction; leave out a second count")
	}
}

func (c *checker) checkLineIDs(member string, ids []string) {
	seen := make(map[string]bool, len(ids))
	for i, id := range ids {
		if seen[id] {
			c.errorf(at().item(member, i).to("lineId"), "line %q comes twice", id)
		}
		seen[id] = true
	}
}

func (c *checker) checkReadings(readings []humanitarian.Reading, lines []string) {
	lines = slices.Sorted(slices.Values(lines))
	for i, r := range readings {
		if _, ok := slices.BinarySearch(lines, r.LineID); !ok && r.LineID != "" {
			c.warnf(at().item("readings", i).to("lineId"), "there is no line %q here, so this reading counts for nothing", r.LineID)
		}
	}
}
