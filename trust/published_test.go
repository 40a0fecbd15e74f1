package trust_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/trust"
)

type vector struct {
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	Input struct {
		trust.Disclosure
		Document       document.Raw   `json:"document"`
		Certification  document.Raw   `json:"certification"`
		Certifications []document.Raw `json:"certifications"`
		Keys           trust.Keyring  `json:"keys"`
		Now            time.Time      `json:"now"`
		SubjectHash    string         `json:"subjectHash"`
	} `json:"input"`
	Expected outcome `json:"expected"`
}

type outcome struct {
	OK       bool                    `json:"ok"`
	Reason   trust.Reason            `json:"reason"`
	Current  []string                `json:"current"`
	Rejected map[string]trust.Reason `json:"rejected"`
}

func published(tb testing.TB, elem ...string) *document.Document {
	tb.Helper()
	return docOf(string(standardtest.Read(tb, elem...)))
}

func vectors(tb testing.TB, suite string) (list []vector) {
	tb.Helper()
	if err := published(tb, "conformance", suite+".json").Decode(&list); err != nil {
		tb.Fatal(err)
	}
	return list
}

func TestPublishedVectors(t *testing.T) {
	for _, suite := range []string{"signature", "disclosure", "profiles/federation", "profiles/certifications"} {
		ran := 0
		for _, v := range vectors(t, suite) {
			var got outcome
			switch in := v.Input; {
			case v.Kind == "disclosure":
				got.OK = in.Verify()
			case in.Document != nil:
				doc := docOf(string(in.Document))
				actor, _ := trust.Signatory(doc)
				got.Reason = in.Keys.Verify(doc, actor)
			case v.Kind == "certification":
				got.Reason = in.Keys.VerifyCertification(docOf(string(in.Certification)), in.SubjectHash, in.Now)
			case v.Kind == "certification_set":
				var docs []*document.Document
				for _, raw := range in.Certifications {
					docs = append(docs, docOf(string(raw)))
				}
				got = summary(in.Keys.CurrentCertifications(docs, in.SubjectHash, in.Now))
			default:
				continue
			}
			ran++
			if got.OK = got.OK || got.Reason == trust.OK; !reflect.DeepEqual(got, v.Expected) {
				t.Errorf("%s: got %+v, want %+v", v.ID, got, v.Expected)
			}
		}
		if ran == 0 {
			t.Errorf("%s has no vectors", suite)
		}
	}
}

func summary(verdicts []trust.CertificationVerdict) outcome {
	got := outcome{Rejected: map[string]trust.Reason{}}
	for _, v := range verdicts {
		if v.Reason == trust.OK {
			got.Current = append(got.Current, v.Certification.ID)
		} else {
			got.Rejected[v.Certification.ID] = v.Reason
		}
	}
	slices.Sort(got.Current)
	return got
}

func TestPublishedRevocationDisplacesTheEarlierCertification(t *testing.T) {
	byID := map[string]vector{}
	for _, v := range vectors(t, "profiles/certifications") {
		byID[v.ID] = v
	}
	good, revoked := byID["cert-valid"].Input, byID["cert-revoked"].Input
	docs := []*document.Document{docOf(string(good.Certification)), docOf(string(revoked.Certification))}
	if got := summary(good.Keys.CurrentCertifications(docs, good.SubjectHash, good.Now)); got.Current != nil {
		t.Errorf("%v is current", got.Current)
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
