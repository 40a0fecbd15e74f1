package console

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// An itemForm has the fields of an item as text.
type itemForm struct {
	New           bool
	Fields        map[string]string
	Units, Places []option
	Foods         []string
}

func plainNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func (v *visit) itemFields(item pantry.Item, o pantry.Overview) map[string]string {
	fields := map[string]string{
		"amount": plainNumber(item.Qty.Value), "unit": string(item.Qty.Unit), "storage": item.Storage, "expires": string(item.Expires),
		"name": "", "brand": item.Brand, "gtin": item.GTIN, "lot": item.Lot, "allergens": strings.Join(item.Allergens, ", "),
		"within": "", "price": "", "currency": "", "reorder": "",
	}
	if item.ID != "" {
		fields["name"] = item.Name(v.lang.String())
	}
	if item.UseWithinDays != nil {
		fields["within"] = plainNumber(*item.UseWithinDays)
	}
	if item.Reorder {
		fields["reorder"] = "on"
	}
	for _, other := range o.Entries {
		if price := other.Item.Price; price != nil {
			fields["currency"] = price.Paid.Currency
		}
	}
	if item.Price != nil {
		fields["price"], fields["currency"] = item.Price.Paid.Amount, item.Price.Paid.Currency
	}
	return fields
}

// itemForm shows an item, or what was typed if the form has just been sent.
func (v *visit) itemForm(item pantry.Item, o pantry.Overview, sent bool) itemForm {
	form := itemForm{Fields: v.itemFields(item, o), Foods: ingredient.Foods(v.lang.String())}
	for name := range form.Fields {
		if sent {
			form.Fields[name] = v.PostFormValue(name)
		}
	}
	for _, unit := range pantry.Units() {
		word := ingredient.UnitWord(unit, v.lang.String())
		if unit == recipe.Pieces {
			word = v.T("pieces")
		}
		form.Units = append(form.Units, option{string(unit), word, string(unit) == form.Fields["unit"]})
	}
	for _, place := range o.Storages {
		form.Places = append(form.Places, option{place.ID, v.storageName(place.ID), place.ID == form.Fields["storage"]})
	}
	return form
}

func mistyped(message string) error { return &trouble{http.StatusBadRequest, message, ""} }

var errNoAmount = mistyped(msg("Give the amount as a number above 0."))

// itemChange reads the fields that differ from what the form showed, so that
// saving a lot does not make an estimate exact or price what is left anew.
func (v *visit) itemChange(shown map[string]string) (c pantry.Change, err error) {
	edited := func(name string) *string {
		if text := strings.TrimSpace(v.PostFormValue(name)); text != shown[name] {
			return &text
		}
		return nil
	}
	c = pantry.Change{
		Name: edited("name"), Storage: edited("storage"), Expires: (*pantry.Date)(edited("expires")), Brand: edited("brand"), GTIN: edited("gtin"), Lot: edited("lot"),
		Reorder: new(v.PostFormValue("reorder") != ""),
	}
	if strings.TrimSpace(v.PostFormValue("name")) == "" {
		return c, mistyped(msg("Say what food it is."))
	}
	if edited("amount") != nil || edited("unit") != nil {
		if c.Qty, err = v.typedAmount("amount"); err != nil || c.Qty == nil {
			return c, errNoAmount
		}
	}
	if listed := edited("allergens"); listed != nil {
		c.Allergens = new(splitFoods(*listed))
	}
	if days := edited("within"); days != nil && *days != "" {
		n, ok := v.number("within")
		if c.UseWithinDays = &n; !ok {
			return c, mistyped(msg("Give the days after opening as a number."))
		}
	}
	if price := plainDigits.Replace(strings.TrimSpace(v.PostFormValue("price"))); price != "" && (edited("price") != nil || edited("currency") != nil) {
		c.Paid = &document.Money{Amount: price, Currency: strings.ToUpper(strings.TrimSpace(v.PostFormValue("currency")))}
		if _, ok := v.number("price"); !ok || len(c.Paid.Currency) != 3 {
			return c, mistyped(msg("Give the price as a number, and its currency as three letters such as EGP."))
		}
	}
	return c, nil
}

// typedAmount is nil for an empty field.
func (v *visit) typedAmount(field string) (*recipe.Quantity, error) {
	if strings.TrimSpace(v.PostFormValue(field)) == "" {
		return nil, nil
	}
	value, ok := v.number(field)
	if !ok || value <= 0 {
		return nil, errNoAmount
	}
	return &recipe.Quantity{Value: value, Unit: recipe.Unit(v.PostFormValue("unit"))}, nil
}

// pantryFault returns what is the visitor's to put right, or nil for any other error.
func (v *visit) pantryFault(err error) *trouble {
	t, _ := errors.AsType[*trouble](err)
	if e, ok := errors.AsType[*denial.Error](err); ok && e.Code != denial.NotFound && e.Code != denial.Unavailable {
		t = &trouble{http.StatusBadRequest, msg("The hub turned that down."), e.Detail}
	}
	if t != nil {
		v.status = t.Status
	}
	return t
}

// changePantry makes a change once, however often its form is sent, and goes back to the pantry.
func (c *Console) changePantry(v *visit, change func() error, showFault func(*trouble) error) error {
	err := c.onceAtHome(v, change)
	switch fault := v.pantryFault(err); {
	case err == nil:
		return v.goTo("/pantry")
	case fault == nil:
		return err
	case showFault != nil:
		return showFault(fault)
	default:
		return c.showStock(v, stockView{Fault: fault})
	}
}

func (c *Console) addItem(v *visit) error {
	return c.changePantry(v, func() error {
		change, err := v.itemChange(nil)
		if err == nil {
			_, err = c.Hub.Pantry.Add(v.Context(), change)
		}
		return err
	}, nil)
}

type itemView struct {
	itemCard
	Form  itemForm
	Fault *trouble
	// Shown is the form as it was drawn, for the form to send back.
	Shown map[string]string
}

func (c *Console) showItem(v *visit, fault *trouble) error {
	entry, err := c.Hub.Pantry.Entry(v.PathValue("item"))
	if err != nil {
		return err
	}
	o := c.Hub.Pantry.Overview()
	view := itemView{v.itemCard(entry, o.Storages), v.itemForm(entry.Item, o, v.PostFormValue("do") == "save"), fault, v.itemFields(entry.Item, o)}
	view.Keeper = true
	return v.show("pantry-item", v.T("Pantry"), view)
}

func (c *Console) actOnItem(v *visit) error {
	p, id := c.Hub.Pantry, v.PathValue("item")
	return c.changePantry(v, func() error {
		some, err := v.typedAmount("some")
		if err != nil {
			return err
		}
		var change pantry.Change
		switch v.PostFormValue("do") {
		case "use":
			return p.Use(v.Context(), id, some)
		case "discard":
			return p.Discard(v.Context(), id, some)
		case "remove":
			return p.Remove(v.Context(), id)
		case "out":
			change.Storage = new(string(pantry.Counter))
		case "back":
			change.PutBack = true
		case "open":
			change.Open = true
		case "clear":
			change.NotRecalled = v.PostFormValue("recall")
		case "warm":
			minutes, ok := v.number("minutes")
			if !ok || minutes <= 0 {
				return errNoAmount
			}
			change.OutFor = document.DurationOf(time.Duration(min(minutes, pantry.Budget.Minutes()) * float64(time.Minute)))
		case "save":
			shown := map[string]string{}
			for name := range v.itemFields(pantry.Item{}, pantry.Overview{}) {
				shown[name] = v.PostFormValue("was-" + name)
			}
			if change, err = v.itemChange(shown); err != nil {
				return err
			}
		default:
			return mistyped(msg("The form did not arrive whole. Go back and send it again."))
		}
		_, err = p.Change(v.Context(), id, change)
		return err
	}, func(fault *trouble) error { return c.showItem(v, fault) })
}

func (c *Console) reportStorage(v *visit) error {
	return c.changePantry(v, func() error {
		place := pantry.Storage{ID: v.PostFormValue("place")}
		if strings.TrimSpace(v.PostFormValue("temp")) != "" {
			degrees, ok := v.number("temp")
			if !ok {
				return mistyped(msg("Give the storage's temperature as a number."))
			}
			place.TempC = new(v.Celsius(degrees))
		}
		return c.Hub.Pantry.SetStorage(v.Context(), place)
	}, nil)
}

func (c *Console) undoUse(v *visit) error {
	return c.changePantry(v, func() error { return c.Hub.Pantry.Undo(v.Context(), v.PostFormValue("id")) }, nil)
}

func (c *Console) dismissNeed(v *visit) error {
	return c.changePantry(v, func() error { return c.Hub.Pantry.Dismiss(v.Context(), v.PostFormValue("id")) }, nil)
}

func (c *Console) uploadRecalls(v *visit) error {
	report, err := c.readRecalls(v)
	if fault := v.pantryFault(err); fault != nil {
		return c.showStock(v, stockView{Fault: fault})
	} else if err != nil {
		return err
	}
	return c.showStock(v, stockView{Report: &report})
}

func (c *Console) readRecalls(v *visit) (none pantry.RecallReport, _ error) {
	file, _, err := v.FormFile("file")
	if err != nil {
		return none, mistyped(msg("Choose a file of recalls first."))
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return none, err
	}
	return c.Hub.Pantry.AddRecalls(v.Context(), data)
}
