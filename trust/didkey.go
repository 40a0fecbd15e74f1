package trust

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
)

const (
	didKeyPrefix = "did:key:"

	// sinceEver is the validFrom of a key whose source gives none.
	sinceEver document.Timestamp = "1970-01-01T00:00:00Z"
)

// codecs holds the multicodec prefixes ed25519-pub and p256-pub.
var codecs = map[document.Algorithm][]byte{document.EdDSA: {0xed, 0x01}, document.ES256: {0x80, 0x24}}

// ParseDIDKey returns the record of the key that a did:key spells. Anyone can
// make a did:key, so having its record is no reason to trust it.
func ParseDIDKey(did string) (KeyRecord, error) {
	id, name, _ := strings.Cut(did, "#")
	text, ok := strings.CutPrefix(id, didKeyPrefix)
	if !ok {
		return KeyRecord{}, fmt.Errorf("%q does not start with %s", did, didKeyPrefix)
	}
	alg, key, err := parseMultikey(text)
	if err != nil {
		return KeyRecord{}, fmt.Errorf("%.80s: %w", did, err)
	}
	if name == "" {
		name = text
	}
	return KeyRecord{Kid: id + "#" + name, Alg: alg, PublicKey: encode(key.bytes()), Actor: id, ValidFrom: sinceEver}, nil
}

// kidFits reports whether the kid, if it is a did:key, spells the record's key.
func (r KeyRecord) kidFits() bool {
	if !strings.HasPrefix(r.Kid, didKeyPrefix) {
		return true
	}
	spelled, err := ParseDIDKey(r.Kid)
	return err == nil && r.SameKey(spelled)
}

const base58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"

// multikey writes a key with its codec in multibase base58. No codec starts
// with a zero byte, so the bytes can be treated as one number.
func multikey(alg document.Algorithm, key publicKey) string {
	n := new(big.Int).SetBytes(slices.Concat(codecs[alg], key.compact()))
	var text []byte
	for base, digit := big.NewInt(58), new(big.Int); n.Sign() > 0; {
		n.DivMod(n, base, digit)
		text = append(text, base58[digit.Int64()])
	}
	slices.Reverse(text)
	return "z" + string(text)
}

var errMultikey = errors.New("expected an Ed25519 key (z6Mk…) or a P-256 key (zDn…); check that it was copied whole")

func parseMultikey(text string) (document.Algorithm, publicKey, error) {
	const longest = 64 // decoding is quadratic, and both kinds of key are shorter
	if len(text) > longest {
		return "", nil, errMultikey
	}
	n := new(big.Int)
	for _, c := range strings.TrimPrefix(text, "z") {
		n.Mul(n, big.NewInt(58)).Add(n, big.NewInt(int64(strings.IndexRune(base58, c))))
	}
	for alg, codec := range codecs {
		data, ok := bytes.CutPrefix(n.Bytes(), codec)
		// Writing the key out again shuts out stray characters and second spellings.
		if key, err := parsePublic(alg, data); ok && err == nil && multikey(alg, key) == text {
			return alg, key, nil
		}
	}
	return "", nil, errMultikey
}
