package api

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func (s *Server) coordinatorRoutes() []route {
	const created = http.StatusCreated
	return []route{{
		method: "GET", path: "/trace", name: "traceFood", summary: "Find suspect food and the sites that have had it.",
		members: coordinators, gives: rescue.Trace{}, serve: s.traceFood,
		params: append([]param{
			{in: "query", name: "donor", meaning: "The donor's id."},
			{in: "query", name: "product", meaning: "A GTIN, an ingredient id or part of a name."},
			{in: "query", name: "lot", meaning: "The lot on the label."},
		}, dayParams...),
	}, {
		method: "POST", path: "/recalls", name: "recallFood", summary: "Take suspect food off the board, and alert those who have had it.",
		members: coordinators, scope: rescue.ScopeCoordinate, keyed: true, takes: recallCall{}, gives: recalled{}, status: created, serve: s.recallFood,
	}, {
		method: "GET", path: "/recalls", name: "listFoodRecalls", summary: "List the recalls that stand.",
		members: coordinators, gives: []rescue.Recall{}, params: slices.Concat(dayParams, listParams), serve: s.listKind(rescue.KindRecall),
	}, {
		method: "POST", path: "/voids", name: "voidRecord", summary: "Strike out a record, or lift a recall.",
		members: coordinators, scope: rescue.ScopeCoordinate, keyed: true, takes: voidCall{}, gives: rescue.Correction{}, status: created, serve: s.voidRecord,
	}, {
		method: "POST", path: "/corrections", name: "correctRecord", summary: "Put an offer, a handover or a distribution in the place of the one with its id.",
		members: coordinators, scope: rescue.ScopeCoordinate, keyed: true, takes: correctionCall{}, gives: rescue.Correction{}, status: created, serve: s.correctRecord,
	}, {
		method: "GET", path: "/corrections", name: "listCorrections", summary: "List what has been voided or corrected, the oldest first.",
		members: coordinators, gives: []rescue.Correction{}, params: slices.Concat(offerParam, dayParams, listParams), serve: s.listKind(rescue.KindCorrection),
	}}
}

func (s *Server) traceFood(w http.ResponseWriter, c *call) error {
	q := c.URL.Query()
	return s.view(w, c, func(v *rescue.View) (any, error) {
		return v.Trace(rescue.Suspect{Donor: q.Get("donor"), Product: q.Get("product"), Lot: q.Get("lot"), From: q.Get("from"), To: q.Get("to")})
	})
}

func (s *Server) listKind(kind string) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		q, err := c.recordQuery()
		if err != nil {
			return err
		}
		q.Kind = kind
		return s.listPage(w, c, q, func(*rescue.View, *rescue.Record) (bool, error) { return true, nil })
	}
}

// create answers 201 with what a change returns.
func (s *Server) create(w http.ResponseWriter, c *call, asked string, change func(*rescue.Desk) (any, error)) error {
	data, err := s.change(c, asked, change)
	if err != nil {
		return err
	}
	return send(w, http.StatusCreated, plainJSON, data)
}

type (
	recallCall struct {
		Suspect rescue.Suspect `json:"suspect"`
		Reason  string         `json:"reason" maxLength:"280"`
	}
	recalled struct {
		Recall *rescue.Recall `json:"recall"`
		Trace  *rescue.Trace  `json:"trace"`
	}
)

func (s *Server) recallFood(w http.ResponseWriter, c *call) error {
	var r recallCall
	asked, err := c.request(&r)
	if err := cmp.Or(err, rescue.VetNote(r.Reason)); err != nil {
		return err
	}
	return s.create(w, c, asked, func(d *rescue.Desk) (any, error) {
		recall, trace, err := d.Recall(r.Suspect, r.Reason)
		return recalled{recall, trace}, err
	})
}

type voidCall struct {
	Kind   string `json:"kind" enum:"Offer,Claim,Handover,Distribution,Recall"`
	ID     string `json:"id"`
	Reason string `json:"reason" maxLength:"280"`
}

func (s *Server) voidRecord(w http.ResponseWriter, c *call) error {
	var v voidCall
	asked, err := c.request(&v)
	if err := cmp.Or(err, rescue.VetNote(v.Reason)); err != nil {
		return err
	}
	kinds := []string{humanitarian.KindOffer, humanitarian.KindClaim, humanitarian.KindHandover, humanitarian.KindDistribution, rescue.KindRecall}
	if !slices.Contains(kinds, v.Kind) {
		return rescue.Errorf(rescue.Invalid, "the kind is one of %v", kinds).At("kind")
	}
	return s.create(w, c, asked, func(d *rescue.Desk) (any, error) { return d.Void(v.Kind, v.ID, v.Reason) })
}

type correctionCall struct {
	Document document.Raw `json:"document" type:"object"`
	Reason   string       `json:"reason" maxLength:"280"`
}

func (s *Server) correctRecord(w http.ResponseWriter, c *call) error {
	var fix correctionCall
	asked, err := c.request(&fix)
	if err := cmp.Or(err, rescue.VetNote(fix.Reason)); err != nil {
		return err
	}
	doc, err := document.Parse("document", fix.Document)
	if err != nil {
		return rescue.Errorf(rescue.Invalid, "send the whole of the corrected record as the member document").At("document")
	}
	// A hash of the counts as they were sent would give up the small ones.
	if served, err := rescue.Read[humanitarian.Distribution](doc); err == nil {
		asked = served.Fingerprint() + fix.Reason
	}
	return s.create(w, c, asked, func(d *rescue.Desk) (any, error) { return d.Correct(doc, fix.Reason) })
}
