package hubtest

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
)

// A home is a hub with a household, and the command line beside it.
type home struct {
	*process
	dir string
}

const ownersToken = "the-owners-token-for-a-test"

type object = map[string]any

func startHome(t testing.TB, dir string, flags ...string) *home {
	h := &home{process: &process{TB: t}, dir: dir}
	h.process = launch(t, h.command(append([]string{"hub", "--port", "0", "--speed", "max", "--rate", "0"}, flags...)...)).ready()
	h.token = ownersToken
	return h
}

func (h *home) command(args ...string) *exec.Cmd {
	program, err := build()
	must(h, err)
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "COOKWALA_DATA="+h.dir, "COOKWALA_HUB="+h.url, "COOKWALA_HUB_TOKEN="+ownersToken, "COOKWALA_MQTT_PASSWORD="+plugtest.Password)
	return cmd
}

// run returns what a command has printed, and fails if it does.
func (h *home) run(args ...string) string {
	h.Helper()
	var complaint bytes.Buffer
	cmd := h.command(args...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		h.Fatalf("%s: %v\n%s%s", args, err, out, &complaint)
	}
	return string(out)
}

// open sends a request such as "GET /v1" with a token, as a program and a browser would each show it.
func (h *home) open(token, line string, body any, headers ...string) *http.Response {
	h.Helper()
	var data []byte
	if body != nil {
		var err error
		data, err = json.Marshal(body)
		must(h, err)
	}
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequestWithContext(h.Context(), method, h.url+path, bytes.NewReader(data))
	must(h, err)
	for _, header := range append(headers, "Authorization: Bearer "+token, "Cookie: cookwala="+token, "Idempotency-Key: "+rand.Text()) {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	resp, err := h.transport.RoundTrip(req)
	must(h, err)
	return resp
}

// call returns a reply's status, its body, and all of it with its headers.
func (h *home) call(token, line string, body any, headers ...string) (status int, reply, whole []byte) {
	h.Helper()
	resp := h.open(token, line, body, headers...)
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	must(h, err)
	var head bytes.Buffer
	must(h, resp.Header.Write(&head))
	return resp.StatusCode, reply, append(head.Bytes(), reply...)
}

// asOwner makes a call that has to succeed.
func (h *home) asOwner(line string, body any) []byte {
	h.Helper()
	status, reply, _ := h.call(ownersToken, line, body)
	if status/100 != 2 {
		h.Fatalf("%s: %d %s", line, status, reply)
	}
	return reply
}

func decoded[T any](tb testing.TB, data []byte) (v T) {
	tb.Helper()
	must(tb, json.Unmarshal(data, &v))
	return v
}
