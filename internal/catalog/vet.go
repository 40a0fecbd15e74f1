package catalog

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

// The limits on documents, in bytes.
const (
	largestRecipe = cookbook.LargestOwnSize // since a hub leaves out a larger one
	largestOther  = 64 << 10
)

// KindOf says which of the three kinds that a catalog takes a document means to be.
func KindOf(doc *document.Document) conformance.Kind {
	switch string(doc.At("/kind")) {
	case `"Recall"`:
		return conformance.KindRecall
	case `"Certification"`:
		return conformance.KindCertification
	}
	return conformance.KindRecipe
}

// A vetter decides what may be published. Its errors are problems, joined.
type vetter struct {
	own     *trust.Signer
	trusted trust.Keyring
	now     time.Time
}

func (p *Publisher) vetter() (*vetter, error) {
	trusted, err := p.Trusted()
	return &vetter{p.Signer, trusted, p.Now()}, err
}

func (v *vetter) keysFor(purpose trust.Purpose) trust.Keyring {
	return append(v.trusted.For(purpose), v.own.Record())
}

// CheckSize refuses a document that is too large for a catalog.
func CheckSize(kind conformance.Kind, doc *document.Document) error {
	switch size := len(doc.Bytes()); {
	case kind == conformance.KindRecipe && size > largestRecipe:
		return errLargeRecipe(doc, "it has", size)
	case kind != conformance.KindRecipe && size > largestOther:
		return problem(doc, "", "it is over the limit of %d KiB for a %s", largestOther>>10, kind)
	}
	return nil
}

func errLargeRecipe(doc *document.Document, has string, size int) error {
	return problem(doc, "", "%s %d bytes, and no hub keeps a recipe over the limit of %d KiB (%d bytes); shorten it, or save it without indentation", has, size, largestRecipe>>10, largestRecipe)
}

// roomToSign refuses an unsigned recipe that is within the limit only until it is served.
func (v *vetter) roomToSign(doc *document.Document) error {
	if len(doc.Bytes()) < largestRecipe/2 { // which spares nearly all of them a second signing
		return nil
	}
	signed, err := v.own.Sign(doc, v.now)
	if err == nil && len(signed.Bytes()) > largestRecipe {
		return errLargeRecipe(doc, "with the catalog's signature it would have", len(signed.Bytes()))
	}
	return err
}

func validate(kind conformance.Kind, doc *document.Document) error {
	if err := CheckSize(kind, doc); err != nil {
		return err
	}
	report := conformance.ValidateAs(kind, doc)
	if report.OK() {
		return nil
	} else if seems := conformance.Validate(doc).Kind; kind == conformance.KindRecipe && seems != kind {
		return problem(doc, "", "this is not a recipe, a recall or a certification, which are all that a catalog takes")
	}
	var problems []error
	for i, p := range report.Problems {
		if p.Severity == document.SeverityError {
			problems = append(problems, &report.Problems[i])
		}
	}
	return errors.Join(problems...)
}

func (v *vetter) recipe(doc *document.Document) (*recipe.Recipe, error) {
	if err := validate(conformance.KindRecipe, doc); err != nil {
		return nil, err
	}
	r, err := recipe.Decode(doc)
	switch {
	case err != nil:
		return nil, err
	case r.Meta.Sensitive || !slices.Contains([]string{"", "public"}, r.Meta.Visibility):
		return nil, problem(doc, "/meta", "it is marked as not for the public, and anyone can read a catalog; leave it out, or change its meta")
	case r.Signature == nil:
		return r, v.roomToSign(doc)
	case r.Hash != "" && r.Hash != doc.Hash():
		return nil, problem(doc, "/hash", "it has changed since it was signed; sign it again, or take its signature off")
	}
	// An author need not be known here, but a signature that can be checked has to hold.
	keys := append(slices.Clip(v.trusted), v.own.Record())
	did, _, _ := strings.Cut(r.Signature.Kid, "#")
	if spelled, err := trust.ParseDIDKey(did); err == nil {
		keys = append(keys, spelled)
	}
	if reason := keys.Verify(doc, ""); reason != trust.OK && reason != trust.UnknownKey {
		return nil, problem(doc, "/signature", "its author's signature does not hold (%s); sign it again, or take the signature off", reason)
	}
	return r, nil
}

// An untrusted document is sound, but not signed by anyone who may say such a thing here.
type untrusted struct{ error }

func (u untrusted) Unwrap() error { return u.error }

func notTrusted(doc *document.Document, purpose trust.Purpose, reason trust.Reason) error {
	return untrusted{problem(doc, "/signature", "it is not signed by a key of its issuer that this catalog trusts for %s (%s); add the key with cookwala key trust", purpose, reason)}
}

func (v *vetter) recall(doc *document.Document) (*recall, error) {
	if err := validate(conformance.KindRecall, doc); err != nil {
		return nil, err
	}
	r, err := readRecall(doc)
	if err != nil {
		return nil, err
	} else if r.Issuer == "" {
		return nil, notTrusted(doc, trust.ForRecalls, trust.WrongActor)
	} else if reason := v.keysFor(trust.ForRecalls).Verify(doc, r.Issuer); reason != trust.OK {
		return nil, notTrusted(doc, trust.ForRecalls, reason)
	}
	return r, nil
}

// A certification is one that its authority has signed.
type certification struct {
	trust.Certification
	doc *document.Document
}

func readCertification(doc *document.Document) (*certification, error) {
	c := &certification{doc: doc}
	return c, doc.Decode(&c.Certification)
}

// certification takes one that is no longer in force too: that is how readers learn of a revocation.
func (v *vetter) certification(doc *document.Document) (*certification, error) {
	if err := validate(conformance.KindCertification, doc); err != nil {
		return nil, err
	}
	c, err := readCertification(doc)
	switch {
	case err != nil:
		return nil, err
	case !layout.IsCertificationID(c.ID):
		return nil, problem(doc, "/id", `the id has to serve as a file's name: up to 200 bytes, with no slash, control character or leading dot, and not "index"`)
	case strings.ContainsRune(c.Subject.Ref+c.Authority.ID, 0):
		return nil, problem(doc, "", "its subject or its authority has a NUL character in its name")
	}
	reason := v.keysFor(trust.ForCertifications).VerifyCertification(doc, "", v.now)
	if !slices.Contains([]trust.Reason{trust.OK, trust.Revoked, trust.Suspended, trust.Expired, trust.NotYetValid}, reason) {
		return nil, notTrusted(doc, trust.ForCertifications, reason)
	}
	return c, nil
}

// An outdated certification has been replaced by its authority.
type outdated struct{ error }

func (o outdated) Unwrap() error { return o.error }

// mayReplace keeps an old copy from undoing a revocation.
func (c *certification) mayReplace(published *certification) error {
	signed, _ := c.Signature.SignedAt.Value() // both have been verified
	before, _ := published.Signature.SignedAt.Value()
	switch {
	case c.doc.Hash() == published.doc.Hash():
	case c.Authority.ID != published.Authority.ID:
		return problem(c.doc, "/id", "another authority has published a certification with this id; give it a new one")
	case signed.Before(before) || signed.Equal(before) && c.Status == trust.StatusValid:
		return outdated{problem(c.doc, "/signature/signedAt", "a certification with this id that is signed no earlier has been published; use that one")}
	}
	return nil
}

// signed returns a recipe as it is published: with its author's signature, or else the catalog's.
func (p *Publisher) signed(doc *document.Document, at time.Time) (*document.Document, error) {
	if doc.At("/signature") != nil {
		return doc, nil
	}
	return p.Signer.Sign(doc, at)
}

func errChanged(doc *document.Document, id string, revision int) error {
	return problem(doc, "/revision", "revision %d of %s has been published with other content, and a revision never changes; give this one a higher number", revision, id)
}
