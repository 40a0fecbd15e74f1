package gateway

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
)

// A source is who has a line of an offer for the sender to take, and how much.
type source struct {
	line int
	org  string
	kg   float64
}

func (e *errand) hand() (*reply.Reply, error) {
	o, lines, err := e.find(e.m.Offer)
	if err != nil {
		return nil, err
	}
	from, err := e.source(o, lines)
	if err != nil {
		return nil, err
	}
	line := humanitarian.HandoverLine{LineID: o.LineID(from.line), KgAccepted: *e.m.KgAccepted, KgRejected: *cmp.Or(e.m.KgRejected, new(0.0))}
	if line.KgRejected > 0 {
		line.Reason = e.m.Reason
	}
	total := decimal.NewFromFloat(line.KgAccepted).Add(decimal.NewFromFloat(line.KgRejected))
	failed := e.m.Findings(o.Items[from.line].Storage)
	switch {
	case total.IsZero():
		return nil, refuse(reply.Faults[sms.NoReason], reply.Facts{Example: "HAND " + e.m.Offer + " 0 REJ " + reply.Kilos(from.kg) + " PACK T?", Command: sms.Hand})
	case total.GreaterThan(decimal.NewFromFloat(from.kg)):
		return nil, refuse(reply.TooMuch, reply.Facts{Code: o.Code, Kg: from.kg})
	case e.m.Readings == nil: // for ambient food too: a handover is not valid without one
		return nil, refuse(reply.NoReading, reply.Facts{Example: e.withReading(), Command: sms.Hand})
	case failed != nil && line.KgAccepted > 0:
		line.KgAccepted, line.KgRejected, line.Reason = 0, total.InexactFloat64(), humanitarian.TempOutOfRange
	}
	h := &humanitarian.Handover{
		Profile: humanitarian.Profile, Kind: humanitarian.KindHandover, ID: e.NewID("ho"), Offer: o.ID, From: from.org, To: e.org.ID,
		At: e.Stamp(e.Now), Site: e.org.Site, Readings: e.readings(line.LineID), Lines: []humanitarian.HandoverLine{line},
	}
	h.Outcome = humanitarian.OutcomeOf(h.Lines)
	vetted, err := rescue.Vet(h)
	if err != nil {
		return nil, err
	}
	added, err := e.AddHandover(vetted)
	if err != nil {
		return nil, err
	}
	f := reply.Facts{Code: o.Code, Kg: line.KgAccepted, Rejected: line.KgRejected, Finding: firstFinding(added.Findings, humanitarian.Block)}
	switch {
	case failed != nil:
		f.Finding = failed[0]
		return reply.Say(reply.TurnedAway, f), nil
	case f.Finding != "" && line.KgAccepted > 0:
		return reply.Say(reply.DoNotServe, f), nil
	case line.KgRejected > 0:
		return reply.Say(reply.HandedInPart, f), nil
	}
	if f.Finding = firstFinding(added.Findings, humanitarian.Warn); f.Finding != "" {
		return reply.Say(reply.HandedBut, f), nil
	}
	return reply.Say(reply.Handed, f), nil
}

// source finds the one line, of those named, that the sender can still receive.
// If there are several, no guess is made: each has its own weight and reading.
func (e *errand) source(o *humanitarian.Offer, lines []int) (source, error) {
	claim, err := e.ClaimOn(o)
	switch {
	case err != nil:
		return source{}, err
	case o.Donor == e.org.ID:
		return source{}, refuse(reply.OwnOffer, reply.Facts{Code: o.Code})
	case claim == nil || !o.State.Leads(humanitarian.Collected) && !slices.Contains(inCustody, o.State):
		return source{}, refuse(reply.Stands[o.State], reply.Facts{Code: o.Code})
	}
	custody, err := e.Custody(o)
	if err != nil {
		return source{}, err
	}
	var (
		found    source
		possible []int
		fetches  = e.org.ID == claim.Claimant || e.org.ID == claim.Transporter
	)
	for _, i := range lines {
		id := o.LineID(i)
		s := source{i, o.Donor, custody.Waiting(id)}
		switch carried := custody.Held(claim.Transporter, id); {
		case !fetches: // a kitchen that the claimant passes food on to
			s = source{i, claim.Claimant, custody.Held(claim.Claimant, id)}
		case claim.Transporter != "" && e.org.ID != claim.Transporter && carried > 0:
			s = source{i, claim.Transporter, carried}
		}
		if s.kg > 0 {
			found, possible = s, append(possible, i)
		}
	}
	switch {
	case !fetches && (possible == nil || !e.org.Receives()):
		return source{}, refuse(reply.NotYours, reply.Facts{Code: o.Code})
	case possible == nil:
		return source{}, refuse(reply.NothingLeft, reply.Facts{Code: o.Code})
	case len(possible) > 1:
		return source{}, refuse(reply.WhichLine, reply.Facts{Code: o.Code, Text: lineList(o, possible)})
	}
	return found, nil
}

var inCustody = []humanitarian.State{humanitarian.Collected, humanitarian.Delivered, humanitarian.Distributed}

// withReading is the sender's message with a gap for the temperature. A figure
// there would be sent back by someone without a thermometer.
func (e *errand) withReading() string {
	text := "HAND " + e.m.Offer + " " + reply.Kilos(*e.m.KgAccepted)
	if e.m.KgRejected != nil {
		code := e.m.ReasonCode
		if e.m.Reason == humanitarian.OtherReason {
			code = "OTHER"
		}
		text += " REJ " + reply.Kilos(*e.m.KgRejected) + " " + code
	}
	return text + " T?"
}
