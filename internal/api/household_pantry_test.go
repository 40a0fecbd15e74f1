package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	stock "github.com/cookwala/cookwala/internal/household/pantry"
)

func TestTheInventoryRoutes(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	const path = " /cookwala/household/inventory"
	inKitchen(t, func(k *kitchen) {
		k.do("GET"+path+"/overview", nil).is(401)
		owner, cook := k.token(access.Operator, ""), k.token(access.Cook, "")
		k.do("GET"+path+"/overview", nil, cook).is(403)

		key, grapes := k.key(), object{"name": "marker grapes", "qty": object{"value": 500, "unit": "g"}, "paid": object{"amount": "3.10", "currency": "EUR"}}
		k.do("POST"+path+"/items", grapes, owner, key).is(201)
		item := path + "/items/" + into[stock.Entry](k.do("POST"+path+"/items", grapes, owner, key).is(201)).Item.ID
		k.do("POST"+item+"/discard", object{"quantity": 1}, owner, k.key()).problem(400, "invalid-request")
		k.do("POST"+item+"/use", object{"qty": object{"value": 0.1, "unit": "kg"}}, owner, k.key()).is(204)
		k.do("POST"+path+"/items/none/use", object{}, owner, k.key()).is(404)
		k.do("PUT /cookwala/household/facets", []object{{
			"id": "pets", "subject": "household", "privacy": "household", "facet": "cw.facet.household.pets.animals", "source": object{"kind": "declared"}, "observedAt": time.Now().Format(time.RFC3339),
			"value": object{"dogs": 1},
		}}, owner, k.key()).is(204)

		k.restart()
		o := into[stock.Overview](k.do("GET"+path+"/overview", nil, owner).is(200))
		if len(o.Entries) != 1 || o.Entries[0].Item.Qty.Value != 400 || len(o.Entries[0].Flags) != 1 || o.Entries[0].Flags[0] != stock.KeepFromPets {
			k.Errorf("%+v", o.Entries)
		}
		for member, seesPrices := range map[access.Member]bool{access.Guest: false, access.Child: false, access.Worker: true} {
			o := into[stock.Overview](k.do("GET"+path+"/overview", nil, k.tokenAtHome(access.Cook, member)).is(200))
			if (o.Entries[0].Item.Price != nil) != seesPrices {
				k.Errorf("%s gets the price %v", member, o.Entries[0].Item.Price)
			}
		}
		k.do("GET"+path, nil, owner).is(200)
		k.do("POST /cookwala/household/erase", object{"scope": "all"}, owner, k.key()).is(202)
		if left := k.hub.Pantry.Archive(); len(left.Inventory.Items)+len(left.Weeks) > 0 || strings.Contains(k.logs.String(), "marker") {
			k.Errorf("left %+v, or logged it", left)
		}
	})
}
