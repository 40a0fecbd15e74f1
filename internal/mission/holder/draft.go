package holder

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

// The limits on Missions. The oldest that has closed is erased to make room.
const (
	MostOpen = 8
	MostKept = 500
)

// DefaultTimeout is how long a provider has for one try.
const DefaultTimeout = 20 * time.Second

const idPrefix = "mission-"

func runID(missionID string, try int) string {
	if try == 0 {
		return missionID + "-run"
	}
	return fmt.Sprintf("%s-run-%d", missionID, try+1)
}

// The ids of the requirements and budgets that every Mission has.
const (
	needHouse     = "r-house"
	needDish      = "r-dish"
	needTime      = "r-time"
	needGroceries = "r-groceries"

	CostBudget    = "b-cost"
	timeBudget    = "b-time"
	energyBudget  = "b-energy"
	batteryBudget = "b-battery"
	retryBudgets  = "b-retries-" // and a role
)

// ownDelay is the most that the hub lets a meal slip without asking.
const ownDelay = 15 * time.Minute

// A Request asks for a Mission.
type Request struct {
	Wish wish.Wish `json:"wish"`
	// Topology is direct unless set. Hybrid is not offered.
	Topology mission.Topology `json:"topology,omitzero"`
	// Hedge asks all of a role's providers at once, and takes the first good answer.
	Hedge bool `json:"hedge,omitzero"`
	// Strategy joins estimates. It is evidence_priority unless set.
	Strategy string  `json:"strategy,omitzero" enum:"conservative,calibration_weighted,evidence_priority,bayesian_fusion,median,quorum,debate_then_decide,ask_human"`
	TimeoutS float64 `json:"timeoutS,omitzero" exclusiveMinimum:"0" maximum:"120"`
	// Chores are for when the food is ready.
	Chores []living.Chore `json:"chores,omitzero" maxItems:"3"`
}

// Create begins a Mission. The same caller's key again gives the same one.
func (s *Service) Create(ctx context.Context, by access.Caller, key string, r Request) (*Status, error) {
	return s.CreateAmong(ctx, by, key, r, func(Provider) bool { return true })
}

// IDOf is the id that a caller's key gives a Mission.
func (s *Service) IDOf(by access.Caller, key string) string {
	return fmt.Sprintf("%s%.8x", idPrefix, sha256.Sum256([]byte(s.Signer.String()+"\n"+by.ID+"\n"+key)))
}

// CreateAmong is Create with only some of the home's providers. The others are never asked, and can add nothing to its log.
func (s *Service) CreateAmong(ctx context.Context, by access.Caller, key string, r Request, admits func(Provider) bool) (*Status, error) {
	s.creating.Lock()
	defer s.creating.Unlock()
	id := s.IDOf(by, cmp.Or(key, rand.Text()))
	if old, err := s.Status(ctx, id); err == nil {
		if first := old.History[0].Payload.Mission; !reflect.DeepEqual(first.Intent.Summary, r.Wish.Summary()) {
			return nil, denial.Errorf(denial.KeyReused, "this Idempotency-Key has been used for another Mission; send a new key")
		}
		return old, nil
	} else if !denial.Is(err, denial.NotFound) {
		return nil, err
	}
	providers, err := s.Providers()
	if err != nil {
		return nil, err
	}
	providers = slices.DeleteFunc(providers, func(p Provider) bool { return !admits(p) })
	m, err := s.draft(ctx, id, by, r, providers)
	if err != nil {
		return nil, err
	} else if err := s.makeRoom(ctx); err != nil {
		return nil, err
	}

	f := &file{ID: id, Key: make([]byte, 32)}
	rand.Read(f.Key)
	for _, p := range providers {
		f.Keys = append(f.Keys, p.Keys...)
	}
	first := &run{file: f}
	first.latest.Store(mission.NewProjection(f.keys(s.Signer)))
	first.current().ID = id
	t := s.newTurn(ctx, first)
	if t.log(mission.EventCreated, mission.Payload{Mission: m}); t.err != nil || !t.must(s.put(ctx, kindFile, id, f)) || !t.flush() {
		return nil, t.err
	}
	s.conduct(ctx, f, t.Projection)
	return statusOf(t.Projection, nil), nil
}

func (s *Service) makeRoom(ctx context.Context) error {
	if len(s.allRunning()) >= MostOpen {
		return denial.Errorf(denial.Conflict, "%d Missions are open, which is the most; cancel one", MostOpen)
	}
	all := s.Vault.Records(kindFile)
	if i := slices.IndexFunc(all, func(r vault.Record) bool { return s.running(r.ID) == nil }); i >= 0 && len(all) >= MostKept {
		return s.Vault.Apply(ctx, vault.Record{Kind: kindFile, ID: all[i].ID})
	}
	return nil
}

func (s *Service) draft(ctx context.Context, id string, by access.Caller, r Request, providers []Provider) (*mission.Mission, error) {
	if flaw := facet.Conform(r); flaw != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", flaw)
	} else if err := r.Wish.Check(s.Now()); err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	for _, c := range r.Chores {
		if !slices.Contains([]living.Op{living.PackFood, living.CleanFloor, living.CleanDishes}, c.Op) {
			return nil, denial.Errorf(denial.Invalid, "chores: %s is not one to ask for; take pack_food, clean_floor or clean_dishes", c.Op)
		}
	}
	routing, err := routingOf(r, providers)
	if err != nil {
		return nil, err
	}
	home, err := s.Home.Setting(ctx)
	if err != nil {
		return nil, err
	}
	w, hub, owner := r.Wish, s.Signer.Record().Owner(), mission.Person(by.ID)
	m := &mission.Mission{
		Cookwala: mission.Version, ID: id, State: mission.Draft, Ledger: []mission.LedgerEntry{},
		Header: mission.Header{Type: "home_meal", CreatedAt: document.TimestampOf(s.Now()), Holder: hub, Owner: owner, Deadline: document.TimestampOf(w.ServeAt)},
		Intent: intentOf(Brief{Wish: w, Member: by.Member, Chores: r.Chores}),
		Mandate: mission.Mandate{
			Tasks:         []string{"cook", "prep", "clean_dishes", "clean_floor", "pack_food", "set_table", "serve_to_table", "remind_people", "order_groceries", "receive_delivery"},
			AutonomyLevel: string(s.Kitchen.Level()), SpendingLimit: w.Budget,
		},
		Roles:          []mission.Part{{Role: mission.Holder, Who: hub}, {Role: mission.SafetyKernel, Who: hub}, {Role: "budget_controller", Who: hub}, {Role: mission.Owner, Who: owner}},
		Routing:        routing,
		Requirements:   append(restrictionsOf(w), wantsOf(w)...),
		Readiness:      &mission.Readiness{Requires: []string{needDish, needGroceries, needTime}, Deadline: document.TimestampOf(w.ServeAt)},
		DecisionRights: rightsOf(w, routing),
		Escalation:     []mission.Rung{{Level: 0, To: "holder"}},
		Budgets:        budgetsOf(w, home, routing, hub),
		ReconcileRules: []mission.ReconcileRule{{
			Topic: "estimate.*", Reconciler: hub, Strategy: cmp.Or(r.Strategy, "evidence_priority"), SafetyBias: "p90", ConflictThreshold: new(0.25),
			MaxRounds: 1, OnTimeout: "take_conservative",
		}},
	}
	if r.Strategy == "debate_then_decide" {
		m.ReconcileRules[0].MaxRounds = 2
	}
	for _, p := range providers {
		m.Mandate.MayAddParties = append(m.Mandate.MayAddParties, p.ID())
	}
	// Whoever asked is asked first, and two others after them.
	others := slices.DeleteFunc(slices.Clone(home.Adults), func(id string) bool { return id == by.ID })
	for i, adult := range append([]string{by.ID}, others[:min(2, len(others))]...) {
		m.Roles = append(m.Roles, mission.Part{Role: mission.Approver, Who: mission.Person(adult)})
		m.Escalation = append(m.Escalation, mission.Rung{Level: 1 + i, To: mission.Person(adult), Channel: []string{"console", "push"}, WaitFor: document.DurationOf(mission.DefaultTimeout)})
	}
	return m, nil
}

func intentOf(b Brief) mission.Intent {
	return mission.Intent{
		Summary: b.Summary(), Goals: []string{cmp.Or(b.Meal, "meal")}, Wish: mission.RawOf(b),
		CommandersIntent: say("A safe meal that keeps to every restriction. After that, on time and within the budget.",
			"وجبة آمنة تلتزم بكل القيود. وبعد ذلك: في موعدها وضمن الميزانية."),
		Priorities: append(slices.Clip(mission.SafetyFirst), "property", "mandate", "time", "cost", "quality", "waste", "energy"),
	}
}

// restrictionsOf names the wish's own. The home's stand as one, and so stay out of the log.
func restrictionsOf(w wish.Wish) []mission.Requirement {
	all := []mission.Requirement{{ID: needHouse, What: "household_rules", Criticality: mission.Critical, Source: "household", Status: mission.Unmet}}
	for _, list := range []struct {
		kind  string
		names []string
	}{{"dietary", w.Diets}, {"allergen_free", w.Allergens}, {"without", w.Avoid}} {
		for _, name := range list.names {
			id := "r-" + list.kind + "-" + strings.ReplaceAll(name, " ", "_")
			all = append(all, mission.Requirement{ID: id, What: list.kind + ":" + name, Criticality: mission.Critical, Source: "owner", Status: mission.Unmet})
		}
	}
	return all
}

func wantsOf(w wish.Wish) []mission.Requirement {
	type rung = mission.Fallback
	required := func(id, what string, class mission.Class, pace mission.Pace) mission.Requirement {
		pace.Emergency = &rung{Action: "end the Mission", NeedsApproval: string(mission.AbortMission)}
		return mission.Requirement{ID: id, What: what, Criticality: mission.Required, Source: "owner", Status: mission.Unmet, DecidedBy: string(class), Fallbacks: &pace}
	}
	dish, delay := string(mission.ChangeDish), string(mission.Delay)
	return []mission.Requirement{
		required(needDish, "dish:"+cmp.Or(w.Dish, "any"), mission.ChangeDish, mission.Pace{
			Primary:     &rung{Action: "the first planner's dish"},
			Alternate:   &rung{Action: "another planner's, or the hub's own", Trigger: "unavailable"},
			Contingency: &rung{Action: "another dish", Trigger: "unavailable", NeedsApproval: dish},
		}),
		required(needGroceries, "ingredients", mission.ChangeProvider, mission.Pace{
			Primary:     &rung{Action: "the pantry and the first grocer"},
			Alternate:   &rung{Action: "another grocer", Trigger: "timeout"},
			Contingency: &rung{Action: "a dish from stock", Trigger: "unavailable", NeedsApproval: dish},
		}),
		required(needTime, "serve_by:"+string(document.TimestampOf(w.ServeAt)), mission.Delay, mission.Pace{
			Primary:     &rung{Action: "on time"},
			Alternate:   &rung{Action: "delay:" + string(document.DurationOf(ownDelay))},
			Contingency: &rung{Action: "a longer delay", NeedsApproval: delay},
		}),
	}
}

func rightsOf(w wish.Wish, routing *mission.Routing) []mission.Right {
	holder := func(class mission.Class) mission.Right { return mission.Right{Class: class, Decider: mission.ByHolder} }
	person := func(class mission.Class, onTimeout, otherwise string) mission.Right {
		return mission.Right{Class: class, Decider: mission.ByHousehold, Timeout: document.DurationOf(mission.DefaultTimeout), OnTimeout: onTimeout, Default: otherwise}
	}
	delay, dish, offer := person(mission.Delay, "escalate", ""), person(mission.ChangeDish, "take_default", optionYes), holder(mission.AcceptOffer)
	delay.Decider, delay.Limits, delay.BeyondLimits = mission.ByHolder, mission.RawOf(mission.Impact{Delay: document.DurationOf(ownDelay)}), string(mission.ByHousehold)
	if w.Dish == "" { // nobody has set their heart on one
		dish = holder(mission.ChangeDish)
	}
	if n := min(swarmSize, len((&mission.Mission{Routing: routing}).Slot(wire.Planner).Candidates)); routing.Topology == mission.Swarm && n > 1 {
		offer.Decider, offer.Quorum = mission.ByQuorum, &mission.Quorum{Of: n, Need: n/2 + 1}
	}
	return []mission.Right{
		{Class: mission.DiscardFood, Decider: mission.ByKernel},
		{Class: mission.AcceptDeviation, Decider: mission.ByHolder, Limits: mission.RawOf(mission.Impact{Quality: "minor", IdentityPreserved: new(true)})},
		holder(mission.ContactEmergency), person(mission.Salvage, "escalate", ""),
		holder(mission.ChangeProvider), holder(mission.DropOptional), holder(mission.RechargePlan), holder(mission.HandoffTask), offer, dish, delay,
		person(mission.SpendMore, "take_default", optionCheaper), person(mission.Reconcile, "take_safest", ""),
		person(mission.RequestAssist, "escalate", ""), person(mission.AbortMission, "take_safest", ""),
	}
}

func budgetsOf(w wish.Wish, home Setting, routing *mission.Routing, hub string) []mission.Budget {
	limits := limitsOf(w)
	all := []mission.Budget{
		{ID: CostBudget, Kind: "cost", Unit: w.Budget.Currency, Limit: limits[0].Limit, Plan: limits[0].Plan, Thresholds: []mission.Threshold{
			{At: 0.75, Action: "notify"}, {At: 0.85, Action: "require_approval", To: string(mission.SpendMore)},
		}},
		{ID: timeBudget, Kind: "time", Unit: "datetime", Limit: limits[1].Limit, Plan: limits[1].Plan, Thresholds: []mission.Threshold{{At: 0.5, Action: "notify"}}},
		{ID: energyBudget, Kind: "energy", Unit: "kWh", Limit: mission.RawOf(home.EnergyKWh), Thresholds: []mission.Threshold{{At: 0.8, Action: "notify"}}},
	}
	if b := home.Battery; b != nil {
		all = append(all, mission.Budget{
			ID: batteryBudget, Kind: "robot_battery", Unit: "pct", Limit: mission.RawOf(b.Usable()),
			Thresholds: []mission.Threshold{{At: 1, Action: "switch_fallback", To: string(mission.RechargePlan)}},
		})
	}
	for _, slot := range routing.Providers {
		all = append(all, mission.Budget{
			ID: retryBudgets + slot.Role, Kind: "retries", Scope: "role:" + slot.Role, Unit: "count", Limit: mission.RawOf(2),
			Thresholds: []mission.Threshold{{At: 1, On: "actual", Action: "switch_fallback"}},
		})
	}
	for i := range all {
		all[i].Controller = hub
	}
	return all
}

// limitsOf returns those that a wish sets: on cost, and then on time.
func limitsOf(w wish.Wish) []mission.Rebudget {
	return []mission.Rebudget{
		{ID: CostBudget, Limit: mission.RawOf(w.Budget), Plan: mission.RawOf(cmp.Or(w.Aim, w.Budget))},
		{ID: timeBudget, Limit: mission.RawOf(document.TimestampOf(w.ServeAt.Add(ownDelay))), Plan: mission.RawOf(document.TimestampOf(w.ServeAt))},
	}
}

// routingOf lets providers charge a tenth of the budget between them, for being asked.
func routingOf(r Request, providers []Provider) (*mission.Routing, error) {
	limit, err := market.Amount(r.Wish.Budget, r.Wish.Budget.Currency)
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "budget: %v", err)
	}
	routing := &mission.Routing{Topology: cmp.Or(r.Topology, mission.Direct), MaxHops: 3, Budget: new(market.Money(limit.Mul(decimal.New(1, -1)).RoundDown(2), r.Wish.Budget.Currency))}
	if routing.Topology == mission.Swarm {
		slices.SortStableFunc(providers, func(a, b Provider) int { return cmp.Compare(b.Reputation, a.Reputation) })
	}
	for _, role := range []string{wire.Planner, wire.Estimator, wire.Grocer, wire.Courier, wire.Orchestrator} {
		slot := mission.Slot{Role: role, TimeoutS: cmp.Or(r.TimeoutS, DefaultTimeout.Seconds()), Hedge: r.Hedge, MayForward: routing.Topology == mission.Chain}
		for _, p := range providers {
			if p.Role != role {
				continue
			}
			pace := mission.Paces[min(len(slot.Candidates), len(mission.Paces)-1)]
			if role == wire.Estimator { // all of them are asked
				pace = mission.Paces[0]
			}
			slot.Candidates = append(slot.Candidates, mission.Candidate{Provider: p.ID(), Name: p.Name, Pace: pace, Reputation: &p.Reputation})
		}
		if slot.Candidates != nil {
			routing.Providers = append(routing.Providers, slot)
		}
		if role == wire.Orchestrator && routing.Topology == mission.Orchestrated && slot.Candidates != nil {
			routing.Orchestrator = slot.Candidates[0].Provider
		}
	}
	if routing.Topology == mission.Hybrid || routing.Topology == mission.Orchestrated && routing.Orchestrator == "" {
		return nil, denial.Errorf(denial.Invalid, "topology: take direct, chain or swarm, or orchestrated once the home has added an orchestrator")
	}
	return routing, nil
}
