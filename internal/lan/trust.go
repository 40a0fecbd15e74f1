package lan

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
)

// TrustingOnly is for a client that trusts the certificates in a PEM file, and no others.
func TrustingOnly(path string) (*tls.Config, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(bytes.TrimPrefix(pem, []byte("\uFEFF"))) {
		return nil, fmt.Errorf("%s holds no certificate; give a PEM file with a BEGIN CERTIFICATE line", path)
	}
	return &tls.Config{RootCAs: roots}, nil
}
