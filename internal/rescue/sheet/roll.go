package sheet

import (
	"fmt"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// mostStrangers bounds the search for slips, which compares each stranger with every member.
const mostStrangers = 1000

// A roll finds a member's id mistyped. A record may name an outsider, so it is
// still taken, but no recall would reach the member that was meant.
type roll struct {
	members []string
	seen    map[string]bool
}

func readRoll(v *rescue.View) (*roll, error) {
	members, err := v.Organizations()
	r := &roll{seen: map[string]bool{}}
	for _, o := range members {
		r.members, r.seen[o.ID] = append(r.members, o.ID), true
	}
	return r, err
}

// check warns once of each stranger whose id is nearly a member's.
func (r *roll) check(e *entry) {
	named := func(pointer, org string) {
		if r.seen[org] || len(r.seen) >= len(r.members)+mostStrangers {
			return
		}
		r.seen[org] = true
		if near, ok := document.Nearest(org, r.members); ok {
			e.warnings = append(e.warnings, document.Problem{Pointer: pointer, Message: fmt.Sprintf("%s is not a member", org), Suggestion: fmt.Sprintf("did you mean %s?", near)})
		}
	}
	switch doc := e.doc.(type) {
	case *humanitarian.Offer:
		named("/donor", doc.Donor)
	case *humanitarian.Handover:
		named("/from", doc.From)
		named("/to", doc.To)
	case *humanitarian.Distribution:
		named("/org", doc.Org)
	}
}
