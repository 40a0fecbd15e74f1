package vectors

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/trust"
)

func verdict(reason trust.Reason) object { return object{"ok": reason == trust.OK, "reason": reason} }

func hash(input *document.Document) (any, error) {
	return object{"canonical": string(input.Content()), "hash": input.Hash()}, nil
}

// rawSignature goes to the primitive that package trust is built on, since a
// Signer signs nothing without a header.
func rawSignature(in struct {
	Seed       string `json:"seed"`
	MessageHex string `json:"messageHex"`
}) (any, error) {
	seed, seedErr := hex.DecodeString(in.Seed)
	message, messageErr := hex.DecodeString(in.MessageHex)
	if seedErr != nil || messageErr != nil || len(seed) != ed25519.SeedSize {
		return nil, errors.New("expected a seed of 32 bytes and a message, both in hexadecimal")
	}
	key := ed25519.NewKeyFromSeed(seed)
	return object{
		"publicKey":    base64.RawURLEncoding.EncodeToString(key.Public().(ed25519.PublicKey)),
		"signatureHex": hex.EncodeToString(ed25519.Sign(key, message)),
	}, nil
}

func signature(in struct {
	Document document.Raw  `json:"document"`
	Keys     trust.Keyring `json:"keys"`
}) (any, error) {
	doc, err := document.Parse("document", in.Document)
	if err != nil {
		return nil, err
	}
	actor, _ := trust.Signatory(doc)
	return verdict(in.Keys.Verify(doc, actor)), nil
}

func disclosure(in trust.Disclosure) (any, error) { return object{"ok": in.Verify()}, nil }

// A reader is whoever judges certifications.
type reader struct {
	Keys        trust.Keyring `json:"keys"`
	Now         time.Time     `json:"now"`
	SubjectHash string        `json:"subjectHash"`
}

func certification(in struct {
	reader
	Certification document.Raw `json:"certification"`
}) (any, error) {
	doc, err := document.Parse("certification", in.Certification)
	if err != nil {
		return nil, err
	}
	return verdict(in.Keys.VerifyCertification(doc, in.SubjectHash, in.Now)), nil
}

func certificationSet(in struct {
	reader
	Certifications []document.Raw `json:"certifications"`
}) (any, error) {
	var docs []*document.Document
	for _, raw := range in.Certifications {
		doc, err := document.Parse("certification", raw)
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	var current []string
	rejected := map[string]trust.Reason{}
	for _, v := range in.Keys.CurrentCertifications(docs, in.SubjectHash, in.Now) {
		if v.Reason == trust.OK {
			current = append(current, v.Certification.ID)
		} else {
			rejected[v.Certification.ID] = v.Reason
		}
	}
	slices.Sort(current)
	return object{"current": current, "rejected": rejected}, nil
}

func ledgerChain(input *document.Document) (any, error) {
	b, err := ledger.Decode(input)
	if err != nil {
		return nil, err
	}
	result := b.Verify(b.Keys) // a vector's keys are the verifier's own
	if len(b.Checkpoints) > 0 {
		return verdict(result.RequireWitness(1).Reason), nil
	}
	output := verdict(result.Reason)
	if result.OK {
		output["head"] = result.Head
	}
	return output, nil
}

func ledgerFork(in struct {
	Checkpoints [2]document.Raw `json:"checkpoints"`
}) (any, error) {
	a, errA := ledger.ReadCheckpoint(in.Checkpoints[0])
	b, errB := ledger.ReadCheckpoint(in.Checkpoints[1])
	if err := errors.Join(errA, errB); err != nil {
		return nil, err
	}
	if a.Contradicts(b) {
		return object{"fork": true, "reason": ledger.ForkDetected}, nil
	}
	return object{"fork": false, "reason": trust.OK}, nil
}
