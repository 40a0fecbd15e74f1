package api

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

var ifMatch = []param{{in: "header", name: "If-Match", meaning: "The offer's version as last seen, quoted or bare.", required: true}}

func (s *Server) offerRoutes() []route {
	return []route{{
		method: "POST", path: "/offers", name: "createOffer", summary: "Offer surplus food; 422 if a rule blocks it.",
		members: anyMember, scope: rescue.ScopeOffers, keyed: true, serve: s.createOffer,
		takes: humanitarian.Offer{}, gives: humanitarian.Offer{}, status: http.StatusCreated, otherStatus: http.StatusOK,
	}, {
		method: "GET", path: "/offers", name: "listOffers", summary: "List offers, the soonest to expire first.",
		members: anyMember, gives: []humanitarian.Offer{}, serve: s.listOffers,
		params: append([]param{
			{in: "query", name: "status", meaning: "States with commas between; offered if not given."},
			{in: "query", name: "donor", meaning: "The donor's id."},
			{in: "query", name: "admin1", meaning: "The site's province, in any letter case."},
			{in: "query", name: "admin2", meaning: "The site's district, in any letter case."},
			{in: "query", name: "storage", meaning: "How an item has to be kept."},
			{in: "query", name: "origin", meaning: "Where that item comes from."},
		}, listParams...),
	}, {
		method: "GET", path: "/offers/{id}", name: "getOffer", summary: "Read an offer by its id or short code. The ETag is its version.",
		members: anyMember, gives: humanitarian.Offer{}, serve: s.getOffer,
	}, {
		method: "POST", path: "/offers/{id}/claims", name: "claimOffer", summary: "Claim all or part of an offer. The ETag is the offer's new version.",
		members: anyMember, scope: rescue.ScopeClaims, keyed: true, params: ifMatch, serve: s.claimOffer,
		takes: humanitarian.Claim{}, gives: humanitarian.Claim{}, status: http.StatusCreated, otherStatus: http.StatusOK,
	}, {
		method: "POST", path: "/offers/{id}/transitions", name: "transitionOffer", summary: "Move an offer to its next state. The scope is offers; for a claimant's moves, claims will do.",
		members: anyMember, keyed: true, params: ifMatch, takes: transition{}, gives: humanitarian.Offer{}, serve: s.moveOffer,
	}}
}

func (s *Server) createOffer(w http.ResponseWriter, c *call) error {
	offer, err := vetted[humanitarian.Offer](c)
	if err != nil {
		return err
	}
	return s.add(w, c, "/offers/"+offer.Doc().ID, offer.Fingerprint(), func(d *rescue.Desk) (outcome, error) {
		added, err := d.AddOffer(offer)
		return outcomeOf(d, added, offer.Doc().ID, err)
	})
}

func (s *Server) claimOffer(w http.ResponseWriter, c *call) error {
	version, err := c.version()
	if err != nil {
		return err
	}
	claim, err := vetted[humanitarian.Claim](c)
	if err != nil {
		return err
	}
	return s.add(w, c, "/claims/"+claim.Doc().ID, claim.Fingerprint()+strconv.Itoa(version), func(d *rescue.Desk) (outcome, error) {
		o, err := d.Offer(c.PathValue("id"))
		if err != nil {
			return outcome{}, err
		}
		if o.ID != claim.Doc().Offer {
			return outcome{}, rescue.Errorf(rescue.Invalid, "the claim is for %s, and was sent to %s", claim.Doc().Offer, o.ID).At("offer")
		}
		added, err := d.AddClaim(claim, version)
		return outcomeOf(d, added, o.ID, err)
	})
}

type transition struct {
	To   humanitarian.State `json:"to"`
	Note string             `json:"note,omitzero" maxLength:"280"`
}

func (s *Server) moveOffer(w http.ResponseWriter, c *call) error {
	version, err := c.version()
	if err != nil {
		return err
	}
	var move transition
	asked, err := c.request(&move)
	if err := cmp.Or(err, rescue.VetNote(move.Note)); err != nil {
		return err
	}
	if claimants := move.To != humanitarian.Withdrawn && move.To != humanitarian.Expired; !claimants || !slices.Contains(c.scopes, rescue.ScopeClaims) {
		if err := c.mustHave(w, rescue.ScopeOffers); err != nil {
			return err
		}
	}
	data, err := s.change(c, asked+strconv.Itoa(version), func(d *rescue.Desk) (any, error) {
		o, err := d.Offer(c.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return d.Move(o.ID, move.To, version, move.Note)
	})
	var moved humanitarian.Offer
	if err := cmp.Or(err, json.Unmarshal(data, &moved)); err != nil {
		return err
	}
	setVersion(w, moved.Version)
	return send(w, http.StatusOK, plainJSON, data)
}

// version reads If-Match. A proxy that compresses may have made the tag weak.
// Not even * matches: nobody should take food that they have not seen.
func (c *call) version() (int, error) {
	tag := strings.TrimSpace(c.Header.Get("If-Match"))
	if tag == "" {
		return 0, denial.Errorf(needsIfMatch, "send If-Match with the version of the offer that you have seen")
	}
	version, err := strconv.ParseUint(strings.Trim(strings.TrimPrefix(tag, "W/"), `"`), 10, 31)
	if err != nil {
		return 0, nil //nolint:nilerr // no offer has that version, and the 409 gives the one that it has
	}
	return int(version), nil
}

func setVersion(w http.ResponseWriter, version int) {
	w.Header().Set("ETag", `"`+strconv.Itoa(version)+`"`)
}

func (s *Server) getOffer(w http.ResponseWriter, c *call) error {
	return s.view(w, c, func(v *rescue.View) (any, error) {
		o, err := v.Offer(c.PathValue("id"))
		if err == nil {
			err = mustRead(v, c, o)
		}
		if err == nil {
			setVersion(w, o.Version)
		}
		return o, err
	})
}

func (s *Server) listOffers(w http.ResponseWriter, c *call) error {
	query := c.URL.Query()
	q := rescue.Query{Org: query.Get("donor"), Order: rescue.SoonestFirst}
	for name := range strings.SplitSeq(cmp.Or(query.Get("status"), string(humanitarian.Offered)), ",") {
		state, err := choice[humanitarian.State]("status", name)
		if err != nil {
			return err
		}
		if !slices.Contains(q.States, state) {
			q.States = append(q.States, state)
		}
	}
	storage, badStorage := choice[humanitarian.Storage]("storage", query.Get("storage"))
	origin, badOrigin := choice[humanitarian.Origin]("origin", query.Get("origin"))
	if err := cmp.Or(badStorage, badOrigin); err != nil {
		return err
	}
	matches := func(wanted, text string) bool {
		return wanted == "" || strings.EqualFold(strings.TrimSpace(wanted), text)
	}
	return listDocuments(s, w, c, q, func(o *humanitarian.Offer) bool {
		return matches(query.Get("admin1"), o.Site.Admin1) && matches(query.Get("admin2"), o.Site.Admin2) &&
			slices.ContainsFunc(o.Items, func(item humanitarian.Item) bool {
				return matches(string(storage), string(item.Storage)) && matches(string(origin), string(item.Origin))
			})
	})
}

// choice reads a parameter that is empty, or one of a type's values.
func choice[T interface {
	~string
	Values() []T
}](name, text string) (T, error) {
	if value := T(text); text != "" && !slices.Contains(value.Values(), value) {
		return "", denial.Errorf(denial.Invalid, "%s cannot be %.40q; it is one of %v", name, text, value.Values())
	}
	return T(text), nil
}
