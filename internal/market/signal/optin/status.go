package optin

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/market/signal"
)

// A Status is all that there is to know, but the credential.
type Status struct {
	// Choice is left out until an adult opts in.
	Choice *Choice `json:"choice,omitzero"`
	// Contributions are exactly what is sent, or would be. Before a choice they have no region.
	Contributions []signal.Contribution `json:"contributions"`
	// WithTelling is what they would be with the telling classes, if those are not chosen.
	WithTelling []signal.Contribution `json:"withTelling,omitzero"`
	// Sent says that the exchange has them as they are now.
	Sent bool `json:"sent"`
	// Withdrawing counts the withdrawals that still wait for an exchange to answer.
	Withdrawing int       `json:"withdrawing,omitzero"`
	Supply      []Outlook `json:"supply"`
	// Unverified counts the signals that were ignored at ReadAt.
	Unverified int       `json:"unverified,omitzero"`
	ReadAt     time.Time `json:"readAt,omitzero"`
	// Trouble is what went wrong with the last sync.
	Trouble string `json:"trouble,omitzero"`
}

// Status sends nothing.
func (s *Service) Status(ctx context.Context) (*Status, error) {
	st, err := s.load()
	if err != nil {
		return nil, err
	}
	c, w := cmp.Or(st.choice, &Choice{}), st.work
	days, err := s.planned(ctx, w.Days)
	if err != nil {
		return nil, err
	}
	status := &Status{
		Choice: st.choice, Contributions: contributions(days, c.region(), c.Telling), Withdrawing: len(st.owed),
		Supply: w.outlooks(s.today()), Unverified: w.Unverified, ReadAt: w.ReadAt, Trouble: w.Trouble,
	}
	if !c.Telling {
		status.WithTelling = contributions(days, c.region(), true)
	}
	status.Sent = status.Contributions != nil && !slices.ContainsFunc(status.Contributions, func(one signal.Contribution) bool {
		return !maps.Equal(one.Grams, w.Sent[one.Period.WeekStart])
	})
	c.Credential = ""
	return status, nil
}
