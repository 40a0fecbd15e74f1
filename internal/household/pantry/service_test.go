package pantry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/household/vault/vaulttest"
	"github.com/cookwala/cookwala/recipe"
)

// A kitchen is a pantry over a real vault, with a clock to set.
type kitchen struct {
	*Service
	t      testing.TB
	vault  vault.Keeper
	now    time.Time
	signed []document.Raw
	pets   []string
}

func newKitchen(t testing.TB) *kitchen {
	k := &kitchen{t: t, vault: vaulttest.New(t), now: noon}
	k.reopen()
	return k
}

func (k *kitchen) reopen() {
	var err error
	k.Service, err = Open(Config{
		Vault: k.vault, Now: func() time.Time { return k.now },
		Signed: func() []document.Raw { return k.signed }, KeepFromPets: func() []string { return k.pets },
	})
	k.must(err)
}

func (k *kitchen) must(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

func (k *kitchen) wait(d time.Duration) { k.now = k.now.Add(d) }

func (k *kitchen) add(name string, value float64, unit recipe.Unit, c Change) string {
	k.t.Helper()
	c.Name, c.Qty = &name, new(qty(value, unit))
	entry, err := k.Add(k.t.Context(), c)
	k.must(err)
	return entry.Item.ID
}

func (k *kitchen) change(id string, c Change) Entry {
	k.t.Helper()
	entry, err := k.Change(k.t.Context(), id, c)
	k.must(err)
	return entry
}

func (k *kitchen) entry(id string) Entry {
	k.t.Helper()
	entry, err := k.Entry(id)
	k.must(err)
	return entry
}

func (k *kitchen) flags(id string) string { return strings.Trim(fmt.Sprint(k.entry(id).Flags), "[]") }

func (k *kitchen) wantFlags(id, want string) {
	k.t.Helper()
	if got := k.flags(id); got != want {
		k.t.Errorf("%s: flags %q, want %q", k.entry(id).Item.Name("en"), got, want)
	}
}

func (k *kitchen) importing(text string) (Imported, error) {
	doc, err := document.Parse("fridge.json", []byte(text))
	k.must(err)
	return k.Import(k.t.Context(), doc)
}

// holds reports whether any record has a text in it.
func (k *kitchen) holds(text string) bool {
	for _, kind := range strings.Fields("item storage price need week use recalls") {
		if slices.ContainsFunc(k.vault.Records("pantry."+kind), func(r vault.Record) bool { return bytes.Contains(r.Data, []byte(text)) }) {
			return true
		}
	}
	return false
}

var takeOut, putBack = Change{Storage: new("counter")}, Change{PutBack: true}

func TestMilkLeftOutIsFlaggedAndStaysSo(t *testing.T) {
	k := newKitchen(t)
	milk, rice := k.add("milk", 1, "l", Change{}), k.add("rice", 1, "kg", takeOut)
	k.change(milk, takeOut)
	k.wait(90 * time.Minute)
	k.wantFlags(milk, "warming")
	if e := k.change(milk, putBack); e.Item.Storage != "fridge" || e.WarmLeft != "PT30M" {
		t.Fatalf("%+v", e)
	}
	k.wait(24 * time.Hour)
	k.wantFlags(milk, "")
	k.change(milk, takeOut)
	k.reopen()
	k.wait(30 * time.Minute)
	k.change(milk, Change{PutBack: true, Perishable: new(false)})
	if e := k.entry(milk); !e.Discard || !e.Reorder || k.flags(milk) != "spoiled" || k.flags(rice) != "" {
		t.Fatalf("%+v", e)
	}

	k.must(k.Discard(t.Context(), milk, nil))
	if needs, weeks := k.Reorder(), k.Weeks(); len(needs) != 1 || needs[0].Why != Spoiled || !slices.Equal(weeks, []Tally{{Week: "2026-03-09", WastedG: 1030}}) {
		t.Errorf("reorder %+v, weeks %+v", needs, weeks)
	}
	if k.add("حليب", 1, "l", Change{}); len(k.Reorder()) != 0 {
		t.Error("milk is still to be reordered")
	}
}

func TestAStoragesTemperatureSetsThePace(t *testing.T) {
	for tempC, lasts := range map[float64]time.Duration{7: 24 * time.Hour, 15: 2 * time.Hour, 35: time.Hour} {
		k := newKitchen(t)
		chicken := k.add("chicken", 1, "kg", Change{})
		k.wait(48 * time.Hour)
		k.must(k.SetStorage(t.Context(), Storage{ID: "fridge", TempC: &tempC}))
		k.wait(lasts - time.Minute)
		k.wantFlags(chicken, "warming")
		k.wait(2 * time.Minute)
		k.must(k.SetStorage(t.Context(), Storage{ID: "fridge", TempC: new(3.0)}))
		k.wantFlags(chicken, "spoiled")
	}
}

func TestTheBudgetNeverRefills(t *testing.T) {
	chance, k := rand.New(rand.NewPCG(8, 2)), newKitchen(t)
	milk := k.add("milk", 1, "l", Change{})
	old, _ := document.Marshal(k.Export())
	var spent time.Duration
	for step := range 60 {
		switch chance.IntN(5) {
		case 0:
			k.change(milk, takeOut)
		case 1:
			k.change(milk, putBack)
		case 2:
			k.must(k.SetStorage(t.Context(), Storage{ID: "fridge", TempC: new(40 * chance.Float64())}))
		case 3:
			_, err := k.importing(string(old))
			k.must(err)
		}
		k.wait(time.Duration(chance.IntN(300)) * time.Second)
		now := k.entry(milk).Item.Warm.spent()
		if now < spent {
			t.Fatalf("step %d: from %v to %v", step, spent, now)
		}
		spent = now
	}
}

func TestWhatNeedsTheCold(t *testing.T) {
	for want, names := range map[bool]string{
		true: "milk,حليب,chocolate milk,yogurt,minced beef,butter chicken,chicken noodle soup,leftover rice,cooked pasta,cod,tofu,eggs,كفتة",
		false: "rice,butter,peanut butter,milk chocolate,hot sauce,fish sauce,egg noodles,chicken stock cube,UHT milk,tinned tuna," +
			"coconut milk,milk powder,coconut,oats,cream crackers,aubergine,eggplant,soy sauce",
	} {
		for name := range strings.SplitSeq(names, ",") {
			if got := NewItem(name, qty(1, "g")).needsCold(); got != want {
				t.Errorf("%s: got %v", name, got)
			}
		}
	}
	k := newKitchen(t)
	uht, eggs := k.add("UHT milk", 1, "l", Change{}), k.add("eggs", 6, "pcs", Change{Storage: new("pantry")})
	k.wait(72 * time.Hour)
	k.wantFlags(eggs, "")
	k.change(uht, Change{Open: true})
	k.wantFlags(uht, "warming")
	k.change(uht, Change{OutFor: "PT2H"})
	k.wantFlags(uht, "spoiled")
}

func TestDatesAndPets(t *testing.T) {
	k := newKitchen(t)
	yogurt := k.add("yogurt", 500, "g", Change{Expires: new(Date("2026-04-01")), UseWithinDays: new(3.0)})
	k.must(k.Use(t.Context(), yogurt, new(qty(100, "g"))))
	for _, want := range []string{"", "use_soon", "use_soon", "use_soon", "expired"} {
		k.wantFlags(yogurt, want)
		k.wait(24 * time.Hour)
	}
	biscuits, grapes, grapefruit := k.add("dark chocolate biscuits", 1, "pcs", Change{}), k.add("عنب أحمر", 1, "kg", Change{}), k.add("grapefruit", 1, "pcs", Change{})
	k.wantFlags(biscuits, "")
	k.pets = []string{"chocolate", "grape"}
	k.wantFlags(biscuits, "keep_from_pets")
	k.wantFlags(grapes, "keep_from_pets")
	k.wantFlags(grapefruit, "")
}

func TestCookingUsesStockOnceAndCanBeUndone(t *testing.T) {
	k := newKitchen(t)
	rice := k.add("rice", 300, "g", Change{Reorder: new(true), Paid: &document.Money{Amount: "1.20", Currency: "EUR"}})
	cook := func(run string) {
		_, err := k.Cooked(t.Context(), run, dish(need("rice", 200, "g")))
		k.must(err)
		k.reopen()
	}
	cook("ex-1")
	cook("ex-1")
	if got := k.entry(rice).Item.Qty.Value; got != 100 {
		t.Fatalf("%v g left", got)
	}
	cook("ex-2")
	if _, _, priced := k.Stock().Cost(Shortage{Key: "rice", Qty: &recipe.Quantity{Value: 1, Unit: "g"}}); !priced || len(k.Stock().Items()) != 0 || len(k.Reorder()) != 1 || k.Weeks()[0].UsedG != 300 {
		t.Fatalf("%+v", k.Overview())
	}
	k.must(k.Undo(t.Context(), "ex-1"))
	cook("ex-1")
	if k.entry(rice).Item.Qty.Value != 200 || len(k.Reorder()) != 0 || k.Weeks()[0].UsedG != 100 || k.Undo(t.Context(), "ex-1") == nil {
		t.Fatalf("%+v", k.Overview())
	}
	if k.wait(undoFor); k.Undo(t.Context(), "ex-2") == nil || len(k.Overview().Recent) != 0 {
		t.Error("an old use can be undone")
	}
}

func TestRemovingAndErasingLeaveNothing(t *testing.T) {
	k := newKitchen(t)
	add := func() string {
		id := k.add("marker", 2, "kg", Change{Reorder: new(true), Paid: &document.Money{Amount: "5", Currency: "EUR"}})
		k.must(k.Use(t.Context(), id, new(qty(1, "kg"))))
		return id
	}
	if k.must(k.Remove(t.Context(), add())); k.holds("marker") {
		t.Error("a removed item is still there")
	}
	k.must(k.Discard(t.Context(), add(), nil))
	if k.must(k.Erase(t.Context())); k.holds("") {
		t.Error("a record is left")
	}
}

type fullDisk struct{ vault.Keeper }

func (fullDisk) Apply(context.Context, ...vault.Record) error { return errors.New("disk full") }

func TestAChangeThatIsNotSavedIsNotShown(t *testing.T) {
	k := newKitchen(t)
	rice := k.add("rice", 1, "kg", Change{})
	k.vault = fullDisk{k.vault}
	k.reopen()
	if k.Discard(t.Context(), rice, nil) == nil || len(k.Stock().Items()) != 1 || len(k.Weeks()) != 0 {
		t.Errorf("%+v", k.Overview())
	}
}

func TestImport(t *testing.T) {
	k := newKitchen(t)
	inventory := func(items string) string {
		return `{"cookwala": "0.2.0", "kitchenId": "k", "updatedAt": "2026-03-10T10:00:00Z", "storages": [{"id": "garage", "kind": "fridge"}], "items": [` + items + `]}`
	}
	const milk = `{"id": "m", "ingredientId": "cw.ing.milk", "qty": {"value": 1, "unit": "l"}, "storage": "garage", "x-acme-shelf": 2}`
	for items, want := range map[string]string{
		milk + "," + milk: "/items/1: an item before this one has the same id",
		strings.Replace(milk, `"storage"`, `"storag"`, 1):                   `did you mean "storage"?`,
		strings.Replace(milk, `"garage"`, `"attic"`, 1):                     "no such place",
		strings.Replace(milk, `"l"`, `"degC"`, 1):                           "no unit of food",
		strings.Replace(milk, `"x-acme-shelf": 2`, `"expires": "soon"`, 1):  "/items/0/expires",
		strings.Replace(milk, `"x-acme-shelf": 2`, `"gtin": "12345678"`, 1): "no barcode number",
	} {
		if _, err := k.importing(inventory(items)); err == nil || !strings.Contains(err.Error(), want) || k.holds("") {
			t.Errorf("got %v, want %q and no record", err, want)
		}
	}
	_, err := k.importing(inventory(milk))
	k.must(err)
	k.change("m", Change{Lot: new("L7"), Storage: new("counter")})
	if e := k.change("m", putBack); e.Item.Storage != "garage" {
		t.Errorf("put back in %s", e.Item.Storage)
	}
	n, err := k.importing(inventory(milk))
	exported, _ := document.Marshal(k.Export())
	if err != nil || n.Changed != 1 || !bytes.Contains(exported, []byte(`"x-acme-shelf": 2`)) || !bytes.Contains(exported, []byte(`"x-hub-lot": "L7"`)) {
		t.Errorf("%+v, %v: %s", n, err, exported)
	}
	if n, _ := k.importing(inventory(strings.Replace(milk, `"value": 1`, `"value": 0`, 1))); n.Emptied != 1 || len(k.Stock().Items()) != 0 {
		t.Errorf("%+v", n)
	}
}
