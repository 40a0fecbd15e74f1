package lan

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/datadir"
)

const (
	day = 24 * time.Hour
	// validity is within the 398 days that Apple's devices allow at their strictest.
	validity = 397 * day
	renewal  = 30 * day
	// recheck is how often a running hub looks at its addresses and the date.
	recheck = time.Minute
)

// A Keeper keeps a self-signed certificate in a data folder fit for use. The
// certificate is no authority: a phone that trusts it trusts nothing else by it.
type Keeper struct {
	Dir   string
	Hosts func() ([]string, error)
	Now   func() time.Time
	Log   *slog.Logger

	mu        sync.Mutex
	current   *tls.Certificate
	checkedAt time.Time
}

// Certificate returns the one in the folder, or a new one if that lacks one of
// the hosts or is near its end. Once there is one, it does not fail.
func (k *Keeper) Certificate() (*tls.Certificate, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	now := k.Now()
	if k.current != nil && now.Sub(k.checkedAt).Abs() < recheck {
		return k.current, nil
	}
	k.checkedAt = now
	switch fresh, err := k.refresh(now); {
	case err == nil:
		k.current = fresh
	case k.current == nil:
		return nil, err
	default:
		k.Log.Warn("the certificate could not be renewed", "error", err)
	}
	return k.current, nil
}

func (k *Keeper) refresh(now time.Time) (*tls.Certificate, error) {
	hosts, err := k.Hosts()
	if err != nil {
		return nil, err
	}
	hosts = slices.Concat(hosts, []string{"localhost", "127.0.0.1"})
	certFile, keyFile := filepath.Join(k.Dir, datadir.LANCertificate), filepath.Join(k.Dir, datadir.LANKey)
	if kept, err := tls.LoadX509KeyPair(certFile, keyFile); err == nil && fits(kept.Leaf, hosts, now) {
		return &kept, nil
	}
	key, err := readOrMakeKey(keyFile)
	if err != nil {
		return nil, err
	}
	der, err := issue(key, hosts, now)
	if err != nil {
		return nil, fmt.Errorf("making a certificate for %s: %w", hosts[0], err)
	}
	if err := datadir.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600); err != nil {
		return nil, err
	}
	made, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, err
	}
	k.Log.Info("made a certificate; each browser will ask about it once", "sha256", Fingerprint(&made))
	return &made, nil
}

func fits(c *x509.Certificate, hosts []string, now time.Time) bool {
	uncovered := func(host string) bool { return c.VerifyHostname(withoutZone(host)) != nil }
	return !now.Before(c.NotBefore) && now.Add(renewal).Before(c.NotAfter) && !slices.ContainsFunc(hosts, uncovered)
}

func withoutZone(host string) string {
	host, _, _ = strings.Cut(host, "%")
	return host
}

func issue(key *ecdsa.PrivateKey, hosts []string, now time.Time) ([]byte, error) {
	start := now.Add(-day) // for a phone whose clock is behind
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Cookwala hub"}, NotBefore: start, NotAfter: start.Add(validity),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, BasicConstraintsValid: true,
	}
	for _, host := range slices.Compact(slices.Sorted(slices.Values(hosts))) {
		if addr, err := netip.ParseAddr(host); err == nil {
			template.IPAddresses = append(template.IPAddresses, addr.AsSlice())
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
}

// readOrMakeKey never replaces a key, even one that it cannot read.
func readOrMakeKey(path string) (*ecdsa.PrivateKey, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return makeKey(path)
	} else if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(data); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, ok := parsed.(*ecdsa.PrivateKey); ok {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s is not a key that the hub made; move it away, and the hub makes another", path)
}

func makeKey(path string) (*ecdsa.PrivateKey, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	return key, datadir.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), 0o600)
}

// Fingerprint is a certificate's SHA-256, written as browsers show it.
func Fingerprint(c *tls.Certificate) string {
	return strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(c.Certificate[0])), " ", ":")
}
