package rescue_test

import (
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func TestBrandsAndDistrictsAreNotPeople(t *testing.T) {
	r := newRig(t)
	extension := func(value string) func(*h.Offer) {
		return func(o *h.Offer) { o.Extensions = document.Extensions{"x-more": document.Raw(value)} }
	}
	district := h.Site{Country: "EG", Admin2: "السيدة زينب", Name: "مطبخ السيدة زينب"}
	for name, c := range map[string]struct {
		edit     func(*h.Offer)
		personal bool
	}{
		"a brand":                  {func(o *h.Offer) { o.Items[0].Name = "Dr Pepper cans" }, false},
		"a district":               {func(o *h.Offer) { o.Site = district }, false},
		"a long lot":               {func(o *h.Offer) { o.Items[0].Lot = "0012345678" }, false},
		"a fraction":               {extension(`{"share": 0.3333333333333333}`), false},
		"a number in an item":      {func(o *h.Offer) { o.Items[0].Name = "Rice, call 01001234567" }, true},
		"a home":                   {func(o *h.Offer) { o.Site.Name = "Mrs Example's flat" }, true},
		"a mailbox in a lot":       {func(o *h.Offer) { o.Items[0].Lot = "ask a@home.example" }, true},
		"a phone as a number":      {extension(`[201001230000]`), true},
		"a phone with hard spaces": {extension(`{"call": "0100\u00a0123\u00a04567"}`), true},
		"a name on a second line":  {extension(`"ask for\nMrs Example"`), true},
	} {
		o := r.offer(1)
		c.edit(o)
		if _, err := rescue.Vet(o); c.personal != rescue.Is(err, rescue.PersonalData) || !c.personal && err != nil {
			t.Errorf("%s: got %v", name, err)
		}
	}
	r.member(rescue.Organization{ID: bank, Name: district.Name, Site: &district})
}
