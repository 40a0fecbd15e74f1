// Package didweb fetches the keys that a did:web publishes. Call it only for a
// DID that the operator has named, never for one found in a document.
package didweb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// Prefix starts every did:web.
const Prefix = "did:web:"

const (
	timeout      = 10 * time.Second
	maxSize      = 256 << 10
	maxRedirects = 3
)

// syntax leaves no way to spell a user name, a query or a ".." segment.
var syntax = regexp.MustCompile(`^did:web:([A-Za-z0-9][A-Za-z0-9.-]*)(?:%3[Aa](\d{1,5}))?((?::[\w~-][\w.~-]*)*)$`)

// URL returns where the document of a DID is published. A "#name" is ignored.
func URL(did string) (string, error) {
	did, _, _ = strings.Cut(did, "#")
	match := syntax.FindStringSubmatch(did)
	if match == nil {
		return "", fmt.Errorf("%.100q is not a DID such as did:web:example.org or did:web:example.org%%3A8443:kitchen", did)
	}
	host, port, path := match[1], match[2], strings.ReplaceAll(match[3], ":", "/")
	if port != "" {
		host += ":" + port
	}
	if path == "" {
		path = "/.well-known"
	}
	return "https://" + host + path + "/did.json", nil
}

// Fetch returns the signing keys of a DID or, if it ends in "#name", that one
// key. A nil transport is the default one.
func Fetch(ctx context.Context, transport http.RoundTripper, did string) (trust.Keyring, error) {
	url, err := URL(did)
	if err != nil {
		return nil, err
	}
	data, err := get(ctx, transport, url)
	if err != nil {
		return nil, fmt.Errorf("cannot fetch the keys of %s: %w", did, err)
	}
	doc, err := document.Parse(url, data)
	if err != nil {
		return nil, err
	}
	id, name, _ := strings.Cut(did, "#")
	keys, err := trust.DecodeKeyring(doc)
	if err != nil {
		return nil, err
	}
	// A host speaks for its own DID, and cannot say whom else its keys sign for
	// or what they are trusted with.
	if slices.ContainsFunc(keys, func(r trust.KeyRecord) bool {
		return r.Owner() != id || !strings.HasPrefix(r.Kid, id+"#") || r.Purposes() != nil
	}) {
		return nil, fmt.Errorf("%s is not the DID document of %s", url, id)
	}
	keys = slices.DeleteFunc(keys, func(r trust.KeyRecord) bool { return name != "" && r.Kid != did })
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s has no signing key %s", url, did)
	}
	return keys, nil
}

func get(ctx context.Context, transport http.RoundTripper, url string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/did+json, application/json")
	client := http.Client{Transport: transport, Timeout: timeout, CheckRedirect: stayOnHost}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered with the status %d", url, resp.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxSize+1))
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d KiB", url, maxSize>>10)
	}
	return data, err
}

func stayOnHost(next *http.Request, via []*http.Request) error {
	switch {
	case next.URL.Scheme != "https" || !strings.EqualFold(next.URL.Host, via[0].URL.Host):
		return errors.New("a redirect away from the DID's own https host is not followed")
	case len(via) > maxRedirects:
		return fmt.Errorf("more than the limit of %d redirects", maxRedirects)
	}
	return nil
}
