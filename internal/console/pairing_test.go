package console_test

import (
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/access"
)

var pairingCode = regexp.MustCompile(`\b[0-9A-Z]{4}-[0-9A-Z]{4}\b`)

// operated is a site that needs tokens, with its operator signed in.
func operated(t *testing.T) *site {
	s := newSite(t, func(s *site) { s.secret = "the-operators-own-secret" })
	s.post("/sign-in", "secret="+s.secret).is(200)
	return s
}

// another is the same hub from another browser.
func (s *site) another() *site {
	client := *s.client
	client.Jar, _ = cookiejar.New(nil)
	return &site{T: s.T, hub: s.hub, url: s.url, client: &client}
}

func (s *site) invite(role access.Role) string {
	s.Helper()
	return pairingCode.FindString(s.get("/operator").press("Make a code", "role="+string(role)).is(200).text)
}

func (s *site) pair(code string) *shown {
	s.Helper()
	return s.get("/history").is(401).press("Pair this device", "code="+code, "name=Phone")
}

func TestAPhoneIsPairedOnceAndCanBeRevoked(t *testing.T) {
	s := operated(t)
	s.get("/operator").says("No device has been paired")
	code, phone := s.invite(access.Cook), s.another()
	phone.get("/pair?code=" + code).is(200)
	phone.get("/more").is(401)

	name := hostile[:access.LongestName]
	if p := phone.get("/history").press("Pair this device", "code="+code, "name="+name).is(200); p.path != "/history" {
		t.Errorf("pairing led to %s", p.path)
	}
	phone.post("/alerts/test").is(200)
	phone.get("/operator").is(403)
	phone.post("/operator/codes", "role=operator").is(403)
	s.another().pair(code).is(401).says("wrong, used or too old")

	s.get("/operator").says(name + " Home cook").lacks(code).press("Revoke").lacks(name)
	phone.get("/more").is(401)
}

func TestACodeIsTypedForgivingly(t *testing.T) {
	s := operated(t)
	for _, digits := range []string{"0123456789", "٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹", "ol23456789"} {
		pairs := []string{"-", " – \u200f"}
		for i, digit := range []rune(digits) {
			pairs = append(pairs, string(rune('0'+i)), string(digit))
		}
		code := s.invite(access.Viewer)
		for !strings.ContainsAny(code, "01") {
			code = s.invite(access.Viewer)
		}
		s.another().pair(strings.NewReplacer(pairs...).Replace(" " + strings.ToLower(code))).is(200)
	}
}

func TestACodeDies(t *testing.T) {
	s := operated(t)
	guess := func(times int) {
		for range times {
			s.another().pair("0000-0000").is(401)
		}
	}
	code := s.invite(access.Cook)
	guess(access.MostGuesses - 1)
	if p := s.another().pair(hostile).is(401).says("eight Latin letters"); !strings.Contains(p.html, `value="Phone"`) {
		t.Error("the name was not kept")
	}
	s.another().pair(code).is(200)

	code = s.invite(access.Cook)
	guess(access.MostGuesses)
	s.get("/operator").lacks(code)
	s.another().pair(code).is(401)

	code = s.invite(access.Cook)
	s.pass(access.CodeLife)
	s.another().pair(code).is(401)

	deputy := s.another()
	deputy.pair(s.invite(access.Operator)).is(200)
	code = deputy.invite(access.Operator)
	s.get("/operator").lacks(code).press("Revoke")
	s.another().pair(code).is(401)
}

func TestNobodyIsLockedOutBySurprise(t *testing.T) {
	open := newSite(t)
	open.get("/operator").says("cookwala hub --lan", "this one too").lacks("Make a code")
	open.post("/operator/codes", "role=cook").is(409)
	open.get("/pair").says("What shall we cook")

	s := operated(t)
	s.post("/operator/codes", "role=agent").is(400)
	deputy := s.another()
	deputy.pair(s.invite(access.Operator))
	deputy.get("/operator").says("This device")
	tokens, err := s.hub.Store.Tokens(t.Context())
	s.must(err)
	deputy.postForm("/operator/revoke", url.Values{"id": {tokens[0].ID}}).is(409)
}

func TestInABrowserADoubleTapSendsACodeOnce(t *testing.T) {
	s := operated(t)
	b := s.open("/pair#"+s.invite(access.Cook), phone)
	b.until(`document.getElementById("code").value !== ""`)
	// The page stays, as it does while a slow hub answers.
	eval[int](b, `addEventListener("submit", (e) => { e.preventDefault(); sent++ }), window.sent = 0`)
	b.click("#pair")
	b.click("#pair")
	if sent := eval[int](b, "sent"); sent != 1 {
		t.Errorf("the code was sent %d times", sent)
	}
}

func TestPairingInABrowser(t *testing.T) {
	s := operated(t)
	b := s.open("/pair#"+s.invite(access.Operator), phone)
	b.until(`location.hash === "" && document.getElementById("code").value.length === 9`)
	b.follow("#pair")
	b.visit("/operator")
	b.follow("#invite")
	b.sees(".qr")
	s.another().pair(s.invite(access.Cook))
	b.reads("Revoke")
	b.lookBothWays("operator")
	b.visit("/pair")
	b.lookBothWays("sign-in")
}
