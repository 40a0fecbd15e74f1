package rescue

import (
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// An offer is one at a desk: the document and the row that it is stored in.
type offer struct {
	*humanitarian.Offer
	record *Record
}

// isHistory reports whether the offer was never on the board, so that nobody was told of it.
func (o offer) isHistory() bool { return o.Code == "" }

// Offer returns the offer with an id or a short code.
func (v *View) Offer(name string) (*humanitarian.Offer, error) {
	o, err := v.offer(name)
	if !Is(err, NotFound) {
		return o.Offer, err
	}
	switch r, failure := v.store.RecordByCode(v.ctx, strings.ToUpper(name)); {
	case failure != nil:
		return nil, failure
	case r != nil:
		return Get[humanitarian.Offer](v, r.ID)
	}
	return nil, err
}

func (v *View) offer(id string) (offer, error) {
	r, o, err := load[humanitarian.Offer](v, id)
	return offer{o, r}, err
}

// AddOffer lists an offer, unless a rule blocks it.
func (d *Desk) AddOffer(v Vetted[humanitarian.Offer]) (Added[humanitarian.Offer], error) {
	return d.addOffer(v, false)
}

// BackfillOffer is like AddOffer, for one that may be history. If its window
// has closed it is stored as expired, and nobody is told. No recall refuses it
// then, since tracing needs it.
func (d *Desk) BackfillOffer(v Vetted[humanitarian.Offer]) (Added[humanitarian.Offer], error) {
	return d.addOffer(v, !instant(v.doc.Window.To).After(d.Now))
}

func (d *Desk) addOffer(v Vetted[humanitarian.Offer], past bool) (added Added[humanitarian.Offer], err error) {
	o := offer{new(*v.doc), &Record{Fingerprint: v.fingerprint}}
	if err := d.mustActFor(o.Donor, "offer its food"); err != nil {
		return added, err
	}
	if added, err = seen(d, o.ID, v); added.Repeated || err != nil {
		return added, err
	}
	o.State, o.Version, o.Listing = humanitarian.Offered, 1, humanitarian.Listing{}
	if added.Findings, err = d.judge(o.Offer); err != nil {
		return added, err
	}
	if o.Recalled, err = d.recalled(o.Offer); err != nil {
		return added, err
	}
	refusal := blocked(added.Findings)
	for _, line := range o.Recalled {
		added.Findings = append(added.Findings, recallFinding(line))
	}
	if refusal != nil || !past && o.Recalled != nil {
		return added, blocked(added.Findings)
	}
	added.Doc = o.Offer
	if past {
		o.State = humanitarian.Expired
		return added, d.putOffer(o)
	}
	if o.CreatedAt == "" || instant(o.CreatedAt).After(d.Now) {
		o.CreatedAt = d.Stamp(d.Now)
	}
	return added, d.list(o)
}

// judge holds an offer against the packs, and notes the findings in it.
func (d *Desk) judge(o *humanitarian.Offer) ([]humanitarian.Finding, error) {
	rules, err := d.Packs()
	if err != nil {
		return nil, err
	}
	findings := rules.Offer(o)
	o.Findings = ids(findings)
	return findings, nil
}

// ids is nil for no findings, so that the member is left out.
func ids(findings []humanitarian.Finding) []string {
	if len(findings) == 0 {
		return nil
	}
	return pack.IDs(findings)
}

func blocked(findings []humanitarian.Finding) error {
	i := slices.IndexFunc(findings, func(f humanitarian.Finding) bool { return f.Severity == humanitarian.Block })
	if i < 0 {
		return nil
	}
	refusal := Errorf(Blocked, "this food cannot be offered: %s (%s)", findings[i].Detail, findings[i].Rule)
	refusal.Findings = findings
	return refusal
}

// list puts a new offer on the board.
func (d *Desk) list(o offer) (err error) {
	if o.Code, err = d.freeCode(o.ID); err != nil {
		return err
	}
	if err := d.putOffer(o); err != nil {
		return err
	}
	return d.announce(o.Offer, Event{Type: OfferCreated})
}

// freeCode returns a code such as A7K, and longer ones as those run out. Letters
// alternate with digits so that it spells no word, and none can be taken for
// another on a small screen. A code stays taken for as long as its offer is
// kept, so that a late message cannot land on other food.
func (d *Desk) freeCode(id string) (string, error) {
	alphabets := [2]string{"ACDEFGHJKMNPRUVWXY", "2345679"}
	var code []byte
	for i, b := range sha256.Sum256([]byte(id)) {
		if code = append(code, alphabets[i%2][int(b)%len(alphabets[i%2])]); len(code) < 3 || d.codes[string(code)] {
			continue
		}
		if d.codes == nil {
			d.codes = map[string]bool{}
		}
		d.codes[string(code)] = true
		if r, err := d.store.RecordByCode(d.ctx, string(code)); r == nil {
			return string(code), err
		}
	}
	return "", Errorf(IDTaken, "there is no short code for the id %s; choose another", id)
}

func (d *Desk) putOffer(o offer) error {
	r := o.record
	r.Kind, r.ID, r.Offer, r.Org, r.Day = humanitarian.KindOffer, o.ID, o.ID, o.Donor, o.Day()
	r.State, r.Code, r.ClosesAt, r.DueAt = o.State, o.Code, instant(o.Window.To), time.Time{}
	if o.State.Open() && !r.Void {
		r.DueAt = r.ClosesAt
	}
	if o.State == humanitarian.Claimed && !r.Void {
		claim, err := Get[humanitarian.Claim](&d.View, o.Claim)
		if err != nil {
			return err
		}
		if lapse := instant(claim.PickupBy).Add(d.grace()); lapse.Before(r.DueAt) {
			r.DueAt = lapse
		}
	}
	return d.put(r, o.Offer)
}

func (v *View) grace() time.Duration { return time.Duration(v.Settings.GraceMinutes) * time.Minute }

// instant reads a timestamp that has been vetted.
func instant(t document.Timestamp) time.Time {
	at, _ := t.Value()
	return at
}
