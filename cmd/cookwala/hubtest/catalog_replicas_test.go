package hubtest

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/store/storetest"
)

func (i *issuer) serve(flags ...string) *home {
	program, err := build()
	must(i, err)
	args := []string{"catalog", "serve", "--data", i.dir, "--key", i.keyFile, "--token", ownersToken, "--port", "0", "--rate", "0"}
	return &home{process: launch(i, exec.Command(program, append(args, flags...)...)).ready(), dir: i.dir}
}

// publish returns 0 if the server went away before it answered.
func (h *home) publish(doc *document.Document) int {
	req, err := http.NewRequestWithContext(h.Context(), http.MethodPost, h.url+"/v1/recipes", strings.NewReader(string(doc.Bytes())))
	if err != nil {
		return 0
	}
	req.Header.Set("Authorization", "Bearer "+ownersToken)
	resp, err := h.transport.RoundTrip(req)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func TestACatalogMovesToThreeReplicasAndLosesOne(t *testing.T) {
	database, i := storetest.Postgres(t), newIssuer(t)
	alone := i.serve()
	if status := alone.publish(catalogtest.Recipe(t, 0, 1)); status != http.StatusCreated {
		t.Fatalf("publishing gives %d", status)
	}
	before := alone.asOwner("GET /v1/manifest.json", nil)
	alone.kill()
	i.run("migrate", "--database", database)
	replicas := []*home{i.serve("--database", database), i.serve("--database", database), i.serve("--database", database)}
	if after := replicas[0].asOwner("GET /v1/manifest.json", nil); string(after) != string(before) {
		t.Errorf("the manifest was\n%s\nand is now\n%s", before, after)
	}

	var (
		rivals  sync.WaitGroup
		winners atomic.Int64
	)
	for n := range 9 {
		rival, err := catalogtest.Recipe(t, 0, 2).Edit(map[string]document.Raw{"/x-rival": fmt.Append(nil, n)})
		must(t, err)
		rivals.Go(func() {
			if status := replicas[n%3].publish(rival); status == http.StatusCreated {
				winners.Add(1)
			} else if status != http.StatusConflict {
				t.Errorf("a loser gets %d", status)
			}
		})
	}
	if rivals.Wait(); winners.Load() != 1 {
		t.Errorf("%d publishes of one revision won", winners.Load())
	}

	const clients, each = 6, 5
	var (
		load sync.WaitGroup
		done atomic.Int64
	)
	for client := range clients {
		var docs []*document.Document
		for n := range each {
			docs = append(docs, catalogtest.Recipe(t, 1+client*each+n, 1))
		}
		load.Go(func() {
			for _, doc := range docs {
				status := replicas[client%3].publish(doc)
				if status == 0 {
					status = replicas[1].publish(doc)
				}
				if done.Add(1); status/100 != 2 {
					t.Errorf("publishing gives %d", status)
				}
			}
		})
	}
	replicas[0].await("some publishes", func() bool { return done.Load() >= clients })
	replicas[0].kill()
	load.Wait()
	for _, path := range []string{"/v1/manifest.json", "/v1/index/en/0.json"} {
		if a, b := replicas[1].asOwner("GET "+path, nil), replicas[2].asOwner("GET "+path, nil); string(a) != string(b) {
			t.Errorf("two replicas differ at %s", path)
		}
	}
	page := string(replicas[2].asOwner("GET /v1/index/en/0.json", nil))
	for n := range 1 + clients*each {
		if !strings.Contains(page, `"`+catalogtest.ID(n)+`"`) {
			t.Errorf("%s has been lost", catalogtest.ID(n))
		}
	}
}
