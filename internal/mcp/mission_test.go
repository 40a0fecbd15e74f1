package mcp_test

import (
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cookwala/cookwala/internal/mcp"
	"github.com/cookwala/cookwala/internal/mcp/scratch"
)

func TestAMissionIsAskedForAndPolled(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home, err := scratch.Open(t.Context(), scratch.Config{})
	must(err)
	defer home.Close()
	hub, err := mcp.Dial(home.Address, home.AgentToken, home.Transport())
	must(err)
	near, far := sdk.NewInMemoryTransports()
	_, err = mcp.New(mcp.Config{Hub: hub, Mandate: home.Mandate}).Connect(t.Context(), far, nil)
	must(err)
	agent, err := sdk.NewClient(&sdk.Implementation{Name: "agent"}, nil).Connect(t.Context(), near, nil)
	must(err)
	defer agent.Close()
	gives := func(want, tool string, arguments map[string]any) (id string) {
		t.Helper()
		result, err := agent.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		must(err)
		if text := result.Content[0].(*sdk.TextContent).Text; !strings.Contains(text, want) {
			t.Fatalf("%s gives %s, want %s", tool, text, want)
		}
		out, _ := result.StructuredContent.(map[string]any)
		id, _ = out["id"].(string)
		return id
	}

	const dinner = "dinner for 2 tomorrow at 19:30"
	gives("over_cap", "open_mission", map[string]any{"wish": dinner + ", under 16 USD"})
	gives(`"field":"budget"`, "open_mission", map[string]any{"wish": dinner, "idempotency_key": "dinner"})
	whole := map[string]any{"wish": dinner, "idempotency_key": "dinner", "replies": []map[string]string{{"field": "budget", "answer": "15 USD"}}}
	id := gives("awaiting_approval", "open_mission", whole)
	gives(id, "open_mission", whole)
	gives("awaiting_approval", "get_mission", map[string]any{"request_id": id})
	must(home.AsAdult(t.Context(), "POST", "/cookwala/household/mission-requests/"+id+"/approve", nil, nil))
	gives(`"opened","mission":{"state":`, "get_mission", map[string]any{"request_id": id})
	gives("no such request", "get_mission", map[string]any{"request_id": "request-0"})
}
