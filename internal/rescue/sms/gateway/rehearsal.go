package gateway

import (
	"context"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
)

// A Part is one of the two phones in a rehearsal.
type Part string

// The parts.
const (
	Shop     Part = "donor"
	FoodBank Part = "receiver"
)

// These numbers are set aside for fiction.
var phones = map[Part]string{Shop: "+12025550101", FoodBank: "+12025550102"}

// A Line is a message from or to one of the phones.
type Line struct {
	Part Part
	Text string
	// Inbound is a reply or a notice.
	Inbound bool
}

// A Rehearsal is how some messages would go.
type Rehearsal struct {
	Lines []Line
	// Next is a message that takes the food a step further, until it has been served.
	Next *Line
}

// Send implements Sender.
func (r *Rehearsal) Send(_ context.Context, _, to, text string) error {
	for part, phone := range phones {
		if phone == to {
			r.Lines = append(r.Lines, Line{part, text, true})
		}
	}
	return nil
}

// Rehearse puts a script through a real gateway on an empty store, a message a
// minute from start. A longer script gets the same replies as far as it is the same.
func Rehearse(ctx context.Context, empty Store, start time.Time, language string, script []Line) (*Rehearsal, error) {
	now, r := start, new(Rehearsal)
	g := New(rescue.NewRepeatable(empty, func() time.Time { return now }), empty)
	// One transaction waits for the disk only once.
	return r, g.program.Change(ctx, rescue.Operator, func(d *rescue.Desk) (err error) {
		ctx := d.Context()
		if err := g.cast(d, language); err != nil {
			return err
		}
		for _, line := range script {
			reply, err := g.Receive(ctx, Incoming{From: phones[line.Part], Text: line.Text})
			if err != nil {
				return err
			}
			r.Lines = append(r.Lines, line, Line{line.Part, reply, true})
			if err := g.Flush(ctx, r); err != nil {
				return err
			}
			now = now.Add(time.Minute)
		}
		r.Next, err = next(&d.View)
		return err
	})
}

func (g *Gateway) cast(d *rescue.Desk, language string) error {
	shop, bank, area := "Example shop", "Example food bank", "Example town"
	if language == "ar" {
		shop, bank, area = "متجر تجريبي", "بنك طعام تجريبي", "بلدة تجريبية"
	}
	for part, o := range map[Part]rescue.Organization{
		Shop:     {Name: shop, Roles: []humanitarian.Role{humanitarian.Donor}},
		FoodBank: {Name: bank, Roles: []humanitarian.Role{humanitarian.FoodBank}},
	} {
		o.ID, o.Language, o.Site = "org:example."+string(part), language, &humanitarian.Site{Country: "ZZ", Admin1: area}
		if _, err := d.PutOrganization(o); err != nil {
			return err
		}
		if _, err := g.Register(d.Context(), d.Actor, Number{Phone: phones[part], Org: o.ID}); err != nil {
			return err
		}
	}
	return nil
}

var safeReadings = map[humanitarian.Storage]float64{humanitarian.Ambient: 22, humanitarian.Chilled: 4, humanitarian.Frozen: -19, humanitarian.HotHeld: 66}

// next goes by the offer that has come furthest.
func next(v *rescue.View) (*Line, error) {
	for _, state := range []humanitarian.State{humanitarian.Delivered, humanitarian.Claimed, humanitarian.Offered} {
		offers, err := rescue.All[humanitarian.Offer](v, rescue.Query{States: []humanitarian.State{state}, Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(offers) == 0 {
			continue
		}
		o := offers[0]
		switch state {
		case humanitarian.Offered:
			return &Line{Part: FoodBank, Text: "CLAIM " + o.Code + " ALL"}, nil
		case humanitarian.Claimed:
			return &Line{Part: FoodBank, Text: fmt.Sprintf("HAND %s %s T%v", o.Code, reply.Kilos(totalKg(o)), safeReadings[o.Items[0].Storage])}, nil
		}
		if served, err := rescue.All[humanitarian.Distribution](v, rescue.Query{Limit: 1}); len(served) > 0 || err != nil {
			return nil, err
		}
		return &Line{Part: FoodBank, Text: "DIST 90 MEALS 80 PEOPLE " + reply.Kilos(totalKg(o)) + "KG"}, nil
	}
	return &Line{Part: Shop, Text: fmt.Sprintf("%s 36KG YOGURT C T4 UB%s", sms.Offer, v.Now.AddDate(0, 0, 3).Format("0201"))}, nil
}
