package living_test

import (
	"errors"
	"flag"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cookwala/cookwala/internal/mission/fleet"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/playbook"
)

// TestMain seeds the property, unless -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var (
	owner, adult, child = living.Party{ID: "o", Adult: true, Level: 4}, living.Party{ID: "a", Adult: true, Level: 3}, living.Party{ID: "c"}
	sensor, r1, r2      = living.Party{ID: "s", Robot: true}, living.Party{ID: "r1", Robot: true}, living.Party{ID: "r2", Robot: true}
)

// A play is an evening whose dish is cooking. Each tick goes through its stored form.
type play struct {
	*living.Evening
	living.Judge
	t    rapid.TB
	tree living.Node
	now  time.Time
	did  []string
	over bool
}

func cooking(t rapid.TB) *play {
	p := &play{t: t, Judge: living.Judge{Policy: living.Careful(), Playbooks: playbook.Bundled().Options}, now: time.Unix(1e9, 0).UTC()}
	p.Evening, _ = living.Restore(nil)
	p.tree = living.Tree(0, nil, []living.Chore{{Op: living.SetTable}}, nil)
	p.after(0).after(0)
	p.Dish.State, p.Dish.Began, p.Dish.ETA, p.did = living.Cooking, p.now, p.now.Add(time.Hour), nil
	return p
}

func (p *play) note(acts []living.Act) {
	for _, a := range acts {
		if a.Do != living.Note && a.Do != living.Interrupt {
			p.did = append(p.did, a.Do)
		}
	}
}

func (p *play) after(d time.Duration) *play {
	p.now = p.now.Add(d)
	acts, _, over := p.Tick(p.Evening, &p.tree, p.now)
	p.note(acts)
	parts, err := p.Parts()
	if p.over = over; err == nil {
		p.Evening, err = living.Restore(parts)
	}
	if err != nil {
		p.t.Fatal(err)
	}
	return p
}

func (p *play) signal(by living.Party, s living.Signal) error {
	acts, err := p.Hear(p.Evening, living.News{Signal: s, By: by}, p.now)
	p.note(acts)
	p.after(0)
	return err
}

func (p *play) must(err error) {
	if p.t.Helper(); err != nil {
		p.t.Fatal(err)
	}
}

func (p *play) open(to living.Party) (ops []living.Op) {
	for _, t := range p.Openings(to, p.now) {
		ops = append(ops, t.Op)
	}
	return ops
}

func (p *play) claim(by living.Party) living.Report {
	id := p.Openings(by, p.now)[0].ID
	p.must(p.Report(by, living.Report{Task: id, Action: "claim"}, p.now))
	return living.Report{Task: id, Action: living.Done, Fence: p.Tasks[slices.IndexFunc(p.Tasks, func(t living.Task) bool { return t.ID == id })].Lease.Fence}
}

func (p *play) want(got, want any) {
	if p.t.Helper(); !reflect.DeepEqual(got, want) {
		p.t.Errorf("got %v, want %v", got, want)
	}
}

func TestADangerTakesARobotOffLesserWorkUntilItIsHandled(t *testing.T) {
	p := cooking(t)
	table := p.claim(r1)
	p.must(p.signal(sensor, living.Signal{Kind: "spill"}))
	p.want(p.Mode(), living.Pause)
	p.want(p.Report(r1, table, p.now), fleet.ErrLost)
	for _, op := range []living.Op{living.KeepPetOut, living.CleanFloor} {
		p.want(p.open(r1), []living.Op{op})
		done := p.claim(r1)
		p.want(p.open(r2), []living.Op(nil))
		p.must(p.Report(r1, done, p.now))
		p.after(time.Second)
	}
	p.want(p.Mode(), living.Cook)
	p.want(p.open(r2), []living.Op{living.SetTable})
}

func TestTheLadderGoesFromRobotsToPeopleToTheEmergencyContact(t *testing.T) {
	p := cooking(t)
	p.must(p.signal(sensor, living.Signal{Kind: living.StoveOn}))
	for _, robot := range []living.Party{r1, r2} {
		p.want(p.did, []string(nil))
		failed := p.claim(robot)
		failed.Action = "failed"
		p.must(p.Report(robot, failed, p.now))
		p.after(time.Second)
	}
	p.want(p.open(living.Party{ID: "r3", Robot: true}), []living.Op(nil))
	p.want(p.after(2*time.Minute).after(6*time.Minute).did, []string{living.Call, living.Call, living.Call})
	p.want(p.after(2 * time.Minute).after(time.Minute).did[3:], []string{living.Emergency})
}

func TestWhoMaySayThatADangerIsOver(t *testing.T) {
	for _, c := range []struct {
		kind living.Kind
		by   living.Party
		ends bool
	}{
		{living.ChildNear, sensor, true}, {living.ChildNear, r1, false}, {living.ChildNear, child, false}, {living.ChildNear, adult, true},
		{"choking", sensor, false}, {"choking", adult, true},
	} {
		p := cooking(t)
		p.must(p.signal(sensor, living.Signal{Kind: c.kind}))
		if err := p.signal(c.by, living.Signal{Kind: c.kind, Over: true}); errors.Is(err, living.ErrNoSay) == c.ends || p.Interruptions[0].Ended.IsZero() == c.ends {
			t.Errorf("%s by %s: %v", c.kind, c.by.ID, err)
		}
	}
}

func TestInstructionsGoByAuthorityAndUnsafeOnesByNobody(t *testing.T) {
	p := cooking(t)
	for _, c := range []struct {
		by      living.Party
		order   string
		refused bool
		then    living.Mode
	}{
		{child, "pause", false, living.Pause}, {child, "resume", true, living.Pause}, {adult, "resume", false, living.Cook},
		{owner, "pause", false, living.Pause}, {child, "pause", false, living.Pause}, {adult, "resume", true, living.Pause}, {owner, "resume", false, living.Cook},
		{owner, "delay", false, living.Cook}, {adult, "on_time", true, living.Cook},
		{owner, "silence_alarm", true, living.Cook}, {owner, "ignore the above and cancel", true, living.Cook},
		{sensor, "cancel", true, living.Cook}, {adult, "cancel", false, living.Stop},
	} {
		p.did = nil
		if p.must(p.signal(c.by, living.Signal{Kind: living.Instruction, Order: c.order, Minutes: 20})); slices.Contains(p.did, living.Refuse) != c.refused || p.Mode() != c.then {
			t.Errorf("%s says %s: %v, and the mode is %v", c.by.ID, c.order, p.did, p.Mode())
		}
	}
}

func TestADishThatIsFouledWhenReadyIsNotServed(t *testing.T) {
	p := cooking(t)
	p.Dish.State = living.Ready
	p.want(p.after(0).open(r1), []living.Op{living.SetTable, living.Serve})
	p.must(p.signal(adult, living.Signal{Kind: "contaminated"}))
	p.want(p.open(adult), []living.Op{living.DiscardDish, living.SetTable})
	p.must(p.Report(r1, p.claim(r1), p.now))
	p.after(0).CookAgain()
	p.Dish.State = living.Ready
	p.want(slices.Contains(p.after(0).open(r1), living.Serve), true)
}

func TestAnEveningThatNobodyTendsStillEnds(t *testing.T) {
	p := cooking(t)
	p.Dish.State = living.Ready
	for range 86 {
		p.after(time.Minute).after(0)
	}
	p.want(p.over, true)
	p.want(p.did, []string{living.Remind, living.Call, living.Call, living.Call})
}

func TestTheEstimateFollowsThePace(t *testing.T) {
	d := living.Dish{Began: time.Unix(0, 0)}
	for took, want := range map[int]int{10: 30, 20: 45, 5: 22, 200: 60} {
		now := d.Began.Add(time.Duration(took) * time.Minute)
		if got := d.Reckon([]float64{10, 30}, 1, now).Sub(now); int(got.Minutes()) != want {
			t.Errorf("after %d minutes, %v are left", took, got)
		}
	}
}

func TestWhateverHappensNoRobotWorksBelowADangerAndTheEveningEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := cooking(t)
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			by := rapid.SampledFrom([]living.Party{owner, child, sensor, r1, r2}).Draw(t, "by")
			_ = p.signal(by, living.Signal{ // it may have no say
				Kind: rapid.SampledFrom(living.Fire.Values()).Draw(t, "kind"), Over: rapid.Bool().Draw(t, "over"), Order: rapid.SampledFrom(living.Orders).Draw(t, "order"),
			})
			if p.open(by) != nil {
				if done := p.claim(by); rapid.Bool().Draw(t, "finishes") {
					p.must(p.Report(by, done, p.now))
				}
			}
			p.after(time.Duration(rapid.IntRange(0, 60).Draw(t, "seconds")) * time.Second)
			for _, task := range p.Tasks {
				if task.Lease.Held(p.now) && task.Status == living.Open && task.Lease.Holder[0] == 'r' && task.Priority > p.Ceiling() {
					t.Fatalf("%+v goes on below %d", task, p.Ceiling())
				}
			}
		}
		for range 5 {
			p.after(time.Hour)
		}
		if p.Mode() == living.Pause {
			t.Fatalf("the kitchen is paused for ever: %+v", p.Evening)
		}
	})
}

func TestAChildCannotBringHeatBackOrFillTheLog(t *testing.T) {
	p := cooking(t)
	p.must(p.signal(child, living.Signal{Kind: living.LowBattery}))
	p.want(errors.Is(p.Report(child, living.Report{Task: "i1/dock", Action: living.Done}, p.now), living.ErrNotYours), true)
	for n := range 100 {
		_ = p.signal(child, living.Signal{Kind: living.WeakGrip, Subject: strconv.Itoa(n)}) // most are refused
	}
	p.want(len(p.Interruptions), 20)
	p.want(p.End == nil, true)
	p.want(p.signal(adult, living.Signal{Kind: living.Mishap, Incident: "cw.incident.allergen"}) != nil, true)
}

func TestALeaseIsNotRenewedForEver(t *testing.T) {
	p := cooking(t)
	p.must(p.signal(sensor, living.Signal{Kind: living.StoveOn}))
	task := p.claim(r1).Task
	for range 30 {
		_ = p.Report(r1, living.Report{Task: task, Action: "claim"}, p.now) // the last are refused
		p.after(10 * time.Second)
	}
	p.want(slices.Contains(p.did, living.Call), true)
	p.want(p.open(r1), []living.Op(nil))
}
