package trust

import (
	"cmp"
	"time"

	"github.com/cookwala/cookwala/document"
)

// withdrawals sums up the revocations and suspensions of a set, so that judging
// a certification costs the same however many there are.
type withdrawals struct {
	revoked   map[serial]bool
	suspended map[serial]lastWord
	inSeries  map[series]lastWord
}

// A serial names one certification, whatever a copy says of its subject or scheme.
type serial struct{ authority, id string }

func serialOf(c *Certification) serial { return serial{c.Authority.ID, c.ID} }

func newWithdrawals() withdrawals {
	return withdrawals{map[serial]bool{}, map[serial]lastWord{}, map[series]lastWord{}}
}

// note takes in a certification that its authority has signed, if it withdraws
// anything at the time now. A revocation whose date cannot be read holds already.
func (w withdrawals) note(doc *document.Document, now time.Time) {
	status := CertificationStatus(text(doc.At("/status")))
	if status != StatusRevoked && status != StatusSuspended {
		return
	}
	from, err := document.Timestamp(text(doc.At("/revokedAt"))).Value()
	if status == StatusRevoked && err == nil && now.Before(from) {
		return
	}
	// A date that is not even a string would keep the rest from being decoded.
	if undated, err := doc.Edit(map[string]document.Raw{"/revokedAt": nil}); err == nil {
		doc = undated
	}
	c := new(Certification)
	if doc.Decode(c) != nil {
		return
	}
	id, s := serialOf(c), seriesOf(c)
	w.inSeries[s] = w.inSeries[s].with(c)
	if status == StatusRevoked {
		w.revoked[id] = true
	} else {
		w.suspended[id] = w.suspended[id].with(c)
	}
}

// leave returns what the withdrawals leave of c. A suspension is lifted by
// signing anew; a revoked id stays revoked.
func (w withdrawals) leave(c *Certification) Reason {
	switch id := serialOf(c); {
	case w.revoked[id]:
		return Revoked
	case w.suspended[id].follows(c):
		return Suspended
	case w.inSeries[seriesOf(c)].follows(c):
		return Superseded
	}
	return OK
}

// A lastWord is the latest of some withdrawals. Those with no readable issuedAt
// go by their signatures alone, which is another order, so they are kept apart.
type lastWord struct{ dated, undated *Certification }

func (l lastWord) with(c *Certification) lastWord {
	last := &l.dated
	if _, err := c.IssuedAt.Value(); err != nil {
		last = &l.undated
	}
	if !noEarlier(*last, c) {
		*last = c
	}
	return l
}

func (l lastWord) follows(c *Certification) bool {
	return noEarlier(l.dated, c) || noEarlier(l.undated, c)
}

func noEarlier(a, b *Certification) bool {
	return a != nil && cmp.Or(compareTimes(a.IssuedAt, b.IssuedAt), compareTimes(a.Signature.SignedAt, b.Signature.SignedAt)) >= 0
}
