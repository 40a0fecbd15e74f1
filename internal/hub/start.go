package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/ledger"
)

// A request is an ExecuteRequest, with the members that its Go type does not keep as they came.
type request struct {
	execution.Request
	present, vulnerable bool
	device, meal        string
	mandate             *document.Document
	pending             *pendingStart
	// unverified is known once its recipe has been found.
	unverified bool
}

// longestReference bounds what a refused request leaves on disk for good.
const longestReference = 512

func readRequest(doc *document.Document) (*request, error) {
	if err := validate(conformance.KindRequest, doc); err != nil {
		return nil, err
	}
	var (
		req   request
		extra struct {
			Present    bool         `json:"x-hub-human-present"`
			Vulnerable bool         `json:"x-hub-vulnerable"`
			Device     string       `json:"x-hub-device"`
			Mandate    document.Raw `json:"mandate"`
		}
	)
	err := cmp.Or(doc.Decode(&req.Request), doc.Decode(&extra))
	req.present, req.vulnerable, req.device = extra.Present, extra.Vulnerable, extra.Device
	if err == nil && extra.Mandate != nil {
		req.mandate, err = document.Parse("mandate", extra.Mandate)
	}
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	if len(req.Recipe) > longestReference {
		return nil, denial.Errorf(denial.Invalid, "/recipe is over the limit of %d bytes", longestReference)
	}
	return &req, nil
}

// validate judges the version first: the rest of another version's document is not ours to judge.
func validate(kind conformance.Kind, doc *document.Document) error {
	err := conformance.ValidateAs(kind, doc).Err()
	if err == nil {
		return nil
	}
	var head struct {
		Core string `json:"core"`
	}
	if doc.Decode(&head) == nil && head.Core != "" && !strings.HasPrefix(head.Core, "0.2.") {
		return denial.Errorf(denial.UnsupportedVersion, "this hub speaks Core 0.2.x, not %.40q", head.Core)
	}
	return denial.Errorf(denial.Invalid, "%v", err)
}

// Start answers an ExecuteRequest with an execution that is accepted or refused.
// A repeated call gets that execution as it is now.
func (h *Hub) Start(ctx context.Context, call Call, doc *document.Document) (s Snapshot, err error) {
	req, err := readRequest(doc)
	if err != nil {
		return Snapshot{}, err
	}
	req.pending = h.pending.add(req.ID)
	defer h.pending.remove(req.pending)
	h.letStopFinish(ctx, req.device)
	err = h.atDesk(ctx, func() error {
		receipt, repeated, err := h.receipt(ctx, call, "start", string(doc.Canonical()))
		if repeated {
			s, err = h.Execution(ctx, req.ID)
		} else if err == nil {
			s, err = h.start(ctx, call, req, receipt)
		}
		return err
	})
	return s, err
}

// ErrNotYet says that the kitchen is busy or nobody is there. Nothing is on record, so the id and the key can be used again.
var ErrNotYet = denial.Errorf(denial.Conflict, "the kitchen is busy, or nobody is there; ask again later")

// letStopFinish spares someone who stops one run and starts another from being told "busy".
func (h *Hub) letStopFinish(ctx context.Context, device string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	candidates := h.candidates(device)
	for _, r := range h.runs.underWay() {
		if r.ctx.Err() != nil && slices.ContainsFunc(candidates, r.uses) {
			_ = r.await(ctx, final) // if it takes longer, busy is the truth
		}
	}
}

func (h *Hub) start(ctx context.Context, call Call, req *request, receipt *Receipt) (Snapshot, error) {
	if err := h.checkNew(ctx, call, req.ID); err != nil {
		return Snapshot{}, err
	}
	a, err := h.admit(ctx, call, req)
	if err != nil {
		return Snapshot{}, err
	}
	if no := a.plan.Refusal; call.Patient && no != nil && ease[no.Reason] > 0 {
		return Snapshot{}, ErrNotYet
	}
	d := h.open(req, a)
	if d.change.Receipt = receipt; a.plan.Refusal == nil {
		d.change.soilAhead([]*station{a.station}, a.job)
	}
	change, err := d.finish()
	if err == nil {
		err = h.commit(change)
	}
	if err != nil {
		return Snapshot{}, err
	}
	if a.plan.Refusal == nil {
		r := newRun(a.station, a.job, d.record)
		h.enter(r, a.job.Order.Now)
		h.runs.add(r)
		if req.pending.stopped.Load() {
			r.stop(nil)
		}
		go h.clerk(r)
	}
	h.announce(d)
	return change.Execution.Snapshot, nil
}

// checkNew reports why there can be no new execution with this id.
func (h *Hub) checkNew(ctx context.Context, call Call, id string) error {
	if h.closed {
		return denial.Errorf(denial.Unavailable, "the hub is shutting down")
	} else if call.Role == access.Agent && strings.HasPrefix(id, "mission-") { // a Mission would take the run for its own
		return denial.Errorf(denial.Invalid, `ids that begin "mission-" are kept for Missions; give the request another`)
	}
	used, err := h.Store.Execution(ctx, id)
	if err == nil && used != nil {
		return denial.Errorf(denial.Conflict, "there is already an execution %q; give the request a new id", id)
	}
	return err
}

// open drafts an execution's first record.
func (h *Hub) open(req *request, a admission) *draft {
	plan := a.plan
	d := h.draft(record{head: ledger.Head{Log: req.ID}, status: Status{
		Status: newStatus(req.ID),
		Recipe: req.Recipe, RecipeHash: req.RecipeHash, Servings: req.Servings, Meal: req.meal, Unverified: req.unverified,
		CreatedAt: document.TimestampOf(h.Now()), Device: a.station.ID, Simulated: a.station.LooksSimulated(), Remedy: plan.Remedy,
	}})
	d.set(plan.State)
	if d.status.Refusal = plan.Refusal; plan.Refusal != nil {
		d.note(EventRefused, "closed", entry{Recipe: req.Recipe, RecipeHash: req.RecipeHash, Refusal: plan.Refusal.Reason})
		return d
	}
	d.status.Plan, d.status.Warnings, d.status.NoInput, d.log = plan.Steps, plan.Warnings, plan.NoInput, encode(a.job.NewLog())
	d.status.Washes = plan.Washes
	if a.station.executor() != nil {
		d.status.HandedOverAs = newHandover()
	}
	d.note(EventAccepted, "created", entry{Recipe: req.Recipe, RecipeHash: req.RecipeHash})
	return d
}

func newStatus(id string) execution.Status {
	return execution.Status{Core: document.CoreVersion, Kind: execution.KindStatus, ID: id, Request: id}
}

// An admission is the hub's answer to a request, and the device that it is about.
type admission struct {
	station *station
	plan    *execution.Plan
	// job may be nil if the plan is a refusal.
	job *cook.Job
}

func (h *Hub) admit(ctx context.Context, call Call, req *request) (admission, error) {
	candidates := h.candidates(req.device)
	if candidates == nil {
		detail := fmt.Sprintf("this hub drives no device %.200q", req.device)
		return admission{station: h.stations[0], plan: cook.Refuse(execution.MissingCapability, detail, "leave x-hub-device out, or name one of "+h.deviceIDs())}, nil
	}
	order, refusal, err := h.orderFor(ctx, call, req)
	if err != nil || refusal != nil {
		return admission{station: candidates[0], plan: refusal}, err
	}
	hearing := h.House.Hear(call.Member)
	return h.choose(candidates, func(s *station) (*cook.Job, error) { return h.admitOn(s, hearing, order, req.present) })
}

// Preview is the dry run of an order on a device or, for "", on the one that a
// start would choose. It takes the order's word for who is there.
func (h *Hub) Preview(hearing Hearing, order cook.Order, device string) (Device, *execution.Plan, error) {
	if _, err := h.Device(device); err != nil {
		return Device{}, nil, err
	}
	a, err := h.choose(h.candidates(device), func(s *station) (*cook.Job, error) { return h.dryRun(s, hearing, order) })
	if err != nil {
		return Device{}, nil, err
	}
	return a.station.current(), a.job.Plan, nil
}

// choose finds the first free device that accepts a job. Failing that, the
// refusal is the one that is easiest to cure.
func (h *Hub) choose(candidates []*station, try func(*station) (*cook.Job, error)) (admission, error) {
	var best admission
	for _, s := range candidates {
		job, err := try(s)
		if err != nil {
			return admission{}, err
		}
		a := admission{s, job.Plan, job}
		if a.plan.Refusal == nil {
			// Busy comes last, as the only reason that waiting will cure.
			if !h.busy(s) {
				return a, nil
			}
			a.plan = refuseAsBusy()
		}
		if best.plan == nil || ease[a.plan.Refusal.Reason] > ease[best.plan.Refusal.Reason] {
			best = a
		}
	}
	return best, nil
}

var ease = map[execution.RefusalReason]int{execution.Busy: 2, execution.NeedsHumanPresent: 1}

func refuseAsBusy() *execution.Plan {
	return cook.Refuse(execution.Busy, "the kitchen is cooking something else", "wait for that run to end, or stop it, and ask again with a new id and key")
}

// orderFor returns a request's order, which has no device yet, or else a refusal.
func (h *Hub) orderFor(ctx context.Context, call Call, req *request) (order cook.Order, refusal *execution.Plan, err error) {
	id := execution.ReferredID(req.Recipe)
	if call.Role == access.Agent && req.RequestedBy != call.Actor {
		return order, cook.Refuse(execution.NotAuthorized, "the token belongs to another agent than the one in requestedBy", "send the token's own actor as requestedBy, with its mandate"), nil
	}
	shelf, err := h.Recipes.Shelf(ctx)
	if err != nil {
		return order, nil, err
	}
	entry, held := shelf.Referred(req.Recipe) // so that no other catalog's recipe runs under this one's name
	if !held {
		entry, held = shelf.Lookup(id, req.RecipeHash)
	}
	entry = shelf.PatchedIf(entry, req.RecipeHash)
	// A catalog drops or replaces what it recalls, and the recall says more than its absence does.
	if !held || req.RecipeHash != "" && req.RecipeHash != entry.Doc.Hash() {
		if recalled := h.refuseRecalled(id, req.RecipeHash); recalled != nil {
			return order, recalled, nil
		}
	}
	if !held {
		return order, cook.Refuse(execution.MissingCapability, fmt.Sprintf("this hub holds no recipe with the id %.200q", id), "ask for one that it holds, or add yours to its recipes"), nil
	}
	req.unverified = entry.Unverified()
	unmandated, err := h.checkMandate(ctx, call, req, 0)
	if err != nil {
		return order, nil, err
	}

	order = h.Order(entry.Doc, nil)
	order.ID, order.RecipeHash, order.Servings, order.AllergenBlocks = logID(req.ID), req.RecipeHash, req.Servings, req.AllergenBlocks
	order.Vulnerable, order.Oversight.Mission = req.vulnerable, h.missionOf(call, req)
	order.Rules = append(order.Rules, func(*cook.Job) *execution.Plan { return unmandated })
	return order, nil, nil
}

// admitOn puts an order to one device, whether or not that is free.
func (h *Hub) admitOn(s *station, hearing Hearing, order cook.Order, claimsPresence bool) (*cook.Job, error) {
	// Only in a simulation is a caller's word that someone is there enough.
	if order.HumanPresent = claimsPresence; !s.Kitchen.Simulated() {
		order.HumanPresent, order.Rules = h.Attended(s.Device), append(slices.Clip(order.Rules), s.checkReady)
	}
	job, err := h.dryRun(s, hearing, order)
	if err == nil && !s.Kitchen.Simulated() {
		askForCheckIn(job.Plan)
	}
	return job, err
}

func (h *Hub) dryRun(s *station, hearing Hearing, order cook.Order) (*cook.Job, error) {
	order.Device, order.Soil = s.current().Manifest, s.rack()
	h.oversee(s, &order)
	job, err := h.AdmitBy(hearing.Admit, order)
	if e := s.executor(); e != nil && err == nil && job.Plan.Refusal == nil {
		job.Plan = cmp.Or(e.Vet(job), job.Plan)
		// The device's own words would tell of a diner whom the request did not mention.
		if no := job.Plan.Refusal; no != nil && no.Reason == execution.SafetyLimit && job.Order.Vulnerable && !order.Vulnerable {
			job.Plan = hearing.Unprotected(s.ID)
		} else if no == nil {
			leaveWashes(job)
		}
	}
	return job, err
}

// Order starts an order under this hub's limits and recalls.
func (h *Hub) Order(recipe, manifest *document.Document) cook.Order {
	return cook.Order{
		Recipe: recipe, Device: manifest, Rules: []cook.Rule{h.checkRecalls},
		Conditions: execution.Conditions{Limits: h.Limits, AltitudeM: h.AltitudeM, Now: h.Now().Truncate(time.Millisecond)},
	}
}

// AdmitBy adds a warning for each recall that only warns. What may be cooked is
// admitted by a [Hearing]: under plain [cook.Admit] the household has no say.
func (h *Hub) AdmitBy(admit func(cook.Order) (*cook.Job, error), order cook.Order) (*cook.Job, error) {
	order.Handless = h.isHandless(order.Device)
	job, err := admit(order)
	if err != nil {
		return nil, err
	}
	h.warnOfRecalls(job)
	return job, nil
}

func (h *Hub) warnOfRecalls(job *cook.Job) {
	for r := range h.recallsOf(job) {
		if r.Action == execution.RecallWarn {
			job.Plan.Warnings = append(job.Plan.Warnings, execution.Warning{Message: r.words()})
		}
	}
}

// logID stays within the 128 characters of an id.
func logID(id string) string {
	if len(id) > 124 {
		id = digest(id)
	}
	return "log-" + id
}
