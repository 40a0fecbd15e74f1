package facet

import (
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
)

// A Grant is consent for the values of some consented types to be disclosed.
type Grant struct {
	ID        string     `json:"id" is:"reportId"`
	GrantedBy string     `json:"grantedBy" enum:"owner,adult_member,guardian,organization"`
	Scope     GrantScope `json:"scope"`
	Role      Role       `json:"recipientRole"`
	// Recipient, if set, is the only one of the role that the grant is for.
	Recipient    string              `json:"recipient,omitzero" maxLength:"200"`
	Purpose      string              `json:"purpose" maxLength:"200"`
	GrantedAt    document.Timestamp  `json:"grantedAt"`
	ExpiresAt    document.Timestamp  `json:"expiresAt,omitzero"`
	WithdrawnAt  document.Timestamp  `json:"withdrawnAt,omitzero"`
	Withdrawable bool                `json:"withdrawable" const:"true"`
	Extensions   document.Extensions `json:",embed"`
}

// A GrantScope names types one by one, or by their family.
type GrantScope struct {
	Facets   []string `json:"facets,omitzero" is:"facetId"`
	Families []Family `json:"families,omitzero" is:"family"`
}

// Covers reports whether a type is in the scope.
func (s GrantScope) Covers(t *Type) bool {
	return slices.Contains(s.Facets, t.ID) || slices.Contains(s.Families, t.Family)
}

var grantors = []string{"owner", "adult_member", "guardian", "organization"}

// InForce reports whether the grant holds at a time. A member that is left out
// restricts nothing; one that cannot be read voids the grant.
func (g *Grant) InForce(now time.Time) bool {
	from, unreadFrom := g.GrantedAt.Value()
	until, unreadUntil := g.ExpiresAt.Value()
	return g.WithdrawnAt == "" &&
		(g.GrantedBy == "" || slices.Contains(grantors, g.GrantedBy)) &&
		(g.GrantedAt == "" || unreadFrom == nil && !now.Before(from)) &&
		(g.ExpiresAt == "" || unreadUntil == nil && now.Before(until))
}

// IsFor reports whether the grant was made for a recipient and a purpose. A
// question that names no recipient, or no purpose, is about all of them.
func (g *Grant) IsFor(role Role, recipient, purpose string) bool {
	return g.Role == role &&
		(g.Recipient == "" || recipient == "" || g.Recipient == recipient) &&
		(g.Purpose == "" || purpose == "" || strings.EqualFold(squeeze(g.Purpose), squeeze(purpose)))
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// Check returns why a grant could never take effect, if it could not.
func (g *Grant) Check() *Flaw {
	for i, id := range g.Scope.Facets {
		if Lookup(id) == nil {
			return unknownType(document.Pointer("scope", "facets", i), id)
		}
	}
	for i, f := range g.Scope.Families {
		if !slices.Contains(Families(), f) {
			return flaw(document.Pointer("scope", "families", i), "there is no family %.60q", f).near(string(f), texts(Families()))
		}
	}
	from, _ := g.GrantedAt.Value()
	until, err := g.ExpiresAt.Value()
	switch {
	case g.Role == Insurer && g.Recipient == "":
		return flaw("/recipient", "a grant to an insurer has to name it").advise("that insurer then gets counts of faults, and nothing else")
	case g.Role != Insurer && !g.Role.TakesDisclosures():
		return flaw("/recipientRole", "the role %s gets nothing from a home, with or without consent", g.Role)
	case !slices.ContainsFunc(registry, func(t *Type) bool { return g.Scope.Covers(t) && (t.Travel == Consented || g.Role == Insurer) }):
		return flaw("/scope", "nothing in this scope travels by consent").advise("those types are all in the families self and history")
	case strings.TrimSpace(g.Purpose) == "":
		return flaw("/purpose", "consent is for a purpose, and this names none")
	case err == nil && !until.After(from):
		return flaw("/expiresAt", "the grant ends before it begins")
	}
	return nil
}
