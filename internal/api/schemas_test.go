package api_test

import (
	"bytes"
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/standardtest"
)

// Every reply in these tests is held to the hub's own OpenAPI document and, if
// the standard's data is at hand, to the published schemas.
var (
	loadOnce  sync.Once
	described struct {
		Paths map[string]map[string]operation `json:"paths"`
	}
	routeOf   = http.NewServeMux()
	own       = jsonschema.NewCompiler()
	ownMu     sync.Mutex
	published = map[string]func([]byte) error{}
)

type operation struct {
	ID        string `json:"operationId"`
	Responses map[string]struct {
		Content object `json:"content"`
	} `json:"responses"`
}

// optional turns a skip into a note. In CI the standard's absence stays fatal.
type optional struct{ testing.TB }

func (o optional) Skipf(format string, args ...any) { o.Logf(format, args...) }

func loadSchemas(t *testing.T) {
	loadOnce.Do(func() {
		k := &kitchen{T: t}
		h, err := app.OpenHub(t.Context(), app.HubConfig{Data: t.TempDir()})
		k.must(err)
		defer h.Close(t.Context())
		gate, err := access.NewGate(t.Context(), h.Store, "", true, h.Now)
		k.must(err)
		w := httptest.NewRecorder()
		api.New(api.Config{Hub: h.Hub, Household: h, Gate: gate, Log: h.Log}).ServeHTTP(w, k.request("GET /v1/openapi.json", nil))

		tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(w.Body.Bytes()))
		own.AssertFormat()
		k.must(cmp.Or(err, json.Unmarshal(w.Body.Bytes(), &described), own.AddResource("mem://openapi", tree)))
		for path, methods := range described.Paths {
			for method := range methods {
				routeOf.Handle(strings.ToUpper(method)+" "+path+exactRoot(path), http.NotFoundHandler())
			}
		}

		if _, err := os.Stat(standardtest.Path(optional{t})); err != nil {
			return
		}
		for _, kind := range []string{"ExecutionStatus", "ExecutionLog", "SafetyLimits", "Recall", "IncidentReport"} {
			published[kind] = standardtest.Schema(t, "core.schema.json#/$defs/"+kind)
		}
		for member, ref := range map[string]string{
			"specversion": "event.schema.json", "capabilities": "capabilities.schema.json", "publicKey": "common.schema.json#/$defs/KeyRecord",
			"x-summaries": "mission.schema.json", "prev": "mission.schema.json#/$defs/MissionEvent", "sequencer": "mission.schema.json#/$defs/Checkpoint",
		} {
			published[member] = standardtest.Schema(t, ref)
		}
	})
}

func exactRoot(path string) string {
	if path == "/" {
		return "{$}"
	}
	return ""
}

func (k *kitchen) checkReply(req *http.Request, r reply) {
	k.Helper()
	media := r.Get("Content-Type")
	_, pattern := routeOf.Handler(req)
	if pattern == "" || !strings.HasSuffix(media, "json") {
		return
	}
	method, path, _ := strings.Cut(strings.TrimSuffix(pattern, "{$}"), " ")
	method, code := strings.ToLower(method), strconv.Itoa(r.code)
	if _, listed := described.Paths[path][method].Responses[code]; !listed {
		code = "default"
	}
	ownMu.Lock()
	schema, err := own.Compile("mem://openapi#" + strings.NewReplacer("{", "%7B", "}", "%7D").Replace(document.Pointer("paths", path, method, "responses", code, "content", media, "schema")))
	ownMu.Unlock()
	k.must(err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(r.body))
	if err = cmp.Or(err, schema.Validate(value)); err != nil {
		k.Errorf("%s is not as the OpenAPI document says: %v", pattern, err)
	}
	if path != "/v1/openapi.json" {
		k.checkPublished(into[any](r))
	}
}

// checkPublished finds the standard's documents wherever they are in a value.
func (k *kitchen) checkPublished(value any) {
	k.Helper()
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			k.checkPublished(item)
		}
	case object:
		for name, member := range value {
			if kind, _ := member.(string); name == "kind" {
				name = kind
			}
			if check := published[name]; check != nil && value["headSeq"] == nil { // a Mission's eventLog has a sequencer too
				data, _ := document.Marshal(value)
				if err := check(data); err != nil {
					k.Errorf("%s fails its published schema: %v", data, err)
				}
			}
			k.checkPublished(member)
		}
	}
}
