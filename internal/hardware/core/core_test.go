package core_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/hardware/core"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/trust"
)

var robot = bundled("kitchen-robot")

func isStart(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Path == "/v1/executions"
}

// rewriting has the far hub's replies to one kind of path say something else.
func rewriting(suffix, old, text string) meddler {
	return func(r *http.Request, serve func() *http.Response) (*http.Response, error) {
		resp := serve()
		if strings.HasSuffix(r.URL.Path, suffix) {
			resp.Body, resp.ContentLength = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(must(io.ReadAll(resp.Body)), []byte(old), []byte(text)))), -1
		}
		return resp, nil
	}
}

func TestARecipeIsCookedThereAndRecordedHere(t *testing.T) {
	inPair(t, robot, func(p *pair) {
		p.heat()
		p.until("a temperature", func() bool { return p.status("soup").MediumTempC != nil })
		p.reaches("soup", execution.Completed)

		doc := must(document.Parse("log", must(p.near.ExecutionLog(p.Context(), "soup"))))
		var log execution.Log
		p.check(doc.Decode(&log))
		p.check(conformance.ValidateAs(conformance.KindLog, doc).Err())
		if log.Outcome != execution.OutcomeServed || len(log.Steps) != len(p.status("soup").Plan) || string(log.Extensions["x-hub-device"]) != `"far"` {
			p.Errorf("the log is %s", doc.Bytes())
		}
		theirs, key := must(document.Parse("theirs", log.Extensions["x-hub-deviceLog"])), p.far.Sequencer.Signer.Record()
		if reason := (trust.Keyring{key}).Verify(theirs, key.Owner()); reason != trust.OK {
			p.Errorf("the device's own log, as kept, does not verify: %s", reason)
		}
		if health := p.near.Health(); health.Heat != "off" || health.Busy {
			p.Errorf("the health is %+v", health)
		}
	})
}

func TestOnlyWhatThisHubBelievesIsPassedOn(t *testing.T) {
	inPair(t, robot, func(p *pair) {
		var sent atomic.Pointer[string]
		p.with(func(r *http.Request, serve func() *http.Response) (*http.Response, error) {
			if isStart(r) {
				sent.Store(new(string(must(io.ReadAll(must(r.GetBody()))))))
			}
			return serve(), nil
		})
		p.start("alone", "beef-stir-fry")
		p.refused("alone", execution.NeedsHumanPresent, "")
		p.start("frail", "steel-cut-oats", `"x-hub-vulnerable": true,`)
		p.refused("frail", execution.SafetyLimit, "vulnerable")
		if sent.Load() != nil {
			p.Fatalf("a refused request was sent on: %s", *sent.Load())
		}

		p.start("oats", "steel-cut-oats", `"servings": 2, "allergenBlocks": ["peanuts"],`)
		p.reaches("oats", execution.Completed)
		if body := *sent.Load(); strings.Contains(body, "present") || strings.Contains(body, "primary") || !strings.Contains(body, `"servings":2`) || !strings.Contains(body, "peanuts") {
			p.Errorf("the request was %s", body)
		}
		p.near.CheckIn(access.Local)
		p.start("attended", "beef-stir-fry")
		p.reaches("attended", execution.Running)
	})
}

func TestQuestionsAndPausesAreRelayed(t *testing.T) {
	inPair(t, bundled("plain-hob"), func(p *pair) {
		resume := func(key string, yes bool) error {
			_, err := p.near.Resume(p.Context(), hub.Call{Caller: access.Local, Key: key}, "soup", p.status("soup").Seq, yes)
			return err
		}
		p.near.CheckIn(access.Local)
		p.start("soup", "tomato-soup")
		ours, theirs := p.reaches("soup", execution.NeedsHuman), p.theirs("soup")
		if ours.HumanNeeded.Why != theirs.HumanNeeded.Why || ours.Question.Kind != hub.DoStep {
			p.Errorf("we ask %+v, and the device %+v", ours.HumanNeeded, theirs.HumanNeeded)
		}

		// An answer that is lost is asked for again, and not kept for later.
		p.cut()
		p.check(resume("lost", true))
		p.inDoubt("soup", 5*time.Second, execution.Running)
		p.mend()
		if p.reaches("soup", execution.NeedsHuman); p.theirs("soup").Seq != theirs.Seq {
			p.Error("the device has moved on")
		}

		p.check(resume("yes", true))
		p.until("the device going on", func() bool { return p.theirs("soup").State == execution.Running })
		must(p.near.Pause(p.Context(), hub.Call{Caller: access.Local, Key: "pause"}, "soup"))
		p.reaches("soup", execution.Paused)
		p.check(resume("go on", true))
		for p.reaches("soup", execution.NeedsHuman).Question.Kind != hub.DoStep {
			p.check(resume(time.Now().String(), true))
		}
		p.check(resume("no", false))
		if s := p.reaches("soup", execution.Stopped); !strings.Contains(s.Reason, "declined") {
			p.Errorf("the reason is %q", s.Reason)
		}
	})
}

func TestADeviceThatKnowsOnlyCoreIsNeverSentANo(t *testing.T) {
	inPair(t, bundled("plain-hob"), func(p *pair) {
		p.with(rewriting("", `"x-hub-`, `"x-acme-`))
		p.near.CheckIn(access.Local)
		p.start("soup", "tomato-soup")
		asked := p.reaches("soup", execution.NeedsHuman)
		if _, err := p.near.Resume(p.Context(), hub.Call{Caller: access.Local, Key: "no"}, "soup", asked.Seq, false); !denial.Is(err, denial.Conflict) || asked.Question.Kind != hub.GoOn {
			p.Errorf("a no to %+v gave %v", asked.Question, err)
		}
		must(p.near.Resume(p.Context(), hub.Call{Caller: access.Local, Key: "yes"}, "soup", asked.Seq, true))
		p.until("the device going on", func() bool { return p.theirs("soup").State == execution.Running })
	})
}

func TestALostLinkIsHeatUnknownUntilTheStopIsConfirmed(t *testing.T) {
	inPair(t, robot, func(p *pair) {
		p.heat()
		p.cut()
		p.inDoubt("soup", 3*time.Second, execution.Running)
		if !slices.ContainsFunc(p.near.Alerts.Due(), func(r alert.Record) bool { return r.Kind == alert.HeatUnknown }) {
			p.Errorf("the alerts are %+v", p.near.Alerts.Due())
		}
		p.mend()
		p.until("the link", func() bool { return !p.status("soup").HeatUnknown && p.near.Health().OK })

		// A proxy that has lost its device says 404 to everything.
		p.with(func(r *http.Request, _ func() *http.Response) (*http.Response, error) {
			w := httptest.NewRecorder()
			http.NotFound(w, r)
			return w.Result(), nil
		})
		must(p.near.Stop(p.Context(), "soup"))
		p.inDoubt("soup", 20*time.Second, execution.Stopping)
		if p.theirs("soup").State != execution.Running {
			p.Fatal("the device was not cooking meanwhile")
		}
		p.mend()
		if s := p.reaches("soup", execution.Stopped); s.HeatUnknown || p.theirs("soup").State != execution.Stopped || !p.near.Health().OK {
			p.Errorf("we have %+v, and the device is %s", s, p.theirs("soup").State)
		}
	})
}

func TestARestartDoesNotForgetADeviceThatMayBeHeating(t *testing.T) {
	inPair(t, robot, func(p *pair) {
		p.heat()
		p.cut()
		if err := p.close(); err == nil || !strings.Contains(err.Error(), "far has not confirmed") {
			p.Errorf("closing gave %v", err)
		}

		elsewhere := must(app.OpenHub(p.Context(), app.HubConfig{Data: filepath.Join(p.dir, "data")}))
		if s := must(must(elsewhere.Stop(p.Context(), "soup")).Decode()); s.State != execution.Stopping || !s.HeatUnknown {
			p.Errorf("a hub without the device has %+v", s)
		}
		p.check(elsewhere.Close(p.Context()))

		p.open()
		p.inDoubt("soup", 10*time.Second, execution.Stopping)
		p.check(conformance.ValidateAs(conformance.KindCapabilities, p.near.Default().Manifest).Err())
		p.start("next", "steel-cut-oats")
		p.refused("next", execution.MissingEquipment, "offline")
		p.mend()
		if s := p.reaches("soup", execution.Stopped); s.HeatUnknown || p.theirs("soup").State != execution.Stopped {
			p.Errorf("we have %+v, and the device is %s", s, p.theirs("soup").State)
		}
		p.until("the manifest", p.device.Online)
		p.start("after", "steel-cut-oats")
		p.reaches("after", execution.Running)
	})
}

func TestAStartWhoseReplyIsLost(t *testing.T) {
	losing := func(replies int64) meddler {
		var lost atomic.Int64
		return func(r *http.Request, serve func() *http.Response) (*http.Response, error) {
			if resp := serve(); !isStart(r) || lost.Add(1) > replies {
				return resp, nil
			}
			return nil, errCut
		}
	}
	inPair(t, robot, func(p *pair) {
		p.with(losing(3))
		p.start("once", "steel-cut-oats")
		p.reaches("once", execution.Completed)
		if runs, _, _ := p.far.Executions(p.Context(), "", 0, 10); len(runs) != 1 || p.starts.Load() != 4 {
			p.Errorf("%d starts made %d runs", p.starts.Load(), len(runs))
		}

		p.with(losing(1000))
		p.start("unheard", "steel-cut-oats")
		if p.reaches("unheard", execution.Stopped); p.theirs("unheard").State != execution.Stopped {
			p.Error("a run that was never heard to start is left cooking")
		}
	})
}

func TestAStartThatNeverArrives(t *testing.T) {
	inPair(t, robot, func(p *pair) {
		p.with(func(r *http.Request, serve func() *http.Response) (*http.Response, error) {
			if isStart(r) {
				return nil, errCut
			}
			return serve(), nil
		})
		p.start("oats", "steel-cut-oats")
		p.inDoubt("oats", 20*time.Second, execution.Accepted)
		if s := p.reaches("oats", execution.Failed); s.HeatUnknown || !strings.Contains(s.Reason, "knows nothing of this run") {
			p.Errorf("the status is %+v", s)
		}
	})
}

func TestADeviceThatDisownsARunHasNotSaidThatItIsOff(t *testing.T) {
	inPair(t, robot, func(p *pair) {
		p.heat()
		p.with(func(r *http.Request, serve func() *http.Response) (*http.Response, error) {
			r.URL.Path = strings.Replace(r.URL.Path, "/executions/hub-", "/executions/other-", 1)
			return serve(), nil
		})
		if s := p.reaches("soup", execution.Failed); !s.HeatUnknown || p.theirs("soup").State != execution.Running {
			p.Errorf("we have %+v, and the device is %s", s, p.theirs("soup").State)
		}
	})
}

func TestRefusals(t *testing.T) {
	inPair(t, bundled("kitchen-robot", `"id": "hob",`, `"id": "hob", "remoteStartAllowed": false,`), func(p *pair) {
		p.near.CheckIn(access.Local)
		p.start("soup", "tomato-soup")
		if p.refused("soup", execution.NotAuthorized, "hob to be started remotely"); p.starts.Load() != 0 {
			p.Error("the start was sent")
		}
	})
	inPair(t, robot, func(p *pair) {
		p.with(rewriting("/capabilities", `"id": "hob",`, `"id": "hob", "remoteStartAllowed": false,`))
		p.start("since", "steel-cut-oats")
		p.refused("since", execution.NotAuthorized, "no longer")
		p.mend()
		time.Sleep(6 * time.Second)

		p.with(rewriting("/capabilities", "robot:kitchen-robot", "robot:gone"))
		p.start("theirs", "steel-cut-oats")
		p.refused("theirs", execution.MissingCapability, `far refused: this hub drives no device "robot:gone"`)

		p.with(func(r *http.Request, serve func() *http.Response) (*http.Response, error) {
			r.Header.Del("Authorization")
			return serve(), nil
		})
		p.start("token", "steel-cut-oats")
		p.refused("token", execution.NotAuthorized, "401")
		if findings := p.device.Check(p.Context()); findings[2].OK || !findings[3].OK {
			p.Errorf("the findings are %+v", findings)
		}
	})
}

func TestFoodIsServedOnlyIfTheDevicesLogShowsIt(t *testing.T) {
	for reason, meddle := range map[string]meddler{
		"gave no log":           rewriting("/log", `"steps"`, `"stops"`),
		"the outcome as failed": rewriting("/log", `"outcome":"served"`, `"outcome":"failed"`),
	} {
		inPair(t, robot, func(p *pair) {
			p.with(meddle)
			p.start("oats", "steel-cut-oats")
			if s := p.reaches("oats", execution.Failed); !strings.Contains(s.Reason, reason) {
				p.Errorf("the reason is %q, want %q", s.Reason, reason)
			}
		})
	}
}

func TestTheDevicesAlarmsAreRaisedHere(t *testing.T) {
	inPair(t, robot, func(p *pair) {
		p.heat()
		must(p.far.InjectFault(p.Context(), p.status("soup").HandedOverAs, "smoke"))
		p.until("the end", func() bool { return p.status("soup").State.Final() })
		if ours, theirs := p.status("soup"), p.theirs("soup"); ours.State != theirs.State || len(ours.Alerts) != len(theirs.Alerts) || ours.Alerts[0].Limit != "smoke.fire" {
			p.Errorf("we have %s, and the device %s", must(json.Marshal(ours)), must(json.Marshal(theirs)))
		}
	})
}

func TestABadWiringSaysWhere(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"empty": "\n", "words": "my token is abc"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const good = `"id": "a", "url": "http://localhost:7879", `
	for members, want := range map[string]string{
		`"url": "http://localhost:7879"`:              `"id" has to`,
		`"id": "a", "url": "localhost:7879"`:          "is a URL such as",
		`"id": "a", "url": "http://localhost:1/v1/"`:  "leave /v1 off",
		`"id": "a", "url": "http://me:pw@localhost/"`: "no user",
		good + `"token": "abc"`:                       "no such member",
		good + `"tokenFile": "absent"`:                "absent",
		good + `"tokenFile": "empty"`:                 "nothing else",
		good + `"tokenFile": "words"`:                 "has a space",
		good + `"caFile": "words"`:                    "holds no certificate",
	} {
		wiring := must(document.Parse(filepath.Join(dir, "w.json"), []byte(`{"kind": "core", `+members+`}`)))
		if _, err := core.Open(t.Context(), wiring, nil); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "w.json") {
			t.Errorf("%s gave %v, want %q", members, err, want)
		}
	}
}
