package gateway_test

import (
	"testing"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func TestASiteHearsOfItsShare(t *testing.T) {
	w := newTown(t)
	allocate := func(vehicles bool) {
		w.change(func(d *rescue.Desk) error {
			day := humanitarian.Window{From: d.Stamp(d.Now), To: d.Stamp(d.Now.AddDate(0, 0, 1))}
			_, err := rescue.Post(d, allocation.Need{Kind: allocation.KindNeed, Org: orgs[bank], Window: day, Kg: allocation.Amounts{Ambient: 50}, Hours: []string{"00:00-24:00"}})
			w.must(err)
			if vehicles {
				_, err = rescue.Post(d, allocation.Vehicle{Kind: allocation.KindVehicle, Org: orgs[shop], Label: "Van", Body: allocation.Plain, CapacityKg: 99, Windows: []humanitarian.Window{day}})
				w.must(err)
			}
			_, err = d.Allocate(allocation.DefaultTerms(), "")
			return err
		})
	}
	okra := w.offer("9KG OKRA A")
	allocate(false)
	w.hears(bank+" "+okra+" is your share: 9kg. Fetch it by", shop+" "+okra+" claimed")
	figs := w.offer("7KG FIGS A")
	allocate(true)
	w.hears(bank+" "+figs+" is your share: 7kg. It will be brought by Shop", shop+" "+figs+" claimed")
}
