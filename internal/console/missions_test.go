package console_test

import (
	"path"
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// rested shows a Mission's page once it has nothing more to do for now.
func (s *site) rested(page string) *shown {
	s.Helper()
	_, err := s.hub.Missions.Advance(s.Context(), path.Base(page))
	s.must(err)
	return s.get(page).is(200)
}

func TestMissionPages(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newWeekSite(t)
	_, err := s.hub.Pantry.Add(s.Context(), pantry.Change{Name: new("salt"), Qty: &recipe.Quantity{Value: 500, Unit: recipe.Gram}})
	s.must(err)
	token := access.Token{Name: "<b>Mona", Role: access.Cook, Member: access.Adult, CreatedAt: s.hub.Now()}
	secret, err := access.Mint(&token)
	s.must(err)
	s.must(s.hub.Store.AddToken(s.Context(), token))
	s.pass(access.Lag)
	mona, viewer := s.another(), s.pairedAs(access.Viewer, access.Adult)
	mona.post("/sign-in", "secret="+secret)
	s.pairedAs(access.Cook, access.Child).get("/missions").is(403).lacks("Missions")

	asked := s.get("/missions").says("no Mission yet").press("See what it understands", "text=breakfast tomorrow at 8am, under 20 USD, zorblax").is(200)
	asked.says("not sure about", "How many will eat").lacks("Begin the Mission")
	asked = asked.press("Give these answers", "answer-0=dish", "answer-1=lots").is(400).says("could not be used", `"zorblax"`).lacks("not sure about", "Begin the Mission")
	whole := asked.press("Give these answers", "answer-0=2").is(200)
	page := whole.press("Begin the Mission").is(200).path
	if again := whole.press("Begin the Mission").path; again != page {
		t.Errorf("a form sent twice began %s and %s", page, again)
	}

	question := s.rested(page).says("first choice cannot be had", "With no answer by", "Nothing has left the home")
	s.get("/missions").says("Has a question for you")
	s.get(page, "Accept-Language: ar").says("الخيار الأول غير متاح", "الميزانية").lacks("The hub", "Money")
	viewer.get(page).says("first choice").lacks("Cancel the Mission")
	status, err := s.hub.Missions.Status(s.Context(), path.Base(page))
	s.must(err)
	mona.post(page+"/answer", "question="+status.OpenQuestion().ID, "choice=yes").is(200).says("<b>Mona decided")
	question.press(status.OpenQuestion().Options[1].Text["en"]).is(409).says("decided already")
	s.post(page + "/erase").is(409)

	s.rested(page).press("Cancel the Mission").is(200).says("Stopped by a person")
	s.rested(page).press("Erase the Mission").is(200).says("no Mission yet")
	s.get(page).is(410).says("has been erased")
}
