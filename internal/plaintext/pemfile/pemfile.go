// Package pemfile reads certificates and their keys as people save them: with a
// byte-order mark, in UTF-16, or indented as they were pasted.
package pemfile

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"strings"

	"github.com/cookwala/cookwala/internal/plaintext"
)

// largestKiB leaves room for a system's whole list of authorities, in UTF-16.
const largestKiB = 4 << 10

// Pool returns the certificates in a file, of which there is at least one.
func Pool(path string) (*x509.CertPool, error) {
	blocks, err := Read(path, largestKiB)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(blocks) {
		return nil, fmt.Errorf("%s holds no certificate; give a PEM file with a BEGIN CERTIFICATE line", path)
	}
	return pool, nil
}

// KeyPair is like [tls.LoadX509KeyPair].
func KeyPair(certFile, keyFile string) (tls.Certificate, error) {
	chain, err := Read(certFile, largestKiB)
	if err != nil {
		return tls.Certificate{}, err
	}
	key, err := Read(keyFile, largestKiB)
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(chain, key)
}

// Read trims each line, because encoding/pem silently passes over a block with
// anything before its BEGIN. Files that were joined can each bring a mark.
func Read(path string, limitKiB int) ([]byte, error) {
	text, err := plaintext.ReadFile(path, limitKiB)
	if err != nil {
		return nil, err
	}
	var blocks []byte
	for line := range strings.Lines(text) {
		blocks = append(append(blocks, strings.Trim(line, " \t\n\u00A0\uFEFF\x1A")...), '\n')
	}
	return blocks, nil
}
