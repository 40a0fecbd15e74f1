package cli

import (
	"bufio"
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

const wireToken = "a-token-for-the-wire-suite"

// A wireRig is our own hub, run from a folder of the test's.
type wireRig struct {
	*testing.T
	hub *url.URL
}

func newWireRig(t *testing.T) *wireRig {
	t.Chdir(t.TempDir())
	t.Setenv("COOKWALA_DATA", "data")
	t.Setenv("COOKWALA_HUB_TOKEN", wireToken)

	out, w := io.Pipe()
	ended := make(chan int, 1)
	go func() {
		ended <- Run(t.Context(), []string{"hub", "--port", "0"}, nil, w, io.Discard)
		w.Close()
	}()
	t.Cleanup(func() { <-ended })
	line, _ := bufio.NewReader(out).ReadString('\n')
	out.Close() // or the hub would wait to write its next line
	hub, err := url.Parse(regexp.MustCompile(`http://[0-9.:]+`).FindString(line))
	if err != nil || hub.Host == "" {
		t.Fatalf("the hub said %q", line)
	}
	return &wireRig{t, hub}
}

// run returns all that a command printed, which must match each pattern.
func (r *wireRig) run(ctx context.Context, code int, line string, patterns ...string) string {
	r.Helper()
	var out strings.Builder
	if got := Run(ctx, strings.Fields(line), nil, &out, &out); got != code {
		r.Fatalf("%s: exit code %d, want %d\n%s", line, got, code, &out)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(out.String()) {
			r.Errorf("%s: no match for %s in\n%s", line, pattern, &out)
		}
	}
	return out.String()
}

func (r *wireRig) write(name, text string) {
	r.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		r.Fatal(err)
	}
}

func (r *wireRig) call(method, path, key, body string) string {
	r.Helper()
	req, _ := http.NewRequestWithContext(r.Context(), method, r.hub.String()+path, strings.NewReader(body))
	req.Header = http.Header{"Authorization": {"Bearer " + wireToken}, "Content-Type": {"application/json"}, "Idempotency-Key": {key}}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		r.Fatal(err)
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode/100 != 2 {
		r.Fatalf("%s %s: %s %s %v", method, path, resp.Status, reply, err)
	}
	return string(reply)
}

// states counts the hub's executions by state.
func (r *wireRig) states() map[string]int {
	r.Helper()
	states := map[string]int{}
	for _, match := range regexp.MustCompile(`"state": ?"(\w+)",\s*"seq"`).FindAllStringSubmatch(r.call("GET", "/v1/executions?limit=100", "", ""), -1) {
		states[match[1]]++
	}
	return states
}

// behind returns a server that passes on to the hub what intercept has not answered.
func (r *wireRig) behind(intercept func(http.ResponseWriter, *http.Request) bool) *httptest.Server {
	quiet := log.New(io.Discard, "", 0)
	proxy := &httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) { p.SetURL(r.hub) }, ErrorLog: quiet}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if !intercept(w, req) {
			proxy.ServeHTTP(w, req)
		}
	}))
	server.Config.ErrorLog = quiet
	r.Cleanup(server.Close)
	return server
}

func TestWireSuitePassesOnTheHub(t *testing.T) {
	r, ctx := newWireRig(t), t.Context()
	r.run(ctx, 0, "key new --actor org:maker -o maker.key")
	r.write("maker.json", r.run(ctx, 0, "key show maker.key"))
	suite := "conformance --endpoint " + r.hub.String()

	r.run(ctx, 1, suite+" --report report.json --key maker.key", `failed 0, .*skipped \d\d`, `skipped \(needs --allow-start\)`, "no report was written")
	if states := r.states(); len(states) != 1 || states["refused"] == 0 {
		t.Errorf("without --allow-start, the hub has the executions %v", states)
	}
	r.run(ctx, 0, suite+" --allow-start --recipe poached-eggs --report report.json --key maker.key", "Ordering poached-eggs", "leave out .*: wire-optional")
	r.run(ctx, 0, "conformance --verify-report report.json --keys maker.json --json", `"vectorsCompared": true`)

	r.run(ctx, 0, "key trust maker.json --for recalls")
	for _, day := range []string{"2026-03-05", "2026-01-05"} {
		r.write("recall.json", fmt.Sprintf(`{"core": "0.2.0", "kind": "Recall", "id": "rc-%s", "issuedAt": "%[1]sT10:00:00Z", "issuer": "org:maker",
			"targets": [{"ref": "old-soup", "allRevisions": true}], "severity": "low", "reason": "quality", "action": "block"}`, day))
		r.call("POST", "/v1/recalls", day, r.run(ctx, 0, "sign recall.json --key maker.key"))
	}
	t.Setenv("COOKWALA_HUB_TOKEN", "")
	r.run(ctx, 1, suite, `^cookwala: .* asks for a token.*\n$`)
	r.run(ctx, 0, suite+" --token "+wireToken+" --allow-start --report report.json --key maker.key", `total 90, passed 90, failed 0, unsupported 0\n`)
	r.run(ctx, 0, "conformance --verify-report report.json --keys maker.json", `^ok: .* claims executor .*\n$`)
}

func TestWireReportIsHeldToTheSuite(t *testing.T) {
	t.Chdir(t.TempDir())
	r, ctx := &wireRig{T: t}, t.Context()
	r.write("maker.json", r.run(ctx, 0, "key new --actor org:maker -o maker.key"))
	for _, suite := range []string{"wire", "wire/part"} {
		r.write("report.json", fmt.Sprintf(`{"profile": "0.1.0", "kind": "ConformanceReport", "id": "report-1", "core": "0.2.1", "claim": "executor",
			"subject": {"name": "hob"}, "suites": [{"suite": %q, "total": 1, "passed": 1}], "vectorsHash": "sha256:%064d", "hash": "sha256:%064[2]d",
			"tool": {"name": "cookwala", "version": "v0.0.1"}, "date": "2026-10-04", "status": "self_declared"}`, suite, 0))
		r.run(ctx, 0, "sign report.json --key maker.key -o report.json")
		r.run(ctx, 1, "conformance --verify-report report.json --keys maker.json", `^report.json:.*another version of the wire suite.*cookwala v0.0.1.*\n$`)
	}
}

func TestWireSuiteShowsAFailureOverTLS(t *testing.T) {
	r, ctx := newWireRig(t), t.Context()
	server := r.behind(func(w http.ResponseWriter, req *http.Request) bool {
		closed := req.URL.Path == "/v1/safety-limits" && req.Header.Get("Authorization") == ""
		if closed {
			http.Error(w, "log in \x1b[2J first", http.StatusUnauthorized)
		}
		return closed
	})
	server.StartTLS()
	r.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))

	r.run(ctx, 1, "conformance --endpoint "+server.URL, `^cookwala: cannot reach .* with --ca\n$`)
	r.run(ctx, 1, "conformance --ca ca.pem --endpoint "+server.URL,
		`FAILED wire limits.open\n.*\(Core API\)\n  sent: +GET https://.*/v1/safety-limits \| no Authorization\n  expected: HTTP 200\n  received: HTTP 401 .* log in \\u001b\[2J first\n`)
	server.Close()
	r.run(ctx, 1, "conformance --ca ca.pem --endpoint "+server.URL, `^cookwala: cannot reach .*\n$`)
}

func TestWireSuiteStopsWhatItStarted(t *testing.T) {
	r := newWireRig(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var deaf atomic.Bool
	server := r.behind(func(w http.ResponseWriter, req *http.Request) bool {
		if strings.HasSuffix(req.URL.Path, "/resume") {
			interrupt()
		}
		dropped := deaf.Load() && strings.HasSuffix(req.URL.Path, "/stop")
		if dropped {
			w.WriteHeader(http.StatusBadGateway)
		}
		return dropped
	})
	server.Start()
	suite := "conformance --allow-start --endpoint " + server.URL

	r.run(ctx, 1, suite, "the suite ended early", `cookwala: interrupted\n$`)
	if states := r.states(); len(states) != 2 || states["stopped"] != 1 {
		t.Errorf("after an interruption, the hub has the executions %v", states)
	}
	deaf.Store(true)
	r.run(t.Context(), 1, suite+" --timeout 2s", `THE DEVICE MAY STILL BE COOKING: could not confirm the stop of wire-\S+; .*\n$`)
}

func TestWireSuiteUsage(t *testing.T) {
	r := &wireRig{T: t}
	for line, want := range map[string]string{
		"--endpoint 127.0.0.1:0":                             "expected an address such as",
		"--endpoint http://127.0.0.1:0 --recipe tomato-soup": "go with --allow-start",
		"--endpoint http://127.0.0.1:0 --timeout 0s":         "must be above 0",
		"--endpoint http://127.0.0.1:0 hash":                 "takes no suites",
		"--endpoint http://127.0.0.1:0 --vectors standard":   "none of the others",
		"--vectors standard --allow-start":                   "--allow-start goes with --endpoint",
	} {
		r.run(t.Context(), 2, "conformance "+line, want)
	}
}
