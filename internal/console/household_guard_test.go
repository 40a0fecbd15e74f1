package console_test

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/vault"
)

// pairedAs is another browser, which the operator of s has paired in a household role.
func (s *site) pairedAs(role access.Role, member access.Member) *site {
	s.Helper()
	other := s.another()
	other.pair(pairingCode.FindString(s.get("/operator").press("Make a code", "role="+string(role), "member="+string(member)).is(200).text)).is(200)
	return other
}

func TestTheFirstTokenIsMadeOnceInABrowser(t *testing.T) {
	s := newSite(t)
	s.postForm("/household/first-token", nil, "X-Forwarded-For: 192.0.2.7").is(403).says("only on the home network")
	secret := regexp.MustCompile(`cw_\w+`).FindString(s.get("/pantry/stock").is(401).press("Sign this browser in").is(200).says("shown only this once", "asks every browser").text)
	s.get("/operator").is(200).says("Operator Owner", "This device").lacks(secret)
	other := s.another()
	other.post("/household/first-token").is(409).says("cookwala token create")
	other.get("/more").is(401).press("Sign in", "secret="+secret).is(200)

	s = newSite(t)
	codes := make([]int, 8)
	var all sync.WaitGroup
	for i := range codes {
		all.Go(func() { codes[i] = s.another().post("/household/first-token").code })
	}
	all.Wait()
	if slices.Sort(codes); codes[0] != http.StatusOK || codes[1] != http.StatusConflict || codes[7] != http.StatusConflict {
		t.Errorf("at once, they got %v", codes)
	}

	s = newSite(t)
	s.must(s.hub.Vault.Apply(t.Context(), vault.Record{Kind: "test", ID: "a", Data: []byte("{}")}))
	s.post("/household/first-token").is(401).says("cookwala token create --household owner").lacks("Sign this browser in")
	s.get("/more").is(200)
}

func TestHouseholdPagesNeedTheirMemberAtHome(t *testing.T) {
	s := operated(t)
	s.get("/pantry/stock", "X-Forwarded-For: 192.0.2.7").is(403).says("only on the home network")
	s.pairedAs(access.Cook, "").get("/pantry/stock").is(403).says("household role")
	guest, viewer := s.pairedAs(access.Cook, access.Guest), s.pairedAs(access.Viewer, access.Adult)
	guest.get("/pantry/stock").is(200)
	guest.get("/pantry/export").is(403)
	viewer.get("/pantry/export").is(200)
	eachPage(func(pattern, method, path string) {
		if method == "POST" && !slices.Contains(openToAll, pattern) && strings.Contains(guest.post(path).text, "household role does not") {
			viewer.post(path).is(403)
		}
	})
}

func TestAChildUsesNoFormOfACooksButThese(t *testing.T) {
	// Admission refuses a child's start, and says why. The living plan judges a child's signals and tasks.
	allowed := []string{"POST /kitchen/runs/{id}/pause", "POST /kitchen/new/{recipe}", "POST /kitchen/meal", "POST /tasks/signal", "POST /tasks/done"}
	s := operated(t)
	viewer, child := s.pairedAs(access.Viewer, ""), s.pairedAs(access.Cook, access.Child)
	eachPage(func(pattern, method, path string) {
		if slices.Contains(openToAll, pattern) || !strings.Contains(viewer.send(method, path, "", nil, nil).text, "not allowed to do that") {
			return
		}
		if code := child.send(method, path, "", nil, nil).code; (code == 403) == slices.Contains(allowed, pattern) {
			t.Errorf("%s gives a child %d", pattern, code)
		}
	})
	child.post("/guided/check/any").is(403).says("takes an adult")
	s.post("/operator/codes", "role=operator", "member=child").is(400).says("always the owner")
	s.post("/operator/codes", "role=cook", "member=owner").is(400)
	s.get("/operator").says("Home cook Child")
}

func TestAPauseOnThePagesNeedsItsAuthority(t *testing.T) {
	s := newSite(t, atSpeed(20), func(s *site) { s.secret = "the-operators-own-secret" })
	s.post("/sign-in", "secret="+s.secret)
	child, guest := s.pairedAs(access.Cook, access.Child), s.pairedAs(access.Cook, access.Guest)
	run := s.get("/kitchen/new/flatbread").press("Start cooking", "present=on").is(200).path
	pause := func(by *site) *shown {
		s.reaches(path.Base(run), execution.Running)
		by.get(run).press("Pause").is(200)
		s.reaches(path.Base(run), execution.Paused)
		return by.get(run)
	}
	pause(child).says("Paused").lacks("Go on", "Inject the fault")
	child.postForm(run+"/answer", url.Values{"answer": {"yes"}, "seq": {"1"}}).is(403)
	guest.get(run).press("Go on").is(200)
	pause(s)
	guest.get(run).press("Go on").is(403).says("more say in the household")
	child.post("/kitchen/stop").is(200)
	s.reaches(path.Base(run), execution.Stopped)
}
