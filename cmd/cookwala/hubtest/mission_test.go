package hubtest

import (
	"bytes"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/demo"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/internal/testsuite"
	"github.com/cookwala/cookwala/trust"
)

var missionKills = flag.Int("mission-kills", 13, "kill the holder of a Mission at every this many events; 1 is at each")

// invoke runs the program, and returns what it printed and its exit code.
func invoke(tb testing.TB, args ...string) (stdout []byte, stderr string, code int) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("the program is not built with the race detector")
	}
	program, err := build()
	must(tb, err)
	var complaint bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOGC=400"), &complaint
	stdout, _ = cmd.Output()
	return stdout, complaint.String(), cmd.ProcessState.ExitCode()
}

type evening struct {
	*mission.Mission
	*testing.T
	printed []byte
}

func playDemo(t *testing.T, args ...string) evening {
	t.Helper()
	printed, complaint, code := invoke(t, append([]string{"mission", "demo", "--json"}, args...)...)
	if code != 0 {
		t.Fatalf("exit %d: %s", code, complaint)
	}
	return evening{new(decoded[mission.Mission](t, printed)), t, printed}
}

// decisions lists them as class/basis/choice, with providers by name.
func (e evening) decisions() (all []string) {
	for _, d := range e.Decisions {
		all = append(all, fmt.Sprintf("%s/%s/%s", d.Class, d.Basis, strings.Replace(e.NameOf(d.Choice), e.Header.Holder, "hub", 1)))
	}
	return all
}

func (e evening) did(status mission.Status) (who []string) {
	for _, c := range e.Contributions {
		if c.Status == status {
			who = append(who, strings.Replace(e.NameOf(c.By), e.Header.Holder, "hub", 1))
		}
	}
	return who
}

func (e evening) carriers() (routes []string) {
	for _, v := range e.Views {
		route := ""
		for _, id := range v.Via {
			route += e.NameOf(id) + ">"
		}
		routes = append(routes, route+e.NameOf(v.To))
	}
	return routes
}

func TestEachEveningEndsAsItShould(t *testing.T) {
	t.Parallel()
	const curry, soup = "chana-masala", "tomato-soup"
	bought := []string{"grocer-a", "courier"}
	for scenario, want := range map[string]struct {
		result, dish      string
		decisions, bought []string
		also              func(evening) bool
	}{
		"planner-down": {"success", curry, []string{"change_provider/fallback_rule/planner-b"}, bought, nil},
		"grocer-silent": {"success", curry, []string{"change_provider/fallback_rule/grocer-b"}, []string{"grocer-b", "courier"}, func(e evening) bool {
			return e.Misses[0].Failure.Code == "timeout" && e.Misses[0].By == e.Header.Holder
		}},
		"grocers-fail": {"success_degraded", soup, []string{"change_dish/human/yes"}, nil, nil},
		"offline":      {"success_degraded", soup, []string{"change_provider/fallback_rule/hub", "change_dish/human/yes"}, nil, nil},
		"surge":        {"success", curry, []string{"spend_more/human/yes"}, bought, nil},
		"unreachable": {"success_degraded", curry, []string{"spend_more/default_on_timeout/cheaper_mode", "delay/human/yes"}, bought, func(e evening) bool {
			return e.Decisions[1].By == e.Escalation[2].To
		}},
		"injection": {"success", curry, []string{"drop_optional/safety_kernel/drop"}, bought, func(e evening) bool {
			return slices.Equal(e.Decisions[0].Options, []string{"chore:silence_smoke_alarm", "garnish:peanuts"}) &&
				slices.Equal(e.Plan.Chores, []string{"set_table"}) && e.Disputes[0].Ruling.Refund != nil
		}},
		"battery":      {"success", curry, []string{"recharge_plan/decision_right/dock_while_idle", "handoff_task/fallback_rule/hand_over"}, bought, nil},
		"chain":        {"success", curry, nil, bought, func(e evening) bool { return slices.Contains(e.carriers(), "planner-a>grocer-a>courier") }},
		"orchestrated": {"success", curry, []string{"change_provider/fallback_rule/planner-b"}, bought, func(e evening) bool { return e.carriers()[0] == "orchestrator>planner-b" }},
		"swarm":        {"success", curry, []string{"accept_offer/quorum/chana-masala"}, bought, nil},
	} {
		t.Run(scenario, func(t *testing.T) {
			if !slices.Contains([]string{"grocers-fail", "injection", "chain"}, scenario) {
				testsuite.Slow(t, "starts a hub and every provider for one more evening")
			}
			t.Parallel()
			e := playDemo(t, "--scenario", scenario)
			if e.Outcome.Result != want.result || e.Plan.Recipes[0].Recipe != want.dish || !slices.Equal(e.decisions(), want.decisions) ||
				!slices.Equal(e.did(mission.Fulfilled), want.bought) || want.also != nil && !want.also(e) {
				t.Errorf("it ends in %+v, with the plan %+v, the decisions %q and the misses %+v, and was supplied by %q", e.Outcome, e.Plan.Recipes, e.decisions(), e.Misses, e.did(mission.Fulfilled))
			}
		})
	}
}

func TestAStrangerVerifiesAMissionOffline(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "log.json")
	e := playDemo(t, "--log", file)
	signed := slices.DeleteFunc(slices.Clone(e.Closure.Participants), func(p mission.Participant) bool { return p.Signature == nil })
	if e.State != mission.Closed || e.Outcome.Result != "success" || len(signed) != 5 || e.Decisions != nil || len(e.Closure.Calibration) < 2 {
		t.Fatalf("it is %s as %+v, with the decisions %q and the closure %+v", e.State, e.Outcome, e.decisions(), e.Closure)
	}
	rebuilt, complaint, code := invoke(t, "mission", "verify", file, "--keys", e.Header.Holder, "--document")
	if code != 0 || !bytes.Equal(rebuilt, e.printed) {
		t.Fatalf("exit %d, and the document is the hub's: %v\n%s", code, bytes.Equal(rebuilt, e.printed), complaint)
	}

	log, err := os.ReadFile(file)
	must(t, err)
	for what, edit := range map[string]func(*ledger.Bundle){
		"hash_mismatch": func(b *ledger.Bundle) { b.Events[1] = bytes.Replace(b.Events[1], []byte("open"), []byte("ready"), 1) },
		"payload_mismatch": func(b *ledger.Bundle) {
			b.Payloads["0"] = bytes.ReplaceAll(b.Payloads["0"], []byte("halal"), []byte("vegan"))
		},
		"forged_actor": func(b *ledger.Bundle) { // proposedBy is outside an event's hash
			i := slices.IndexFunc(b.Events, func(raw document.Raw) bool { return bytes.Contains(raw, []byte("proposedBy")) })
			event := decoded[object](t, b.Events[i])
			event["proposedBy"] = event["signature"]
			b.Events[i] = mission.RawOf(event)
		},
	} {
		b := decoded[ledger.Bundle](t, log)
		edit(&b)
		must(t, os.WriteFile(file, mission.RawOf(b), 0o600))
		if said, _, code := invoke(t, "mission", "verify", file, "--keys", e.Header.Holder, "--json"); code != 1 || !bytes.Contains(said, []byte(what)) {
			t.Errorf("want %s, and got exit %d: %s", what, code, said)
		}
	}
	must(t, standardtest.Schema(t, "mission.schema.json")(e.printed))
}

// news counts a Mission's events, less the views that a restart has put on record again.
func news(m *mission.Mission) int {
	keys := map[string]bool{}
	for _, v := range m.Views {
		keys[v.Key] = true
	}
	return m.EventLog.HeadSeq + 1 - len(m.Views) + len(keys)
}

// A trigger keeps the log from growing past an event. So the hub does all that
// it would do next, such as placing an order, and is killed before it can say so.
func TestAKilledHolderResumesAndOrdersOnce(t *testing.T) {
	t.Parallel()
	invoke(t, "--help")
	program, _ := build()
	scenario, _ := demo.Find("surge")
	stage, ctx := &demo.Stage{Scenario: scenario, Program: program, Dir: t.TempDir()}, t.Context()
	defer stage.Close()
	must(t, stage.Open(ctx, time.Now()))
	db, err := sql.Open("sqlite", filepath.Join(stage.Dir, "hub", datadir.Database)+"?_pragma=busy_timeout(60000)")
	must(t, err)
	defer db.Close()
	stopAt := func(seq int) {
		_, err := db.Exec(fmt.Sprintf(`DROP TRIGGER IF EXISTS stop;
			CREATE TRIGGER stop BEFORE INSERT ON mission_events WHEN NEW.seq > %d BEGIN SELECT RAISE(ABORT, 'stopped'); END`, seq))
		must(t, err)
	}

	stopAt(0)
	must(t, stage.Begin(ctx))
	m, err := stage.Play(ctx)
	kills, reached, allowed := 0, 0, 0
	for ; errors.Is(err, demo.ErrStuck) && kills < 500; kills++ {
		// Events are stored a few at a time, so the allowance grows until the next few fit.
		if news(m) > reached {
			reached, allowed = news(m), 0
		}
		allowed += *missionKills
		stage.KillHub()
		stopAt(m.EventLog.HeadSeq + allowed)
		must(t, stage.StartHub(ctx))
		m, err = stage.Play(ctx)
	}
	must(t, err)
	e := evening{Mission: m, T: t}
	t.Logf("%d kills in %d events", kills, m.EventLog.HeadSeq+1)
	if m.Outcome.Result != "success" || !slices.Equal(e.decisions(), []string{"spend_more/human/yes"}) || kills < news(m) / *missionKills / 2 {
		t.Errorf("after %d kills it ends in %+v, with the decisions %q and the misses %+v", kills, m.Outcome, e.decisions(), m.Misses)
	}
	for party, want := range map[string]int{"grocer-a": 1, "grocer-b": 0, "courier": 1} {
		command := []string{"market", "orders"}
		if party == "courier" {
			command = []string{"provider", "deliveries"}
		}
		listed, complaint, _ := invoke(t, append(command, "--all", "--json", "--data", filepath.Join(stage.Dir, party))...)
		if got := len(decoded[[]any](t, listed)); got != want {
			t.Errorf("%s has %d orders, and should have %d: %s%s", party, got, want, listed, complaint)
		}
	}
	log, err := stage.Log(ctx)
	must(t, err)
	key, err := trust.ParseDIDKey(m.Header.Holder)
	if must(t, err); !mission.Verify(log, trust.Keyring{key}).OK {
		t.Error("the log does not verify")
	}
}
