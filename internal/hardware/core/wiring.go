// Package core is a device that speaks the Core API itself: it is handed whole
// recipes, and cooks them under its own kernel. A second hub is such a device.
package core

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/lan"
	"github.com/cookwala/cookwala/internal/plaintext"
)

// Kind is that of this package's wiring files.
const Kind = "core"

// Wiring says where a device is. Its paths are from the wiring file's folder.
type Wiring struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// URL goes up to, and does not include, /v1.
	URL       string `json:"url"`
	TokenFile string `json:"tokenFile,omitzero"`
	// CAFile has the only certificates to trust, in PEM.
	CAFile string `json:"caFile,omitzero"`
	// Hub says that the device is a cookwala hub, which heeds x-hub-vulnerable.
	Hub bool `json:"hub,omitzero"`
}

// connect reads a wiring and the files that it names. It makes no connection.
func connect(doc *document.Document, transport http.RoundTripper) (*Wiring, *client.Client, error) {
	w, err := hardware.DecodeWiring[Wiring](doc)
	if err != nil {
		return nil, nil, err
	}
	problem := func(pointer string, cause any) error { return new(doc.Problem(pointer, fmt.Sprint(cause))) }
	beside := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(filepath.Dir(doc.Name()), path)
	}
	if hwlab.CheckID("", w.ID) != nil {
		return nil, nil, problem("/id", `"id" has to name the device in letters, digits and . _ -, such as "oven"`)
	}
	if w.URL = strings.TrimRight(w.URL, "/"); strings.HasSuffix(w.URL, "/v1") {
		return nil, nil, problem("/url", "leave /v1 off the end of the address")
	}
	if _, err := client.New(w.URL); err != nil {
		return nil, nil, problem("/url", err)
	}

	if transport == nil {
		direct := &http.Transport{IdleConnTimeout: 2 * lookEvery} // no proxy is to see the token
		if w.CAFile != "" {
			if direct.TLSClientConfig, err = lan.TrustingOnly(beside(w.CAFile)); err != nil {
				return nil, nil, problem("/caFile", err)
			}
		}
		transport = direct
	}
	var token string
	if w.TokenFile != "" {
		if token, err = readToken(beside(w.TokenFile)); err != nil {
			return nil, nil, problem("/tokenFile", err)
		}
	}
	// One attempt a call: whether to repeat one depends on what has been sent before.
	c, err := client.New(w.URL, client.WithToken(token), client.WithTransport(transport), client.WithRetryFor(0))
	if err != nil {
		return nil, nil, problem("/tokenFile", err)
	}
	return w, c, nil
}

func readToken(path string) (string, error) {
	text, err := plaintext.ReadFile(path, 8)
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(text)
	if token == "" {
		return "", fmt.Errorf("%s has to hold the device's token and nothing else", path)
	}
	return token, nil
}
