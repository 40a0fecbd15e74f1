package hwlabtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServersWithNoFlagButTheirPort(t *testing.T) {
	t.Parallel()
	_, a := serve(t, "box")
	_, b := serve(t, "box")
	_, gateway := serve(t, "gateway")
	_, panel := serve(t, "patch-panel")
	shows := func(url, port, value string) bool {
		return post(t, url+"/ports/read", fmt.Sprintf(`{"port":%q}`, port)) == fmt.Sprintf(`{"port":%q,"value":%s}`, port, value)
	}

	post(t, gateway+"/register", fmt.Sprintf(`{"url":%q}`, a))
	id := "box-" + a[strings.LastIndex(a, ":")+1:]
	post(t, gateway+"/invoke", fmt.Sprintf(`{"boxId":%q,"capabilityId":"freq1.write","value":7}`, id))
	for _, url := range []string{a, b} {
		post(t, url+"/ports/write", `{"port":"AO1","value":42}`)
		post(t, url+"/ports/write", `{"port":"DO1","value":true}`)
	}
	if !shows(a, "FREQ1", "7") || !shows(b, "FREQ1", "0") {
		t.Error("the gateway's write is not on its box alone")
	}

	// Once this wire has carried a change, the panel has been round both boxes.
	post(t, panel+"/wires", fmt.Sprintf(`{"from":{"url":%q,"port":"FREQ1"},"to":{"url":%q,"port":"FREQ1"}}`, a, b))
	post(t, a+"/ports/write", `{"port":"FREQ1","value":8}`)
	await(t, "the wire carries its signal", func() bool { return shows(b, "FREQ1", "8") })
	for _, url := range []string{a, b} {
		if !shows(url, "AI1", "0") || !shows(url, "DI1", "false") {
			t.Errorf("an output has reached an input of %s with no wire", url)
		}
	}
}

func TestUpGivesAWiringThatPassesItsCheck(t *testing.T) {
	t.Parallel()
	wiring := filepath.Join(t.TempDir(), "bench.json")
	start(t, cookwala(t, "hwlab", "up", "--port", "0", "-o", wiring))
	await(t, "the wiring is written", func() bool {
		_, err := os.Stat(wiring)
		return err == nil
	})
	if out, err := cookwala(t, "device", "check", wiring).CombinedOutput(); err != nil || !strings.Contains(string(out), "the probe reads") {
		t.Errorf("%v: %s", err, out)
	}
}
