package rescue_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

var sequences = flag.Int("sequences", 15, "how many seeded sequences of operations to try")

// The sums here are in whole grams, and know nothing of rescue.Custody.
func TestNoSequenceYieldsMoreThanWasOffered(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range uint64(*sequences) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &world{rig: newRig(t), Rand: rand.New(rand.NewPCG(seed, 6)), offered: map[string]int{}}
			for range 80 {
				var name string
				var outcome error
				// The transaction is kept even after a refusal, which must have changed nothing.
				must(t, w.as(chief, func(d *rescue.Desk) error {
					name, outcome = w.act(d)
					w.check(&d.View)
					return nil
				}))
				refusal, ok := errors.AsType[*rescue.Error](outcome)
				if ok {
					name += " " + string(refusal.Code)
				} else {
					must(t, outcome)
				}
				outcomes[name]++
			}
		})
	}
	t.Log(outcomes)
	for _, name := range []string{"claim", "claim too_much", "hand over", "hand over too_much", "backfill", "move", "void", "void in_use", "correct", "correct too_much"} {
		if outcomes[name] == 0 {
			t.Errorf("no sequence came to %q", name)
		}
	}
}

type world struct {
	*rig
	*rand.Rand
	// offered has the grams of each line of each first offer.
	offered map[string]int
}

func grams(kg float64) int { return int(math.Round(kg * 1000)) }

func pick[T any](w *world, values ...T) T { return values[w.IntN(len(values))] }

func (w *world) some(kg float64) float64 {
	return float64(pick(w, grams(kg), grams(kg), grams(kg)/2, grams(kg)/3, grams(kg)/10, grams(kg)+1)) / 1000
}

func stored[T rescue.Document](w *world, v *rescue.View) []*T {
	docs, err := rescue.All[T](v, rescue.Query{})
	must(w.t, err)
	return docs
}

func (w *world) act(d *rescue.Desk) (string, error) {
	offers, handovers := stored[h.Offer](w, &d.View), stored[h.Handover](w, &d.View)
	roll := w.IntN(100)
	if len(offers) == 0 || roll < 6 {
		o := w.offer(pick(w, 0.3, 10, 36.6), pick(w, 0.7, 18))
		w.offered[o.ID+"/1"], w.offered[o.ID+"/2"] = grams(o.Items[0].Kg), grams(o.Items[1].Kg)
		return "offer", addAny(d, o)
	}
	o := pick(w, offers[max(0, len(offers)-4):]...)
	i := w.IntN(len(o.Items))
	receiver := pick(w, bank, school, van)
	switch {
	case roll < 25:
		c := w.claim(o.ID, receiver)
		c.Lines, c.Transporter = []h.ClaimLine{{LineID: o.LineID(i), Kg: w.some(o.Items[i].Kg)}}, van
		return "claim", addAny(d, c)
	case roll < 75:
		kg := o.Items[i].Kg
		sent := w.handover(o.ID, pick(w, shop, shop, bank, school, van), receiver, line(o.LineID(i), pick(w, w.some(kg), w.some(kg/2), 0), pick(w, 0, 0, w.some(kg/2))))
		if sent.Leg = w.IntN(3); roll < 68 {
			return "hand over", addAny(d, sent)
		}
		return "backfill", add(sent, d.BackfillHandover)
	case roll < 81:
		_, err := d.Move(o.ID, pick(w, append(o.State.Next(), h.Offered)...), rescue.AnyVersion, "")
		return "move", err
	case roll < 84:
		w.now = w.now.Add(pick(w, time.Hour, 3*time.Hour))
		return "wait", nil
	case roll < 87 || len(handovers) == 0:
		target := pick(w, [2]string{h.KindOffer, o.ID}, [2]string{h.KindClaim, o.Claim})
		_, err := d.Void(target[0], target[1], "a slip")
		return "void", err
	case roll < 93:
		_, err := d.Void(h.KindHandover, pick(w, handovers...).ID, "a slip")
		return "void", err
	}
	wrong := pick(w, handovers...)
	wrong.Lines[0].KgAccepted = w.some(2 * wrong.Lines[0].KgAccepted)
	wrong.To, wrong.Outcome = pick(w, wrong.To, receiver), h.OutcomeOf(wrong.Lines)
	return "correct", correctAt(d, wrong)
}

func (w *world) check(v *rescue.View) {
	first, listed := map[string]string{}, map[string]int{}
	for _, o := range stored[h.Offer](w, v) {
		first[o.ID] = cmp.Or(o.RemainderOf, o.ID)
		for i, item := range o.Items {
			listed[first[o.ID]+"/"+o.LineID(i)] += grams(item.Kg)
		}
	}
	// Reports count leg 1 as rescued, and every leg's rejections.
	fetched, rejected, held := map[string]int{}, map[string]int{}, map[string]int{}
	for _, done := range stored[h.Handover](w, v) {
		for _, l := range done.Lines {
			key, moved := first[done.Offer]+"/"+l.LineID, grams(l.KgAccepted)+grams(l.KgRejected)
			rejected[key] += grams(l.KgRejected)
			held[done.To+" "+key] += grams(l.KgAccepted)
			if done.Leg == 1 {
				fetched[key] += moved
			} else {
				held[done.From+" "+key] -= moved
			}
		}
	}
	for what, sums := range map[string]map[string]int{"listed": listed, "accepted and rejected": fetched, "rejected": rejected} {
		for key, sum := range sums {
			if sum > w.offered[key] {
				w.t.Fatalf("%s: %d g %s, of %d g offered", key, sum, what, w.offered[key])
			}
		}
	}
	for key, sum := range held {
		if sum < 0 {
			w.t.Fatalf("%s has handed on %d g more than it got", key, -sum)
		}
	}
}
