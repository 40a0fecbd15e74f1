package document

// The types in this file are the parts that documents of several kinds share.
//
// Here and in the other public packages a Go type is the one definition of its
// JSON shape, and the JSON Schema is generated from it. A member is required
// unless it is omitzero, an object takes x- members if it has an Extensions
// field, a type with a Values method is an enumeration, and the other tags are
// listed in internal/conformance/schema. Decoding enforces none of this.

// CoreVersion is the version of Cookwala Core that new documents declare.
const CoreVersion = "0.2.0"

// A LangMap holds one text in several languages, keyed by BCP 47 tag. The text
// is for people, and is never an instruction to a machine.
type LangMap map[string]string

// A Signature vouches for a document's hash.
type Signature struct {
	Alg        Algorithm  `json:"alg"`
	Kid        string     `json:"kid"`
	Sig        string     `json:"sig" is:"base64url"`
	SignedAt   Timestamp  `json:"signedAt"`
	Extensions Extensions `json:",embed"`
}

// An Algorithm is a signature scheme, by its JOSE name.
type Algorithm string

// The signature schemes of the standard.
const (
	EdDSA Algorithm = "EdDSA"
	ES256 Algorithm = "ES256"
)

// Values lists the signature schemes.
func (Algorithm) Values() []Algorithm { return []Algorithm{EdDSA, ES256} }

// Meta says whose a document is and how far it may travel.
type Meta struct {
	Owner        string     `json:"owner,omitzero"`
	Catalog      string     `json:"catalog,omitzero"`
	Visibility   string     `json:"visibility,omitzero" enum:"public,unlisted,shared,private,local_only"`
	SharedWith   []string   `json:"sharedWith,omitzero"`
	Sensitive    bool       `json:"sensitive,omitzero"`
	CreatedAt    Timestamp  `json:"createdAt,omitzero"`
	UpdatedAt    Timestamp  `json:"updatedAt,omitzero"`
	DerivedFrom  []string   `json:"derivedFrom,omitzero"`
	ExtensionIDs []string   `json:"extensions,omitzero"`
	Tags         []string   `json:"tags,omitzero"`
	Extensions   Extensions `json:",embed"`
}

// An Actor is anyone or anything that takes part in a kitchen.
type Actor struct {
	Kind       string     `json:"kind" enum:"human,robot,appliance,agent,hub,service,sensor"`
	ID         string     `json:"id"`
	Name       string     `json:"name,omitzero"`
	Vendor     string     `json:"vendor,omitzero"`
	Model      string     `json:"model,omitzero"`
	Extensions Extensions `json:",embed"`
}

// Money is an exact amount in an ISO 4217 currency.
type Money struct {
	Amount     string     `json:"amount" is:"decimal"`
	Currency   string     `json:"currency" is:"currency"`
	Extensions Extensions `json:",embed"`
}

// A HarmLevel is the standard's severity: it grades a hazard, a recall or an incident.
type HarmLevel string

// The grades of harm.
const (
	HarmInfo     HarmLevel = "info"
	HarmLow      HarmLevel = "low"
	HarmMedium   HarmLevel = "medium"
	HarmHigh     HarmLevel = "high"
	HarmCritical HarmLevel = "critical"
)

// Values lists the grades, mildest first.
func (HarmLevel) Values() []HarmLevel {
	return []HarmLevel{HarmInfo, HarmLow, HarmMedium, HarmHigh, HarmCritical}
}

// A CertificationRef points to a certification. It proves nothing until that
// document has been fetched and verified.
type CertificationRef struct {
	ID         string     `json:"id" maxLength:"200"`
	Scheme     string     `json:"scheme" is:"scheme"`
	Authority  string     `json:"authority" maxLength:"300"`
	Hash       string     `json:"hash" is:"hash"`
	URL        string     `json:"url,omitzero" format:"uri"`
	ValidUntil Timestamp  `json:"validUntil,omitzero"`
	Extensions Extensions `json:",embed"`
}
