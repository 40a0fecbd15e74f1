package console

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

const recordsOnPage = 50

func (c *Console) rescueRecordPages() []page {
	return slices.Concat(
		[]page{
			{pattern: "GET /rescue/records", orgs: members, serve: c.rescueRecords},
			{pattern: "GET /rescue/records/{kind}/{id}", orgs: members, serve: c.rescueRecord},
		},
		formPages("/rescue/records/{kind}/{id}/void", coordinators, voidForm),
		formPages("/rescue/records/{kind}/{id}/correct", coordinators, correctionForm),
	)
}

func recordPath(kind, id string) string { return "/rescue/records/" + kind + "/" + url.PathEscape(id) }

type recordsView struct {
	Done, From, To, Earlier, Later string
	Kinds, Orgs                    []option
	Rows                           []recordRow
	Trail                          []trailEntry
}

type recordRow struct {
	Summary, Day, Org, Path string
	Void, Findings          bool
}

// A trailEntry is a correction, with the record as it was before.
type trailEntry struct {
	*rescue.Correction
	Who, When, Path string
	Was             description
}

func (v *visit) trailEntry(c *rescue.Correction, orgs directory) (trailEntry, error) {
	was, err := v.describe(c.Kind, c.Before, orgs)
	entry := trailEntry{Correction: c, Who: orgs.Name(c.By), When: v.moment(timeOf(c.At)), Was: was}
	if c.Action != "void" {
		entry.Path = recordPath(c.Kind, c.Record)
	}
	return entry, err
}

// rescueRecords lists a member's own records, and all of them for a coordinator.
func (*Console) rescueRecords(v *visit) error {
	kinds := []string{humanitarian.KindOffer, humanitarian.KindClaim, humanitarian.KindHandover, humanitarian.KindDistribution}
	number, _ := strconv.Atoi(v.FormValue("page"))
	number = min(max(number, 0), 1e6)
	q := rescue.Query{
		Kind: cmp.Or(v.FormValue("kind"), kinds[0]), Org: v.member.ID, From: v.FormValue("from"), To: v.FormValue("to"),
		WithVoid: true, Order: rescue.NewestFirst, Skip: number * recordsOnPage, Limit: recordsOnPage + 1,
	}
	if v.member.Coordinator {
		kinds, q.Org = append(kinds, rescue.KindCorrection), v.FormValue("org")
	}
	if !slices.Contains(kinds, q.Kind) {
		return errNotFound
	}
	view := recordsView{Done: v.done(), From: q.From, To: q.To, Kinds: chosen(termOptions(v, "kind", kinds...), q.Kind)}
	pageAt := func(n int) string {
		return "/rescue/records?" + url.Values{"kind": {q.Kind}, "org": {q.Org}, "from": {q.From}, "to": {q.To}, "page": {strconv.Itoa(n)}}.Encode()
	}
	if number > 0 {
		view.Later = pageAt(number - 1)
	}
	err := v.view(func(r *rescue.View) error {
		orgs, err := directoryOf(r)
		if err != nil {
			return err
		}
		if v.member.Coordinator {
			view.Orgs = chosen(orgs.options(func(*rescue.Organization) bool { return true }), q.Org)
		}
		for record, err := range r.Records(q) {
			if err == nil && len(view.Rows)+len(view.Trail) == recordsOnPage {
				view.Earlier = pageAt(number + 1)
			} else if err == nil {
				err = view.add(v, record, orgs)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return v.show("rescue-records", v.T("Records"), view)
}

func (view *recordsView) add(v *visit, r *rescue.Record, orgs directory) error {
	if r.Kind == rescue.KindCorrection {
		var c rescue.Correction
		if err := json.Unmarshal(r.Body, &c); err != nil {
			return err
		}
		entry, err := v.trailEntry(&c, orgs)
		view.Trail = append(view.Trail, entry)
		return err
	}
	d, err := v.describe(r.Kind, r.Body, orgs)
	row := recordRow{Summary: d.Summary, Day: r.Day, Path: recordPath(r.Kind, r.ID), Void: r.Void, Findings: len(d.findings) > 0}
	if r.Kind == humanitarian.KindOffer {
		row.Org = orgs.Name(r.Org)
	}
	view.Rows = append(view.Rows, row)
	return err
}

func chosen(options []option, value string) []option {
	for i := range options {
		options[i].Chosen = options[i].Value == value
	}
	return options
}

type recordView struct {
	description
	Done, ID, Path, Offer string
	Findings              []findingView
	Trail                 []trailEntry
	MayVoid, MayCorrect   bool
}

// record returns the one in the path, to those who could read it over the API.
func (v *visit) record(r *rescue.View) (*rescue.Record, error) {
	kind := v.PathValue("kind")
	if _, listed := terms["kind"][kind]; kind == rescue.KindCorrection || !listed && kind != rescue.KindRecall {
		return nil, errNotFound
	}
	record, err := r.Record(kind, v.PathValue("id"))
	if err != nil {
		return nil, err
	}
	if may, err := r.ReadsRecord(v.member.Actor(), record); !may {
		return nil, cmp.Or[error](err, rescue.Errorf(rescue.Forbidden, "this is another organization's record"))
	}
	return record, nil
}

func (*Console) rescueRecord(v *visit) error {
	view := recordView{Done: v.done(), MayVoid: v.member.Coordinator}
	err := v.view(func(r *rescue.View) error {
		record, err := v.record(r)
		if err != nil {
			return err
		}
		orgs, err := directoryOf(r)
		if err != nil {
			return err
		}
		view.ID, view.Path, view.Offer = record.ID, recordPath(record.Kind, record.ID), record.Offer
		view.MayCorrect = view.MayVoid && record.Kind != humanitarian.KindClaim && record.Kind != rescue.KindRecall
		if view.description, err = v.describe(record.Kind, record.Body, orgs); err != nil {
			return err
		}
		if view.Findings, err = v.storedFindings(r, view.findings); err != nil {
			return err
		}
		corrections, err := r.Corrections(rescue.Query{Offer: record.Offer, Order: rescue.NewestFirst})
		for _, c := range corrections {
			if c.Kind == record.Kind && c.Record == record.ID && err == nil {
				var entry trailEntry
				entry, err = v.trailEntry(c, orgs)
				entry.Path = ""
				view.Trail = append(view.Trail, entry)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return v.show("rescue-record", view.Summary, view)
}
