package hubtest

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

// A routeLimit is a stated limit on a request's body. Its fields are a fileLimit's.
type routeLimit struct {
	route     string
	input     input
	most, far int // a far of 0 is a body that never ends
	refusal   string
	cheap     bool
}

const inventory = "POST /cookwala/household/inventory"

var hubLimits = []routeLimit{
	{route: "POST /v1/executions", input: padded("{}"), most: 64 * kiB, refusal: "limit of 64 KiB", cheap: true},
	{route: "POST /v1/incidents", input: padded("{}"), most: 32 * kiB, refusal: "limit of 32 KiB", cheap: true},
	{route: "POST /v1/tools/plan", input: padded("{}"), most: miB, refusal: "limit of 1024 KiB", cheap: true},
	{route: "PUT /cookwala/household/context", input: padded("{}"), most: 8 * miB, refusal: "limit of 8192 KiB"},
	{route: "PUT /cookwala/household/context", input: commaList(`{"facets":[`, "{}", "]}"), most: 250_000 - 1, far: 2_700_000, refusal: "limit of 250,000 values"},
	{route: inventory, input: padded("{}"), most: 4 * miB, refusal: "limit of 4096 KiB"},
	{route: inventory, input: commaList(`{"notes":[`, "0", "]}"), most: 250_000 - 2, far: 2_000_000, refusal: "limit of 250,000 values"},
	{route: inventory + "/recalls", input: padded("[]"), most: 64 * miB, refusal: "limit of 65536 KiB"},
	{route: inventory + "/recalls", input: zipped("food.json", padded("[]"), nil), most: 64 * miB, far: 2048 * miB, refusal: "limit of 64 MiB"},
	{route: inventory + "/recalls", input: zipped("food.json", commaList("[", "{}", "]"), nil), most: 60_000, far: 22_000_000, refusal: "at most 60000 recalls"},
}

var catalogLimits = []routeLimit{
	{route: "POST /v1/recipes", input: padded("[]"), most: 8 * miB, refusal: "limit of 8192 KiB"},
	{route: "POST /v1/recipes", input: commaList("[", "0", "]"), most: 500, far: 1_000_000, refusal: "500"},
}

var witnessLimits = []routeLimit{
	{route: "POST /", input: padded("{}"), most: 8 * miB, refusal: "limit is 8 MiB"},
	{route: "POST /", input: commaList(`{"events":[`, "0", "]}"), most: 50_000, far: 1_000_000, refusal: "limit of 50,000 events"},
	{route: "POST /", input: commaList(`{"keys":[`, "{}", "]}"), most: 250_000 - 1, far: 2_700_000, refusal: "limit of 250,000 values"},
}

var rescueLimits = []routeLimit{
	{route: "POST /sms/kannel?from=%2B15550100&secret=" + ownersToken, input: padded("HELP"), most: 64 * kiB, refusal: "over 65536 bytes"},
}

// TestRouteLimits is TestFileLimits for servers. At a limit, any answer will do
// but the refusal or a server's error.
func TestRouteLimits(t *testing.T) {
	for _, server := range []struct {
		command string
		limits  []routeLimit
	}{
		{"hub --device plain-hob --token " + ownersToken, hubLimits},
		{"catalog serve --token " + ownersToken, catalogLimits},
		{"ledger witness --key key --keys key", witnessLimits},
		{"rescue serve --kannel-secret-file secret", rescueLimits},
	} {
		if !server.limits[0].cheap && !*allLimits {
			continue
		}
		t.Run(strings.Fields(server.command)[0], func(t *testing.T) {
			dir := t.TempDir()
			must(t, capped(t, dir, "key", "new", "-o", "key").Run())
			// As PowerShell's > saves it.
			must(t, os.WriteFile(dir+"/secret", []byte("\xff\xfe"+strings.Join(strings.Split(ownersToken+"\r\n", ""), "\x00")+"\x00"), 0o600))
			p := launch(t, capped(t, dir, strings.Fields(server.command+" --port 0")...)).ready()
			for _, l := range server.limits {
				if l.cheap || *allLimits {
					l.check(p)
				}
			}
		})
	}
}

func (l routeLimit) check(p *process) {
	for _, n := range []int{l.most, l.most + 1, l.far} {
		got := l.try(p, n)
		if over := n != l.most; got.code >= 500 || bytes.Contains(got.body, []byte(l.refusal)) != over || over && got.code < 400 {
			p.Errorf("%s with %d, where the limit is %d: %.400v", l.route, n, l.most, got)
		}
		peak := p.statusKiB("VmHWM:") / kiB
		if peak > mostPeakMiB {
			p.Errorf("%s with %d: a peak of %.0f MiB, want at most %d", l.route, n, peak, mostPeakMiB)
		}
		p.Logf("%s with %d: %d, and %.0f MiB so far", l.route, n, got.code, peak)
	}
}

// try reads while it writes, since a refusal comes before the body's end. The
// body is chunked, so that the server has to count it.
func (l routeLimit) try(p *process, n int) reply {
	var body io.Reader = spaces{}
	if n != 0 {
		file, err := os.CreateTemp(p.TempDir(), "body")
		must(p, err)
		defer file.Close()
		w := bufio.NewWriter(file)
		l.input(w, n)
		must(p, w.Flush())
		body = io.NewSectionReader(file, 0, 1<<40)
	}
	method, path, _ := strings.Cut(l.route, " ")
	req, err := http.NewRequestWithContext(p.Context(), method, p.url+path, body)
	must(p, err)
	req.Header.Set("Authorization", "Bearer "+ownersToken)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Idempotency-Key", fmt.Sprintf("limit-%d-%d", len(path), n))

	conn, err := new(net.Dialer).DialContext(p.Context(), "tcp", req.URL.Host)
	must(p, err)
	defer conn.Close()
	must(p, conn.SetDeadline(time.Now().Add(patience)))
	go func() { _ = req.Write(conn) }() // which fails once the server has refused
	resp, err := http.ReadResponse(bufio.NewReader(conn), req)
	if err != nil {
		p.Fatalf("%s with %d: %v\n%.1000s", l.route, n, err, p.stderr.from(0))
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, miB)) // the server may hang up after it
	return reply{code: resp.StatusCode, body: text}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}
