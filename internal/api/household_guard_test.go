package api_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/hub"
)

// tokenAtHome makes one with a household role, and returns the header that shows it.
func (k *kitchen) tokenAtHome(role access.Role, member access.Member) string {
	t := access.Token{Role: role, Member: member, CreatedAt: time.Now()}
	secret, err := access.Mint(&t)
	k.must(cmp.Or(err, k.hub.Store.AddToken(k.Context(), t)))
	time.Sleep(access.Lag)
	return "Authorization: Bearer " + secret
}

const (
	makeCode = "POST /cookwala/household/pairing-codes"
	useCode  = "POST /cookwala/household/pair"
)

// operatorsHub has the fixed token by which the rig reads a run's status.
func operatorsHub(k *kitchen) { k.secret = "an operator's secret" }

func TestPairingGivesEachHouseholdRole(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		owner := "Authorization: Bearer " + k.secret
		for _, member := range access.Members() {
			code := into[object](k.do(makeCode, object{"member": member}, owner).is(201))["code"]
			paired := into[map[string]string](k.do(useCode, object{"code": code, "name": "Phone"}).is(201))
			if paired["member"] != string(member) || paired["role"] != string(member.UsualRole()) {
				k.Errorf("a code for %s gave %v", member, paired)
			}
			k.do(useCode, object{"code": code}).problem(403, "forbidden")
			k.do(makeCode, object{"member": "guest", "role": "viewer"}, "Authorization: Bearer "+paired["token"]).is(map[bool]int{true: 201, false: 403}[member == access.Owner])
		}
		for _, body := range []string{`{}`, `null`, `{"member":"Child"}`, `{"member":1}`, `{"member":"child","role":"operator"}`, `{"member":"owner","role":"cook"}`, `{"member":"guest","role":"agent"}`} {
			k.do(makeCode, body, owner).problem(400, "invalid-request")
		}
		k.do(useCode, `{"code":"short"}`).problem(400, "invalid-request")
		k.do(useCode, strings.Repeat(" ", 5000)).problem(413, "too-large")
	}, operatorsHub)
}

func TestHouseholdRoutesStayHome(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		eachRoute := func(do func(line string)) {
			for path, methods := range described.Paths {
				for method := range methods {
					if strings.HasPrefix(path, "/cookwala/") {
						do(strings.ToUpper(method) + " " + strings.NewReplacer("{", "", "}", "").Replace(path))
					}
				}
			}
		}
		eachRoute(func(line string) {
			if line != useCode && !strings.Contains(k.do(line, nil).problem(401, "unauthorized").Detail, "cookwala token create") {
				k.Errorf("%s does not say how to get a token", line)
			}
		})

		owner, viewer, outsider := k.token(access.Operator, ""), k.tokenAtHome(access.Viewer, access.Adult), k.token(access.Cook, "")
		eachRoute(func(line string) {
			for _, header := range []string{"X-Forwarded-For: 192.0.2.7", "Origin: https://app.example"} {
				k.do(line, nil, owner, header).problem(403, "forbidden")
			}
			_, path, _ := strings.Cut(line, " ")
			if r := k.do("OPTIONS "+path, nil, "Origin: https://app.example"); r.Get("Access-Control-Allow-Origin") != "" {
				k.Errorf("%s is open to another origin", line)
			}
			if line == useCode {
				return
			}
			k.do(line, nil).problem(401, "unauthorized")
			k.do(line, nil, outsider).problem(403, "forbidden")
			if !strings.HasPrefix(line, "GET") {
				k.do(line, nil, viewer).problem(403, "forbidden")
			}
		})

		k.peer = "192.0.2.7:50000"
		k.client.CloseIdleConnections()
		eachRoute(func(line string) { k.do(line, nil, owner, "X-Real-IP: 192.168.1.9").problem(403, "forbidden") })
		k.do("GET /v1/executions", nil, owner).is(200)
	}, func(k *kitchen) { k.apiConfig.Origin = "https://app.example" })
}

func TestWhatEachMemberMayDoInTheKitchen(t *testing.T) {
	takesAnAdult := strings.Fields("resumeExecution injectFault checkIn checkOut washed washedAll addRecall chargeMandate revokeMandate")
	inKitchen(t, func(k *kitchen) {
		cook, tokens := k.token(access.Cook, ""), map[access.Member]string{}
		for _, member := range access.Members()[1:] {
			tokens[member] = k.tokenAtHome(access.Cook, member)
		}
		for path, methods := range described.Paths {
			for method, op := range methods {
				line := strings.ToUpper(method) + " " + strings.ReplaceAll(path, "{id}", "none")
				forbids := func(token string) bool { return k.do(line, nil, token, "Last-Event-ID: not a stream").code == 403 }
				if strings.HasPrefix(path, "/cookwala/") || forbids(cook) {
					continue
				}
				for member, token := range tokens {
					if want := member == access.Child && slices.Contains(takesAnAdult, op.ID); forbids(token) != want {
						k.Errorf("%s is forbidden to %s: want %v", op.ID, member, want)
					}
				}
			}
		}
	})
}

func TestAPauseIsEndedByTheSameAuthorityOrAHigher(t *testing.T) {
	guestFirst := func(m access.Member) int { return map[access.Member]int{access.Guest: 1, access.Child: 2}[m] }
	for _, c := range []struct {
		ranking func(access.Member) int
		// Each pause is who asks for it, those who cannot end it, and one who can. "-" has no household role.
		pauses []string
	}{
		{nil, []string{
			"owner adult_member guardian - worker guest child owner", "guardian worker guest child -", "- worker adult_member",
			"adult_member worker guardian", "worker guest child worker", "guest child owner", "child child guest",
		}},
		{guestFirst, []string{"guest owner child guest", "owner child worker"}},
	} {
		inKitchen(t, func(k *kitchen) {
			tokens := map[string]string{"-": k.token(access.Cook, "")}
			for _, member := range access.Members() {
				tokens[string(member)] = k.tokenAtHome(member.UsualRole(), member)
			}
			k.heat("ex-1", tokens["owner"])
			for _, pause := range c.pauses {
				who := strings.Fields(pause)
				k.do("POST /v1/executions/ex-1/pause", nil, k.key(), tokens[who[0]]).is(202)
				seq := fmt.Sprint("If-Match: ", k.reaches("ex-1", execution.Paused).Seq)
				for _, member := range who[1 : len(who)-1] {
					k.do("POST /v1/executions/ex-1/resume", nil, k.key(), seq, tokens[member]).problem(403, "forbidden")
				}
				k.do("POST /v1/executions/ex-1/resume", nil, k.key(), seq, tokens[who[len(who)-1]]).in(execution.Running)
				k.until("heat", k.heating)
			}
			k.do("POST /v1/executions/ex-1/stop", nil, tokens["child"]).is(202)
			k.reaches("ex-1", execution.Stopped)
		}, operatorsHub, func(k *kitchen) { k.hubConfig.Rewire = func(h *hub.Config) { h.Authority = c.ranking } })
	}
}
