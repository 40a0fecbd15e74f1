package market

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// A Credential is a claim, such as halal_certified. Its proof is the certification
// in its x-certification, since the address in VC is never fetched.
type Credential struct {
	Type       string `json:"type"`
	Issuer     string `json:"issuer"`
	Subject    string `json:"subject,omitzero"`
	ValidFrom  string `json:"validFrom,omitzero" format:"date"`
	ValidUntil string `json:"validUntil,omitzero" format:"date"`
	VC         string `json:"vc,omitzero"`
	// Verified means something only after [Verifier.Mark].
	Verified   *bool               `json:"verified,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

const proofMember = "x-certification"

// Scheme gives the scheme of a claim: halal for halal_certified.
func Scheme(claim string) string { return strings.TrimSuffix(strings.ToLower(claim), "_certified") }

// CredentialOf wraps a certification to travel with a feed or a quote.
func CredentialOf(doc *document.Document) (Credential, *trust.Certification, error) {
	c := new(trust.Certification)
	err := doc.Decode(c)
	return Credential{
		Type: c.Scheme + "_certified", Issuer: c.Authority.ID, Subject: c.Subject.Ref,
		Extensions: document.Extensions{proofMember: doc.Canonical()},
	}, c, err
}

// Covers reports whether a certification's subject is a whole provider or, if
// there is an offer, that product of its.
func Covers(s *trust.CertificationSubject, provider string, o *Offer) bool {
	if s.Kind == "kitchen" {
		return s.Ref == provider
	}
	return s.Kind == "product" && o != nil && s.Lot == "" && (s.Ref == provider+"#"+o.ID || s.GTIN != "" && s.GTIN == o.GTIN)
}

// A Verifier checks credentials against the keys that are trusted for certifications.
type Verifier struct {
	Keys trust.Keyring
	Now  time.Time
}

// mostCredentials is how many of one list are checked.
const mostCredentials = 20

// Mark returns a copy in which Verified is our own verdict, whatever the provider
// wrote. The credentials are the offer's or, if that is nil, the provider's.
func (v Verifier) Mark(credentials []Credential, provider string, o *Offer) []Credential {
	marked := slices.Clone(credentials)
	var (
		proofs []*document.Document
		of     []*Credential
	)
	for i := range marked {
		marked[i].Verified = new(false)
		if proof, err := document.Parse("", marked[i].Extensions[proofMember]); err == nil && len(proofs) < mostCredentials {
			proofs, of = append(proofs, proof), append(of, &marked[i])
		}
	}
	today := v.Now.UTC().Format(time.DateOnly)
	for i, verdict := range v.Keys.CurrentCertifications(proofs, "", v.Now) {
		c, proof := of[i], &verdict.Certification
		*c.Verified = verdict.Reason == trust.OK && proof.Scheme == Scheme(c.Type) && proof.Authority.ID == c.Issuer && Covers(&proof.Subject, provider, o) &&
			c.ValidFrom <= today && (c.ValidUntil == "" || today <= c.ValidUntil)
	}
	return marked
}

func vouches(marked []Credential, claim string) bool {
	return slices.ContainsFunc(marked, func(c Credential) bool { return *c.Verified && Scheme(c.Type) == Scheme(claim) })
}

// A Listing is an offer with our verdict on its claims.
type Listing struct {
	Offer *Offer `json:"offer"`
	// Verified has the schemes that it is certified for, and Unverified those that it only claims.
	Verified   []string `json:"verified,omitzero"`
	Unverified []string `json:"unverified,omitzero"`
}

// List judges a copy of an offer. The provider's credentials have been marked, and
// count only for what the offer claims: a halal butcher may sell wine.
func (v Verifier) List(o Offer, providers []Credential) Listing {
	o.Credentials = v.Mark(o.Credentials, o.Provider, &o)
	l, claims := Listing{Offer: &o}, slices.Clone(o.Dietary)
	for _, c := range o.Credentials {
		claims = append(claims, c.Type)
	}
	for _, claim := range claims {
		list := &l.Unverified
		if vouches(o.Credentials, claim) || vouches(providers, claim) && slices.Contains(o.Dietary, claim) {
			list = &l.Verified
		}
		if !slices.Contains(l.Verified, Scheme(claim)) && !slices.Contains(l.Unverified, Scheme(claim)) {
			*list = append(*list, Scheme(claim))
		}
	}
	return l
}

// Labelled returns the offer as an index shows it, with the verdict in x-claims.
func (l Listing) Labelled() Offer {
	o := *l.Offer
	o.Extensions = document.Extensions{}
	maps.Copy(o.Extensions, l.Offer.Extensions)
	maps.Copy(o.Extensions, extended("x-claims", map[string][]string{"verified": l.Verified, "unverified": l.Unverified}))
	return o
}
