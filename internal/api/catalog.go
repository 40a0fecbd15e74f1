package api

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

func (s *Server) catalogRoutes() []route {
	if s.Node.Catalog == nil {
		return nil
	}
	return slices.Concat(s.layoutRoutes(), s.publishingRoutes(), s.incidentRoutes(), s.patchRoutes(), s.catalogSearchRoutes())
}

// layoutRoutes are what a static site has too. A {file} has the ending that the layout gives it.
func (s *Server) layoutRoutes() []route {
	shelf := s.Node.Catalog
	dataFile := func(c *call) ([]byte, error) {
		files, err := catalog.DataFiles()
		if err == nil && files[c.URL.Path] == nil {
			return nil, errNoFile
		}
		return files[c.URL.Path], err
	}
	return []route{{
		method: "GET", path: layout.DiscoveryPath, name: "getDiscovery", summary: "Read who this catalog is, its keys and its endpoints.",
		gives: layout.Discovery{}, media: plainJSON, serve: tagged(plainJSON, func(c *call) ([]byte, error) { return shelf.Discovery(c.Context()) }),
	}, {
		method: "GET", path: layout.ManifestPath, name: "getManifest", summary: "Read the signed manifest of the latest version.",
		gives: layout.Manifest{}, media: plainJSON, serve: tagged(plainJSON, func(c *call) ([]byte, error) { return shelf.Manifest(c.Context()) }),
	}, {
		method: "GET", path: "/v1/index/{lang}/{file}", name: "getPage", summary: "Read a page of the index, such as 0.json.",
		gives: layout.Page{}, media: plainJSON, serve: tagged(plainJSON, func(c *call) ([]byte, error) {
			lang, page, _ := layout.ParsePagePath(c.URL.Path) // the index has no language ""
			return shelf.Page(c.Context(), lang, page)
		}),
	}, {
		method: "GET", path: "/v1/recipes/{file}", name: "getRecipe", summary: "Read a recipe as ID.cookwala.json; 410 if it is withdrawn or blocked.",
		gives: recipe.Recipe{}, serve: tagged(cookwalaJSON, func(c *call) ([]byte, error) { return shelf.Recipe(c.Context(), c.stem(".cookwala.json"), 0) }),
	}, {
		method: "GET", path: "/v1/recipes/{id}/revisions/{file}", name: "getRevision", summary: "Read one revision, such as 1.cookwala.json.",
		gives: recipe.Recipe{}, serve: tagged(cookwalaJSON, func(c *call) ([]byte, error) {
			n, err := strconv.Atoi(c.stem(".cookwala.json"))
			if err != nil || n < 1 {
				return nil, errNoFile
			}
			return shelf.Recipe(c.Context(), c.PathValue("id"), n)
		}),
	}, {
		method: "GET", path: "/v1/changes/{file}", name: "getChanges", summary: "Read what has changed since a version, as VERSION.json.",
		gives: layout.Changes{}, media: plainJSON, serve: tagged(plainJSON, func(c *call) ([]byte, error) {
			return encoded(shelf.Changes(c.Context(), c.stem(".json")))
		}),
	}, {
		method: "GET", path: "/v1/dumps/{file}", name: "getDump", summary: "Read every recipe, as cookwala-all-VERSION.ndjson.gz.",
		gives: "", media: gzipped, serve: s.dump,
	}, {
		method: "GET", path: layout.RecallsPath, name: "listRecalls", summary: "List the recalls, oldest first.",
		params: []param{{in: "query", name: "since", meaning: "List only those issued at or after this date and time."}},
		gives:  []execution.Recall{}, serve: tagged(cookwalaJSON, func(c *call) ([]byte, error) {
			since, err := c.since()
			if err != nil {
				return nil, err
			}
			return shelf.Recalls(c.Context(), since)
		}),
	}, {
		method: "GET", path: layout.CertificationsPath, name: "listCertifications", summary: "List certifications, in force or not.",
		gives: []trust.Certification{}, serve: tagged(cookwalaJSON, s.certifications), params: certificationFilters,
	}, {
		method: "GET", path: layout.CertificationsPath + "/{file}", name: "getCertification", summary: "Read a certification as ID.json, or all as index.json.",
		gives: trust.Certification{}, serve: tagged(cookwalaJSON, func(c *call) ([]byte, error) {
			if c.URL.Path == layout.AllCertificationsPath {
				return s.certifications(c)
			}
			return shelf.Certification(c.Context(), c.stem(".json"))
		}),
	}, {
		method: "GET", path: "/v1/schemas/{file}", name: "getSchema", summary: "Read a schema, such as recipe.schema.json.",
		gives: document.Raw{}, media: plainJSON, serve: tagged(plainJSON, dataFile),
	}, {
		method: "GET", path: "/v1/vocab/{file}", name: "getVocabulary", summary: "Read a vocabulary: ops.json or incidents.json.",
		gives: vocabulary{}, media: plainJSON, serve: tagged(plainJSON, dataFile),
	}}
}

var errNoFile = denial.Errorf(denial.NotFound, "this catalog has no such file")

// stem returns the path's file without its ending, or "" if it has another.
func (c *call) stem(ending string) string {
	if stem, ok := strings.CutSuffix(c.PathValue("file"), ending); ok {
		return stem
	}
	return ""
}

func encoded[T any](v T, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return json.Marshal(v, json.Deterministic(true))
}

// tagged serves bytes under their hash as the ETag, which is so the same at every replica.
func tagged(media string, read func(*call) ([]byte, error)) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		data, err := read(c)
		if err != nil || isUnchanged(w, c, layout.HashBytes(data)) {
			return err
		}
		return send(w, http.StatusOK, media, data)
	}
}

// isUnchanged sets the ETag, and answers 304 if the caller has that. Caches have to
// ask each time, since anything may be recalled.
func isUnchanged(w http.ResponseWriter, c *call, tag string) bool {
	w.Header().Set("ETag", strconv.Quote(tag))
	w.Header().Set("Cache-Control", "no-cache")
	held := c.Header.Get("If-None-Match")
	if held != "*" && !strings.Contains(held, strconv.Quote(tag)) {
		return false
	}
	w.WriteHeader(http.StatusNotModified)
	return true
}

var certificationFilters = []param{
	{in: "query", name: "subjectHash", meaning: "Only of the document with this hash."},
	{in: "query", name: "subject", meaning: "Only of the subject with this ref."},
	{in: "query", name: "scheme", meaning: "Only under this scheme."},
	{in: "query", name: "authority", meaning: "Only by the authority with this id."},
}

func (s *Server) certifications(c *call) ([]byte, error) {
	q := c.URL.Query()
	return encoded(s.Node.Catalog.Certifications(c.Context(), catalog.CertificationFilter{
		Subject: q.Get("subject"), SubjectHash: q.Get("subjectHash"), Scheme: q.Get("scheme"), Authority: q.Get("authority"),
	}))
}

const gzipped = "application/gzip"

func (s *Server) dump(w http.ResponseWriter, c *call) error {
	version, begun := strings.TrimPrefix(c.stem(".ndjson.gz"), "cookwala-all-"), false
	err := s.Node.Catalog.Dump(c.Context(), version, func() io.Writer {
		if isUnchanged(w, c, "dump-"+version) {
			return nil
		}
		w.Header().Set("Content-Type", gzipped)
		if begun = true; c.Method == http.MethodHead {
			return nil
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(15 * time.Minute)) // if that fails, the usual one holds
		return w
	})
	if err != nil && begun {
		s.Log.Debug("a dump was cut short", "error", err)
		panic(http.ErrAbortHandler) // so that no cache takes it for whole
	}
	return err
}

// largestPublication is the limit on a body of recipes, in bytes.
const largestPublication = 8 << 20

func (s *Server) publishingRoutes() []route {
	shelf, witness := s.Node.Catalog, s.Node.Witness().Handler(s.Log)
	countersign := func(w http.ResponseWriter, c *call) error { witness.ServeHTTP(w, c.Request); return nil }
	take := func(add func(*call, *document.Document) error) func(http.ResponseWriter, *call) error {
		return func(w http.ResponseWriter, c *call) error {
			doc, err := c.document(smallBody)
			if err == nil {
				err = add(c, doc)
			}
			if err != nil {
				return err
			}
			return reply(w, http.StatusAccepted, cookwalaJSON, received{true})
		}
	}
	return []route{{
		method: "POST", path: "/v1/recipes", name: "publishRecipes", summary: "Publish a recipe or an array of up to 500, all or none; 201 if any is new.",
		who: operators, takes: []recipe.Recipe{}, gives: []catalog.Published{}, status: http.StatusCreated, otherStatus: http.StatusOK, serve: s.publishRecipes,
	}, {
		method: "DELETE", path: "/v1/recipes/{file}", name: "withdrawRecipe", summary: "Withdraw the recipe ID.cookwala.json, with all its revisions.",
		params: []param{{in: "query", name: "reason", meaning: "withdrawn, which is the default, rights or duplicate."}},
		who:    operators, status: http.StatusNoContent, serve: func(w http.ResponseWriter, c *call) error {
			err := shelf.Withdraw(c.Context(), c.stem(".cookwala.json"), cmp.Or(layout.Removal(c.URL.Query().Get("reason")), layout.Withdrawn))
			if err == nil {
				w.WriteHeader(http.StatusNoContent)
			}
			return err
		},
	}, {
		method: "POST", path: layout.RecallsPath, name: "addRecall", summary: "Add to the feed a recall that this catalog or a trusted issuer has signed.",
		takes: execution.Recall{}, gives: received{}, status: http.StatusAccepted,
		serve: take(func(c *call, doc *document.Document) error { return shelf.AddRecall(c.Context(), doc) }),
	}, {
		method: "POST", path: layout.CertificationsPath, name: "addCertification", summary: "Publish a certification that this catalog or a trusted authority has signed.",
		who: operators, takes: trust.Certification{}, gives: received{}, status: http.StatusAccepted,
		serve: take(func(c *call, doc *document.Document) error { return shelf.AddCertification(c.Context(), doc) }),
	}, {
		method: "POST", path: catalog.WitnessPath, name: "witness", summary: "Have the last checkpoint of a ledger countersigned.",
		takes: document.Raw{}, gives: document.Raw{}, media: plainJSON, serve: countersign,
	}, {
		method: "POST", path: "/", name: "witnessAtRoot", summary: "The same, for a hub that was given the catalog's own address as its witness.",
		takes: document.Raw{}, gives: document.Raw{}, media: plainJSON, serve: countersign,
	}, {
		method: "GET", path: catalog.WitnessPath + "/{file}", name: "getEvidence", summary: "Read the evidence of a conflicting history, by the name that the log gives.",
		who: operators, gives: document.Raw{}, media: plainJSON, serve: tagged(plainJSON, func(c *call) ([]byte, error) {
			data, err := s.Node.Store.Witnessed(c.Context(), document.Printable(c.PathValue("file")))
			if data == nil && err == nil {
				return nil, errNoFile
			}
			return data, err
		}),
	}}
}

func (s *Server) publishRecipes(w http.ResponseWriter, c *call) error {
	body, err := c.document(largestPublication)
	if err != nil {
		return err
	}
	docs := []*document.Document{body}
	if whole := body.At(""); whole.Kind() == '[' {
		var items []document.Raw
		if err := json.Unmarshal(whole, &items); err != nil {
			return invalid(err)
		}
		docs = make([]*document.Document, min(len(items), catalog.MostAtOnce+1)) // one more is enough to be refused
		for i := range docs {
			if docs[i], err = document.Parse("recipe "+strconv.Itoa(i+1), items[i]); err != nil {
				return invalid(err)
			}
		}
	}
	published, err := s.Node.Catalog.Publish(c.Context(), docs...)
	if err != nil {
		return err
	} else if slices.ContainsFunc(published, func(p catalog.Published) bool { return p.New }) {
		return reply(w, http.StatusCreated, cookwalaJSON, published)
	}
	return reply(w, http.StatusOK, cookwalaJSON, published)
}
