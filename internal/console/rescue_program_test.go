package console_test

import (
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/rescue"
)

// openInRescue is written out apart from the pages, so that one more is noticed.
var openInRescue = []string{"GET /{$}", "GET /now", "POST /display", "POST /rescue/sign-in", "POST /rescue/sign-out", "GET /rescue/templates/{file}"}

func TestRescuePagesAreGuarded(t *testing.T) {
	p := newProgram(t)
	for _, path := range []string{"trace", "recall", "organizations", "organizations/new", "organizations/" + theKitchen, "organizations/" + theBank + "/secret", "settings", "records/Offer/of-1/void", "records/Offer/of-1/correct"} {
		p.as(theKitchen).get("/rescue/" + path).is(403)
	}
	p.post("/rescue/organizations/" + theBank + "/secret").is(403)
	p.get("/rescue/more").lacks("Settings").press("Sign out").is(401)

	for pattern := range console.New(console.Config{Rescue: p.rescue}).Patterns() {
		method, path, _ := strings.Cut(strings.TrimSuffix(pattern, "{$}"), " ")
		path = regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "x")
		if !slices.Contains(openInRescue, pattern) {
			p.send(method, path, "", nil, []string{"Cookie: cookwala-rescue=cwr_guess"}).is(401).says("Your organization's secret")
		}
		if method == "POST" {
			p.postForm(path, url.Values{}, "Origin: https://other.example", "Cookie: cookwala-rescue="+p.secrets[theBank]).is(403).says("Another site")
		}
	}
	page := p.get("/rescue/records").press("Sign in", "secret=").is(401).says("does not open").press("Sign in", "secret= "+p.secrets[theSchool]+"\n")
	if page.is(200).path != "/rescue/records" {
		t.Errorf("signing in led to %s", page.path)
	}
	p.get("/nowhere").is(404).says("Go to the board")
}

func TestRescueSignInEndsWithTheSecretOrTheMembership(t *testing.T) {
	p := newProgram(t)
	as := func(secret string) *shown {
		jar := p.client.Jar
		defer func() { p.client.Jar = jar }()
		p.client.Jar = nil
		return p.get("/rescue/", "Cookie: cookwala-rescue="+secret)
	}
	secretIn := func(page *shown) string { return regexp.MustCompile(`cwr_\w+`).FindString(page.text) }

	as(p.secrets[theSchool]).is(200)
	form := p.get("/rescue/organizations/" + theSchool + "/secret")
	secret := secretIn(form.press("Make a new secret"))
	form.press("Make a new secret").says("made already").lacks("cwr_")
	as(p.secrets[theSchool]).is(401)
	as(secret).is(200).says("Test School")
	p.get("/rescue/organizations/"+theSchool).press("Save", "disabled=on").says("Shut out")
	as(secret).is(401)

	p.get("/rescue/organizations/"+theBank).press("Save", "disabled=on").marks("disabled")
	p.get("/rescue/organizations/" + theBank + "/secret").press("Make a new secret")
	p.get("/rescue/").is(200)

	add := p.get("/rescue/organizations/new")
	add.press("Save", "id=Shelter").marks("id")
	add.press("Save", "id="+theKitchen).marks("id")
	add.press("Save", "id=org:test.shelter", "site/country=eg").marks("site/admin1")
	as(secretIn(add.press("Save", "id=org:test.shelter", "name="+hostile).press("Make a new secret"))).is(200).says(hostile)
	p.get("/rescue/organizations").says(hostile)
}

func TestRescueSettings(t *testing.T) {
	p := newProgram(t)
	p.get("/rescue/").lacks("This is an example")
	p.change(func(d *rescue.Desk) error {
		d.Settings.Example = true
		return d.SetSettings(d.Settings)
	})
	p.get("/rescue/settings").press("Save", "zone=Cairo").marks("zone").press("Save", "zone=Africa/Cairo", "graceMinutes=45").says("Saved.", "This is an example")
	if s, err := p.rescue.Settings(t.Context()); err != nil || s.GraceMinutes != 45 || len(s.Packs) != 4 {
		t.Errorf("the settings are %+v, %v", s, err)
	}
	p.get("/rescue/give").press("Put it on", "items/0/name=Figs", "items/0/kg=3", "items/0/storage=ambient", "window/to=2026-11-02T12:00").says("today at 12:00", "1 h left")
}

func TestRescueInsideAHubsConsole(t *testing.T) {
	p, s := newProgram(t), newSite(t)
	gate, err := access.NewGate(t.Context(), s.hub.Store, "", true, s.hub.Now)
	s.must(err)
	server := httptest.NewServer(console.New(console.Config{Hub: s.hub, Gate: gate, Rescue: p.rescue}))
	defer server.Close()
	s.url = server.URL
	s.get("/more").says("Food rescue")
	s.get("/rescue/").is(401).press("Sign in", "secret="+p.secrets[theSchool]).is(200).says("Test School", "Stop")
	s.get("/rescue/more").says("This hub")
}
