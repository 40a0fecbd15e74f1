// Package pantry knows what food a household has: how much, where, for how
// long it is good, and whether it has been recalled. A [Stock] answers questions
// and never changes; a [Service] keeps the items in the vault.
package pantry

import (
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// An Inventory is the standard's document of what is in a kitchen.
type Inventory struct {
	Cookwala   string              `json:"cookwala" is:"version"`
	KitchenID  string              `json:"kitchenId"`
	UpdatedAt  document.Timestamp  `json:"updatedAt"`
	Storages   []Storage           `json:"storages,omitzero"`
	Items      []Item              `json:"items"`
	Meta       *document.Meta      `json:"meta,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A StorageKind says what sort of place a [Storage] is.
type StorageKind string

// The kinds of storage.
const (
	Fridge    StorageKind = "fridge"
	Freezer   StorageKind = "freezer"
	Cupboard  StorageKind = "pantry"
	SpiceRack StorageKind = "spice_rack"
	Dispenser StorageKind = "dispenser"
	Counter   StorageKind = "counter"
	Cellar    StorageKind = "cellar"
)

// Values lists the kinds of storage.
func (StorageKind) Values() []StorageKind {
	return []StorageKind{Fridge, Freezer, Cupboard, SpiceRack, Dispenser, Counter, Cellar}
}

// A Storage is a place where food is kept.
type Storage struct {
	ID   string      `json:"id"`
	Kind StorageKind `json:"kind"`
	// TempC is the last temperature reported. It stands until the next.
	TempC      *float64            `json:"tempC,omitzero"`
	Actor      *document.Actor     `json:"actor,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// An Item is one pack, or one purchase, of a food.
type Item struct {
	ID           string          `json:"id"`
	IngredientID string          `json:"ingredientId" is:"vocabId"`
	Label        string          `json:"label,omitzero"`
	GTIN         string          `json:"gtin,omitzero"`
	Qty          recipe.Quantity `json:"qty"`
	Storage      string          `json:"storage,omitzero"`
	OpenedAt     Date            `json:"openedAt,omitzero" format:"date"`
	// Expires is the last day on which the item may be used.
	Expires       Date     `json:"expires,omitzero" format:"date"`
	UseWithinDays *float64 `json:"useWithinDaysAfterOpening,omitzero"`
	Confidence    *float64 `json:"confidence,omitzero" minimum:"0" maximum:"1"`
	DetectedBy    string   `json:"detectedBy,omitzero" enum:"camera,weight,rfid,barcode,receipt,manual,order"`
	Dietary       []string `json:"dietary,omitzero"`
	Allergens     []string `json:"allergens,omitzero"`
	ReservedBy    string   `json:"reservedBy,omitzero"`

	Lot   string `json:"x-hub-lot,omitzero"`
	Brand string `json:"x-hub-brand,omitzero"`
	Price *Price `json:"x-hub-price,omitzero"`
	Warm  Warm   `json:"x-hub-warm,omitzero"`
	// Perishable overrules what the food's name suggests.
	Perishable *bool `json:"x-hub-perishable,omitzero"`
	// Reorder asks for more when the item has been used up.
	Reorder bool `json:"x-hub-reorder,omitzero"`
	// Estimated says that Qty is what remains after a use worked out by typical figures.
	Estimated bool `json:"x-hub-estimated,omitzero"`
	// Home is where the item goes back to from the counter.
	Home string `json:"x-hub-home,omitzero"`
	// Cleared lists the recalls that a person has found not to be about this item.
	Cleared    []string            `json:"x-hub-cleared,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Price is what was paid for an amount.
type Price struct {
	Paid document.Money  `json:"paid"`
	For  recipe.Quantity `json:"for"`
}

// A Date is a day of the household's own calendar, as 2026-03-14.
type Date string

// DateOf returns the day that it is at t, in t's zone.
func DateOf(t time.Time) Date { return Date(t.Format(time.DateOnly)) }

func (d Date) plusDays(days int) Date {
	day, err := time.Parse(time.DateOnly, string(d))
	if err != nil {
		return ""
	}
	return DateOf(day.AddDate(0, 0, days))
}

// UseBy is the last day on which the item may be used: its date, or the end of
// its days after opening if that is sooner. It reports false if neither is known.
func (i Item) UseBy() (Date, bool) {
	last := i.Expires
	if i.UseWithinDays != nil {
		if end := i.OpenedAt.plusDays(int(*i.UseWithinDays)); end != "" && (last == "" || end < last) {
			last = end
		}
	}
	return last, last != ""
}
