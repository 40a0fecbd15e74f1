package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hpke"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// An Enclosure is the part of a letter that only its provider can open.
type Enclosure struct {
	// View has the type that the letter's task calls for.
	View document.Raw `json:"view" type:"object"`
	// Credentials are presentations for this provider, with the letter's key as their nonce.
	Credentials []string `json:"credentials,omitzero" maxItems:"4" maxLength:"20000"`
	// ReplyKey seals the answer, so that no carrier can read or make one.
	ReplyKey string `json:"replyKey" is:"base64url" minLength:"43" maxLength:"43"`
}

var text = base64.RawURLEncoding

// ErrSealed is the error for something that was sealed for another key or another letter, or has been changed.
var ErrSealed = errors.New("it does not open with this key")

// A ViewKey is a provider's private X25519 key.
type ViewKey [32]byte

// NewViewKey makes one.
func NewViewKey() (k ViewKey) {
	rand.Read(k[:])
	return k
}

func (k *ViewKey) private() *ecdh.PrivateKey {
	private, _ := ecdh.X25519().NewPrivateKey(k[:]) // any 32 bytes are one
	return private
}

// Public returns the key as an advert has it.
func (k *ViewKey) Public() string { return text.EncodeToString(k.private().PublicKey().Bytes()) }

// binding ties a sealed view or answer to its letter.
func (l *Letter) binding() []byte {
	return fmt.Appendf(nil, "cookwala mission\n%s\n%s\n%s\n%s", l.Mission, l.Holder, l.To, l.Key)
}

// Seal encrypts a view into a letter whose other members are set, by HPKE in
// base mode with X25519, HKDF-SHA256 and AES-128-GCM.
func (l *Letter) Seal(view document.Raw, credentials []string, encryptionKey string) (*Enclosure, error) {
	replyKey := make([]byte, 32)
	rand.Read(replyKey)
	e := &Enclosure{View: view, Credentials: credentials, ReplyKey: text.EncodeToString(replyKey)}
	plain, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	raw, _ := text.DecodeString(encryptionKey)
	public, err := hpke.DHKEM(ecdh.X25519()).NewPublicKey(raw)
	if err != nil {
		return nil, fmt.Errorf("the provider's encryption key: %w", err)
	}
	sealed, err := hpke.Seal(public, hpke.HKDFSHA256(), hpke.AES128GCM(), l.binding(), plain)
	l.View = text.EncodeToString(sealed)
	return e, err
}

// Open decrypts a letter's view.
func (l *Letter) Open(key *ViewKey) (*Enclosure, error) {
	private, err := hpke.NewDHKEMPrivateKey(key.private())
	if err != nil {
		return nil, err
	}
	sealed, _ := text.DecodeString(l.View)
	plain, err := hpke.Open(private, hpke.HKDFSHA256(), hpke.AES128GCM(), l.binding(), sealed)
	if err != nil {
		return nil, fmt.Errorf("the view: %w", ErrSealed)
	}
	e := new(Enclosure)
	return e, Unmarshal("the view", plain, e)
}

func (e *Enclosure) cipher() (cipher.AEAD, error) {
	key, _ := text.DecodeString(e.ReplyKey)
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// SealAnswer encrypts the answer to a letter with AES-256-GCM. The nonce comes first.
func (e *Enclosure) SealAnswer(l *Letter, a Answer) (string, error) {
	aead, err := e.cipher()
	if err != nil {
		return "", err
	}
	plain, err := json.Marshal(a)
	return text.EncodeToString(aead.Seal(nil, nil, plain, l.binding())), err
}

// OpenAnswer decrypts one.
func (e *Enclosure) OpenAnswer(l *Letter, answer string) (a Answer, _ error) {
	aead, err := e.cipher()
	if err != nil {
		return a, err
	}
	sealed, _ := text.DecodeString(answer)
	plain, err := aead.Open(nil, nil, sealed, l.binding())
	if err != nil {
		return a, fmt.Errorf("the answer: %w", ErrSealed)
	}
	err = Unmarshal("the answer", plain, &a)
	return a, err
}
