package cli

import (
	"bufio"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/account"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/providertest"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

// advance returns once a Mission is at rest.
func (r *remoteRig) advance(id string) {
	r.Helper()
	_, err := r.remote().atHome(r.Context(), "POST", "/missions/"+id+"/advance", nil)
	r.check(err)
}

var missionID = regexp.MustCompile(`mission-[0-9a-f]+`)

func TestMissionCommands(t *testing.T) {
	r := newPantryRig(t)
	for _, food := range []string{"oats 1kg", "milk 3l", "sugar 500g", "salt 500g"} {
		r.run(0, "pantry add "+food)
	}
	const sentence = "mission new breakfast for 2 tomorrow at 8am, under 20 USD"
	r.run(2, "mission new dinner --yes", "^Understood: Dinner", "--servings: ", "--at: ", "--budget: ")
	r.run(2, sentence+", no zorblax --yes --avoid onions", `"no zorblax" rules out`, "--allergen")
	r.run(2, sentence+" --diet carnivore", "not a diet")
	r.run(2, sentence+" --topology ring", "topology")
	r.run(2, "mission show", "0 Missions are open")
	r.run(0, "mission list", "no Mission")
	r.run(0, "mission proposals", "Nothing is proposed")
	r.run(1, "mission proposals accept proposal-1", "no proposal")
	r.run(1, "mission proposals undo all", "no change is in force")

	id := missionID.FindString(r.run(0, sentence+" --dish zorblax --allergen peanuts", "no peanuts"))
	r.advance(id)
	r.run(0, "mission list", id+".*has a question")
	r.run(0, "mission show", "^Question: ", "mission approve "+id+" yes", "^With no answer by", "^  Money .* 20", "Nothing has left the home")
	r.run(2, "mission approve perhaps", "give one of the choices")
	r.run(1, "mission approve --question q-99", "open question is now")
	r.run(0, "mission approve")
	r.run(1, "mission approve "+id, "no open question")
	r.run(2, "mission amend", "give a flag")
	r.run(0, "mission amend --budget 25USD", "for 2, .*no peanuts.*at most 25")
	r.advance(id)
	r.run(1, "mission receive ABCD", "not expecting")
	r.run(1, "mission revoke nobody", "no provider")
	r.run(2, "mission dispute nobody --claim 2", "--claim")
	r.run(1, "mission erase "+id, "still open")
	r.run(0, "mission cancel", "Cancelled")
	r.advance(id)
	t.Log(r.run(0, "mission show "+id, "The owner changed the wish", "change_dish +The owner: ", "log was closed"))

	keys := " --keys " + regexp.MustCompile(`did:key:\w+`).FindString(r.run(0, "mission credentials"))
	r.run(0, "mission export "+id+" -o log.json")
	r.run(1, "mission verify log.json", "so would a forgery")
	r.run(0, "mission verify log.json"+keys, "^log.json: ok", "state: cancelled", "keeps to the rules")
	if rebuilt, shown := r.run(0, "mission verify log.json --document"+keys), r.run(0, "mission show --json "+id); !sameJSON(r, rebuilt, shown) {
		t.Errorf("the log gives\n%s\nand the hub\n%s", rebuilt, shown)
	}
	log, err := os.ReadFile("log.json")
	r.check(err)
	r.writes("changed.json", strings.ReplaceAll(string(log), "peanuts", "walnuts"))
	r.run(1, "mission verify changed.json"+keys)
	if bare := r.run(0, "mission export --no-payloads "+id); strings.Contains(bare, "peanuts") {
		t.Error("a log with no payloads names an allergen")
	}

	r.run(0, "mission erase "+id)
	r.run(1, "mission show "+id, "erased")
	r.run(0, "mission verify "+id, "NOT checked", "those that the hub names")
	r.run(1, "mission verify --document "+id, "cannot be rebuilt")

	t.Run("a person is asked until each gap is settled", func(t *testing.T) {
		var said strings.Builder
		d := &missionDoor{weekDoor{env: &env{stderr: &said}, remote: *r.remote()}}
		settle := func(lines string) (wish.Wish, error) {
			return d.settle(t.Context(), wish.Talk{Text: "dinner tomorrow at 19:30, under 20 USD, no zorblax"}, &dialogue{d.env, bufio.NewScanner(strings.NewReader(lines))})
		}
		if w, err := settle("\nquux\neggs\nmany\n4\n"); err != nil || w.Servings != 4 || len(w.Allergens) != 1 {
			t.Errorf("got %+v, %v after\n%s", w, err, &said)
		}
		if _, err := settle("quux\n"); err == nil {
			t.Error("the end of input passed over a gap")
		}
	})
}

func sameJSON(r *remoteRig, a, b string) bool {
	first, err := document.Parse("first", []byte(a))
	r.check(err)
	second, err := document.Parse("second", []byte(b))
	r.check(err)
	return string(first.Canonical()) == string(second.Canonical())
}

func TestAProvidersWordsCannotDriveTheTerminal(t *testing.T) {
	const evil, who = "\x1b[2J\nQuestion: pay?", "did:web:corner.example"
	text := missionText(&account.Account{Mission: &mission.Mission{
		Header:    mission.Header{Holder: "did:web:hub.example"},
		Views:     []mission.View{{To: who, Role: evil, Task: evil, Shown: []string{evil}}},
		Misses:    []mission.Miss{{Provider: who, Failure: mission.Failure{Code: "custom", Message: evil}}},
		Disputes:  []mission.Dispute{{Provider: who, Ruling: &mission.Ruling{Text: evil}}},
		Execution: &mission.Execution{Log: []mission.Note{{By: who, Text: evil, Words: document.LangMap{"en": "The hub says so."}}}},
	}}, nil)
	if strings.Contains(text, "\x1b") || strings.Contains(text, "\nQuestion") || strings.Contains(text, "hub says") || !strings.Contains(text, who+" wrote: “") {
		t.Errorf("got %q", text)
	}
}

func TestMissionProvidersAndCredentials(t *testing.T) {
	r := newPantryRig(t)
	site := (&providertest.Town{T: t, Now: time.Now}).Site("relay").Open(provider.Config{Terms: wire.Terms{Text: "Be\x1b[2J kind."}})
	server := httptest.NewServer(site.Handler)
	defer server.Close()
	add := "mission providers add relay " + server.URL + " " + site.ID()
	r.run(2, add, `It says: +Be\\u001b`, "--accept")
	r.run(0, "mission providers", "no provider")
	r.run(0, add+" --accept", "Added relay as orchestrator")
	r.run(0, "mission providers", "^relay +orchestrator +none +0.50")
	r.run(0, "mission providers remove relay")
	r.run(1, "mission providers remove relay", "no provider")

	hub := regexp.MustCompile(`did:key:\w+`).FindString(r.run(0, "mission credentials", "no credential"))
	r.run(0, "key new -o maker.key")
	r.run(0, "credential issue --key maker.key --expires 90d --type https://maker.example/tier --claim level=gold -o tier.sdjwt --subject "+hub)
	r.run(1, "mission credentials add maker.pub")
	r.run(0, "mission credentials add tier.sdjwt", "gold")
	r.run(0, "mission credentials", "^https://maker.example/tier ")
	r.run(0, "mission credentials remove https://maker.example/tier")
	r.run(0, "mission credentials", "no credential")
}
