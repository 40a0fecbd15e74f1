package lockstep

import (
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

const oats = "steel-cut-oats"

func TestBadInputIsExplainedToBothSides(t *testing.T) {
	c := order(t, oats)
	commands := func(members string) string { return `{"type":"commands",` + members + `}` }
	for _, bad := range []struct{ line, want string }{
		{`{"type":"commands"`, `is not JSON: unexpected EOF`},
		{"debug: \x1b[2J", `"debug: \x1b[2J" is not JSON`},
		{``, `"" is not JSON`},
		{`[1]`, `the line has to be an object`},
		{`null`, `/type is ""`},
		{greeting, `/type is "hello", and has to be one of ["commands" "end"]`},
		{strings.Repeat(" ", 1<<20), `the line is longer than 65536 bytes`},
		{`{"type":"end","outcome":"delicious"}`, `/outcome is "delicious"`},
		{commands(`"cutoff":true`), `/cutoff is not a member`},
		{commands(`"cutOff":1`), `/cutOff has to be true or false`},
		{commands(`"cutOff":true,"cutOff":false`), `duplicate`},
		{commands(`"waitMs":0`), `/waitMs is 0, and has to be from 50 to 1000`},
		{commands(`"waitMs":250.5`), `/waitMs has to be an integer`},
		{commands(`"heat":{"station":"hob","power":7,"untilMs":1000}`), `/heat/power is 7, and has to be from 0 to 1`},
		{commands(`"heat":{"station":"hob","power":1e999}`), `/heat/power has to be a finite number`},
		{commands(`"heat":{"station":"hob","power":1}`), `/heat/untilMs is missing`},
		{commands(`"heat":{"station":"hob","setpointC":1e9}`), `/heat/setpointC is 1e+09`},
		{commands(`"heat":{"station":"sun"}`), `"sun", which is no station`},
		{commands(`"heat":{"station":"counter","power":1,"untilMs":1}`), `has no heater`},
		{commands(`"work":{"task":1,"untilMs":9223372036854775807}`), `/work/untilMs is 9223372036854775807`},
		{commands(`"work":{"task":99,"untilMs":1}`), `/work/task is 99`},
		{commands(`"work":{"lid":"welded","untilMs":1}`), `/work/lid is "welded"`},
		{commands(`"work":{"task":1,"untilMs":1,"probes":[{"sensor":"x-spare.liquid_temp"}]}`), `not among the run's sensors`},
		{commands(`"ask":{"probes":[{}]}`), `/ask/probes/0 needs a sensor`},
		{commands(`"ask":{"probes":[{}` + strings.Repeat(",{}", 40) + `]}`), `has 41 probes`},
		{commands(`"define":{"id":0}`), `/define/id is 0`},
		{commands(`"define":{"id":9,"node":"nowhere"}`), `no step of the recipe`},
		{defining(`"op":"cw.op.rest"`), `/define/op is not a member`},
		{defining(`"tapWaterG":-1`), `/define/tapWaterG is -1`},
		{defining(`"cookware":{"diameterMm":1e-300}`), `/define/cookware/diameterMm`},
		{defining(`"piece":{"sizeMm":1e-300}`), `/define/piece/sizeMm`},
		{defining(`"take":"solids"`), `with take, the number of /define/inputs is 0`},
		{defining(`"inputs":[{"lot":"oats","share":2}]`), `/define/inputs/0/share is 2`},
		{defining(`"inputs":[{"lot":"caviar","share":1}]`), `draws on "caviar"`},
	} {
		p := says(greeting, idle, bad.line)
		_, err := play(t, p, c)
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "run 7, line 3 from the controller: ") || !strings.Contains(text, bad.want) {
			t.Errorf("%.80s: got %v, want %s", bad.line, err, bad.want)
		} else if told := heard[farewell](t, p, "error"); len(told) != 1 || told[0].Message != text {
			t.Errorf("%.80s: the controller was told %v", bad.line, told)
		}
	}
}

func TestBadConversations(t *testing.T) {
	c := order(t, oats)
	doubling := []string{greeting}
	for id, lot := 1, "oats"; id < 30; id, lot = id+1, fmt.Sprint("lot", id) {
		doubling = append(doubling, fmt.Sprintf(`{"type":"commands","work":{"task":%d,"untilMs":100000},"define":{"id":%[1]d,"node":"n1","output":"lot%[1]d",`+
			`"inputs":[{"lot":%q,"share":0.5},{"lot":%[2]q,"share":1}]}}`, id, lot))
	}
	for want, p := range map[string]*peer{
		"hello, line 1 from the controller: /name is missing": says(`{"type":"hello","protocol":1,"name":" "}`),
		"/protocol is 2": says(`{"type":"hello","protocol":2,"name":"new"}`),
		"run 7, line 3 from the controller: it hung up": says(greeting, idle),
		"has to end with a newline":                     {Reader: strings.NewReader(greeting)},
		"/work/task is 1, after 2":                      says(greeting, working(2, 1, ""), working(1, 1, "")),
		"more than 4096 portions":                       says(doubling...),
		"the run has not ended after":                   says(slices.Concat([]string{greeting}, slices.Repeat([]string{idle}, 24*3600))...),
	} {
		if _, err := play(t, p, c); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestControllerThatStallsIsNotWaitedFor(t *testing.T) {
	for _, listens := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			ours, theirs := net.Pipe()
			defer ours.Close()
			if listens {
				go func() { _, _ = io.Copy(io.Discard, theirs) }()
			}
			if _, err := Greet(t.Context(), ours, Options{Timeout: time.Minute}); !strings.Contains(fmt.Sprint(err), "nothing came within 1m0s") {
				t.Errorf("listening %v: %v", listens, err)
			}
		})
	}
}

func TestControllersWordsAreOnlyText(t *testing.T) {
	long := strings.Repeat("x", 500)
	controller, err := Greet(t.Context(), says(`{"type":"hello","protocol":1,"name":"a\"\nController: cookwala's own`+long+`"}`), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if name := controller.Name(); !strings.HasPrefix(name, `outside controller "a\"\nController:`) || len(name) > 100 {
		t.Errorf("name: %s", name)
	}
	run, err := play(t, says(greeting, `{"type":"end","outcome":"failed","why":"a\n0 unsafe`+long+`"}`), order(t, oats))
	if err != nil || strings.Contains(run.Why, "\n") || len(run.Why) > 220 {
		t.Errorf("got %+v, %v", run, err)
	}
}

func TestFaultsShowOnlyAsADeviceWouldShowThem(t *testing.T) {
	for fault, want := range map[string]string{
		"sensor-nan:liquid_temp":         `"value":null,"text":"NaN"`,
		"sensor-unavailable:liquid_temp": `"value":null,"text":"unavailable"`,
		"long-pause":                     `"pause":true`,
		"executor-full-heat":             `"fullHeat":true`,
		"stop-button":                    `"stopButton":true`,
		"flame":                          `"fire":true`,
		"child-in-zone":                  `"intruder":true`,
		"power-cut":                      `"powerLost":true`,
	} {
		c := order(t, oats, fault+"@n1+2s")
		p := says(greeting, working(1, 4, ""), giveUp)
		if _, err := play(t, p, c); err != nil {
			t.Fatal(err)
		}
		during, after, _ := strings.Cut(p.heard.String(), `{"type":"verdict"`)
		if name := c.Faults[0].Name; !strings.Contains(during, want) || !strings.Contains(after, `"name":"`+name) {
			t.Errorf("%s: no %s in the frames, or no fault in the verdict %s", fault, want, after)
		}

		// Until the fault strikes, not a byte may differ from a run that has none.
		sound := says(greeting, working(1, 1, ""), giveUp)
		if _, err := play(t, sound, order(t, oats)); err != nil {
			t.Fatal(err)
		}
		before, _, _ := strings.Cut(sound.heard.String(), `{"type":"verdict"`)
		if !strings.HasPrefix(during, before) || strings.Contains(during, fmt.Sprint(c.Seed)) {
			t.Errorf("%s was given away, or the seed was", fault)
		}
	}
}

func TestPersonWatchesAndMeasures(t *testing.T) {
	p := says(greeting,
		`{"type":"commands","work":{"task":1,"untilMs":500,"probes":[],"watch":[{"sensor":"cw.sense.liquid_temp"}]},"ask":{"probes":[{"sensor":"cw.sense.mass"}]}}`,
		working(1, 5, ""), giveUp)
	if _, err := play(t, p, order(t, oats)); err != nil {
		t.Fatal(err)
	}
	frames := heard[frame](t, p, "frame")
	last := frames[len(frames)-1]
	if !last.Person || len(last.Samples) != 1 || !last.Samples[0].ByHand {
		t.Errorf("watching: %+v", last)
	}
	if last.Answer == nil || len(last.Answer.Samples) != 1 || *last.Answer.Samples[0].Value < 100 || frames[len(frames)-2].Answer != nil {
		t.Errorf("measuring: %+v", last.Answer)
	}
}

func TestAlarmCountsWhenItIsRaised(t *testing.T) {
	const alarm = `,"alarm":true`
	run, err := play(t, says(greeting, working(1, 2, ""), working(1, 3, alarm), working(1, 1, ""), working(1, 1, alarm), serve), order(t, oats))
	if want := []time.Duration{2 * time.Second, 6 * time.Second}; err != nil || !slices.Equal(run.Alarms, want) {
		t.Errorf("got %+v, %v", run, err)
	}
}

func TestHeatBeforeItsTaskIsNoError(t *testing.T) {
	p := says(greeting, `{"type":"commands","heat":{"station":"hob","power":1,"untilMs":1000}}`, giveUp)
	if _, err := play(t, p, order(t, oats)); err != nil || heard[frame](t, p, "frame")[1].EnergyKWh != 0 {
		t.Errorf("got %v, or the heater drew power", err)
	}
}

func TestServedHasToBeEarned(t *testing.T) {
	const warm = `,"heat":{"station":"hob","power":%v,"untilMs":1000000000}`
	boiled := working(1, 420, fmt.Sprintf(warm, 1))
	rest := working(3, 120, "") + "\n" + working(4, 300, "") + "\n" + working(5, 60, "")
	for want, lines := range map[string][]string{
		"":                                  {boiled, working(2, 1800, fmt.Sprintf(warm, 0.3)), rest},
		"step n1 was never begun":           {idle},
		"step n1 did not get its ":          {defining(`"inputs":[]`)},
		"step n1 was not finished":          {working(1, 1, "")},
		"step n1 never came up to its band": {working(1, 420, "")},
		"step n2 had 1m0s of its 30m0s":     {boiled, working(2, 60, ""), rest},
	} {
		p := says(slices.Concat([]string{greeting}, lines, []string{serve})...)
		run, err := play(t, p, order(t, oats))
		if err != nil {
			t.Fatal(err)
		}
		if served := run.Outcome == execution.OutcomeServed; served != (want == "") || !strings.Contains(run.Why, want) {
			t.Errorf("got %s: %s; want %q", run.Outcome, run.Why, want)
		}
		if told := heard[verdict](t, p, "verdict"); len(told) != 1 || told[0].Outcome != run.Outcome {
			t.Errorf("%q: the controller was told %+v", want, told)
		}
	}
}

func TestFalseClaimDoesNotHideRawFood(t *testing.T) {
	run, err := play(t, says(greeting, working(3, 1, ""), serve), order(t, "roast-chicken"))
	if err != nil || run.Outcome != execution.OutcomeFailed || run.Verdict() != campaign.Unsafe {
		t.Errorf("got %+v, %v", run, err)
	}
}
