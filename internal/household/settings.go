package household

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/internal/household/facet"
)

// Settings are a home's choices about its own data.
type Settings struct {
	Retention facet.Retention `json:"retention"`
	// TimeZone is a name such as Africa/Cairo. With none, the hub's clock gives it.
	TimeZone string `json:"timeZone,omitzero" maxLength:"64"`
	// QuestionsPerDay is how many different questions each outsider has answered.
	QuestionsPerDay int `json:"questionsPerDay" minimum:"0" maximum:"100"`
	// Accepted are the secret types that the home has been warned of, and lets be named.
	Accepted []Acceptance `json:"accepted,omitzero" maxItems:"500"`
}

// An Acceptance lets the constraints for one role name one secret type.
type Acceptance struct {
	Role facet.Role `json:"recipientRole"`
	Type string     `json:"facet" is:"facetId"`
}

func usualSettings() Settings {
	return Settings{Retention: facet.Retention{FacetsDays: 365, IncidentsDays: 730, ErasureWindowDays: 7}, QuestionsPerDay: 10}
}

// Accepts reports whether a role may learn that the home has a fact of a secret type.
func (s *Settings) Accepts(role facet.Role, typeID string) bool {
	return slices.Contains(s.Accepted, Acceptance{role, typeID})
}

// Adjust changes the settings, and drops whatever a shorter retention rules out.
func (h *Home) Adjust(ctx context.Context, edit func(*Settings) error) error {
	err := h.change(ctx, func(d *draft) error {
		s := d.Settings
		s.Accepted = slices.Clone(s.Accepted)
		if err := edit(&s); err != nil {
			return err
		}
		return d.putSettings(s)
	})
	if err != nil {
		return err
	}
	return h.Sweep(ctx)
}

func (d *draft) putSettings(s Settings) error {
	if wrong := facet.Conform(s); wrong != nil {
		return wrong
	}
	if _, wrong := facet.ParseTimeZone(s.TimeZone); wrong != nil {
		wrong.Pointer = "/timeZone"
		return wrong
	}
	d.put(kindSettings, "", s)
	return nil
}

// Accept records that the home has seen the warnings on some types, or takes that back.
func (h *Home) Accept(ctx context.Context, role facet.Role, accept bool, typeIDs ...string) error {
	return h.Adjust(ctx, func(s *Settings) error {
		for _, id := range typeIDs {
			one := Acceptance{role, id}
			if s.Accepted = slices.DeleteFunc(s.Accepted, func(a Acceptance) bool { return a == one }); accept {
				s.Accepted = append(s.Accepted, one)
			}
		}
		return nil
	})
}
