package mission

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A Contribution is something that a party has added. What it said at first never changes.
type Contribution struct {
	ID             string             `json:"id"`
	By             string             `json:"by"`
	Role           string             `json:"role"`
	Kind           string             `json:"kind" enum:"facet,advice,plan,quote,offer,order,delivery,monitor,decision,approval,review,custom,assessment"`
	Satisfies      []string           `json:"satisfies,omitzero"`
	Body           document.Raw       `json:"body,omitzero"`
	BodySchema     string             `json:"bodySchema,omitzero"`
	Binding        string             `json:"binding,omitzero" enum:"informational,advisory,binding_offer,commitment"`
	SLA            *SLA               `json:"sla,omitzero"`
	Status         Status             `json:"status"`
	Failure        *Failure           `json:"failure,omitzero"`
	Compensation   string             `json:"compensation,omitzero"`
	IdempotencyKey string             `json:"idempotencyKey,omitzero"`
	CreatedAt      document.Timestamp `json:"createdAt"`
	// Hash and Signature are the payloadDigest and proposedBy of the event that offered it.
	Hash      string              `json:"hash,omitzero" is:"hash"`
	Signature *document.Signature `json:"signature,omitzero"`
	// About is what it was asked for.
	About string `json:"x-about,omitzero" loose:"true"`
	// Steps are all that has happened to it since.
	Steps      []Step              `json:"x-steps,omitzero" loose:"true"`
	Extensions document.Extensions `json:",embed"`
}

// How far a contribution binds whoever made it.
const (
	Advisory     = "advisory"
	BindingOffer = "binding_offer"
	Commitment   = "commitment"
)

// An SLA is what a provider stands to.
type SLA struct {
	DeliverBy    document.Timestamp  `json:"deliverBy,omitzero"`
	Availability string              `json:"availability,omitzero"`
	Penalty      string              `json:"penalty,omitzero"`
	Insurer      string              `json:"insurer,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// A Failure is why something was not done. Its text is never an instruction.
type Failure struct {
	Code       string              `json:"code" enum:"timeout,unavailable,out_of_stock,capability_mismatch,policy_denied,safety_denied,budget_exceeded,invalid_input,insufficient_context,conflict,internal_error,rate_limited,subscription_inactive,custom"`
	Retryable  bool                `json:"retryable"`
	RetryAfter document.Duration   `json:"retryAfter,omitzero"`
	Partial    document.Raw        `json:"partial,omitzero"`
	Needs      []string            `json:"needs,omitzero"`
	Suggest    []string            `json:"suggest,omitzero"`
	Message    string              `json:"message,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

func (f *Failure) Error() string { return f.Code + ": " + f.Message }

// Failuref returns a failure that asking again would not mend.
func Failuref(code, format string, args ...any) *Failure {
	return &Failure{Code: code, Message: document.Clip(fmt.Sprintf(format, args...), 500)}
}

// A Status is how far a contribution has come.
type Status string

// The statuses.
const (
	Offered         Status = "offered"
	Accepted        Status = "accepted"
	Rejected        Status = "rejected"
	Promised        Status = "committed"
	InProgress      Status = "in_progress"
	Fulfilled       Status = "fulfilled"
	PartlyFulfilled Status = "partially_fulfilled"
	Unfulfilled     Status = "failed"
	Withdrawn       Status = "withdrawn"
	Superseded      Status = "superseded"
	Compensated     Status = "compensated"
)

// Values lists the statuses.
func (Status) Values() []Status {
	return []Status{Offered, Accepted, Rejected, Promised, InProgress, Fulfilled, PartlyFulfilled, Unfulfilled, Withdrawn, Superseded, Compensated}
}

var underWay = []Status{Promised, InProgress}

// lifeCycle says from where each status is entered, by whom, and in what type of event.
var lifeCycle = map[Status]struct {
	from           []Status
	holder, author bool
	event          EventType
}{
	Accepted:        {[]Status{Offered}, true, false, EventAccepted},
	Rejected:        {[]Status{Offered}, true, false, EventRejected},
	Withdrawn:       {[]Status{Accepted}, true, true, EventWithdrawn},
	Promised:        {[]Status{Accepted}, false, true, EventCommitted},
	InProgress:      {[]Status{Promised}, false, true, EventProgress},
	Fulfilled:       {underWay, true, true, EventFulfilled},
	PartlyFulfilled: {underWay, true, true, EventProgress},
	Unfulfilled:     {underWay, true, true, EventFailed},
	Compensated:     {[]Status{Promised, InProgress, Unfulfilled}, false, true, EventCompensated},
	Superseded:      {[]Status{Promised, InProgress, Unfulfilled}, true, false, EventProgress},
}

// Event is the type of the event that leads to s.
func (s Status) Event() EventType { return cmp.Or(lifeCycle[s].event, EventOffered) }

// A Step takes a contribution to its next status.
type Step struct {
	Ref    string `json:"ref"`
	Status Status `json:"status"`
	// A binding offer is accepted with an IdempotencyKey. It is committed to
	// with the same key, an SLA and its Compensation.
	IdempotencyKey string   `json:"idempotencyKey,omitzero" maxLength:"128"`
	SLA            *SLA     `json:"sla,omitzero"`
	Compensation   string   `json:"compensation,omitzero" maxLength:"500"`
	Failure        *Failure `json:"failure,omitzero"`
	// Body is what was taken from an offer, or a receipt.
	Body document.Raw       `json:"body,omitzero"`
	By   string             `json:"by,omitzero"`
	At   document.Timestamp `json:"at,omitzero"`
}

// Reached returns the step that took c to a status, or nil.
func (c *Contribution) Reached(s Status) *Step {
	if i := slices.IndexFunc(c.Steps, func(step Step) bool { return step.Status == s }); i >= 0 {
		return &c.Steps[i]
	}
	return nil
}

// Outstanding reports whether work may still be under way, or money still be owed.
// An accepted offer counts, since its order may have arrived with no word coming back.
func (c *Contribution) Outstanding() bool {
	return c.Status == Accepted && c.binds() || c.Status == Unfulfilled || slices.Contains(underWay, c.Status)
}

func (c *Contribution) binds() bool { return c.Binding == BindingOffer || c.Binding == Commitment }

// Contribution returns the one with an id, or nil.
func (p *Projection) Contribution(id string) *Contribution {
	return lookUp(p, "contribution", id, p.Contributions)
}

func (p *Projection) offer(e *Event, c Contribution) error {
	switch {
	case c.By != e.Actor:
		return errors.New("a contribution is offered by whoever made it")
	case c.Status != Offered || c.Steps != nil || c.IdempotencyKey != "":
		return errors.New("a new contribution has the status offered, no steps and no idempotency key")
	}
	c.Hash, c.Signature, c.CreatedAt = e.PayloadDigest, e.ProposedBy, e.At
	return add(p, "contribution", c.ID, &p.Contributions, c)
}

func (p *Projection) step(e *Event, s Step) error {
	c := p.Contribution(s.Ref)
	switch rule := lifeCycle[s.Status]; {
	case c == nil:
		return fmt.Errorf("there is no contribution %.80q", s.Ref)
	case !slices.Contains(rule.from, c.Status):
		return fmt.Errorf("contribution %s is %s, and cannot become %s", c.ID, c.Status, s.Status)
	case rule.event != e.Type:
		return fmt.Errorf("the status %s is given in a %s event", s.Status, rule.event)
	case (!rule.holder || !p.holds(e.Actor)) && (!rule.author || e.Actor != c.By):
		return fmt.Errorf("%.80s may not make contribution %s %s", e.Actor, c.ID, s.Status)
	}
	switch s.Status {
	case Accepted:
		if !p.State.IsPlanning() && c.binds() || p.State.IsFinal() {
			return fmt.Errorf("no such offer is accepted once the Mission is %s", p.State)
		} else if c.binds() && s.IdempotencyKey == "" {
			return errors.New("a binding offer is accepted with an idempotency key")
		}
		c.IdempotencyKey = s.IdempotencyKey
	case Promised:
		if s.SLA == nil || s.IdempotencyKey == "" || s.IdempotencyKey != c.IdempotencyKey {
			return errors.New("a commitment has an sla, and the idempotency key that it was accepted with")
		}
		c.Binding, c.SLA, c.Compensation = Commitment, s.SLA, s.Compensation
	}
	s.By, s.At = e.Actor, e.At
	c.Status, c.Failure, c.Steps = s.Status, cmp.Or(s.Failure, c.Failure), append(slices.Clip(c.Steps), s)
	return nil
}
