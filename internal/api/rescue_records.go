package api

import (
	"net/http"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

var (
	dayParams = []param{
		{in: "query", name: "from", meaning: "The first day, such as 2026-11-01."},
		{in: "query", name: "to", meaning: "The last day."},
	}
	offerParam = []param{{in: "query", name: "offer", meaning: "The id of the offer that they belong to."}}
)

func (s *Server) recordRoutes() []route {
	dated := slices.Concat(dayParams, listParams)
	ofOffer := slices.Concat(offerParam, dated)
	return []route{{
		method: "GET", path: "/claims", name: "listClaims", summary: "List the claims that the caller is a party to, the oldest first.",
		members: anyMember, params: ofOffer, gives: []humanitarian.Claim{}, serve: listRecords[humanitarian.Claim](s),
	}, {
		method: "GET", path: "/claims/{id}", name: "getClaim", summary: "Read a claim.",
		members: anyMember, gives: humanitarian.Claim{}, serve: getRecord[humanitarian.Claim](s),
	}, {
		method: "POST", path: "/handovers", name: "recordHandover", summary: "Record food received, and get the findings. The ETag is the offer's new version.",
		members: anyMember, scope: rescue.ScopeRecords, keyed: true, serve: s.recordHandover,
		takes: humanitarian.Handover{}, gives: humanitarian.Handover{}, status: http.StatusCreated, otherStatus: http.StatusOK,
	}, {
		method: "GET", path: "/handovers", name: "listHandovers", summary: "List the handovers that the caller is a party to, the oldest first.",
		members: anyMember, params: ofOffer, gives: []humanitarian.Handover{}, serve: listRecords[humanitarian.Handover](s),
	}, {
		method: "GET", path: "/handovers/{id}", name: "getHandover", summary: "Read a handover.",
		members: anyMember, gives: humanitarian.Handover{}, serve: getRecord[humanitarian.Handover](s),
	}, {
		method: "POST", path: "/distributions", name: "recordDistribution", summary: "Record what a site served on a day, and get the menu's findings.",
		members: anyMember, scope: rescue.ScopeRecords, keyed: true, serve: s.recordDistribution,
		takes: humanitarian.Distribution{}, gives: humanitarian.Distribution{}, status: http.StatusCreated, otherStatus: http.StatusOK,
	}, {
		method: "GET", path: "/distributions", name: "listDistributions", summary: "List the caller's distributions, the oldest first.",
		members: anyMember, params: dated, gives: []humanitarian.Distribution{}, serve: listRecords[humanitarian.Distribution](s),
	}, {
		method: "GET", path: "/distributions/{id}", name: "getDistribution", summary: "Read a distribution.",
		members: anyMember, gives: humanitarian.Distribution{}, serve: getRecord[humanitarian.Distribution](s),
	}}
}

func (s *Server) recordHandover(w http.ResponseWriter, c *call) error {
	h, err := vetted[humanitarian.Handover](c)
	if err != nil {
		return err
	}
	return s.add(w, c, "/handovers/"+h.Doc().ID, h.Fingerprint(), func(d *rescue.Desk) (outcome, error) {
		added, err := d.AddHandover(h)
		return outcomeOf(d, added, h.Doc().Offer, err)
	})
}

func (s *Server) recordDistribution(w http.ResponseWriter, c *call) error {
	served, err := vetted[humanitarian.Distribution](c)
	if err != nil {
		return err
	}
	return s.add(w, c, "/distributions/"+served.Doc().ID, served.Fingerprint(), func(d *rescue.Desk) (outcome, error) {
		added, err := d.AddDistribution(served)
		return outcomeOf(d, added, "", err)
	})
}

func getRecord[T rescue.Document](s *Server) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		return s.view(w, c, func(v *rescue.View) (any, error) {
			doc, err := rescue.Get[T](v, c.PathValue("id"))
			if err != nil {
				return nil, err
			}
			return doc, mustRead(v, c, doc)
		})
	}
}

func listRecords[T rescue.Document](s *Server) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		q, err := c.recordQuery()
		if err != nil {
			return err
		}
		return listDocuments(s, w, c, q, func(*T) bool { return true })
	}
}

// recordQuery reads dayParams and offerParam.
func (c *call) recordQuery() (rescue.Query, error) {
	query := c.URL.Query()
	for _, p := range dayParams {
		if _, err := time.Parse(time.DateOnly, query.Get(p.name)); err != nil && query.Get(p.name) != "" {
			return rescue.Query{}, denial.Errorf(denial.Invalid, "%s has to be a date such as 2026-11-25", p.name)
		}
	}
	return rescue.Query{Offer: query.Get("offer"), From: query.Get("from"), To: query.Get("to")}, nil
}
