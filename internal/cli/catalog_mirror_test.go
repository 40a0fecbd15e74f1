package cli

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

func TestAMirrorRelaysRevisionsCertificationsAndTheDump(t *testing.T) {
	if testing.Short() {
		t.Skip("not about concurrency")
	}
	t.Chdir(t.TempDir())
	t.Setenv("COOKWALA_DATA", "data")
	r, key, id := &remoteRig{T: t}, catalogtest.Key(t), catalogtest.ID(1)
	r.check(key.WriteFile("catalog.key"))
	read := func(dir, path string) []byte {
		data, _ := os.ReadFile(filepath.Join(dir, path)) // nil is an answer
		return data
	}
	edit := func(path, from, to string) {
		r.check(os.WriteFile(filepath.Join("site", path), bytes.ReplaceAll(read("site", path), []byte(from), []byte(to)), 0o600))
	}
	for revision := 1; revision <= 4; revision++ {
		catalogtest.Write(t, "docs", "soup.cookwala.json", catalogtest.Recipe(t, 1, revision))
		if revision == 4 {
			r.run(0, "certify docs/soup.cookwala.json --scheme halal --key catalog.key -o docs/halal.json")
			target := execution.RecallTarget{Ref: id, Hash: catalogtest.Recipe(t, 1, 2).Hash()}
			catalogtest.Write(t, "docs", "recall.json", catalogtest.Recall(t, key, "recall-1", time.Now(), execution.RecallBlock, target))
		}
		r.run(0, "catalog build docs --output site --key catalog.key")
	}
	edit(layout.RevisionPath(id, 3), "onion", "peanut")
	origin := httptest.NewServer(http.FileServer(http.Dir("site")))
	defer origin.Close()
	mirror := "catalog mirror " + origin.URL + " --keys catalog.key"
	r.run(0, mirror+" --once --output copy")

	manifest, err := document.Parse("", read("site", layout.ManifestPath))
	r.check(err)
	list := read("site", layout.AllCertificationsPath)
	certifications, err := document.Parse("", list)
	r.check(err)
	relayed := []string{
		layout.RevisionPath(id, 1), layout.RevisionPath(id, 4), layout.DumpPath(strings.Trim(string(manifest.At("/version")), `"`)),
		layout.AllCertificationsPath, layout.CertificationPath(strings.Trim(string(certifications.At("/0/id")), `"`)),
	}
	for _, path := range relayed {
		if got := read("copy", path); got == nil || !bytes.Equal(got, read("site", path)) {
			t.Errorf("%s is not the origin's: %.80q", path, got)
		}
	}
	edit(layout.AllCertificationsPath, "halal", "kosher")
	r.run(0, mirror+" --once --output copy", "has been edited")
	if !bytes.Equal(read("copy", layout.AllCertificationsPath), list) {
		t.Error("an edited certification was relayed")
	}

	ctx, stop := context.WithCancel(t.Context())
	said, stdout := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stdout.Close()
		Run(ctx, strings.Fields(mirror+" --port 0"), nil, stdout, io.Discard)
	}()
	defer func() { stop(); <-ended }()
	line, _ := bufio.NewReader(said).ReadString('\n')
	said.Close()
	answers := func(path string, status int, want []byte) {
		t.Helper()
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, regexp.MustCompile(`http://[\d.:]+`).FindString(line)+path, nil)
		r.check(err)
		reply, err := http.DefaultClient.Do(request)
		r.check(err)
		defer reply.Body.Close()
		if got, err := io.ReadAll(reply.Body); err != nil || reply.StatusCode != status || !bytes.Contains(got, want) {
			t.Errorf("%s: %s, %.200q (%v)", path, reply.Status, got, err)
		}
	}
	for _, path := range relayed {
		answers(path, http.StatusOK, read("copy", path))
	}
	answers(layout.RevisionPath(id, 2), http.StatusGone, nil)
	answers(layout.RevisionPath(id, 3), http.StatusNotFound, nil)
	answers(layout.CertificationsPath+"?scheme=halal", http.StatusOK, []byte("halal"))
	answers(layout.CertificationsPath+"?scheme=vegan", http.StatusOK, []byte("[]"))
}
