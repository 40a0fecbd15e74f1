package cli

import (
	"bufio"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/promisetest"
)

const nodeOperator = "the-operators-secret-for-a-test"

// serverCommands start each kind of server that describes its routes.
var serverCommands = map[string]string{
	"hub":      "hub",
	"rescue":   "rescue serve",
	"catalog":  "catalog serve --key own.key",
	"mirror":   "catalog mirror CATALOG --keys own.pub.json",
	"registry": "registry serve",
	"exchange": "exchange serve --publisher did:web:exchange.example",
	"shop":     "market serve --sheet prices.csv --currency EUR",
	"provider": "provider serve planner --currency EUR",
}

// A network is one server of each kind, by the commands that users give.
type network struct {
	*testing.T
	urls map[string]string
}

func newNetwork(t *testing.T) *network {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	t.Chdir(t.TempDir())
	t.Setenv("COOKWALA_NODE_TOKEN", nodeOperator)
	t.Setenv("COOKWALA_HUB_TOKEN", "")
	n := &network{t, map[string]string{}}
	n.must(os.WriteFile("own.pub.json", []byte(n.run("key new -o own.key")), 0o600))
	n.must(os.WriteFile("prices.csv", []byte("name,size,price,allergens\nrice,1kg,1.00,none\n"), 0o600))
	return n
}

func (n *network) must(err error) {
	n.Helper()
	if err != nil {
		n.Fatal(err)
	}
}

func (n *network) run(line string) string {
	n.Helper()
	var out, complaint strings.Builder
	if code := Run(n.Context(), strings.Fields(line), nil, &out, &complaint); code != 0 {
		n.Fatalf("%s: exit %d: %s", line, code, &complaint)
	}
	return strings.TrimSpace(out.String())
}

// url starts the server of a kind, unless it is running.
func (n *network) url(kind string) string {
	if n.urls[kind] == "" {
		line := serverCommands[kind]
		if strings.Contains(line, "CATALOG") {
			line = strings.Replace(line, "CATALOG", n.url("catalog"), 1)
			n.run(line + " --once --output copy --data " + kind) // so that it has a copy from its first request
		}
		n.urls[kind] = n.serve(line + " --rate 0 --data " + kind)
	}
	return n.urls[kind]
}

func (n *network) serve(line string) (url string) {
	n.Helper()
	said, output := io.Pipe()
	ctx, stop := context.WithCancel(n.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		Run(ctx, strings.Fields(line+" --port 0"), nil, output, output)
		output.Close()
	}()
	n.Cleanup(func() { stop(); <-ended })
	address, heard := regexp.MustCompile(`http://127\.0\.0\.1:\d+`), ""
	for lines := bufio.NewScanner(said); lines.Scan(); heard += lines.Text() + "\n" {
		for _, url := range address.FindAllString(lines.Text(), -1) {
			if url != n.urls["catalog"] { // which a mirror names too
				go func() { _, _ = io.Copy(io.Discard, said) }()
				return url
			}
		}
	}
	n.Fatalf("%s did not come up: %s", line, heard)
	return ""
}

func (n *network) ask(method, url, token, body string) (status int, reply []byte) {
	n.Helper()
	req, err := http.NewRequestWithContext(n.Context(), method, url, strings.NewReader(body))
	n.must(err)
	req.Header.Set("Idempotency-Key", rand.Text())
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := http.DefaultClient.Do(req)
	n.must(err)
	defer resp.Body.Close()
	reply, err = io.ReadAll(resp.Body)
	n.must(err)
	return resp.StatusCode, reply
}

func (n *network) described(url string) (doc promisetest.OpenAPI) {
	n.Helper()
	_, reply := n.ask("GET", url+"/v1/openapi.json", "", "")
	if n.must(json.Unmarshal(reply, &doc)); len(doc.Paths) == 0 {
		n.Fatalf("no routes are described: %s", reply)
	}
	return doc
}
