package console_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

var (
	yogurtOnOffer = humanitarian.Item{Name: "Yogurt", Kg: 36, Storage: humanitarian.Chilled, Allergens: []humanitarian.Allergen{"milk"}, Lot: "L-7"}
	breadOnOffer  = humanitarian.Item{Name: "Bread", Kg: 12.125, Storage: humanitarian.Ambient}
)

func TestRescueBoardListsWhatEndsSoonestFirst(t *testing.T) {
	p := newProgram(t).as(theKitchen)
	p.get("/").is(200).says("Nothing is on offer")
	yogurt := p.offer("of-yogurt", 26*time.Hour, yogurtOnOffer)
	p.offer("of-bread", 45*time.Minute, breadOnOffer, humanitarian.Item{Name: hostile, Kg: 1, Storage: humanitarian.Ambient, Allergens: []humanitarian.Allergen{}})

	board := p.get("/rescue/").says(yogurt.Code, "Contains Milk", "tomorrow at 11:00", "45 min left", "12.125 kg", "Allergens not listed", "No allergens on the label", hostile)
	if strings.Index(board.text, "Bread") > strings.Index(board.text, "Yogurt") {
		t.Errorf("the order is wrong: %s", board.text)
	}
	board.press("Search", "storage=chilled").says("Yogurt").lacks("Bread")
	board.press("Search", "q="+strings.ToLower(yogurt.Code)).says("Yogurt").lacks("Bread")
	board.press("Search", "q=figs").says("No open offer fits")
	p.pass(time.Hour)
	p.get("/rescue/").says("Yogurt").lacks("Bread")
}
