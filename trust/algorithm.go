package trust

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/asn1"
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"

	"github.com/cookwala/cookwala/document"
)

// scalarSize is the length of a P-256 coordinate, and of each half of a signature.
const scalarSize = 32

type publicKey interface {
	verify(message, sig []byte) bool
	// bytes is the form that a KeyRecord holds, compact the shortest form.
	bytes() []byte
	compact() []byte
}

type privateKey interface {
	sign(message []byte) ([]byte, error)
	public() publicKey
	secret() ([]byte, error)
}

func encode(data []byte) string { return base64.RawURLEncoding.EncodeToString(data) }

// decode takes only the spelling that encode gives, so that equal keys are
// equal strings. It returns nil for any other.
func decode(text string) []byte {
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || encode(data) != text {
		return nil
	}
	return data
}

func errAlgorithm(alg document.Algorithm) error {
	return fmt.Errorf("the algorithm %q is neither EdDSA nor ES256", alg)
}

func (r KeyRecord) publicKey() (publicKey, error) { return parsePublic(r.Alg, decode(r.PublicKey)) }

func parsePublic(alg document.Algorithm, data []byte) (publicKey, error) {
	switch alg {
	case document.EdDSA:
		if len(data) != ed25519.PublicKeySize {
			return nil, errors.New("an EdDSA public key is 32 bytes in base64url without padding")
		}
		return edPublic(data), nil
	case document.ES256:
		if x, y := elliptic.UnmarshalCompressed(elliptic.P256(), data); x != nil {
			data = append([]byte{4}, pair(x, y)...)
		}
		key, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), data)
		if err != nil {
			return nil, errors.New("an ES256 public key is a SEC1 point of P-256 in base64url without padding")
		}
		return ecPublic{key}, nil
	}
	return nil, errAlgorithm(alg)
}

func generatePrivate(alg document.Algorithm) (privateKey, error) {
	switch alg {
	case document.EdDSA:
		_, key, err := ed25519.GenerateKey(rand.Reader)
		return edPrivate(key), err
	case document.ES256:
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		return ecPrivate{key}, err
	}
	return nil, errAlgorithm(alg)
}

func parsePrivate(alg document.Algorithm, secret []byte) (privateKey, error) {
	if len(secret) != scalarSize {
		return nil, errors.New("a private key is 32 bytes in base64url without padding")
	}
	switch alg {
	case document.EdDSA:
		return edPrivate(ed25519.NewKeyFromSeed(secret)), nil
	case document.ES256:
		key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), secret)
		return ecPrivate{key}, err
	}
	return nil, errAlgorithm(alg)
}

type edPublic []byte

func (k edPublic) verify(message, sig []byte) bool { return ed25519.Verify(k.bytes(), message, sig) }
func (k edPublic) bytes() []byte                   { return k }
func (k edPublic) compact() []byte                 { return k }

type edPrivate ed25519.PrivateKey

func (k edPrivate) sign(message []byte) ([]byte, error) {
	return ed25519.Sign(ed25519.PrivateKey(k), message), nil
}

func (k edPrivate) public() publicKey       { return edPublic(k[ed25519.SeedSize:]) }
func (k edPrivate) secret() ([]byte, error) { return k[:ed25519.SeedSize], nil }

type ecPublic struct{ key *ecdsa.PublicKey }

func (k ecPublic) verify(message, sig []byte) bool {
	if len(sig) != 2*scalarSize {
		return false
	}
	digest := sha256.Sum256(message)
	return ecdsa.Verify(k.key, digest[:], new(big.Int).SetBytes(sig[:scalarSize]), new(big.Int).SetBytes(sig[scalarSize:]))
}

func (k ecPublic) bytes() []byte {
	point, _ := k.key.Bytes() // the key was parsed or generated, so it is on the curve
	return point
}

func (k ecPublic) compact() []byte {
	point := k.bytes()
	return append([]byte{2 | point[2*scalarSize]&1}, point[1:1+scalarSize]...)
}

type ecPrivate struct{ key *ecdsa.PrivateKey }

// sign follows RFC 6979, so that signing again gives the same bytes, as with EdDSA.
func (k ecPrivate) sign(message []byte) ([]byte, error) {
	digest := sha256.Sum256(message)
	der, err := k.key.Sign(nil, digest[:], crypto.SHA256)
	if err != nil {
		return nil, err
	}
	var sig struct{ R, S *big.Int }
	if _, err := asn1.Unmarshal(der, &sig); err != nil {
		return nil, err
	}
	return pair(sig.R, sig.S), nil
}

func (k ecPrivate) public() publicKey       { return ecPublic{&k.key.PublicKey} }
func (k ecPrivate) secret() ([]byte, error) { return k.key.Bytes() }

// pair writes two numbers side by side, each padded to its full length.
func pair(a, b *big.Int) []byte {
	out := make([]byte, 2*scalarSize)
	a.FillBytes(out[:scalarSize])
	b.FillBytes(out[scalarSize:])
	return out
}
