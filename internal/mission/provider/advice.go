package provider

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// A Planner is the role of something that advises on dishes.
type Planner func(ctx context.Context, v *wire.PlanView, now time.Time) (*wire.Advice, error)

// Trade implements [Role].
func (Planner) Trade() (string, wire.Task, []string) { return wire.Planner, wire.Plan, nil }

// Serve implements [Role].
func (advise Planner) Serve(ctx context.Context, r *Request) (mission.Payload, error) {
	var v wire.PlanView
	if err := r.View(&v); err != nil {
		return mission.Payload{}, err
	}
	advice, err := advise(ctx, &v, r.Now)
	return mission.Payload{Contribution: &mission.Contribution{Kind: "advice", Binding: mission.Advisory, Body: mission.RawOf(advice)}}, err
}

// An Estimator is the role of something that assesses what steps will take.
type Estimator struct {
	Topics []string
	// Assess is given what has been learned.
	Assess func(learned []Lesson, v *wire.EstimateView) (mission.Assessment, error)
	// Memory is nil for an estimator that does not learn, and so keeps no view.
	Memory Store
}

// A Lesson is what some steps took, by a holder's word.
type Lesson struct {
	Topic  string      `json:"topic"`
	Steps  []wire.Step `json:"steps"`
	Actual float64     `json:"actual"`
}

// The limits on learning, which takes a stranger's word.
const (
	MostLessons       = 1_000
	MostLessonsOfHome = 50
	mostStepsKept     = 100
	// A figure that is further than this factor from the estimate is not believed.
	mostSurprise = 4
	forecastLife = 7 * 24 * time.Hour
	lessonLife   = 365 * 24 * time.Hour
)

// A forecast is a lesson whose figure is still the estimator's own.
var (
	forecasts = Book[Lesson]{Kind: "forecast", Most: 5 * MostLessons, MostInGroup: 2 * MostLessonsOfHome}
	lessons   = Book[Lesson]{Kind: "lesson", Most: MostLessons, MostInGroup: MostLessonsOfHome}
)

// Trade implements [Role].
func (e *Estimator) Trade() (string, wire.Task, []string) {
	return wire.Estimator, wire.Estimate, e.Topics
}

// Serve implements [Role].
func (e *Estimator) Serve(ctx context.Context, r *Request) (_ mission.Payload, err error) {
	var (
		v       wire.EstimateView
		learned []Lesson
	)
	if err = r.View(&v); err == nil && e.Memory != nil {
		learned, err = lessons.All(ctx, e.Memory)
	}
	if err != nil {
		return mission.Payload{}, err
	}
	a, err := e.Assess(learned, &v)
	forecast := Lesson{Topic: v.Topic, Steps: v.Steps}
	if err == nil && e.Memory != nil && len(v.Steps) <= mostStepsKept && json.Unmarshal(a.Value, &forecast.Actual) == nil {
		// An estimate that cannot be kept is still worth giving.
		_ = forecasts.Put(ctx, e.Memory, Record{ID: r.Name(assessmentID(r)), Group: Digest(r.Holder), Expires: r.Now.Add(forecastLife)}, &forecast)
	}
	return mission.Payload{Assessment: &a}, err
}

// Learn implements [Learner]. A Mission teaches one lesson on a topic, however often that was assessed.
func (e *Estimator) Learn(ctx context.Context, r *Request, scores []mission.Score) error {
	for i := 0; e.Memory != nil && i < len(scores); i++ {
		l, err := forecasts.Get(ctx, e.Memory, r.Name(scores[i].Assessment))
		if err != nil {
			return err
		}
		var actual float64
		if l == nil || json.Unmarshal(scores[i].Actual, &actual) != nil || actual <= l.Actual/mostSurprise || actual >= l.Actual*mostSurprise {
			continue
		}
		l.Actual = actual
		if err := lessons.Put(ctx, e.Memory, Record{ID: r.Name(l.Topic), Group: Digest(r.Holder), Expires: r.Now.Add(lessonLife)}, l); err != nil {
			return err
		}
	}
	return nil
}
