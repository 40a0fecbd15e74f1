package trust

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
)

// VerifyCertification judges one certification at the time now, which must not
// be zero. It must be signed by its own authority and, unless subjectHash is
// empty, be about the document with that hash. One document cannot show that it
// was withdrawn later; see [Keyring.CurrentCertifications].
func (k Keyring) VerifyCertification(doc *document.Document, subjectHash string, now time.Time) Reason {
	verdict, _ := k.judge(doc, subjectHash, now)
	return verdict.Reason
}

// A CertificationVerdict is a certification, as far as it could be read, and
// the verdict on it.
type CertificationVerdict struct {
	Certification Certification
	Reason        Reason
}

// judge also reports whether doc is a certification that its authority signed.
func (k Keyring) judge(doc *document.Document, subjectHash string, now time.Time) (_ CertificationVerdict, authentic bool) {
	var c Certification
	malformed := doc.Decode(&c) != nil
	authority, purpose := Signatory(doc)
	if purpose != ForCertifications {
		return CertificationVerdict{c, NotACertification}, false
	}
	reason := k.Verify(doc, authority)
	authentic = reason == OK && authority != ""
	switch {
	case reason != OK:
	case authority == "":
		reason = WrongActor
	case malformed:
		reason = NotACertification
	case subjectHash != "" && c.Subject.Hash != subjectHash:
		reason = SubjectMismatch
	default:
		reason = standing(doc, c.Status, now)
	}
	return CertificationVerdict{c, reason}, authentic
}

// standing reads the dates from the document, where an empty one differs from
// an absent one.
func standing(doc *document.Document, status CertificationStatus, now time.Time) Reason {
	switch {
	case now.IsZero():
		return InvalidTimestamp
	case status == StatusSuspended:
		return Suspended
	case status == StatusRevoked && doc.At("/revokedAt") == nil:
		return Revoked
	case !slices.Contains(status.Values(), status):
		return InvalidStatus
	}
	for _, bound := range []struct {
		pointer string
		applies bool
		broken  func(time.Time) bool
		reason  Reason
	}{
		{"/revokedAt", status == StatusRevoked, func(t time.Time) bool { return !now.Before(t) }, Revoked},
		{"/validFrom", true, now.Before, NotYetValid},
		{"/validUntil", true, now.After, Expired},
	} {
		value := doc.At(bound.pointer)
		if value == nil || !bound.applies {
			continue
		}
		switch t, err := document.Timestamp(text(value)).Value(); {
		case err != nil:
			return InvalidTimestamp
		case bound.broken(t):
			return bound.reason
		}
	}
	if _, err := document.Timestamp(text(doc.At("/issuedAt"))).Value(); err != nil {
		return InvalidTimestamp
	}
	return OK
}

// CurrentCertifications judges a set, and returns a verdict for each document
// in order. Those that are current have the reason [OK].
//
// Each is first judged alone. Then, of one authority's certifications of one
// subject under one scheme, the one issued last is current (of equals, the one
// listed last), unless a revocation or suspension came after it. One with the
// same authority and id withdraws it whatever subject or scheme it names, and a
// revocation counts even if its revokedAt cannot be read.
func (k Keyring) CurrentCertifications(docs []*document.Document, subjectHash string, now time.Time) []CertificationVerdict {
	verdicts := make([]CertificationVerdict, len(docs))
	withdrawn := newWithdrawals()
	for i, doc := range docs {
		var authentic bool
		if verdicts[i], authentic = k.judge(doc, subjectHash, now); authentic {
			withdrawn.note(doc, now)
		}
	}
	current := map[series]*CertificationVerdict{}
	for i := range verdicts {
		v := &verdicts[i]
		if v.Reason == OK {
			v.Reason = withdrawn.leave(&v.Certification)
		}
		if v.Reason != OK {
			continue
		}
		s := seriesOf(&v.Certification)
		switch latest := current[s]; {
		case latest == nil:
			current[s] = v
		case compareTimes(v.Certification.IssuedAt, latest.Certification.IssuedAt) < 0:
			v.Reason = Superseded
		default:
			latest.Reason, current[s] = Superseded, v
		}
	}
	return verdicts
}

// compareTimes orders instants. One that cannot be read orders nothing.
func compareTimes(a, b document.Timestamp) int {
	x, errA := a.Value()
	y, errB := b.Value()
	if errA != nil || errB != nil {
		return 0
	}
	return x.Compare(y)
}

// A series is the certifications that can displace each other.
type series struct{ authority, scheme, subject string }

func seriesOf(c *Certification) series {
	s := c.Subject
	identity := []any{s.GTIN, s.Lot}
	switch {
	case s.Hash != "":
		identity = append(identity, s.Hash)
	case s.Ref != "" || s.GTIN != "":
		identity = append(identity, s.Kind, s.Ref, s.Revision)
	default:
		identity = append(identity, s.Kind, s.Name)
	}
	return series{c.Authority.ID, c.Scheme, string(raw(identity))}
}
