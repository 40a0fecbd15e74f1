package allocation

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

var causeWords = map[Cause]string{
	Recalled: "it is recalled",
	NoNeed:   "no site has posted a need for this kind of food",
	NeedMet:  "need met",
	NoRoom:   "no cold room left",
	Blocked:  "blocked by a rule",
	TooFar:   "too far",
	Closed:   "not open in time",
	TooSmall: "too little to fetch",
	OwnOffer: "its own offer",

	NoVehicle:   "no vehicle is posted",
	NoColdChain: "no vehicle can keep it at its temperature",
	NoTime:      "no suitable vehicle can fetch and deliver it within its hours",
	AllBusy:     "the suitable vehicles are full or busy",
	TooHeavy:    "it would take too many trips",
}

// account notes how the deal leaves each site, and why any food is left.
func (d *deal) account() {
	for _, t := range d.takers {
		c := Coverage{
			Org: t.Need.Org, Need: t.Need.ID, Tier: t.Tier, Storage: d.storage,
			NeedKg: t.need.kg(), HadKg: t.had.kg(), ProposedKg: t.got.kg(), ShortKg: max(0, t.need-t.had-t.got).kg(),
		}
		if t.cold != boundless {
			c.RoomKg = new((t.cold - t.got).kg())
		}
		d.coverage = append(d.coverage, c)
	}
	for _, l := range d.lines {
		if l.left > 0 {
			d.unplaced = append(d.unplaced, d.explain(l))
		}
	}
}

func (l *line) ref() Ref { return Ref{Offer: l.offer.ID, Code: l.offer.Code} }

func (l *line) portion(g grams) Portion { return Portion{l.id(), l.Name, l.Storage, g.kg()} }

func (d *deal) explain(l *line) Unplaced {
	u := Unplaced{Ref: l.ref(), Portion: l.portion(l.left)}
	if l.recalled() || len(d.takers) == 0 {
		cause := NoNeed
		if l.recalled() {
			cause = Recalled
		}
		u.Causes, u.Reason = []Tally{{Cause: cause}}, causeWords[cause]
		return u
	}
	counts := map[Cause]int{}
	for _, t := range d.takers {
		cause := d.hindrance(l, t)
		counts[cause]++
		if cause == Blocked {
			u.Rules = append(u.Rules, l.verdicts[t.audience].rules...)
		}
	}
	u.Rules = slices.Clip(slices.Compact(slices.Sorted(slices.Values(u.Rules))))
	var parts []string
	for _, cause := range []Cause{Blocked, NoRoom, Closed, TooFar, TooSmall, NeedMet, OwnOffer} {
		n, words := counts[cause], causeWords[cause]
		if n == 0 {
			continue
		}
		if cause == Blocked {
			words = "blocked by " + strings.Join(u.Rules, ", ")
		}
		sites := strconv.Itoa(n) + " sites"
		if n == 1 {
			sites = "1 site"
		}
		u.Causes, parts = append(u.Causes, Tally{cause, n}), append(parts, words+" ("+sites+")")
	}
	u.Reason = strings.Join(parts, "; ")
	return u
}

// hindrance is why a site does not get what is left of a line.
func (d *deal) hindrance(l *line, t *taker) Cause {
	unmet := t.need - t.had - t.got
	if unmet <= 0 {
		return NeedMet
	}
	if _, cause := d.reach(l, t.site); cause != "" {
		return cause
	}
	if room := t.cold - t.got; room < unmet && room < d.first(t, l) {
		return NoRoom
	}
	return TooSmall
}

func (b *board) proposal() *Proposal {
	p := &Proposal{At: minuteBefore(b.Now).stamp(b.Zone), Terms: b.Terms, Unplaced: b.unplaced, Coverage: b.coverage, Expected: b.Expected}
	for _, s := range b.shares {
		slices.SortFunc(s.cuts, func(a, b *cut) int { return a.line.index - b.line.index })
		p.Shares = append(p.Shares, b.describe(s))
	}
	slices.SortFunc(p.Shares, func(a, b Share) int {
		return cmp.Or(a.from.cuts[0].line.rank-b.from.cuts[0].line.rank, a.Tier-b.Tier, cmp.Compare(a.To, b.To))
	})
	slices.SortStableFunc(p.Coverage, func(a, b Coverage) int { return cmp.Or(a.Tier-b.Tier, cmp.Compare(a.Org, b.Org)) })
	digest := sha256.New()
	for _, s := range p.Shares {
		for _, l := range s.Lines {
			fmt.Fprintln(digest, s.Offer, s.To, l.LineID, l.Kg)
		}
	}
	p.Digest = hex.EncodeToString(digest.Sum(nil)[:8])
	for _, storage := range humanitarian.Storage("").Values() {
		if o := p.outlook(storage); o != (Outlook{Storage: storage}) {
			p.Outlook = append(p.Outlook, o)
		}
	}
	return p
}

func (b *board) describe(s *share) Share {
	first, to := s.cuts[0].line, s.cuts[0].taker.site
	out := Share{
		Ref: first.ref(), Donor: first.offer.Donor, To: to.Need.Org, Tier: to.Tier,
		DistanceKm: first.place.to(to.place).km(), Closes: first.window.to.stamp(b.Zone), from: s,
	}
	why := []string{"tier " + strconv.Itoa(to.Tier)}
	pickup := first.window
	var total grams
	for _, c := range s.cuts {
		fits, _ := b.reach(c.line, to)
		pickup = span{max(pickup.from, fits.from), min(pickup.to, fits.to)}
		total += c.grams
		out.Lines = append(out.Lines, ShareLine{c.line.portion(c.grams), c.taker.need.kg(), c.taker.had.kg()})
		if need := fmt.Sprintf("has %s of %s kg %s", c.taker.had, c.taker.need, c.line.Storage); !slices.Contains(why, need) {
			why = append(why, need)
		}
	}
	distance := "distance unknown"
	if out.DistanceKm != nil {
		distance = fmt.Sprintf("%v km away", *out.DistanceKm)
	}
	out.Kg, out.PickupFrom, out.PickupBy = total.kg(), pickup.from.stamp(b.Zone), pickup.to.stamp(b.Zone)
	out.Reason = strings.Join(append(why, "offer closes "+first.window.to.in(b.Zone).Format("2 Jan 15:04"), distance), "; ")
	return out
}

// String writes kilograms.
func (g grams) String() string { return strconv.FormatFloat(g.kg(), 'f', -1, 64) }

func (p *Proposal) outlook(storage humanitarian.Storage) Outlook {
	var need, had, proposed, short, pledged, unplaced grams
	for _, c := range p.Coverage {
		if c.Storage == storage {
			need, had, proposed, short = need+gramsOf(c.NeedKg), had+gramsOf(c.HadKg), proposed+gramsOf(c.ProposedKg), short+gramsOf(c.ShortKg)
		}
	}
	for _, e := range p.Expected {
		pledged += gramsOf(e.Kg.Of(storage))
	}
	for _, u := range p.Unplaced {
		if u.Storage == storage {
			unplaced += gramsOf(u.Kg)
		}
	}
	return Outlook{storage, need.kg(), had.kg(), proposed.kg(), short.kg(), pledged.kg(), unplaced.kg()}
}
