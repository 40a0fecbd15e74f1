package inbox

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

// A Sentence is how an agent asks for a meal.
type Sentence struct {
	Text string `json:"text" minLength:"1" maxLength:"500"`
	// Replies answer the gaps of an earlier try.
	Replies []wish.Reply `json:"replies,omitzero" maxItems:"20"`
}

// Submit puts an agent's wish before the adults, if it can be read and its mandate
// allows it. With a key that has been used it gives the same request as it now is.
func (s *Service) Submit(ctx context.Context, by access.Caller, key string, doc *document.Document, said Sentence) (*MissionRequest, error) {
	agent := agentOf(by)
	if agent == "" {
		return nil, denial.Errorf(denial.Forbidden, "a request goes with an agent's token; an adult begins a Mission without one")
	} else if doc == nil {
		return nil, denial.Errorf(denial.Forbidden, `an agent needs a signed mandate for this, as the member "mandate"`)
	}
	asked, err := document.Of("the request", []any{said, mandate.Hash(doc)})
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	own, err := s.records()
	if err != nil {
		return nil, err
	}
	own = slices.DeleteFunc(own, func(r *record) bool { return !r.isFor(by) })
	if i := slices.IndexFunc(own, func(r *record) bool { return r.Key == key }); i >= 0 && own[i].Asked != asked.Hash() {
		return nil, denial.Errorf(denial.KeyReused, "this Idempotency-Key has been used for another request; send a new key")
	} else if i >= 0 {
		return s.show(ctx, by, own[i])
	}

	// The scopes come first, so that no agent is sent to mend a sentence that could never do.
	if err := forbidden(s.checkScopes(ctx, doc, agent, 0)); err != nil {
		return nil, err
	}
	// An adult who reads the sentence would take those words to hold.
	if slices.ContainsFunc(said.Replies, wish.Reply.DropsWords) {
		return nil, denial.Errorf(denial.Invalid, "an agent cannot skip words, which may be an allergy; ask the person what they mean, and word the wish anew")
	}
	u, err := s.Understand(wish.Talk{Text: said.Text, Replies: said.Replies})
	if err != nil {
		return nil, err
	} else if len(u.Gaps) > 0 {
		return &MissionRequest{State: Unclear, Gaps: u.Gaps}, nil
	}
	now := s.Now()
	if err := u.Wish.Check(now); err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	r := &record{
		MissionRequest: MissionRequest{ID: "request-" + strings.ToLower(rand.Text()[:10]), State: AwaitingApproval, Details: &Details{
			Agent: agent, At: now, Until: now.Add(min(Lapse, u.Wish.ServeAt.Sub(now))), Text: said.Text, Wish: u.Wish, Summary: u.Summary,
		}},
		Key: key, Asked: asked.Hash(), Secret: rand.Text(), Mandate: doc.Canonical(),
	}
	t, err := r.terms()
	if err != nil {
		return nil, err
	} else if err := forbidden(s.check(ctx, r, t, u.Wish.Budget.Amount)); err != nil {
		return nil, err
	}
	r.Details.Principal = t.Principal
	room, err := s.makeRoom(ctx, own)
	if err != nil {
		return nil, err
	}
	// The alert is first, so that no crash leaves a request that nobody has heard of.
	s.Waits(ctx, r.ID, true)
	if err := s.save(context.WithoutCancel(ctx), r, room...); err != nil {
		s.Waits(ctx, r.ID, false)
		return nil, err
	}
	return s.show(ctx, by, r)
}

// makeRoom returns what has to be erased for one more of an agent's requests.
func (s *Service) makeRoom(ctx context.Context, own []*record) ([]vault.Record, error) {
	waiting := 0
	for _, r := range own {
		if err := s.advance(ctx, r); err != nil {
			return nil, err
		} else if r.State == AwaitingApproval {
			waiting++
		}
	}
	oldest := slices.IndexFunc(own, (*record).isOver)
	switch {
	case waiting >= MostWaiting, len(own) >= MostKept && oldest < 0:
		return nil, denial.Errorf(denial.Conflict, "an agent may have %d requests waiting, and %d that are not over; wait for an answer, or for one to lapse", MostWaiting, MostKept)
	case len(own) >= MostKept:
		return []vault.Record{{Kind: kindRequest, ID: own[oldest].ID}}, nil
	}
	return nil, nil
}
