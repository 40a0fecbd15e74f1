package lan

import (
	"crypto/tls"

	"github.com/cookwala/cookwala/internal/plaintext/pemfile"
)

// TrustingOnly is for a client that trusts the certificates in a PEM file, and no others.
func TrustingOnly(path string) (*tls.Config, error) {
	roots, err := pemfile.Pool(path)
	if err != nil {
		return nil, err
	}
	return &tls.Config{RootCAs: roots}, nil
}
