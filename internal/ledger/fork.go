package ledger

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// A Fork is proof that a sequencer signed two histories of one log.
type Fork struct {
	Sequencer string `json:"sequencer"`
	Log       string `json:"mission"`
	// Seq is the first event that is known to have more than one hash.
	Seq    int      `json:"seq"`
	Hashes []string `json:"hashes"`
}

type (
	logID struct{ sequencer, log string }
	place struct {
		logID
		seq int
	}
	// A claim is an event's or a checkpoint's word that a place has a hash.
	claim struct {
		head       string
		kind, hash string // of what was signed
		signature  *document.Signature
	}
)

// Forks compares the events and checkpoints of any bundles, sound or not, and
// returns at most one fork for each log. Only what a sequencer's trusted key
// signed counts against it, so a forgery blames no one.
func Forks(keys trust.Keyring, bundles ...*Bundle) []Fork {
	first := map[logID]Fork{}
	for p, claims := range claimsOf(keys, bundles) {
		if hashes := signedHeads(keys, p.sequencer, claims); len(hashes) > 1 {
			if known, ok := first[p.logID]; !ok || p.seq < known.Seq {
				first[p.logID] = Fork{p.sequencer, p.log, p.seq, hashes}
			}
		}
	}
	var forks []Fork
	for _, f := range first {
		forks = append(forks, f)
	}
	slices.SortFunc(forks, func(a, b Fork) int {
		return cmp.Or(cmp.Compare(a.Sequencer, b.Sequencer), cmp.Compare(a.Log, b.Log))
	})
	return forks
}

func claimsOf(keys trust.Keyring, bundles []*Bundle) map[place][]claim {
	claims := map[place][]claim{}
	for _, b := range bundles {
		for _, raw := range b.Events {
			if e, hash, err := readEvent(raw); err == nil {
				p := place{logID{keyOf(keys, e.Signature).Owner(), e.Log}, e.Seq}
				claims[p] = append(claims[p], claim{hash, kindEvent, hash, e.Signature})
			}
		}
		for _, raw := range b.Checkpoints {
			if c, err := ReadCheckpoint(raw); err == nil {
				p := place{logID{c.Sequencer, c.Log}, c.Seq}
				claims[p] = append(claims[p], claim{c.Head, kindCheckpoint, c.hash, c.Signature})
			}
		}
	}
	return claims
}

// signedHeads returns the heads that the sequencer really gave one place. Where
// all claims agree it returns none, and is spared their signatures.
func signedHeads(keys trust.Keyring, sequencer string, claims []claim) []string {
	if !slices.ContainsFunc(claims, func(c claim) bool { return c.head != claims[0].head }) {
		return nil
	}
	var heads []string
	for _, c := range claims {
		if keys.VerifyHash(c.signature, c.kind, c.hash, sequencer) == trust.OK {
			heads = append(heads, c.head)
		}
	}
	slices.Sort(heads)
	return slices.Compact(heads)
}
