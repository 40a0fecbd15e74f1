package console_test

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/access"
)

// pantrySite is signed in as a member of the household.
func pantrySite(t *testing.T) *site {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	s := newSite(t)
	s.pantryAs(access.Adult)
	return s
}

func (s *site) pantryAs(member access.Member) {
	token := access.Token{Role: access.Cook, Member: member, CreatedAt: s.hub.Now()}
	secret, err := access.Mint(&token)
	s.must(err)
	s.must(s.hub.Store.AddToken(s.Context(), token))
	s.pass(access.Lag)
	s.post("/sign-in", "secret="+secret)
}

func TestThePantryPageFollowsTheMilk(t *testing.T) {
	s := pantrySite(t)
	s.get("/pantry").says("The pantry is empty").press("Add to the pantry", "name=milk", "amount=none").is(400).says("a number above 0")
	for range 2 {
		s.post("/pantry/items", "key=sent-twice", "name=milk", "amount=١٫٥", "unit=l").says("Fridge", "1.5 l")
	}
	if items := s.hub.Pantry.Stock().Items(); len(items) != 1 {
		t.Fatalf("%d items", len(items))
	}
	s.get("/pantry").press("Took it out").says("Needs attention", "Not cold")
	out := s.get("/pantry")
	s.pass(3 * time.Hour)
	out.press("Put it back").says("Too long out of the cold", "Do not eat it", "To buy again")

	s.pantryAs(access.Child)
	s.get("/pantry").says("milk").lacks("Threw it away", "Add food")
	s.post("/pantry/items", "name=sweets", "amount=1", "unit=kg").is(403)
	s.pantryAs("")
	s.get("/pantry").says("Tick what you have").lacks("Too long")
	s.pantryAs(access.Worker)
	s.get("/pantry").press("Threw it away").says("thrown away", "To buy again").press("No need").lacks("To buy again")
}

func TestThePantryPageEditsAnItemAndTakesRecalls(t *testing.T) {
	s := pantrySite(t)
	s.get("/pantry").press("Add to the pantry", "name=<b>tahini", "amount=400", "unit=g", "brand=Nutley", "price=3,50", "currency=eur").says("<b>tahini")
	item := "/pantry/items/" + s.hub.Pantry.Stock().Items()[0].ID
	s.get(item).press("Used it", "some=900").is(400).says("more than the 400 g")
	s.get(item).press("Used it", "some=100").says("300 g")

	s.upload("/pantry/recalls", "notes.txt", []byte("hello")).is(400).says("not whole JSON")
	feed := `{"results": [{"recall_number": "F-1", "product_description": "Nutley tahini, B brand", "code_info": "Lot 1234"}]}`
	s.upload("/pantry/recalls", "fda.json", []byte(feed)).says("Items that match a recall: 1", "Check the lot").press("Mine is not").lacks("Check the lot")
	s.get(item).press("Save the item", "lot=1234").says("Recalled", "Do not eat it")
	if price := s.hub.Pantry.Stock().Items()[0].Price; price.Paid.Amount != "3.50" || price.For.Value != 400 {
		t.Errorf("the price is now %+v", price)
	}
	s.get("/pantry").press("Undo").says("400 g").press("Note the temperature", "temp=12").says("Fridge: 12")
	s.get("/pantry", "Accept-Language: ar").says("لا تأكله")
	s.get(item).press("Added by mistake").says("The pantry is empty")
}
