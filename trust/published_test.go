package trust_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/trust"
)

func published(tb testing.TB, elem ...string) *document.Document {
	tb.Helper()
	return docOf(string(standardtest.Read(tb, elem...)))
}

func TestPublishedRevocationDisplacesTheEarlierCertification(t *testing.T) {
	var vectors []struct {
		ID    string `json:"id"`
		Input struct {
			Certification document.Raw  `json:"certification"`
			Keys          trust.Keyring `json:"keys"`
			Now           time.Time     `json:"now"`
		} `json:"input"`
	}
	if err := published(t, "conformance", "profiles", "certifications.json").Decode(&vectors); err != nil {
		t.Fatal(err)
	}
	var docs []*document.Document
	var got []trust.Reason
	for _, v := range vectors {
		if v.ID == "cert-valid" || v.ID == "cert-revoked" {
			docs = append(docs, docOf(string(v.Input.Certification)))
			got = append(got, v.Input.Keys.CurrentCertifications(docs, "", v.Input.Now)[0].Reason)
		}
	}
	// The verdict on the good one: alone, and then beside the revocation.
	if want := []trust.Reason{trust.OK, trust.Superseded}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPublishedCertificationsAreGroupedBySubject(t *testing.T) {
	keys := sure(trust.DecodeKeyring(published(t, "conformance", "keys", "certification-test-keys.json")))
	var docs []*document.Document
	for _, path := range sure(filepath.Glob(standardtest.Path(t, "examples", "certifications", "*.json"))) {
		docs = append(docs, published(t, "examples", "certifications", filepath.Base(path)))
	}
	var got []trust.Reason
	for _, v := range keys.CurrentCertifications(docs, "", time.Date(2026, 10, 6, 0, 0, 0, 0, time.UTC)) {
		got = append(got, v.Reason)
	}
	// The beef lot, the kofta in January and again in October, the shakshuka.
	if want := []trust.Reason{trust.OK, trust.Superseded, trust.OK, trust.OK}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, r := range keys {
		if !r.IsTestKey() {
			t.Errorf("%s is not known for a test key", r.Kid)
		}
	}
}
