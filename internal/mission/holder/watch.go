package holder

import (
	"errors"

	"github.com/cookwala/cookwala/internal/mission/living"
)

// ErrNoContact is from a home that has alerted its own people to an emergency, and has nobody else to call.
var ErrNoContact = errors.New("no emergency contact is set")

// AtWork returns the Missions whose plans are being carried out, the oldest first.
func (s *Service) AtWork() (all []*Status) {
	for _, r := range s.atWork() {
		all = append(all, statusOf(r.current(), r.waiting.Load()))
	}
	return all
}

// Nudge has those Missions look at the home again. It waits for nothing.
func (s *Service) Nudge() {
	for _, r := range s.atWork() {
		r.nudge()
	}
}

// summon reports whether there was a contact to call, and otherwise rewords the act to say so.
func (t *turn) summon(key string, a *living.Act) (called bool) {
	cause := living.Kind(a.Subject)
	if err := t.s.Home.Emergency(t.ctx, key, cause); !errors.Is(err, ErrNoContact) {
		return t.must(err)
	}
	a.Words = say("%s. No emergency contact is set, so only the home is alerted.", "%s. لم تُحدَّد جهة طوارئ، فلم يُنبَّه إلا أهل البيت.", t.s.Policy.Responses[cause].Name)
	return false
}
