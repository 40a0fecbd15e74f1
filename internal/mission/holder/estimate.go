package holder

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/assess"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// leastEstimates is how many a topic needs. With fewer the hub adds its own, since one may be far too hopeful.
const leastEstimates = 2

var topicNames = map[string]document.LangMap{
	wire.Duration:    say("minutes of cooking", "دقائق الطهي"),
	wire.RobotEnergy: say("percent of the robot's battery", "النسبة من بطارية الروبوت"),
}

func (t *turn) estimate() {
	t.settle(wire.Duration)
	if b, _ := t.Budget(batteryBudget); b != nil && !t.busy() {
		t.settle(wire.RobotEnergy)
	}
}

// settled returns the figure to act on for a topic of the plan's dish, and the id of its reconciliation.
func (t *turn) settled(topic string) (value float64, id string) {
	key := t.course().Key
	for _, r := range t.Reconciliations {
		if r.Topic == topic && r.Subject == key && json.Unmarshal(r.Result.DecisionValue, &value) == nil {
			return value, r.ID
		}
	}
	return 0, ""
}

// plausible keeps out a figure that would move the meal by days, or promise it in no time.
func (c *course) plausible(a *mission.Assessment) bool {
	e, isNumber := assess.Read(a)
	if a.Topic == wire.Duration {
		return isNumber && e.P50 >= c.Minutes/5 && e.Worst <= 5*c.Minutes+30
	}
	return isNumber && e.P10 >= 0 && e.Worst <= 1000
}

func (t *turn) caseOf(topic string) *assess.Case {
	c, course := new(assess.Case), t.course()
	c.Rule, _ = t.RuleFor(topic)
	for _, a := range t.Assessments {
		if a.Topic == topic && a.Subject == course.Key && course.plausible(&a) && !t.Noted(barred+a.By) {
			c.Assessments = append(c.Assessments, a)
		}
	}
	var err error
	c.Record, err = t.s.scores()
	t.must(err)
	return c
}

// settle asks every estimator, has the weaker answer the stronger, and fuses what they say.
func (t *turn) settle(topic string) {
	if _, id := t.settled(topic); id != "" {
		return
	}
	c, key := t.caseOf(topic), t.course().Key
	if ref := "asked:" + topic + ":" + key; !t.Noted(ref) {
		t.askEstimators(topic, 0, "", func(p *Provider) bool { return slices.Contains(p.Topics, topic) })
		t.log(mission.EventCustom, mission.Payload{Note: note("progress", ref, say("Estimates are in for the %s.", "وصلت تقديرات %s.", topicNames[topic]))})
		return
	}
	latest := c.Latest()
	if len(latest) < leastEstimates && !slices.ContainsFunc(latest, func(e assess.Estimate) bool { return e.By == t.Header.Holder }) && !t.Noted("own:"+topic+":"+key) {
		t.estimateAlone(topic)
		return
	}
	var rounds []mission.Round
	for t.Noted(roundRef(topic, key, len(rounds)+1)) {
		rounds = append(rounds, t.round(topic, key, len(rounds)+1))
	}
	if weaker, respondsTo := c.Rebuttal(len(rounds)); slices.ContainsFunc(weaker, func(who string) bool { return who != t.Header.Holder }) {
		t.askEstimators(topic, len(rounds)+1, respondsTo, func(p *Provider) bool { return slices.Contains(weaker, p.ID()) })
		t.log(mission.EventCustom, mission.Payload{Note: note("progress", roundRef(topic, key, len(rounds)+1),
			say("The estimates of the %s were far apart, so the weaker evidence was asked for again.", "تباعدت تقديرات %s، فأعيد سؤال صاحب الدليل الأضعف.", topicNames[topic]))})
		return
	}
	if r := t.fuse(c, topic); r != nil {
		r.ID, r.Reconciler, r.Rounds, r.At = fmt.Sprintf("rc-%d", len(t.Reconciliations)+1), t.Header.Holder, rounds, document.TimestampOf(t.now())
		t.log(mission.EventReconciled, mission.Payload{Reconciliation: r})
	}
}

func roundRef(topic, key string, n int) string { return fmt.Sprintf("round-%d:%s:%s", n, topic, key) }

func estimateAbout(key, topic string, round int) string {
	return fmt.Sprintf("%s %s %d", key, topic, round)
}

// round reads from the log who was asked again, and what came of it.
func (t *turn) round(topic, key string, n int) mission.Round {
	r := mission.Round{Question: "Estimate again, with the constraints that you lacked."}
	for _, e := range t.History {
		v, a, done := e.Payload.View, e.Payload.Assessment, e.Payload.Note
		switch {
		case done != nil && done.Ref == roundRef(topic, key, n) && e.Actor == t.Header.Holder:
			return r
		case v != nil && v.Key == t.secret("call", v.To, wire.Estimate, key, estimateAbout(key, topic, n)) && !slices.Contains(r.Asked, v.To):
			r.Asked = append(r.Asked, v.To)
		case a != nil && a.Topic == topic && slices.Contains(r.Asked, a.By):
			r.NewEvidence = append(r.NewEvidence, a.ID)
		}
	}
	return r
}

// askEstimators shows the steps alone at first. The robot's runtime leaves only if they disagree about its battery.
func (t *turn) askEstimators(topic string, round int, respondsTo string, wanted func(*Provider) bool) {
	c, before := t.course(), len(t.Assessments)
	e := errand{role: wire.Estimator, task: wire.Estimate, about: c.Key, round: estimateAbout(c.Key, topic, round)}
	e.view = func(to *Provider) (_ any, err error) {
		var types []facet.ConstraintType
		if round > 0 && topic == wire.RobotEnergy {
			types = append(types, facet.RobotRuntime)
		}
		v := wire.EstimateView{Topic: topic, Steps: c.Steps, RespondsTo: respondsTo}
		v.Constraints, err = t.tell(to, facet.DeviceMaker, "an estimate of a recipe's steps", household.Errand{}, types...)
		return v, err
	}
	e.take = func(from *Provider) *mission.Failure {
		if !slices.ContainsFunc(t.Assessments[before:], func(a mission.Assessment) bool { return a.By == from.ID() && a.Topic == topic && c.plausible(&a) }) {
			return mission.Failuref("invalid_input", "its answer has no plausible figure")
		}
		return nil
	}
	fit, _ := t.candidates(e)
	t.callAll(e, slices.DeleteFunc(fit, func(p *Provider) bool { return !wanted(p) }), false)
}

func (t *turn) estimateAlone(topic string) {
	c := t.course()
	a, err := t.s.Kitchen.Estimate(t.ctx, topic, &c.Dish)
	a.ID = freeID("as", len(t.Assessments), func(id string) bool { return t.Assessment(id) != nil })
	a.By, a.Subject, a.At = t.Header.Holder, c.Key, document.TimestampOf(t.now())
	if t.must(err) {
		t.log(mission.EventAssessment, mission.Payload{Assessment: &a, Note: note("progress", "own:"+topic+":"+c.Key,
			say("With fewer than two estimates of the %s, the hub adds its own.", "تقديرات %s أقل من اثنين، فيضيف المركز تقديره.", topicNames[topic]))})
	}
}

// fuse returns nil while a person is choosing.
func (t *turn) fuse(c *assess.Case, topic string) *mission.Reconciliation {
	r, err := c.Fuse()
	if !errors.Is(err, assess.ErrUndecided) {
		if err != nil {
			t.fail("failed", say("There is no estimate of the %s.", "لا يوجد تقدير لـ%s.", topicNames[topic]))
		}
		return r
	}
	q := mission.Question{
		Class: mission.Reconcile, About: []string{topic + ":" + t.course().Key},
		Text: say("There is more than one view of the %s.", "هناك أكثر من رأي في %s.", topicNames[topic]),
	}
	for _, e := range c.Latest() {
		who := any(t.NameOf(e.By))
		if e.By == t.Header.Holder {
			who = say("The hub", "المركز")
		}
		q.Options = append(q.Options, mission.Option{ID: "take:" + e.ID, Text: say("%s: %g to %g", "%s: من %g إلى %g", who, e.P10, e.P90)})
	}
	if d := t.decide(q, "take:"+c.Cautious()); d != nil {
		r = c.Take(d.Choice[len("take:"):])
		r.Consequences = []string{d.ID}
	}
	return r
}

// recharge decides how the robot gets through the plan, if its charge will not do.
func (t *turn) recharge() {
	need, from := t.settled(wire.RobotEnergy)
	if from == "" || t.Noted("charge:"+from) {
		return
	}
	home, err := t.s.Home.Setting(t.ctx)
	if !t.must(err) {
		return
	}
	_, budget := t.Budget(batteryBudget)
	battery := assess.Battery{Charge: budget.Limit.InexactFloat64()} // as it was, if the robot has said nothing since
	if home.Battery != nil {
		battery = *home.Battery
	}
	idle := 0.0
	for _, s := range t.course().Steps {
		if s.Effort == "idle" {
			idle = max(idle, s.Minutes)
		}
	}
	plan := battery.Recharge(need, idle, t.startAt().Sub(t.now()).Minutes())
	figures := say("At worst the plan takes %g%% of the battery, and %g%% is above its reserve.", "تحتاج الخطة في أسوأ الأحوال %g%% من البطارية، والمتاح فوق الاحتياطي %g%%.", need, battery.Usable())
	t.log(mission.EventCustom, mission.Payload{Note: note("progress", "charge:"+from, figures), Meters: []mission.Meter{t.reading(batteryBudget, mission.Forecast, need, from)}})

	d := mission.Decision{Class: mission.RechargePlan, Basis: mission.OwnRight, About: []string{from, batteryBudget}, Choice: string(plan.Way), Options: []string{string(assess.Dock), string(assess.ChargeFirst), string(assess.HandOver)}}
	handOver := mission.Decision{Class: mission.HandoffTask, Basis: mission.FallbackRule, About: []string{from}, Choice: string(assess.HandOver)}
	switch plan.Way {
	case assess.NoRecharge:
		return
	case assess.Dock:
		t.record(d, say("%s Docking for %g minutes while the pot needs nothing adds %g%%.", "%s الشحن %g دقيقة حين لا يحتاج القدر شيئًا يضيف %g%%.", figures, plan.Minutes, plan.Gain), mission.Payload{})
	case assess.ChargeFirst:
		t.record(d, say("%s Charging for %g minutes before the start adds %g%%.", "%s الشحن %g دقيقة قبل البدء يضيف %g%%.", figures, plan.Minutes, plan.Gain), mission.Payload{})
	case assess.HandOver:
		handOver.Basis = mission.OwnRight
		t.record(handOver, say("%s There is no time to charge, so a person has to finish.", "%s لا وقت للشحن، فعلى شخص أن يكمل.", figures), mission.Payload{})
		t.must(t.s.Home.Alert(t.ctx, t.ID+"/news/"+batteryBudget, t.ID, false))
		return
	}
	t.record(handOver, say("If the charging slips, a person takes over the last steps.", "إن تعذر الشحن تولى شخص الخطوات الأخيرة."), mission.Payload{})
}
