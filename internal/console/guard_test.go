package console_test

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/console"
)

// openToAll is written out apart from the pages, so that one more is noticed.
var openToAll = []string{"GET /now", "GET /pair", "POST /pair", "POST /display", "POST /kitchen/stop", "POST /sign-in", "POST /sign-out", "POST /household/first-token"}

func eachPage(do func(pattern, method, path string)) {
	wildcards := regexp.MustCompile(`\{\w+\}`)
	for pattern := range console.New(console.Config{}).Patterns() {
		method, path, _ := strings.Cut(strings.TrimSuffix(pattern, "{$}"), " ")
		do(pattern, method, wildcards.ReplaceAllString(path, "flatbread"))
	}
}

func TestStrangersAndAgentsGetOnlyTheSignInPage(t *testing.T) {
	s := newSite(t)
	agent, viewer := s.token(access.Agent, "agent:a"), s.token(access.Viewer, "")
	eachPage(func(pattern, method, path string) {
		if slices.Contains(openToAll, pattern) {
			return
		}
		for _, secret := range []string{"", "guess", agent} {
			s.send(method, path, "", nil, []string{"Cookie: cookwala=" + secret, "Authorization: Bearer " + viewer}).is(401).says("Sign in").lacks("Flatbread")
		}
	})

	s.get("/history").press("Sign in", "secret="+agent).is(401).says("does not open")
	if p := s.get("/history").press("Sign in", "secret= "+viewer+"\n").is(200); p.path != "/history" {
		t.Errorf("signing in led to %s", p.path)
	}
	s.post("/kitchen/new/flatbread").is(403)
	s.get("/v1/executions").is(401) // the cookie is the console's alone
	s.get("/more").press("Sign out").is(401)
}

func TestNoOtherSiteCanSendAForm(t *testing.T) {
	s := newSite(t)
	eachPage(func(pattern, method, path string) {
		if pattern == "POST /kitchen/stop" {
			return
		}
		s.send(method, path, "", nil, []string{"Host: rebound.example"}).is(403)
		if method == "POST" {
			for _, header := range []string{"Origin: https://other.example", "Origin: null", "Sec-Fetch-Site: same-site"} {
				s.postForm(path, url.Values{}, header).is(403).says("Another site")
			}
		}
	})
	s.postForm("/kitchen/stop", nil, "Origin: https://other.example", "Host: rebound.example").is(200).says("Nothing was cooking")
}

func TestTheFrame(t *testing.T) {
	s := newSite(t)
	if p := s.get("/").is(200).says("Cook", "Recipes", "Pantry").lacks("Workbench"); !strings.HasPrefix(p.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';") {
		t.Errorf("the headers are %v", p.Header)
	}
	s.get("/nowhere").is(404).says("nothing at this address")
	for _, path := range []string{"/", "/nowhere", "/v1/nowhere"} {
		if p := s.get(path, "Accept: */*"); !strings.HasSuffix(p.Get("Content-Type"), "json") {
			t.Errorf("a program gets %s at %s", p.Get("Content-Type"), path)
		}
	}
	if p := s.get("/", "Accept-Language: ar-EG,en;q=0.5"); !strings.Contains(p.html, `<html lang="ar" dir="rtl"`) {
		t.Errorf("an Arabic browser gets %.100s", p.html)
	}
	for _, elsewhere := range []string{"https://other.example", "//other.example", `/\other.example`, "/\t/other.example"} {
		if p := s.post("/display", "unit=F", "back="+elsewhere); p.path != "/" {
			t.Errorf("%q led to %s", elsewhere, p.path)
		}
	}
	s.post("/display", "back="+strings.Repeat("x", 300<<10)).is(413).says("256 KiB")
}
