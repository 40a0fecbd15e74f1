package console

import (
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// mostOnBoard is how many offers a list shows. The filters find the rest.
const mostOnBoard = 60

func (c *Console) rescueBoardPages() []page {
	return []page{{pattern: "GET /rescue/{$}", orgs: members, serve: c.rescueBoard}}
}

type boardView struct {
	Member   *rescue.Organization
	Search   string
	Storages []option
	Recalls  []recallNotice
	// Fetch is what the member has claimed or is to carry, and Awaited its own food that others have.
	Fetch, Awaited, Open []offerCard
	Filtered, More       bool
}

// An offerCard is an offer as a list shows it.
type offerCard struct {
	*humanitarian.Offer
	Claimed                   *humanitarian.Claim
	Giver, Where, Left, Until string
	// Tone is that of the time left.
	Tone string
	// Turn is when the member may claim it, if not yet.
	Claimable bool
	Turn      string
	// Taker and Due are the claim's, and Receive leads to the member's next handover.
	Taker, Due, Receive string
}

func (v *visit) offerCard(r *rescue.View, o *humanitarian.Offer, orgs directory) (card offerCard, err error) {
	left := timeOf(o.Window.To).Sub(r.Now)
	if left > 24*time.Hour {
		left = left.Truncate(time.Hour)
	}
	card = offerCard{
		Offer: o, Giver: orgs.Name(o.Donor), Where: v.placeOf(o.Site),
		Until: v.moment(timeOf(o.Window.To)), Left: v.Duration(max(left.Truncate(time.Minute), time.Minute)),
	}
	switch {
	case left < time.Hour:
		card.Tone = "bad"
	case left < 4*time.Hour:
		card.Tone = "warn"
	}
	if card.Claimed, err = r.ClaimOn(o); card.Claimed != nil {
		card.Taker, card.Due = orgs.Name(card.Claimed.Claimant), v.moment(timeOf(card.Claimed.PickupBy))
	}
	card.Claimable = o.State == humanitarian.Offered && (v.member.Coordinator || v.member.Receives() && v.member.ID != o.Donor)
	if err != nil || !card.Claimable || v.member.Coordinator {
		return card, err
	}
	turn, err := r.ClaimableAt(o, v.member)
	if turn.After(r.Now) {
		card.Claimable, card.Turn = false, v.moment(turn.Add(time.Minute-1))
	}
	return card, err
}

func (*Console) rescueBoard(v *visit) error {
	view, storage := boardView{Member: v.member, Search: strings.TrimSpace(v.FormValue("q"))}, humanitarian.Storage(v.FormValue("storage"))
	view.Storages, view.Filtered = chosen(termOptions(v, "storage", storage.Values()...), string(storage)), view.Search != "" || storage != ""
	var named *humanitarian.Offer
	err := v.view(func(r *rescue.View) error {
		// A code on a crate leads to its offer, even one that has left the board.
		if o, err := r.Offer(view.Search); view.Search != "" && err == nil && o.State != humanitarian.Offered {
			named = o
			return nil
		}
		orgs, err := directoryOf(r)
		if err != nil {
			return err
		}
		if view.Recalls, err = recallNotices(r, v.member.ID); err != nil {
			return err
		}
		if err := view.addOwn(v, r, orgs); err != nil {
			return err
		}
		return view.addOpen(v, r, orgs, storage)
	})
	switch {
	case err != nil:
		return err
	case named != nil:
		return v.goTo(offerPath(named.ID))
	}
	return v.show("rescue-board", v.T("Board"), view)
}

func (view *boardView) addOpen(v *visit, r *rescue.View, orgs directory, storage humanitarian.Storage) error {
	for o, err := range rescue.Each[humanitarian.Offer](r, rescue.Query{States: []humanitarian.State{humanitarian.Offered}, Order: rescue.SoonestFirst}) {
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(o.Items, func(item humanitarian.Item) bool {
			words := strings.ToLower(strings.Join([]string{item.Name, o.Code, orgs.Name(o.Donor), o.Site.Admin1, o.Site.Admin2}, " "))
			return (storage == "" || item.Storage == storage) && strings.Contains(words, strings.ToLower(view.Search))
		}) {
			continue
		}
		if view.More = len(view.Open) == mostOnBoard; view.More {
			break
		}
		card, err := v.offerCard(r, o, orgs)
		if err != nil {
			return err
		}
		view.Open = append(view.Open, card)
	}
	return nil
}

func (view *boardView) addOwn(v *visit, r *rescue.View, orgs directory) error {
	for o, err := range rescue.Each[humanitarian.Offer](r, rescue.Query{States: []humanitarian.State{humanitarian.Claimed, humanitarian.Collected}, Order: rescue.SoonestFirst}) {
		if err != nil {
			return err
		}
		card, err := v.offerCard(r, o, orgs)
		switch me := v.member.ID; {
		case err != nil:
			return err
		case card.Claimed == nil:
		case me == o.Donor && o.State == humanitarian.Claimed:
			view.Awaited = append(view.Awaited, card)
		case me == card.Claimed.Claimant || me == card.Claimed.Transporter:
			custody, err := r.Custody(o)
			if err != nil {
				return err
			}
			if givers := holders(o, custody); len(givers) > 0 && givers[0] != me {
				card.Receive = handoverPath(o.ID, givers[0])
			}
			view.Fetch = append(view.Fetch, card)
		}
	}
	slices.SortStableFunc(view.Fetch, func(a, b offerCard) int { return timeOf(a.Claimed.PickupBy).Compare(timeOf(b.Claimed.PickupBy)) })
	return nil
}
