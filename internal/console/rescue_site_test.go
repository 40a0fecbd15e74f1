package console_test

import (
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// The members of every program in these tests.
const (
	theBank    = "org:test.bank" // a food bank, and the coordinator
	theGrocer  = "org:test.grocer"
	theKitchen = "org:test.kitchen"
	theSchool  = "org:test.school"
)

// A program is a site that serves a rescue program and no hub. Its clock stands
// at 09:00 UTC on 2 November 2026, until pass moves it.
type program struct {
	*site
	rescue  *app.Rescue
	secrets map[string]string
}

// newProgram returns one whose client has signed in as the coordinator.
func newProgram(t *testing.T) *program {
	jar, _ := cookiejar.New(nil)
	p := &program{site: &site{T: t, client: &http.Client{Jar: jar}}, secrets: map[string]string{}}
	var err error
	p.rescue, err = app.OpenRescue(t.Context(), app.RescueConfig{
		Data: t.TempDir(), Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		Now: func() time.Time {
			return time.Date(2026, 11, 2, 9, 0, 0, 0, time.UTC).Add(time.Duration(p.ahead.Load()))
		},
	})
	p.must(err)
	server := httptest.NewServer(console.New(console.Config{Rescue: p.rescue}))
	t.Cleanup(func() {
		server.Close()
		p.must(p.rescue.Close())
	})
	p.url = server.URL
	p.change(func(d *rescue.Desk) error {
		for _, o := range []rescue.Organization{
			{ID: theBank, Name: "Test Bank", Roles: []humanitarian.Role{humanitarian.FoodBank}, Coordinator: true},
			{ID: theGrocer, Name: "Test Grocer", Roles: []humanitarian.Role{humanitarian.Donor}},
			{ID: theKitchen, Name: "Test Kitchen", Roles: []humanitarian.Role{humanitarian.CommunityKitchen}},
			{ID: theSchool, Name: "Test School", Roles: []humanitarian.Role{humanitarian.School}},
		} {
			o.Site = &humanitarian.Site{Country: "EG", Admin1: "Giza"}
			_, err := d.PutOrganization(o)
			p.must(err)
			p.secrets[o.ID], err = d.NewSecret(o.ID)
			p.must(err)
		}
		return nil
	})
	return p.as(theBank)
}

// as signs the client in as another member.
func (p *program) as(org string) *program {
	p.Helper()
	p.post("/rescue/sign-in", "secret="+p.secrets[org]).is(200)
	return p
}

// change works on the records with every right.
func (p *program) change(change func(*rescue.Desk) error) {
	p.Helper()
	p.must(p.rescue.Change(p.Context(), rescue.Operator, change))
}

// offer lists the grocer's food, from now and for some time.
func (p *program) offer(id string, lasts time.Duration, items ...humanitarian.Item) (listed *humanitarian.Offer) {
	p.Helper()
	p.change(func(d *rescue.Desk) error {
		vetted, err := rescue.Vet(&humanitarian.Offer{
			Profile: humanitarian.Profile, Kind: humanitarian.KindOffer, ID: id, Donor: theGrocer, Items: items, State: humanitarian.Offered,
			Window: humanitarian.Window{From: d.Stamp(d.Now), To: d.Stamp(d.Now.Add(lasts))}, Site: humanitarian.Site{Country: "EG", Admin1: "Giza"},
		})
		p.must(err)
		added, err := d.AddOffer(vetted)
		listed = added.Doc
		return err
	})
	return listed
}

// browse opens Chromium, signed in as a member, on a page.
func (p *program) browse(org, path string, width int64) *browser {
	p.Helper()
	b := p.open(path, width)
	p.signIn(b, org)
	return b
}

// signIn fills in the page that a stranger gets.
func (p *program) signIn(b *browser, org string) {
	p.Helper()
	b.fill("#secret", p.secrets[org])
	b.follow("#sign-in")
}
