package rescue

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// An Organization is a member of the program.
type Organization struct {
	ID    string              `json:"id"`
	Name  string              `json:"name,omitzero"`
	Roles []humanitarian.Role `json:"roles,omitzero"`
	// A Coordinator acts for all, and corrects, traces and administers.
	Coordinator bool `json:"coordinator,omitzero"`
	// Tier is its priority as a receiver, from 1 (first) to 9.
	Tier int                `json:"tier"`
	Site *humanitarian.Site `json:"site,omitzero"`
	// Language is that of its text messages: en or ar.
	Language string `json:"language"`
	// Audiences are the groups that it feeds. They count for each of its
	// handovers and distributions that names none.
	Audiences []humanitarian.Audience `json:"audienceGroups,omitzero"`
	Disabled  bool                    `json:"disabled,omitzero"`
	// SecretHash stands for its one credential, or is empty. A session or a
	// token that keeps it can tell when the credential has been replaced.
	SecretHash string `json:"-"`
}

// Actor returns the organization as one.
func (o *Organization) Actor() Actor { return Actor{Org: o.ID, Coordinator: o.Coordinator} }

// Label is its name, or else its id.
func (o *Organization) Label() string { return cmp.Or(o.Name, o.ID) }

// Receives reports whether it takes food. One that only gives or carries does not.
func (o *Organization) Receives() bool {
	return !o.Disabled && (len(o.Roles) == 0 || slices.ContainsFunc(o.Roles, func(r humanitarian.Role) bool {
		return r != humanitarian.Donor && r != humanitarian.Farm && r != humanitarian.Transporter && r != humanitarian.Platform
	}))
}

// Organizations returns the members, by id.
func (v *View) Organizations() ([]Organization, error) { return v.store.Organizations(v.ctx) }

// Organization returns a member. A document may also name one that is not.
func (v *View) Organization(id string) (*Organization, error) {
	o, err := v.store.Organization(v.ctx, id)
	if o == nil && err == nil {
		return nil, Errorf(NotFound, "there is no organization %.100q", id)
	}
	return o, err
}

// PutOrganization adds or replaces a member, and leaves its credential alone.
func (d *Desk) PutOrganization(o Organization) (*Organization, error) {
	if err := d.MustCoordinate("add or change an organization"); err != nil {
		return nil, err
	}
	o.Name, o.Tier, o.Language = strings.TrimSpace(o.Name), cmp.Or(o.Tier, 1), cmp.Or(o.Language, "en")
	if err := o.check(); err != nil {
		return nil, err
	}
	was, err := d.store.Organization(d.ctx, o.ID)
	if err != nil {
		return nil, err
	}
	o.SecretHash = cmp.Or(was, new(Organization)).SecretHash
	return &o, d.store.PutOrganization(d.ctx, &o)
}

func (o *Organization) check() error {
	switch {
	case len(o.ID) > 200:
		return Errorf(Invalid, "an id can have up to 200 characters").At("id")
	case !utf8.ValidString(o.Name) || utf8.RuneCountInString(o.Name) > 80:
		return Errorf(Invalid, "a name can have up to 80 characters").At("name")
	case o.Tier < 1 || o.Tier > 9:
		return Errorf(Invalid, "a tier is from 1 to 9").At("tier")
	case o.Language != "en" && o.Language != "ar":
		return Errorf(Invalid, "the language is en or ar").At("language")
	}
	for _, role := range o.Roles {
		if !slices.Contains(role.Values(), role) {
			return Errorf(Invalid, "%.40q is not a role; the roles are %v", role, role.Values()).At("roles")
		}
	}
	if what := premises(o.Site, o.Name)(o.Name); what != "" {
		return Errorf(PersonalData, "%s", personalMessage(what)).At("name")
	}
	// These members are copied into distributions, and have to be fit for one.
	sample := &humanitarian.Distribution{
		Profile: humanitarian.Profile, Kind: humanitarian.KindDistribution, ID: "sample", Date: "2000-01-01",
		Org: o.ID, Audiences: o.Audiences, Site: *cmp.Or(o.Site, &humanitarian.Site{Country: "ZZ"}),
	}
	if pointer, what := screen(sample); what != "" {
		return &Error{Code: PersonalData, Detail: personalMessage(what), Pointer: pointer}
	}
	return check(conformance.KindDistribution, sample)
}

// NewSecret gives a member a credential in place of any it had. Only a hash is
// kept, and with 130 random bits a fast one will do.
func (d *Desk) NewSecret(id string) (string, error) {
	if err := d.mustActFor(id, "replace its secret"); err != nil {
		return "", err
	}
	o, err := d.Organization(id)
	if err != nil {
		return "", err
	}
	secret := "cwr_" + rand.Text()
	o.SecretHash = digest([]byte(secret))
	return secret, d.store.PutOrganization(d.ctx, o)
}

// Authenticate returns the member whose secret this is, or nil.
func (p *Program) Authenticate(ctx context.Context, secret string) (*Organization, error) {
	members, err := p.store.Organizations(ctx)
	hash := []byte(digest([]byte(secret)))
	for _, o := range members {
		if subtle.ConstantTimeCompare(hash, []byte(o.SecretHash)) == 1 && !o.Disabled {
			return &o, nil
		}
	}
	return nil, err
}

// ClaimableAt returns when a receiver's turn comes. Each tier ahead of it that
// has a receiver gets a head start, and together they get at most a quarter of
// the offer's life, so that food does not spoil while it waits for them.
func (v *View) ClaimableAt(o *humanitarian.Offer, receiver *Organization) (time.Time, error) {
	listed := instant(o.CreatedAt)
	if receiver.Tier == 1 {
		return listed, nil
	}
	members, err := v.Organizations()
	ahead := map[int]bool{}
	for _, m := range members {
		if m.Receives() && m.Tier < receiver.Tier && m.ID != o.Donor {
			ahead[m.Tier] = true
		}
	}
	wait := time.Duration(len(ahead)*v.Settings.HeadStartMinutes) * time.Minute
	return listed.Add(min(wait, instant(o.Window.To).Sub(listed)/4)), err
}

// audiences returns those that a document names, or else those of its organization.
func (v *View) audiences(named []humanitarian.Audience, org string) ([]humanitarian.Audience, error) {
	if len(named) > 0 {
		return named, nil
	}
	o, err := v.store.Organization(v.ctx, org)
	if o == nil {
		return named, err
	}
	return o.Audiences, nil
}
