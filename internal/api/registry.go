package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/trust"
)

// A wholeList is a registry or a directory, as one file.
type wholeList[T any] struct {
	Cookwala    string             `json:"cookwala"`
	GeneratedAt document.Timestamp `json:"generatedAt"`
	Registry    string             `json:"registry"`
	Entries     []T                `json:"entries"`
}

type (
	wholeRegistry  wholeList[listing.RegistryEntry]
	wholeDirectory wholeList[listing.DirectoryEntry]
)

func (s *Server) registryRoutes() []route {
	if s.Node.Registry == nil {
		return nil
	}
	routes := slices.Concat(s.entryRoutes(), s.directoryRoutes(), s.proofRoutes(), s.conformanceReportRoutes())
	for i, rt := range routes {
		routes[i].media, routes[i].serve = plainJSON, func(w http.ResponseWriter, c *call) error {
			err := rt.serve(w, c)
			if result, ok := errors.AsType[*registry.ValidationResult](err); ok {
				return reply(w, http.StatusUnprocessableEntity, plainJSON, result)
			} else if denial.Is(err, denial.Unauthorized) {
				w.Header().Set("WWW-Authenticate", `Bearer realm="cookwala"`)
			}
			return err
		}
	}
	return routes
}

func (s *Server) entryRoutes() []route {
	r := s.Node.Registry
	return []route{{
		method: "GET", path: "/.well-known/cookwala.json", name: "getDiscovery", summary: "Read this registry's key and feeds.",
		gives: layout.Discovery{}, serve: answering(http.StatusOK, func(*call) (any, error) {
			return layout.Discovery{
				Cookwala: document.CoreVersion, Name: "Cookwala registry", Versions: []string{"v1"}, Roles: []string{"registry"},
				Keys: []trust.KeyRecord{r.Signer.Record()}, Terms: "A listing endorses nothing. Check each artifact's hash and signature.",
				Endpoints:  layout.Endpoints{Recalls: r.Address + "/v1/recalls"},
				Federation: layout.Federation{Feeds: layout.Feeds{Recalls: r.Address + "/v1/recalls", Registry: r.Address + "/v1/registry.json"}},
			}, nil
		}),
	}, {
		method: "GET", path: "/v1/registry.json", name: "getRegistry", summary: "Read every entry, tombstones included.",
		gives: wholeRegistry{}, serve: answering(http.StatusOK, func(c *call) (any, error) {
			entries, _, err := r.Search(c.Context(), registry.Filter{IncludeDeleted: true})
			return s.whole(entries), err
		}),
	}, {
		method: "GET", path: "/v1/registry/entries", name: "searchEntries", summary: "Search the entries, newest first.",
		gives: []listing.RegistryEntry{}, serve: s.searchEntries, params: []param{
			{in: "query", name: "kind", meaning: "Only entries of this kind."},
			{in: "query", name: "q", meaning: "Words of the name, description or tags; up to 200 characters."},
			{in: "query", name: "status", meaning: "Only entries with this status."},
			{in: "query", name: "include_deleted", meaning: "With true, tombstones too."},
			{in: "query", name: "limit", meaning: "How many to list, from 1 to 500; all if not given."},
			{in: "query", name: "cursor", meaning: "As in the Link header of the page before."},
		},
	}, {
		method: "GET", path: "/v1/registry/entries/{namespace}/{name}", name: "getEntry", summary: "Read every version of a name, tombstones included.",
		gives: []listing.RegistryEntry{}, serve: answering(http.StatusOK, func(c *call) (any, error) { return r.Entry(c.Context(), c.entryName()) }),
	}, {
		method: "POST", path: "/v1/registry/validate", name: "validateEntry", summary: "Check an entry, and store nothing.",
		takes: listing.RegistryEntry{}, gives: registry.ValidationResult{}, serve: answering(http.StatusOK, func(c *call) (any, error) {
			_, entry, err := s.submission(c)
			if err != nil {
				return nil, err
			}
			return r.Validate(c.Context(), c.publisher(), entry)
		}),
	}, {
		method: "POST", path: "/v1/registry/publish", name: "publishEntry", summary: "Publish a version, with its namespace's token. A 422 has the issues.",
		keyed: true, takes: listing.RegistryEntry{}, gives: listing.RegistryEntry{}, status: http.StatusCreated, serve: answering(http.StatusCreated, func(c *call) (any, error) {
			if _, err := r.Grant(c.Context(), c.publisher()); err != nil {
				return nil, err
			}
			doc, entry, err := s.submission(c)
			if err != nil {
				return nil, err
			}
			return s.onceInRegistry(c, doc, func(ctx context.Context) (any, error) { return r.Publish(ctx, c.publisher(), entry) })
		}),
	}, {
		method: "PATCH", path: "/v1/registry/entries/{namespace}/{name}/status", name: "setStatus", summary: "Deprecate, recall or delete, with the namespace's token or the operator's.",
		keyed: true, takes: registry.Move{}, gives: []listing.RegistryEntry{},
		serve: s.keyedInRegistry(http.StatusOK, func(ctx context.Context, c *call, doc *document.Document) (any, error) {
			m, err := registry.ReadMove(doc)
			if err != nil {
				return nil, err
			}
			return r.Move(ctx, c.publisher(), c.entryName(), m)
		}),
	}, {
		method: "GET", path: "/v1/recalls", name: "listRecalls", summary: "List the recalls of entries, oldest first.",
		params: []param{{in: "query", name: "since", meaning: "List only those issued at or after this date and time."}},
		gives:  []execution.Recall{}, serve: answering(http.StatusOK, func(c *call) (any, error) {
			since, err := c.since()
			if err != nil {
				return nil, err
			}
			return r.Recalls(c.Context(), since)
		}),
	}}
}

func (s *Server) directoryRoutes() []route {
	r := s.Node.Registry
	return []route{{
		method: "GET", path: "/v1/directory.json", name: "getDirectory", summary: "Read the organizations that have asked to be listed.",
		gives: wholeDirectory{}, serve: answering(http.StatusOK, func(c *call) (any, error) {
			entries, err := r.Directory(c.Context())
			return s.whole(entries), err
		}),
	}, {
		method: "POST", path: "/v1/directory/validate", name: "validateDirectoryEntry", summary: "Check an organization's entry, and store nothing.",
		takes: listing.DirectoryEntry{}, gives: registry.ValidationResult{}, serve: answering(http.StatusOK, func(c *call) (any, error) {
			doc, err := c.document(smallBody)
			if err != nil {
				return nil, err
			}
			return r.ValidateListing(c.Context(), c.publisher(), doc)
		}),
	}, {
		method: "POST", path: "/v1/directory/publish", name: "publishDirectoryEntry", summary: "List an organization, with its token or a voucher's. A 422 has the issues.",
		keyed: true, takes: listing.DirectoryEntry{}, gives: listing.DirectoryEntry{}, status: http.StatusCreated,
		serve: s.keyedInRegistry(http.StatusCreated, func(ctx context.Context, c *call, doc *document.Document) (any, error) {
			return r.List(ctx, c.publisher(), doc)
		}),
	}}
}

func (c *call) entryName() string { return c.PathValue("namespace") + "/" + c.PathValue("name") }

func (c *call) publisher() registry.Caller {
	return registry.Caller{Operator: c.Role == access.Operator, Token: bearer(c.Request)}
}

func (s *Server) whole(entries []document.Raw) wholeList[document.Raw] {
	return wholeList[document.Raw]{document.CoreVersion, document.TimestampOf(s.Node.Now()), s.Node.Registry.Address, entries}
}

// answering serves what ask returns, as JSON.
func answering(status int, ask func(*call) (any, error)) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		out, err := ask(c)
		if err != nil {
			return err
		}
		return reply(w, status, plainJSON, out)
	}
}

// keyedInRegistry turns a stranger away before the database's lock is taken.
func (s *Server) keyedInRegistry(status int, work func(context.Context, *call, *document.Document) (any, error)) func(http.ResponseWriter, *call) error {
	return answering(status, func(c *call) (any, error) {
		if by := c.publisher(); !by.Operator {
			if _, err := s.Node.Registry.Grant(c.Context(), by); err != nil {
				return nil, err
			}
		}
		doc, err := c.document(smallBody)
		if err != nil {
			return nil, err
		}
		return s.onceInRegistry(c, doc, func(ctx context.Context) (any, error) { return work(ctx, c, doc) })
	})
}

func (s *Server) onceInRegistry(c *call, doc *document.Document, work func(context.Context) (any, error)) (document.Raw, error) {
	key, asked := hashOf(bearer(c.Request), c.Key), hashOf(c.Method, c.URL.Path, string(doc.Canonical()))
	return s.Node.Store.Once(c.Context(), key, asked, s.Node.Now(), func(ctx context.Context) ([]byte, error) {
		out, err := work(ctx)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out, json.Deterministic(true))
	})
}

// submission checks one large entry at a time, since anyone may send one.
func (s *Server) submission(c *call) (*document.Document, *registry.Submission, error) {
	body, err := c.body(registry.LargestSent/3*4 + smallBody)
	if err != nil {
		return nil, nil, err
	}
	if len(body) > smallBody {
		select {
		case s.bench <- struct{}{}:
			defer func() { <-s.bench }()
		case <-c.Context().Done():
			return nil, nil, c.Context().Err()
		}
	}
	doc, err := document.Parse("body", body)
	if err != nil {
		return nil, nil, invalid(err)
	}
	entry, err := registry.Submit(doc)
	return doc, entry, err
}

func (s *Server) searchEntries(w http.ResponseWriter, c *call) error {
	query := c.URL.Query()
	f := registry.Filter{Kind: listing.Kind(query.Get("kind")), Status: listing.Status(query.Get("status")), Text: query.Get("q")}
	if text := query.Get("include_deleted"); text != "" {
		var err error
		if f.IncludeDeleted, err = strconv.ParseBool(text); err != nil {
			return denial.Errorf(denial.Invalid, "include_deleted is true or false")
		}
	}
	cursor, limit, err := c.page()
	if err != nil {
		return err
	}
	if f.Cursor = cursor; query.Get("limit") != "" {
		f.Limit = limit
	}
	entries, next, err := s.Node.Registry.Search(c.Context(), f)
	if err != nil {
		return err
	}
	if next != 0 {
		query.Set("cursor", strconv.FormatInt(next, 10))
		w.Header().Set("Link", fmt.Sprintf(`<%s?%s>; rel="next"`, c.URL.Path, query.Encode()))
	}
	return reply(w, http.StatusOK, plainJSON, entries)
}
