// Package wire is what passes between a holder and its providers: adverts,
// letters with their sealed views, and the calls that carry them. A holder only
// ever calls out, so a home needs no open port.
package wire

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/trust"
)

// The paths below a provider's address.
const (
	AdvertPath = "/v1/mission/advert"
	CallsPath  = "/v1/mission/calls"
)

// The limits on a call.
const (
	MostBytes     = 4 << 20
	MostLetters   = 8
	MostProposals = 8
	MostTimeout   = 2 * time.Minute
)

// Versions are those of this format that we speak, the newest first.
var Versions = []string{"1"}

// Negotiate returns the newest version that both sides speak.
func Negotiate(theirs []string) (string, bool) {
	if i := slices.IndexFunc(Versions, func(v string) bool { return slices.Contains(theirs, v) }); i >= 0 {
		return Versions[i], true
	}
	return "", false
}

// The roles that a provider can have.
const (
	Planner      = "planner"
	Grocer       = "grocer"
	Courier      = "courier"
	Estimator    = "estimator"
	Orchestrator = "orchestrator"
)

// An Advert is a provider's signed word on what it does and on what terms.
type Advert struct {
	Kind     string   `json:"kind" const:"ProviderAdvert"`
	Provider string   `json:"provider" maxLength:"300"`
	Versions []string `json:"versions" minItems:"1" maxItems:"20" maxLength:"20"`
	Role     string   `json:"role" enum:"planner,grocer,courier,estimator,orchestrator"`
	// Topics are those that an estimator assesses.
	Topics []string `json:"topics,omitzero" maxItems:"20" maxLength:"100"`
	// ForwardsTo are the providers that its operator has named, and that it can carry letters to.
	ForwardsTo []string `json:"forwardsTo,omitzero" maxItems:"100" maxLength:"300"`
	// EncryptionKey is the X25519 key that views are sealed to.
	EncryptionKey string `json:"encryptionKey" is:"base64url" maxLength:"43"`
	Terms         Terms  `json:"terms"`
	// Credentials are SD-JWTs about the provider, such as its insurance.
	Credentials []string            `json:"credentials,omitzero" maxItems:"10" maxLength:"20000"`
	ValidUntil  time.Time           `json:"validUntil"`
	Signature   *document.Signature `json:"signature,omitzero"`
	Extensions  document.Extensions `json:",embed"`

	// TermsHash is that of the terms as they were received.
	TermsHash string `json:"-"`
}

// Terms are what a home agrees to when it adds a provider.
type Terms struct {
	Text string `json:"text,omitzero" maxLength:"4000"`
	// Fee is charged once for each call whose task is [Task.Billable], and for carrying one.
	Fee            *document.Money `json:"fee,omitzero"`
	RespondWithinS float64         `json:"respondWithinS,omitzero" minimum:"0"`
	// Asks are the credentials that it wants to be shown.
	Asks       []Ask               `json:"asks,omitzero" maxItems:"4"`
	Extensions document.Extensions `json:",embed"`
}

// An Ask is for some claims of a credential, and no others.
type Ask struct {
	Type   string   `json:"type" maxLength:"100"`
	Claims []string `json:"claims,omitzero" maxItems:"10" maxLength:"100"`
}

// ReadAdvert returns an advert that a provider has signed, and that is in date.
func ReadAdvert(doc *document.Document, provider string, keys trust.Keyring, now time.Time) (*Advert, error) {
	a := new(Advert)
	if err := Decode(doc, a); err != nil {
		return nil, err
	}
	if reason := keys.Verify(doc, provider); reason != trust.OK || a.Provider != provider {
		return nil, fmt.Errorf("the advert is not signed by %s, or is not about it", provider)
	} else if !now.Before(a.ValidUntil) {
		return nil, errors.New("the advert is out of date")
	}
	terms, err := document.Parse("", doc.At("/terms"))
	if err != nil {
		return nil, err
	}
	a.TermsHash = terms.Hash()
	return a, nil
}

// A Letter is a holder's signed request to one provider. Whoever carries it sees all but its view.
type Letter struct {
	Kind    string `json:"kind" const:"MissionLetter"`
	Version string `json:"version" maxLength:"20"`
	Mission string `json:"mission" maxLength:"200"`
	Holder  string `json:"holder" maxLength:"300"`
	To      string `json:"to" maxLength:"300"`
	Role    string `json:"role" maxLength:"40"`
	Task    Task   `json:"task"`
	// About is what the task is for. A contribution repeats it as its x-about, and an assessment as its subject.
	About string `json:"about" maxLength:"200"`
	// Key is the same for every try at one task.
	Key string `json:"key" minLength:"16" maxLength:"64"`
	// Terms is the hash of those that the holder accepts by signing this.
	Terms    string  `json:"terms" is:"hash"`
	TimeoutS float64 `json:"timeoutS" exclusiveMinimum:"0" maximum:"120"`
	// View is a sealed [Enclosure].
	View       string              `json:"view" is:"base64url"`
	Signature  *document.Signature `json:"signature,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Timeout is how long one try may take.
func (l *Letter) Timeout() time.Duration {
	return min(MostTimeout, time.Duration(l.TimeoutS*float64(time.Second)))
}

// ReadLetter returns a letter that its holder has signed.
func ReadLetter(raw document.Raw, keys grant.Keys) (*Letter, error) {
	l := new(Letter)
	doc, err := document.Parse("the letter", raw)
	if err == nil {
		err = Decode(doc, l)
	}
	if err != nil {
		return nil, err
	}
	if reason := keys(l.Holder).Verify(doc, l.Holder); reason != trust.OK || l.Holder == "" {
		return nil, fmt.Errorf("the letter is not signed by its holder: %s", reason.Explain())
	}
	return l, nil
}

// A Call carries letters one hop. Its token is for whoever receives it.
type Call struct {
	Token grant.Token `json:"token" type:"object" minItems:"1" maxItems:"8"`
	// Via are the parties that it has yet to pass through. The last to have it
	// tries the letters in order, until one is answered.
	Via     []string       `json:"via,omitzero" maxItems:"7" maxLength:"300"`
	Letters []document.Raw `json:"letters" type:"object" minItems:"1" maxItems:"8"`
	// Retries is how many more times a letter that gets no answer is sent.
	Retries    int                 `json:"retries,omitzero" minimum:"0" maximum:"2"`
	Extensions document.Extensions `json:",embed"`
}

// A Reply tells of each try.
type Reply struct {
	Attempts []Attempt `json:"attempts" maxItems:"24"`
	// Charges are the proposals of those who carried the call.
	Charges    []*ledger.Proposal  `json:"charges,omitzero" maxItems:"7"`
	Extensions document.Extensions `json:",embed"`
}

// An Attempt is one try at reaching a provider.
type Attempt struct {
	To string `json:"to" maxLength:"300"`
	// Answer is a sealed [Answer]. Declined tells a carrier to go on to the next letter.
	Answer   string `json:"answer,omitzero" is:"base64url"`
	Declined bool   `json:"declined,omitzero"`
	// Failure is what the caller saw, if no answer came.
	Failure *mission.Failure `json:"failure,omitzero"`
}

// An Answer is what a provider wants on record. Each payload has the token that it acted under.
type Answer struct {
	Proposals []*ledger.Proposal `json:"proposals" maxItems:"8"`
}

// Decode fills the struct that v points to from a document that fits its type.
func Decode(doc *document.Document, v any) error {
	if wrong := schema.For(reflect.TypeOf(v).Elem()).Check(doc.Value()); wrong != nil {
		problem := doc.Problem(wrong[0].Pointer(), wrong[0].Message)
		return &problem
	}
	return doc.Decode(v)
}

// Unmarshal is [Decode] for JSON that has yet to be parsed.
func Unmarshal(name string, data []byte, v any) error {
	doc, err := document.Parse(name, data)
	if err != nil {
		return err
	}
	return Decode(doc, v)
}
