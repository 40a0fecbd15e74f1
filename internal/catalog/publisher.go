// Package catalog publishes recipes, recalls and certifications under one key:
// as a folder for any web server ([Build]), or from a database ([Service]).
// Package layout has what they share with their readers.
package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/vocab"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/trust"
)

// MostLanguages is the limit on the languages of an index.
const MostLanguages = 16

// A Publisher is who a catalog is. Signer, Trusted and Now have to be set.
type Publisher struct {
	Signer *trust.Signer
	// Trusted returns the trust list, which says whose recalls and certifications are taken.
	Trusted func() (trust.Keyring, error)
	Now     func() time.Time
	// URL is the catalog's address. Without one, discovery gives paths.
	Name, Terms, Contact, URL string
	// Languages are those of the index. With none, they stay as they were, and are at first en and ar.
	Languages []string
	// OtherKeys are published beside the signer's, in place of earlier records with their kids.
	OtherKeys trust.Keyring
}

// languages returns those of the version after last, which may be nil.
func (p *Publisher) languages(last *layout.Manifest) ([]string, error) {
	languages := p.Languages
	if len(languages) == 0 && last != nil {
		languages = last.Languages
	}
	if len(languages) == 0 {
		languages = []string{"en", "ar"}
	}
	for _, lang := range languages {
		if !layout.IsLanguage(lang) {
			return nil, fmt.Errorf("%.40q is not a language tag such as en or ar-EG", lang)
		}
	}
	if languages = slices.Compact(slices.Sorted(slices.Values(languages))); len(languages) > MostLanguages {
		return nil, fmt.Errorf("the index may have at most %d languages", MostLanguages)
	}
	return languages, nil
}

// discovery lists the keys that have signed before too, as old revisions bear their signatures.
func (p *Publisher) discovery(earlier trust.Keyring) layout.Discovery {
	var keys trust.Keyring
	for _, record := range slices.Concat(trust.Keyring{p.Signer.Record()}, p.OtherKeys, earlier) {
		if _, listed := keys.Find(record.Kid); !listed {
			keys = append(keys, record)
		}
	}
	d := layout.Discovery{
		Cookwala: document.CoreVersion, Name: cmp.Or(p.Name, "A Cookwala catalog"), Operator: p.Signer.Record().Owner(), Contact: p.Contact,
		Terms: cmp.Or(p.Terms, "Each recipe states its own licence."), Versions: []string{"v1"}, Roles: []string{"catalog"}, Keys: keys,
		Endpoints: layout.Endpoints{
			Manifest: p.URL + layout.ManifestPath, Index: p.URL + "/v1/index/{lang}/{page}.json",
			Recipe: p.URL + layout.RecipePath("{id}"), Revision: p.URL + "/v1/recipes/{id}/revisions/{n}.cookwala.json",
			Changes: p.URL + layout.ChangesPath("{since}"), Dump: p.URL + layout.DumpPath("{version}"),
			Vocab: p.URL + layout.VocabularyPath("{name}"), Schemas: p.URL + layout.SchemaPath("{name}"), Recalls: p.URL + layout.RecallsPath,
			Certifications: p.URL + layout.AllCertificationsPath, Certification: p.URL + layout.CertificationPath("{id}"),
		},
	}
	if p.URL != "" {
		d.Federation.Feeds.Recalls = d.Endpoints.Recalls
	}
	return d
}

// nextManifest returns the unsigned manifest of the version after last, which may be nil.
// Its sequence follows the clock, so that a catalog that has lost its past still moves on.
func nextManifest(last *layout.Manifest, now time.Time) *layout.Manifest {
	sequence := max(now.UnixMilli(), 1)
	if last != nil {
		sequence = max(sequence, last.Sequence+1)
		if before, err := last.GeneratedAt.Value(); err == nil && before.After(now) {
			now = before
		}
	}
	return &layout.Manifest{
		Cookwala: document.CoreVersion, Version: strconv.FormatInt(sequence, 10), Sequence: sequence, GeneratedAt: document.TimestampOf(now),
	}
}

// seal completes a manifest and returns it signed.
func (p *Publisher) seal(m *layout.Manifest, x *index, shards []layout.Shard, feed *feed, patches []filedPatch) ([]byte, error) {
	m.Languages, m.Counts, m.Shards, m.Recalls = x.languages, x.counts(), shards, feed.hash
	m.Counts.Extensions = document.Extensions{recallCount: number(len(feed.recalls))}
	at, err := m.GeneratedAt.Value()
	if err != nil {
		return nil, err
	}
	if err := p.checkKey(at); err != nil {
		return nil, err
	}
	for _, patch := range x.stillListed(patches) { // each time, so that they follow a change of key
		signed, err := p.Signer.Sign(patch.doc, at)
		if err != nil {
			return nil, err
		}
		m.Patches = append(m.Patches, signed.Canonical())
	}
	doc, err := document.Of("the manifest", m)
	if err != nil {
		return nil, err
	}
	if doc, err = p.Signer.Sign(doc, at); err != nil {
		return nil, err
	}
	return doc.Canonical(), nil
}

// recallCount is the member of a manifest's counts that has the length of the feed.
const recallCount = "x-recalls"

func number(n int) document.Raw { return strconv.AppendInt(nil, int64(n), 10) }

// checkKey refuses to sign what no reader would accept.
func (p *Publisher) checkKey(at time.Time) error {
	hash := layout.HashBytes(nil)
	sig, err := p.Signer.SignHash("", hash, at)
	if err != nil {
		return err
	}
	if reason := (trust.Keyring{p.Signer.Record()}).VerifyHash(&sig, "", hash, ""); reason != trust.OK {
		return fmt.Errorf("the key %s cannot sign at %s (%s); use another key, or a time at which it is valid", p.Signer, document.TimestampOf(at), reason)
	}
	return nil
}

// DataFiles returns the schemas and vocabularies by path. They must not be changed.
var DataFiles = sync.OnceValues(func() (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, kind := range conformance.Kinds() {
		if files[layout.SchemaPath(string(kind))], err = schema.Source(string(kind)); err != nil {
			return nil, err
		}
	}
	for _, v := range vocab.All() {
		if files[layout.VocabularyPath(v.Name)], err = document.Marshal(v); err != nil {
			return nil, err
		}
	}
	return files, nil
})

func (p *Publisher) isSignedByUs(doc *document.Document) bool {
	return trust.Keyring{p.Signer.Record()}.Verify(doc, "") == trust.OK
}
