package console

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func (c *Console) rescueOfferPages() []page {
	return slices.Concat(
		[]page{{pattern: "GET /rescue/offers/{id}", orgs: members, serve: c.rescueOffer}},
		formPages("/rescue/give", members, giveForm),
		formPages("/rescue/offers/{id}/claim", members, claimForm),
		formPages("/rescue/offers/{id}/handover", members, handoverForm),
		formPages("/rescue/offers/{id}/move", members, moveForm),
		formPages("/rescue/serve", members, distributionForm),
	)
}

func offerPath(id string) string { return "/rescue/offers/" + url.PathEscape(id) }

// doneWords confirm a form, on the page that it leads to.
var doneWords = map[string]string{
	"offer": msg("The offer is on the board."), "claim": msg("It is claimed. Record the handover when the food is fetched."),
	"handover": msg("The handover is recorded."), "saved": msg("Saved."),
}

func (v *visit) done() string { return v.T(doneWords[v.FormValue("done")]) }

type offerView struct {
	offerCard
	Done     string
	Facts    []fact
	Findings []findingView
	Receipts []link
	Moves    []link
	// Serves is set if the member has the food, and no meals of it are on record.
	Serves bool
	// Givers and Takers let a coordinator record any handover.
	Givers, Takers []option
	Rest           []link
	History        []happening
	Coordinator    bool
}

type link struct{ Path, Label string }

// A happening is one line of an offer's history.
type happening struct {
	What, When, Note, Path string
	Findings               []findingView
}

func (*Console) rescueOffer(v *visit) error {
	view := offerView{Done: v.done(), Coordinator: v.member.Coordinator}
	err := v.view(func(r *rescue.View) error {
		o, err := r.Offer(v.PathValue("id"))
		if err != nil {
			return err
		}
		orgs, err := directoryOf(r)
		if err != nil {
			return err
		}
		if view.offerCard, err = v.offerCard(r, o, orgs); err != nil {
			return err
		}
		view.Facts = v.pickupFacts(o, view.Claimed, orgs)
		for _, id := range o.Remainders {
			view.Rest = append(view.Rest, link{offerPath(id), v.T("What the claim left is a new offer")})
		}
		if o.RemainderOf != "" {
			view.Rest = append(view.Rest, link{offerPath(o.RemainderOf), v.T("This is the rest of an earlier offer")})
		}
		if view.Findings, err = v.storedFindings(r, o.Findings); err != nil {
			return err
		}
		if view.History, err = v.offerHistory(r, o, orgs); err != nil {
			return err
		}
		return view.addActions(v, r, orgs)
	})
	if err != nil {
		return err
	}
	return v.show("rescue-offer", strings.TrimSpace(v.T("Offer")+" "+view.Code), view)
}

func (view *offerView) addActions(v *visit, r *rescue.View, orgs directory) error {
	o := view.Offer
	moves, err := r.Moves(o, v.member.Actor())
	if err != nil {
		return err
	}
	for _, to := range moves {
		view.Moves = append(view.Moves, link{offerPath(o.ID) + "/move?to=" + string(to), v.T(moveWords[to][0])})
	}
	custody, err := r.Custody(o)
	if err != nil || view.Claimed == nil || !slices.Contains(handedOverIn, o.State) {
		return err
	}
	view.Serves = o.State == humanitarian.Delivered && v.member.Receives() && custody.Received(v.member.ID)
	for _, giver := range holders(o, custody) {
		if giver != v.member.ID && v.mayTake(o, view.Claimed, giver) {
			view.Receipts = append(view.Receipts, link{handoverPath(o.ID, giver), v.T("Receive it from %s", orgs.Name(giver))})
		}
		if view.Coordinator {
			view.Givers = append(view.Givers, option{Value: giver, Label: orgs.Name(giver)})
		}
	}
	view.Takers = orgs.options(func(org *rescue.Organization) bool { return org.ID != o.Donor })
	for i, taker := range view.Takers {
		view.Takers[i].Chosen = taker.Value == view.Claimed.Claimant
	}
	return nil
}

var eventWords = map[string]string{
	rescue.OfferCreated: msg("Put on the board"), rescue.OfferReopened: msg("Back on the board"),
	rescue.OfferRecalled: msg("Recalled"), rescue.OfferCorrected: msg("A coordinator changed the records"),
}

func (v *visit) offerHistory(r *rescue.View, o *humanitarian.Offer, orgs directory) (history []happening, _ error) {
	events, err := r.History(o.ID)
	if err != nil {
		return nil, err
	}
	for _, e := range events {
		h := happening{What: v.Term("state", e.State), When: v.moment(e.At)}
		// Why food is recalled is for anyone who may yet come by some.
		if e.Type == rescue.OfferRecalled || slices.ContainsFunc(e.Orgs, v.member.Actor().ActsFor) {
			h.Note = e.Note
		}
		switch {
		case eventWords[e.Type] != "":
			h.What = v.T(eventWords[e.Type])
		case e.Type == rescue.OfferClaimed:
			if claim, err := rescue.Get[humanitarian.Claim](r, e.Record); err == nil {
				h.What = v.T("Claimed by %s", orgs.Name(claim.Claimant))
			}
		case e.Type == rescue.HandoverRecorded:
			handover, err := rescue.Get[humanitarian.Handover](r, e.Record)
			if rescue.Is(err, rescue.NotFound) { // it is void, as a later line says
				continue
			} else if err != nil {
				return nil, err
			}
			if may, err := rescue.Reads(r, v.member.Actor(), handover); err != nil {
				return nil, err
			} else if !may {
				continue
			}
			h.What, h.Note, h.Path = v.handoverWords(handover, orgs), handover.Note, recordPath(humanitarian.KindHandover, handover.ID)
			if h.Findings, err = v.storedFindings(r, handover.Findings); err != nil {
				return nil, err
			}
		}
		history = append(history, h)
	}
	return history, nil
}

// moveWords are the button for a move, and what it leads to.
var moveWords = map[humanitarian.State][2]string{
	humanitarian.Offered:     {msg("Give up the claim"), msg("The offer goes back on the board for others.")},
	humanitarian.Withdrawn:   {msg("Withdraw the offer"), msg("It leaves the board for good, with whatever is left of it. Any claim on it ends.")},
	humanitarian.Expired:     {msg("Close the offer now"), msg("It counts as expired, and any claim on it ends.")},
	humanitarian.Collected:   {msg("Mark as on its way"), msg("The claim can no longer lapse. The kilograms count once the handover is recorded.")},
	humanitarian.Delivered:   {msg("Mark as delivered"), msg("The kilograms count once the handover is recorded.")},
	humanitarian.Distributed: {msg("Mark as served"), msg("The meals count once they are recorded.")},
	humanitarian.Rejected:    {msg("Mark as turned away"), msg("This ends the offer. To keep the weight and the reason, record a handover instead.")},
}

func moveForm(f *form, r *rescue.View) error {
	v, to := f.v, humanitarian.State(f.v.URL.Query().Get("to"))
	o, err := r.Offer(v.PathValue("id"))
	if err != nil {
		return err
	}
	words, known := moveWords[to]
	if !known {
		return errNotFound
	}
	f.Title, f.Lead, f.Submit, f.Back = v.T(words[0]), v.T(words[1]), v.T(words[0]), offerPath(o.ID)
	f.Dangerous = len(to.Next()) == 0 && to != humanitarian.Distributed
	var note string
	f.group(v.FoodsOf(o.Items))
	f.note(&note)
	version := f.version(o)
	f.save = func(d *rescue.Desk) (string, error) {
		_, err := d.Move(o.ID, to, version, note)
		return f.Back + "?done=saved", err
	}
	return nil
}

// version returns the one that the form was drawn for, and puts the present one in it.
func (f *form) version(o *humanitarian.Offer) int {
	f.Hidden["version"] = strconv.Itoa(o.Version)
	seen, _ := strconv.Atoi(f.v.PostFormValue("version"))
	return max(seen, 0)
}
