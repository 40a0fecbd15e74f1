package impact

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Stored returns a program's records of a period, less the void ones. Offers of
// other days come too, if a record of the period points to them.
func Stored(v *rescue.View, period h.Period) Records {
	return func(visit func(any) error) (err error) {
		var (
			q     = rescue.Query{From: period.From, To: period.To}
			given = map[string]bool{"": true}
			cited []string
		)
		each(v, q, &err, func(o *h.Offer) error {
			given[o.ID], cited = true, append(cited, o.RemainderOf)
			return visit(o)
		})
		each(v, q, &err, func(c *h.Claim) error {
			cited = append(cited, c.Offer)
			return visit(c)
		})
		each(v, q, &err, func(ho *h.Handover) error {
			cited = append(cited, ho.Offer)
			return visit(ho)
		})
		each(v, q, &err, func(d *h.Distribution) error { return visit(d) })

		for i := 0; i < len(cited) && err == nil; i++ {
			if given[cited[i]] {
				continue
			}
			given[cited[i]] = true
			switch o, errGet := rescue.Get[h.Offer](v, cited[i]); {
			case errGet == nil:
				cited, err = append(cited, o.RemainderOf), visit(o)
			case !rescue.Is(errGet, rescue.NotFound): // which is void, or past retention
				err = errGet
			}
		}
		return err
	}
}

// each does nothing once *failed is set.
func each[T rescue.Document](v *rescue.View, q rescue.Query, failed *error, visit func(*T) error) {
	if *failed != nil {
		return
	}
	for doc, err := range rescue.Each[T](v, q) {
		if err == nil {
			err = visit(doc)
		}
		if *failed = err; err != nil {
			return
		}
	}
}

// OfProgram reports on a program's records. The terms default to its own
// organization and packs, and to today if nothing has been recorded.
func OfProgram(v *rescue.View, terms Terms) (_ *Report, err error) {
	if terms.Packs == nil {
		if terms.Packs, err = v.Packs(); err != nil {
			return nil, err
		}
	}
	terms.Org, terms.today = cmp.Or(terms.Org, v.Settings.Org), v.Today()
	r, err := Sum(Stored(v, terms.Period), terms)
	if err == nil && v.Settings.Example {
		r.Gaps = slices.Insert(r.Gaps, 0, Gap{Kind: Example})
		r.Summary.Unknowns = slices.Insert(r.Summary.Unknowns, 0, r.Gaps[0].String())
	}
	return r, err
}
