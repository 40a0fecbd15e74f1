package providertest

import (
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market/markettest"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/courier"
	"github.com/cookwala/cookwala/internal/mission/provider/grocer"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// Handler serves a party's two routes.
func Handler(p *provider.Party) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+wire.AdvertPath, func(w http.ResponseWriter, _ *http.Request) {
		if doc, err := p.Advert(); !failed(w, err) {
			_, _ = w.Write(doc.Canonical()) // the caller may have gone
		}
	})
	mux.HandleFunc("POST "+wire.CallsPath, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(io.LimitReader(r.Body, wire.MostBytes)) // half a call does not parse
		doc, err := document.Parse("the call", body)
		if err != nil {
			failed(w, denial.Errorf(denial.Invalid, "%v", err))
		} else if reply, err := p.Call(r.Context(), doc); !failed(w, err) {
			_ = json.MarshalWrite(w, reply) // the caller may have gone
		}
	})
	return mux
}

func failed(w http.ResponseWriter, err error) bool {
	if err == nil {
		return false
	}
	status := http.StatusServiceUnavailable
	if denial.Is(err, denial.Invalid) {
		status = http.StatusBadRequest
	} else if denial.Is(err, denial.Forbidden) {
		status = http.StatusForbidden
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, map[string]string{"title": http.StatusText(status), "detail": err.Error()}) // the caller may have gone
	return true
}

// A Town has providers on one street and one clock. It is the transport of whoever calls them.
type Town struct {
	markettest.Street
	T   testing.TB
	Now func() time.Time
}

// A Site is a place for one provider, at NAME.example. Its contact is known before it opens, so that others can name it.
type Site struct {
	remote.Contact
	Host   string
	Signer *trust.Signer
	Store  *Memory
	// Party and Handler are set by Open.
	Party   *provider.Party
	Handler http.Handler
	town    *Town
}

// Site makes a key and an empty store.
func (t *Town) Site(name string) *Site {
	t.T.Helper()
	signer, err := trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
	must(t.T, err)
	host := name + ".example"
	return &Site{Contact: remote.Contact{Name: name, URL: "https://" + host, Keys: trust.Keyring{signer.Record()}}, Host: host, Signer: signer, Store: new(Memory), town: t}
}

// Open starts the provider, or starts it again. It fills in the parts of c that are the site's.
func (s *Site) Open(c provider.Config) *Site {
	t := s.town
	t.T.Helper()
	c.Store, c.Signer, c.Now, c.Client = s.Store, s.Signer, t.Now, wire.Client{Transport: t}
	c.Log = cmp.Or(c.Log, slog.New(slog.NewTextHandler(t.T.Output(), nil)))
	party, err := provider.Open(t.T.Context(), c)
	must(t.T, err)
	s.Party, s.Handler = party, Handler(party)
	t.Open(s.Host, s.Handler)
	return s
}

// Grocer returns the role of a shop whose price sheet is some CSV. c needs only its currency.
func (s *Site) Grocer(sheet string, c shop.Config, simulate bool) *grocer.Grocer {
	t := s.town
	t.T.Helper()
	c.Path, c.Address, c.Provider.Name = filepath.Join(t.T.TempDir(), "prices.csv"), s.URL, s.Name
	c.Store, c.Signer, c.Now, c.Log = s.Store, s.Signer, t.Now, slog.New(slog.DiscardHandler)
	must(t.T, os.WriteFile(c.Path, []byte(sheet), 0o600))
	own, err := shop.Open(t.T.Context(), c)
	must(t.T, err)
	return &grocer.Grocer{Shop: own, Store: s.Store, Now: t.Now, Simulate: simulate}
}

// Courier returns the role of one. c needs only its currency.
func (s *Site) Courier(c courier.Courier) *courier.Courier {
	c.Store, c.Signer, c.Now = s.Store, s.Signer, s.town.Now
	return &c
}
