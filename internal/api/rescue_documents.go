package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/rescue"
)

// vetted reads the body as one of the profile's documents. One that is turned
// away here leaves nothing in the store, not even its key.
func vetted[T rescue.Document](c *call) (rescue.Vetted[T], error) {
	doc, err := c.document(largeBody)
	if err != nil {
		return rescue.Vetted[T]{}, err
	}
	return rescue.Read[T](doc)
}

// request reads a body that is none of the profile's documents, and returns its hash.
func (c *call) request(v any) (hash string, err error) {
	doc, err := c.document(largeBody)
	if err != nil {
		return "", err
	}
	if err := doc.Decode(v); err != nil {
		return "", rescue.Errorf(rescue.Invalid, "%v", err)
	}
	return doc.Hash(), nil
}

// An outcome is all of the reply to a new document, so that a repeat gets the same.
type outcome struct {
	Document document.Raw `json:"document"`
	Repeated bool         `json:"repeated,omitzero"`
	// Version is that of the offer afterwards, if there is one.
	Version int `json:"version,omitzero"`
}

func outcomeOf[T rescue.Document](d *rescue.Desk, added rescue.Added[T], offer string, err error) (out outcome, _ error) {
	if err != nil {
		return out, err
	}
	if offer != "" {
		o, err := d.Offer(offer)
		if err != nil {
			return out, err
		}
		out.Version = o.Version
	}
	out.Repeated = added.Repeated
	out.Document, err = json.Marshal(added.Doc, json.Deterministic(true))
	return out, err
}

// add answers 201 with a document, or 200 if it had come before under another key.
func (s *Server) add(w http.ResponseWriter, c *call, location, asked string, add func(*rescue.Desk) (outcome, error)) error {
	data, err := s.change(c, asked, func(d *rescue.Desk) (any, error) { return add(d) })
	var out outcome
	if err := cmp.Or(err, json.Unmarshal(data, &out)); err != nil {
		return err
	}
	w.Header().Set("Location", location)
	if out.Version != 0 {
		setVersion(w, out.Version)
	}
	if out.Repeated {
		return send(w, http.StatusOK, plainJSON, out.Document)
	}
	return send(w, http.StatusCreated, plainJSON, out.Document)
}

func mustRead[T rescue.Document](v *rescue.View, c *call, doc *T) error {
	may, err := rescue.Reads(v, c.org.Actor(), doc)
	if !may && err == nil {
		return rescue.Errorf(rescue.Forbidden, "only its parties and coordinators may read this %s", strings.ToLower(rescue.KindOf[T]()))
	}
	return err
}

// A page ends when it has looked at mostScanned records or holds mostListed
// bytes, however few documents that makes.
const (
	mostScanned = 10_000
	mostListed  = 8 << 20
)

// The standard's list is a bare array, so the way to the next page is a header.
var listParams = []param{
	{in: "query", name: "limit", meaning: "How many to list, from 1 to 1,000; 500 if not given."},
	{in: "query", name: "after", meaning: "Where to go on. While there may be more, the Link header has the URL of the next page."},
}

// listDocuments replies with a page of the documents that are wanted, and that the caller may read.
func listDocuments[T rescue.Document](s *Server, w http.ResponseWriter, c *call, q rescue.Query, wanted func(*T) bool) error {
	q.Kind = rescue.KindOf[T]()
	return s.listPage(w, c, q, func(v *rescue.View, r *rescue.Record) (bool, error) {
		doc := new(T)
		if err := json.Unmarshal(r.Body, doc); err != nil || !wanted(doc) {
			return false, err
		}
		return rescue.Reads(v, c.org.Actor(), doc)
	})
}

func (s *Server) listPage(w http.ResponseWriter, c *call, q rescue.Query, keep func(*rescue.View, *rescue.Record) (bool, error)) error {
	limit, err := c.number("limit", 500, 1, 1000)
	if err != nil {
		return err
	}
	query := c.URL.Query()
	q.After = query.Get("after")
	return s.view(w, c, func(v *rescue.View) (any, error) {
		if place, err := s.Rescue.Store.Record(v.Context(), q.Kind, q.After); q.After != "" && place == nil {
			return nil, cmp.Or(err, denial.Errorf(denial.Invalid, "after names no record that is still kept; start again from the first page"))
		}
		page, scanned, size, last := []document.Raw{}, 0, 0, ""
		for r, err := range v.Records(q) {
			if err != nil {
				return nil, err
			}
			if scanned++; len(page) == int(limit) || scanned > mostScanned || size > mostListed {
				query.Set("after", last)
				w.Header().Set("Link", "<"+s.base(c)+c.URL.Path+"?"+query.Encode()+`>; rel="next"`)
				break
			}
			kept, err := keep(v, r)
			if err != nil {
				return nil, err
			}
			if last = r.ID; kept {
				page, size = append(page, r.Body), size+len(r.Body)
			}
		}
		return page, nil
	})
}
