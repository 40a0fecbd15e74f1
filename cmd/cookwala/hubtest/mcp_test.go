package hubtest

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/testsuite"
)

func TestTheOfficialMCPClientCallsEveryTool(t *testing.T) {
	if os.Getenv("COOKWALA_MCP_CLIENT") == "" {
		testsuite.Lacks(t, "the official TypeScript MCP client; CONTRIBUTING.md says how to set COOKWALA_MCP_CLIENT")
	}
	program, err := build()
	must(t, err)
	for _, way := range []string{"demo", "stdio", "http"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			out, err := exec.CommandContext(t.Context(), "node", "testdata/mcp-client.mjs", program, way).CombinedOutput()
			if err != nil || !strings.Contains(string(out), "called ") {
				t.Fatalf("%v: %s", err, out)
			}
		})
	}
}
