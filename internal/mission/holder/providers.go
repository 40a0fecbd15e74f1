package holder

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// The limits on what a home keeps.
const (
	MostProviders   = 20
	MostCredentials = 20
)

// A Provider is one that the home has named, and whose terms it has accepted.
type Provider struct {
	remote.Contact
	Role   string     `json:"role"`
	Topics []string   `json:"topics,omitzero"`
	Terms  wire.Terms `json:"terms"`
	// TermsHash pins them. A provider that changes its terms is not called until it is added again.
	TermsHash string `json:"termsHash"`
	// Reputation is from 0 to 1, and a half for a stranger. It is worked out, not stored.
	Reputation float64 `json:"reputation,omitzero"`
}

// Meet reads a provider's advert, so that a person can see its terms. Nothing about the home leaves.
func (s *Service) Meet(ctx context.Context, c remote.Contact) (*Provider, error) {
	if err := c.Check(); err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	a, failure := s.Client.Advert(ctx, &c, DefaultTimeout, s.Now)
	if failure != nil {
		return nil, denial.Errorf(denial.Unacceptable, "the advert of %s: %s; check its address and its key", c.Name, failure.Message)
	} else if _, agreed := wire.Negotiate(a.Versions); !agreed {
		return nil, denial.Errorf(denial.Unacceptable, "%s speaks the versions %q, and this hub %q", c.Name, a.Versions, wire.Versions)
	}
	return &Provider{Contact: c, Role: a.Role, Topics: a.Topics, Terms: a.Terms, TermsHash: a.TermsHash}, nil
}

// AddProvider accepts the terms that [Service.Meet] has shown. Providers of a
// role are tried in the order in which they were first added.
func (s *Service) AddProvider(ctx context.Context, c remote.Contact, termsHash string) (*Provider, error) {
	p, err := s.Meet(ctx, c)
	if err != nil {
		return nil, err
	} else if p.TermsHash != termsHash {
		return nil, denial.Errorf(denial.Conflict, "those are not the terms that %s has now; read them, and accept them by their hash", c.Name)
	}
	s.creating.Lock()
	defer s.creating.Unlock()
	others, err := vault.Decode[Provider](s.Vault, kindProvider)
	others = slices.DeleteFunc(others, func(o Provider) bool { return o.Name == c.Name })
	switch {
	case err != nil:
		return nil, err
	case len(others) >= MostProviders:
		return nil, denial.Errorf(denial.Conflict, "a home has at most %d providers; remove one", MostProviders)
	case slices.ContainsFunc(others, func(o Provider) bool { return o.ID() == c.ID() }), c.ID() == s.Signer.Record().Owner(), mission.IsPerson(c.ID()):
		return nil, denial.Errorf(denial.Conflict, "the id %s is someone else's here", c.ID())
	}
	return p, s.put(ctx, kindProvider, c.Name, p)
}

// RemoveProvider ends all calls to one. What it has yet to deliver is given up in time.
func (s *Service) RemoveProvider(ctx context.Context, name string) error {
	return s.remove(ctx, kindProvider, name, "provider")
}

func (s *Service) remove(ctx context.Context, kind, id, what string) error {
	if !slices.ContainsFunc(s.Vault.Records(kind), func(r vault.Record) bool { return r.ID == id }) {
		return denial.Errorf(denial.NotFound, "there is no %s %.60q", what, id)
	}
	return s.Vault.Apply(ctx, vault.Record{Kind: kind, ID: id})
}

// Providers lists them, with their reputations as of now.
func (s *Service) Providers() ([]Provider, error) {
	all, err := vault.Decode[Provider](s.Vault, kindProvider)
	if err != nil {
		return nil, err
	}
	files, err := vault.Decode[file](s.Vault, kindFile)
	for i := range all {
		all[i].Reputation = reputation(files, all[i].ID(), s.Now())
	}
	return all, err
}

// halfLife is how long it takes for a Mission to count half as much.
const halfLife = 30 * 24 * time.Hour

// reputation is the share of a provider's Missions that went well, the old ones
// fading. One good and one bad are assumed, so with no news it returns to a half.
func reputation(files []file, provider string, now time.Time) float64 {
	worth := map[string]float64{"fulfilled": 1, "partially_fulfilled": 0.5, "failed": 0}
	good, all := 1.0, 2.0
	for _, f := range files {
		if f.Ending == nil {
			continue
		}
		weight := math.Exp2(-max(0, float64(now.Sub(f.Ending.At))/float64(halfLife)))
		for _, p := range f.Ending.Participants {
			if value, counts := worth[p.Final]; counts && p.Who == provider {
				if p.Rating == 1 {
					value = 0
				}
				good, all = good+weight*value, all+weight
			}
		}
	}
	return math.Round(1000*good/all) / 1000
}

// scores returns those that the home has measured, by estimator.
func (s *Service) scores() (map[string][]mission.Score, error) {
	files, err := vault.Decode[file](s.Vault, kindFile)
	by := map[string][]mission.Score{}
	for _, f := range files {
		if f.Ending != nil {
			for _, score := range f.Ending.Scores {
				by[score.By] = append(by[score.By], score)
			}
		}
	}
	return by, err
}

// AddCredential keeps an SD-JWT about the hub, in place of any of its type.
func (s *Service) AddCredential(ctx context.Context, sdjwt string) (*credential.Credential, error) {
	c, err := credential.Read(sdjwt)
	if err == nil { // which also shows that it is bound to the hub's key
		_, err = credential.Present(sdjwt, s.Signer, nil, "check", "check", s.Now())
	}
	s.creating.Lock()
	defer s.creating.Unlock()
	switch hub := s.Signer.Record().Owner(); {
	case err != nil:
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	case c.Subject != hub || !s.Now().Before(c.Expires):
		return nil, denial.Errorf(denial.Unacceptable, "the credential has expired, or is not about this hub, which is %s", hub)
	case len(s.Vault.Records(kindCredential)) >= MostCredentials:
		return nil, denial.Errorf(denial.Conflict, "a hub keeps at most %d credentials; remove one", MostCredentials)
	}
	return c, s.Vault.Apply(ctx, vault.Record{Kind: kindCredential, ID: c.Type, Data: []byte(sdjwt)})
}

// RemoveCredential drops the one of a type.
func (s *Service) RemoveCredential(ctx context.Context, kind string) error {
	return s.remove(ctx, kindCredential, kind, "credential of the type")
}

// Credentials lists what they say.
func (s *Service) Credentials() ([]*credential.Credential, error) {
	all := []*credential.Credential{}
	for _, r := range s.Vault.Records(kindCredential) {
		c, err := credential.Read(string(r.Data))
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// present discloses just the claims that a provider's accepted terms ask for.
func (s *Service) present(to *Provider, nonce string) (presentations, types []string) {
	for _, r := range s.Vault.Records(kindCredential) {
		for _, ask := range to.Terms.Asks {
			if ask.Type != r.ID {
				continue
			}
			if shown, err := credential.Present(string(r.Data), s.Signer, ask.Claims, to.ID(), nonce, s.Now()); err == nil {
				presentations, types = append(presentations, shown), append(types, "credential:"+ask.Type)
			}
		}
	}
	return presentations, types
}
