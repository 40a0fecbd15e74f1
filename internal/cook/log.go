package cook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

// A Result is how a run went.
type Result struct {
	Log *execution.Log
	// Why is empty for a run that was served.
	Why       string
	Incidents []Incident
	// Washes are those that were finished.
	Washes []execution.Wash
	// HeatUnknown says that the device did not confirm that it is off, and StillOn
	// that it went on drawing power.
	HeatUnknown, StillOn bool
	// Lost says that the run ended because the device stopped answering, and
	// Failed lists the sensors that can no longer be trusted.
	Lost   bool
	Failed []string
}

// An Incident is something that went wrong, by the standard's name for it.
type Incident struct {
	Type   string `json:"type"`
	Node   string `json:"node,omitzero"`
	Detail string `json:"detail"`
}

// NewLog returns the job's log as it stands before anything has been done.
func (j *Job) NewLog() *execution.Log {
	actor, now := j.Device.Actor, document.TimestampOf(j.Order.Now)
	packs := []string{packName(device.DefaultLimits())}
	for _, pack := range j.Order.Limits {
		if name := packName(pack); !slices.Contains(packs, name) {
			packs = append(packs, name)
		}
	}
	log := &execution.Log{
		Core: document.CoreVersion, Kind: execution.KindLog, ID: j.Order.ID, StartedAt: now,
		Recipe: j.Recipe.ID, RecipeHash: j.Order.Recipe.Hash(),
		Device: execution.LogDevice{
			Vendor: cmp.Or(actor.Vendor, "unknown"), Model: cmp.Or(actor.Model, "unknown"), Firmware: j.Device.Firmware,
			CapabilitiesHash: j.Order.Device.Hash(), SafetyLimits: strings.Join(packs, "+"),
		},
		Servings: new(cmp.Or(j.Order.Servings, j.Recipe.Yield.Servings)),
		Steps:    []execution.LogStep{},
		Consent:  execution.Consent{Dataset: "none"},
		Privacy:  execution.Privacy{PersonalData: "none"},
	}
	if level := j.Order.Oversight.Level; level != "" {
		Annotate(log, "x-autonomy", level)
	}
	for _, limit := range j.fired {
		log.SafetyEvents = append(log.SafetyEvents, execution.SafetyEvent{At: now, Limit: limit.ID, Action: limit.Action})
	}
	return log
}

// Unstarted is the result of a job whose device could not be taken, and so was never told to heat.
func (j *Job) Unstarted(why string, observe func(*Progress)) *Result {
	r := &run{Kitchen: Kitchen{Observe: observe}, job: j, state: execution.Preparing, started: j.Order.Now}
	r.openLog()
	r.enter(execution.Failed)
	return r.closeLog(r.fail(recipe.IncidentActuatorFailure, "%s", why))
}

func (r *run) openLog() {
	r.result.Log = r.job.NewLog()
	r.progress.Log = r.result.Log
	for _, incident := range r.job.incidents {
		r.result.Incidents = append(r.result.Incidents, incident)
		r.notify(incident.Detail)
	}
}

func packName(pack *device.Limits) string { return pack.ID + "@" + pack.Version }

func (r *run) timestamp(elapsed time.Duration) document.Timestamp {
	return document.TimestampOf(r.started.Add(elapsed))
}

func (r *run) node() string {
	if r.step == nil {
		return ""
	}
	return r.step.Node
}

func (r *run) incident(kind, detail string) {
	r.result.Incidents = append(r.result.Incidents, Incident{Type: kind, Node: r.node(), Detail: detail})
}

func (r *run) logEvent(e kernel.Event) {
	log := r.result.Log
	log.SafetyEvents = append(log.SafetyEvents, execution.SafetyEvent{At: r.timestamp(r.elapsed), Limit: e.Limit, Action: e.Action, Node: r.node()})
	if e.Incident != "" {
		r.incident(e.Incident, e.Detail)
	}
	// An appliance whose relay is welded says "off" like any other.
	if r.job.Order.Handless && (e.Limit == kernel.DetectorRiseWhileOff || e.Limit == kernel.DetectorDrawWhileOff) {
		r.result.HeatUnknown = true
	}
	r.progress.Fired = &e
	r.notify(fmt.Sprintf("%s (%s): %s", e.Limit, e.Action, e.Detail))
	r.progress.Fired = nil
}

func (r *run) logIntervention(kind execution.InterventionKind, at, took time.Duration) {
	entry := execution.Intervention{At: r.timestamp(at), Kind: kind}
	if took > 0 {
		entry.Minutes = new(round(took.Minutes(), 2))
	}
	r.result.Log.HumanInterventions = append(r.result.Log.HumanInterventions, entry)
}

// logStep also records a step that was cut short, since that is the one that a
// reader will want to see.
func (r *run) logStep(s *step, cut *ending) {
	if cut != nil {
		s.deviate(execution.OtherDeviation, "not finished")
	}
	entry := execution.LogStep{
		Node: s.Node, Op: s.Op, StartedAt: r.timestamp(s.startedAt), EndedAt: r.timestamp(s.endedAt),
		VerifiedBy: s.verifiedBy(), EnvelopeOK: s.envelope.ok(), Deviation: s.deviation(),
	}
	for i := range s.summaries {
		// A probe with several targets is summed up by the first.
		repeats := func(other execution.SensorSummary) bool {
			return other.Sensor == s.summaries[i].sensor && other.Estimated == s.summaries[i].estimated
		}
		if summary, ok := s.summaries[i].entry(); ok && !slices.ContainsFunc(entry.Summary, repeats) {
			entry.Summary = append(entry.Summary, summary)
		}
	}
	r.result.Log.Steps = append(r.result.Log.Steps, entry)

	switch {
	case s.By == execution.Human:
		r.logIntervention(execution.InterventionAssist, s.startedAt, s.endedAt-s.startedAt)
	case s.takenOver:
		r.logIntervention(execution.InterventionTakeOver, s.firstAsked, s.attention)
	case s.attention > 0:
		r.logIntervention(execution.InterventionConfirm, s.firstAsked, s.attention)
	}
}

func (r *run) closeLog(end *ending) *Result {
	log := r.result.Log
	log.Outcome, r.result.Why, r.result.Failed = end.outcome, end.why, r.failed
	log.StartedAt, log.EndedAt = r.timestamp(0), r.timestamp(r.elapsed)
	if r.frame.EnergyKWh > 0 || !r.job.Order.Handless { // an appliance may have no meter
		log.EnergyKwh = new(round(max(r.frame.EnergyKWh-r.startKWh, 0), 3))
	}

	if r.job.Plan.Refusal != nil {
		Annotate(log, "x-refusal", r.job.Plan.Refusal)
	}
	r.result.Explain()
	return &r.result
}

// Explain writes the result's reason, washes and incidents into its log.
func (r *Result) Explain() {
	if r.Why != "" {
		Annotate(r.Log, "x-reason", r.Why)
	}
	if r.Washes != nil {
		Annotate(r.Log, "x-washes", r.Washes)
	}
	if r.Incidents != nil {
		Annotate(r.Log, "x-incidents", r.Incidents)
	}
}

// Annotate sets an x- member of a log.
func Annotate(log *execution.Log, name string, value any) {
	raw, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		raw, _ = json.Marshal(document.Printable(strings.ToValidUTF8(fmt.Sprint(value), "?")))
	}
	if log.Extensions == nil {
		log.Extensions = document.Extensions{}
	}
	log.Extensions[name] = raw
}
