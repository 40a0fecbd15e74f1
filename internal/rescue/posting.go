package rescue

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Posting is what a member tells the program for it to plan with. It is a
// record like any other, so the audit log and retention cover it.
type Posting interface {
	allocation.Need | allocation.Pledge | allocation.Vehicle
}

// An outline is what the three kinds of posting have in common.
type outline struct {
	kind, org string
	// subject tells apart an organization's postings that can hold at the same time.
	subject string
	id      *string
	windows []humanitarian.Window
	flaws   func(time.Time) []allocation.Flaw
}

func outlineOf[T Posting](doc *T) outline {
	switch doc := any(doc).(type) {
	case *allocation.Need:
		return outline{allocation.KindNeed, doc.Org, "", &doc.ID, []humanitarian.Window{doc.Window}, doc.Flaws}
	case *allocation.Vehicle:
		return outline{allocation.KindVehicle, doc.Org, strings.ToLower(doc.Label), &doc.ID, doc.Windows, doc.Flaws}
	}
	p := any(doc).(*allocation.Pledge)
	return outline{allocation.KindPledge, p.From, p.ID, &p.ID, []humanitarian.Window{p.Available}, p.Flaws}
}

func (o outline) ends() (last time.Time) {
	for _, w := range o.windows {
		if to := instant(w.To); to.After(last) {
			last = to
		}
	}
	return last
}

func (o outline) clashes(other outline) bool {
	return o.org == other.org && o.subject == other.subject && slices.ContainsFunc(o.windows, func(a humanitarian.Window) bool {
		return slices.ContainsFunc(other.windows, func(b humanitarian.Window) bool { return allocation.Overlap(a, b) })
	})
}

var postingSchemas = map[string]func() (*schema.Validator, error){
	allocation.KindNeed:    schema.ValidatorOf[allocation.Need](),
	allocation.KindPledge:  schema.ValidatorOf[allocation.Pledge](),
	allocation.KindVehicle: schema.ValidatorOf[allocation.Vehicle](),
}

// ReadPosting checks the shape of a posting as it was received.
func ReadPosting[T Posting](doc *document.Document) (*T, error) {
	posting := new(T)
	validator, err := postingSchemas[outlineOf(posting).kind]()
	if err != nil {
		return nil, err
	}
	var problems []document.Problem
	for _, v := range validator.Check(doc.Value()) {
		path := make([]any, len(v.Path))
		for i, token := range v.Path {
			path[i] = token
		}
		p := doc.Problem(document.Pointer(path...), v.Message)
		p.Suggestion = v.Advice
		if near, ok := document.Nearest(v.Name, v.Known); ok {
			p.Suggestion = "did you mean " + near + "?"
		}
		if problems = append(problems, p); len(problems) == 50 {
			break
		}
	}
	if problems != nil {
		return nil, refuse(Invalid, problems[0], problems)
	}
	if err := doc.Decode(posting); err != nil {
		return nil, Errorf(Invalid, "%v", err)
	}
	return posting, nil
}

// Posted is a posting as the program holds it.
type Posted[T Posting] struct {
	Doc *T `json:"posted"`
	// Replaced has the ids of the postings that it ended.
	Replaced []string `json:"replaced"`
}

// Post stores a posting. A need replaces those of its site whose periods it
// overlaps, and a vehicle likewise those with its label. The id comes from the
// content, so posting the same twice adds nothing.
func Post[T Posting](d *Desk, given T) (posted Posted[T], err error) {
	*outlineOf(&given).id = ""
	doc, err := document.Of("", given)
	if err != nil {
		return posted, Errorf(Invalid, "%v", err)
	}
	if posted.Doc, err = ReadPosting[T](doc); err != nil {
		return posted, err
	}
	o := outlineOf(posted.Doc)
	if err := cmp.Or(d.mayPost(o), screenPosting(posted.Doc)); err != nil {
		return posted, err
	}
	if flaws := o.flaws(d.Now); len(flaws) > 0 {
		return posted, &Error{Code: Invalid, Detail: flaws[0].Message, Pointer: flaws[0].Pointer}
	}
	*o.id = strings.ToLower(o.kind) + "-" + strings.TrimPrefix(doc.Hash(), "sha256:")[:12]
	earlier, err := postings[T](&d.View, o.org)
	if err != nil {
		return posted, err
	}
	if len(earlier) >= mostPostings {
		return posted, Errorf(TooMuch, "%s has %d of these standing, which is the most; withdraw one", o.org, mostPostings)
	}
	for _, e := range earlier {
		if e.record.ID != *o.id && o.clashes(outlineOf(e.doc)) {
			e.record.Void, posted.Replaced = true, append(posted.Replaced, e.record.ID)
			if err := d.put(e.record, e.doc); err != nil {
				return posted, err
			}
		}
	}
	return posted, d.put(&Record{Kind: o.kind, ID: *o.id, Org: o.org, Day: utcDay(o.ends())}, posted.Doc)
}

// mostPostings is how many of one kind an organization can have standing.
const mostPostings = 200

// utcDay is the Day of a record that matters until t.
func utcDay(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func (d *Desk) mayPost(o outline) error {
	if err := d.mustActFor(o.org, "post its "+strings.ToLower(o.kind)+"s"); err != nil {
		return err
	}
	switch member, err := d.Organization(o.org); {
	case err != nil:
		return err
	case member.Disabled:
		return Errorf(Forbidden, "%s is disabled", o.org)
	case o.kind == allocation.KindNeed && !member.Receives():
		return Errorf(Forbidden, "%s is not registered as a receiver of food", o.org)
	}
	return nil
}

func screenPosting(doc any) error {
	var s screener
	place := func(site *humanitarian.Site, member string) {
		if site != nil {
			s.text(site.Name, member, "siteName")
			s.text(site.Admin1, member, "admin1")
			s.text(site.Admin2, member, "admin2")
			s.extensions(site.Extensions, member)
		}
	}
	switch doc := doc.(type) {
	case *allocation.Need:
		s.text(doc.Note, "note")
		place(doc.Place, "place")
	case *allocation.Pledge:
		s.text(doc.Note, "note")
		for i, item := range doc.Items {
			s.text(item.Name, "items", i, "name")
		}
	case *allocation.Vehicle:
		s.text(doc.Note, "note")
		s.text(doc.Label, "label")
		place(doc.Base, "base")
	}
	if s.what == "" {
		return nil
	}
	return &Error{Code: PersonalData, Detail: personalMessage(s.what), Pointer: s.pointer}
}

// Withdraw ends a posting. Claims and sheets that were made for it stay.
func Withdraw[T Posting](d *Desk, id string) (*T, error) {
	kind := outlineOf(new(T)).kind
	r, err := d.Record(kind, id)
	if err != nil {
		return nil, err
	}
	if err := d.mustActFor(r.Org, "withdraw its "+strings.ToLower(kind)+"s"); err != nil {
		return nil, err
	}
	doc := new(T)
	if err := json.Unmarshal(r.Body, doc); err != nil {
		return nil, err
	}
	r.Void = true
	return doc, d.put(r, doc)
}

type stored[T any] struct {
	record *Record
	doc    *T
}

// postings returns those that have not ended, of one organization or of all, the first to end first.
func postings[T Posting](v *View, org string) (standing []stored[T], _ error) {
	for r, err := range v.Records(Query{Kind: outlineOf(new(T)).kind, Org: org, From: utcDay(v.Now)}) {
		if err != nil {
			return nil, err
		}
		doc, err := decode[T](r)
		if err != nil {
			return nil, err
		}
		if outlineOf(doc).ends().After(v.Now) {
			standing = append(standing, stored[T]{r, doc})
		}
	}
	slices.SortStableFunc(standing, func(a, b stored[T]) int { return outlineOf(a.doc).ends().Compare(outlineOf(b.doc).ends()) })
	return standing, nil
}

// Postings returns those that have not ended, the first to end first.
func Postings[T Posting](v *View) ([]T, error) {
	standing, err := postings[T](v, "")
	docs := make([]T, len(standing))
	for i, s := range standing {
		docs[i] = *s.doc
	}
	return docs, err
}
