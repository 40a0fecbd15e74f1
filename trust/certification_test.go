package trust_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

var (
	authorityA, authorityB = keyOf("did:web:a.example#k"), keyOf("did:web:b.example#k")
	authorities            = trust.Keyring{authorityA.Record(), authorityB.Record()}
	judgingTime            = signingTime.AddDate(0, 1, 0)
)

// draft returns an unsigned certification by A, changed by pairs of pointer and value.
func draft(changes ...string) *document.Document {
	doc := docOf(`{"kind": "Certification", "id": "one", "scheme": "vegan", "subject": {"kind": "recipe", "hash": "sha256:1"},
		"authority": {"id": "did:web:a.example"}, "status": "valid", "issuedAt": "2026-03-01T12:00:00Z"}`)
	for i := 0; i < len(changes); i += 2 {
		doc = edited(doc, changes[i], changes[i+1])
	}
	return doc
}

func cert(changes ...string) *document.Document {
	return sure(authorityA.Sign(draft(changes...), signingTime))
}

func TestCertificationAlone(t *testing.T) {
	const now, past, future = `"2026-07-01T12:00:00Z"`, `"2026-07-01T11:59:59Z"`, `"2026-07-01T12:00:01Z"`
	for want, docs := range map[trust.Reason][]*document.Document{
		trust.OK:                {cert(), cert("/validFrom", now, "/validUntil", now), cert("/status", `"revoked"`, "/revokedAt", future)},
		trust.NotACertification: {cert("/kind", `"Recall"`), cert("/scheme", "1"), docOf("[]")},
		trust.WrongActor:        {sure(authorityB.Sign(draft(), signingTime)), cert("/authority", "")},
		trust.SubjectMismatch:   {cert("/subject/hash", ""), cert("/subject/hash", `"sha256:2"`, "/status", `"revoked"`)},
		trust.Revoked:           {cert("/status", `"revoked"`), cert("/status", `"revoked"`, "/revokedAt", now, "/validUntil", past)},
		trust.Suspended:         {cert("/status", `"suspended"`, "/validUntil", past)},
		trust.InvalidStatus:     {cert("/status", `"withdrawn"`), cert("/status", "")},
		trust.NotYetValid:       {cert("/validFrom", future, "/validUntil", `"never"`)},
		trust.Expired:           {cert("/validUntil", past)},
		trust.InvalidTimestamp: {
			cert("/validUntil", `""`), cert("/validUntil", "null"), cert("/validFrom", `"2026-01-01"`),
			cert("/status", `"revoked"`, "/revokedAt", `"soon"`), cert("/issuedAt", `"soon"`),
		},
	} {
		for _, doc := range docs {
			if got := authorities.VerifyCertification(doc, "sha256:1", judgingTime); got != want {
				t.Errorf("%s: got %s, want %s", doc.Bytes(), got, want)
			}
		}
	}
	if got := authorities.VerifyCertification(cert(), "", time.Time{}); got != trust.InvalidTimestamp {
		t.Errorf("at no time: %s", got)
	}
}

func TestCertificationSets(t *testing.T) {
	type set = []*document.Document
	const revoked, suspended, april = `"revoked"`, `"suspended"`, `"2026-04-01T00:00:00Z"`
	one, two := cert(), cert("/id", `"two"`, "/issuedAt", april)
	signedLater := func(changes ...string) *document.Document {
		return sure(authorityA.Sign(draft(changes...), signingTime.Add(time.Hour)))
	}
	lot := func(n string) *document.Document {
		return cert("/subject", `{"kind": "lot", "ref": "beef", "lot": "`+n+`"}`)
	}
	for name, c := range map[string]struct {
		docs set
		want string
	}{
		"the latest":               {set{two, one}, "[ok superseded]"},
		"a tie":                    {set{one, cert("/id", `"two"`)}, "[superseded ok]"},
		"instants, not text":       {set{one, cert("/issuedAt", `"2026-03-01T13:00:00+03:00"`)}, "[ok superseded]"},
		"no date":                  {set{one, cert("/issuedAt", `"soon"`)}, "[ok invalid_timestamp]"},
		"another scheme":           {set{one, cert("/scheme", `"halal"`)}, "[ok ok]"},
		"other subjects":           {set{one, cert("/subject/hash", `"sha256:2"`), lot("1"), lot("2")}, "[ok ok ok ok]"},
		"a forgery with its id":    {set{edited(one, "/status", revoked), one}, "[bad_signature ok]"},
		"revoked by a stranger":    {set{one, sure(authorityB.Sign(draft("/status", revoked), signingTime))}, "[ok wrong_actor]"},
		"revoked":                  {set{cert("/status", revoked), one}, "[revoked revoked]"},
		"revoked for good":         {set{cert("/status", revoked), signedLater()}, "[revoked revoked]"},
		"a later one revoked":      {set{one, cert("/id", `"two"`, "/issuedAt", april, "/status", revoked)}, "[superseded revoked]"},
		"an earlier one revoked":   {set{two, signedLater("/status", revoked)}, "[ok revoked]"},
		"suspended":                {set{cert("/status", suspended), one}, "[suspended suspended]"},
		"revoked with a gtin":      {set{one, cert("/status", revoked, "/subject/gtin", `"4006381333931"`)}, "[revoked revoked]"},
		"suspended with a gtin":    {set{one, cert("/status", suspended, "/subject/gtin", `"4006381333931"`)}, "[suspended suspended]"},
		"another's same id":        {set{one, sure(authorityB.Sign(draft("/status", revoked, "/authority/id", `"did:web:b.example"`), signingTime))}, "[ok revoked]"},
		"revoked at no date":       {set{one, cert("/status", revoked, "/revokedAt", `"soon"`)}, "[revoked invalid_timestamp]"},
		"revoked at a number":      {set{one, cert("/status", revoked, "/revokedAt", "2026")}, "[revoked not_a_certification]"},
		"a later one, at no date":  {set{one, cert("/id", `"two"`, "/status", revoked, "/revokedAt", `""`)}, "[superseded invalid_timestamp]"},
		"a later one, at a number": {set{one, cert("/id", `"two"`, "/status", revoked, "/revokedAt", "2026")}, "[superseded not_a_certification]"},
		"revoked from next year":   {set{cert("/status", revoked, "/revokedAt", `"2027-01-01T00:00:00Z"`, "/validUntil", `"soon"`), one}, "[invalid_timestamp ok]"},
		"the last suspension":      {set{two, cert("/status", suspended, "/issuedAt", april), cert("/status", suspended)}, "[superseded suspended suspended]"},
		"an undated suspension":    {set{two, cert("/status", suspended, "/issuedAt", `"soon"`), signedLater("/status", suspended)}, "[superseded suspended suspended]"},
		"reinstated":               {set{signedLater(), cert("/status", suspended)}, "[ok suspended]"},
	} {
		var got []trust.Reason
		for _, v := range authorities.CurrentCertifications(c.docs, "", judgingTime) {
			got = append(got, v.Reason)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestRevocationOutsideTheSubjectAskedFor(t *testing.T) {
	docs := []*document.Document{cert(), cert("/status", `"revoked"`, "/subject/hash", `"sha256:2"`)}
	got := authorities.CurrentCertifications(docs, "sha256:1", judgingTime)
	if got[0].Reason != trust.Revoked || got[1].Reason != trust.SubjectMismatch {
		t.Errorf("got %s and %s", got[0].Reason, got[1].Reason)
	}
}
