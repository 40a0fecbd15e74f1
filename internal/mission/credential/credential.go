// Package credential issues, presents and verifies credentials whose subject
// chooses which claims to show: SD-JWT (RFC 9901) in its compact form.
//
// A verifier believes only the keyring that it is given, which from a trust
// list is the keys for [trust.ForCredentials].
package credential

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// The limits on what is read or issued.
const (
	// Largest is in bytes, for a credential and for a presentation.
	Largest         = 64 << 10
	MostDisclosures = 256
	deepest         = 16
)

// The types that Missions use. Any other passes through.
const (
	TypeTier      = "tier"
	TypeWarranty  = "warranty"
	TypeInsurance = "insurance"
	TypeAutonomy  = "autonomy"
)

// A Credential is what an issuer says of a subject, as far as it was disclosed.
type Credential struct {
	Type     string    `json:"type"`
	Issuer   string    `json:"issuer"`
	Subject  string    `json:"subject"`
	IssuedAt time.Time `json:"issuedAt"`
	Expires  time.Time `json:"expires"`
	// Claims lacks those that were withheld, so a missing claim is never a grant.
	Claims map[string]document.Raw `json:"claims"`
}

// registered are the claims that say what a credential is and when it counts.
var registered = []string{"iss", "sub", "vct", "iat", "nbf", "exp", "aud", "cnf", "status"}

var didPattern = regexp.MustCompile(`^did:[a-z0-9]+:[\w.:%-]*[\w.%-]$`)

func (c *Credential) check() error {
	switch {
	case c.Type == "" || len(c.Type) > 200:
		return errors.New("the type (vct) has to be 1 to 200 bytes long")
	case !didPattern.MatchString(c.Issuer):
		return fmt.Errorf("the issuer %.80q is not a DID; sign with a key whose owner is a did:key or a did:web", c.Issuer)
	case !didPattern.MatchString(c.Subject):
		return fmt.Errorf("the subject %.80q is not a DID; name it by a did:key or a did:web", c.Subject)
	case c.IssuedAt.Unix() <= 0 || !c.Expires.After(c.IssuedAt) || c.Expires.Unix() > lastSecond:
		return errors.New("a credential needs a time of issue (iat) and a later expiry (exp)")
	case c.Type == TypeAutonomy:
		_, err := c.Autonomy()
		return err
	}
	return nil
}

// Autonomy is how far a device may act alone. What was withheld is zero.
type Autonomy struct {
	// Level is one of CA0 to CA5.
	Level        string   `json:"level"`
	Device       string   `json:"device"`
	MissionTypes []string `json:"missionTypes"`
}

var levelPattern = regexp.MustCompile(`^CA[0-5]$`)

// Autonomy reads the claims of a credential of that type.
func (c *Credential) Autonomy() (a Autonomy, err error) {
	if c.Type != TypeAutonomy {
		return a, fmt.Errorf("the credential is of the type %.80q, not %s", c.Type, TypeAutonomy)
	}
	misread := func(name string, into any, fits func() bool) bool {
		value, shown := c.Claims[name]
		return shown && (json.Unmarshal(value, into) != nil || !fits())
	}
	switch {
	case misread("level", &a.Level, func() bool { return levelPattern.MatchString(a.Level) }):
		return Autonomy{}, errors.New("the claim level has to be one of CA0 to CA5")
	case misread("device", &a.Device, func() bool { return a.Device != "" }):
		return Autonomy{}, errors.New("the claim device has to be a device's id")
	case misread("missionTypes", &a.MissionTypes, func() bool { return a.MissionTypes != nil && !slices.Contains(a.MissionTypes, "") }):
		return Autonomy{}, errors.New(`the claim missionTypes has to be a list of names, such as ["home_meal"]`)
	}
	return a, nil
}
