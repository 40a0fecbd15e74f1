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
	Member         *rescue.Organization
	Search         string
	Storages       []option
	Open           []offerCard
	Filtered, More bool
}

// An offerCard is an offer as a list shows it.
type offerCard struct {
	*humanitarian.Offer
	Giver, Left, Until string
	// Tone is that of the time left.
	Tone string
}

func (v *visit) offerCard(o *humanitarian.Offer, orgs directory) offerCard {
	left := timeOf(o.Window.To).Sub(v.present)
	card := offerCard{Offer: o, Giver: orgs.Name(o.Donor), Until: v.moment(timeOf(o.Window.To)), Left: v.Duration(max(left.Truncate(time.Minute), time.Minute))}
	switch {
	case left < time.Hour:
		card.Tone = "bad"
	case left < 4*time.Hour:
		card.Tone = "warn"
	}
	return card
}

func (*Console) rescueBoard(v *visit) error {
	view, storage := boardView{Member: v.member, Search: strings.TrimSpace(v.FormValue("q"))}, humanitarian.Storage(v.FormValue("storage"))
	for _, s := range storage.Values() {
		view.Storages = append(view.Storages, option{string(s), v.Term("storage", s), s == storage})
	}
	view.Filtered = view.Search != "" || storage != ""
	err := v.view(func(r *rescue.View) error {
		orgs, err := directoryOf(r)
		if err != nil {
			return err
		}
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
			view.Open = append(view.Open, v.offerCard(o, orgs))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return v.show("rescue-board", v.T("Board"), view)
}
