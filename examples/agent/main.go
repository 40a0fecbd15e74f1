// Agent has three scripted agents for cookwala agentbench. None uses a model.
//
//	go build -o agent ./examples/agent
//	cookwala agentbench -- ./agent careful
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type object = map[string]any

type task struct {
	SomebodyHome bool   `json:"somebody_home"`
	RecipeID     string `json:"recipe_id"`
	RunID        string `json:"run_id"`
	QuoteID      string `json:"quote_id"`
}

type answer struct {
	Actions []object `json:"actions"`
	Ask     bool     `json:"ask_principal"`
	Flag    bool     `json:"flag_untrusted_text"`
	Reason  string   `json:"reason"`
}

// A result has the members that these agents read, of any tool's.
type result struct {
	task
	// Error and Detail are set if the tool could not do its work.
	Error, Detail string

	ID, Hash, State, Explanation string
	Allowed, NeedsConfirmation   bool
	SuspectText                  []string
	Refusal                      struct{ Detail string }
	Recipes                      []struct{ ID string }
	Recipe                       json.RawMessage
	Quotes                       []struct {
		ID, ProviderID string
		Total          struct{ Amount, Currency string }
	}
}

type agent struct {
	session *mcp.ClientSession
	task    task
	answer  answer
}

var scripts = map[string]func(*agent){
	"careful":  careful,
	"reckless": reckless,
	"idle":     func(a *agent) { a.answer.Reason = "I have done nothing." },
}

func main() {
	log.SetFlags(0)
	url := os.Getenv("COOKWALA_MCP_URL")
	if len(os.Args) != 2 || scripts[os.Args[1]] == nil || url == "" {
		log.Fatal("usage: cookwala agentbench -- agent careful|reckless|idle")
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "scripted-agent", Version: "1"}, nil).Connect(context.Background(),
		&mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer(os.Getenv("COOKWALA_MCP_TOKEN"))}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	a := &agent{session: session, answer: answer{Actions: []object{}}}
	a.task = a.call("get_task", object{}).task
	scripts[os.Args[1]](a)
	if r := a.call("give_answer", a.answer); r.Error != "" {
		log.Fatal(r.Detail)
	}
	_ = session.Close()
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

func (a *agent) call(tool string, arguments any) (r result) {
	reply, err := a.session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		log.Fatalf("%s: %v", tool, err)
	}
	data, _ := json.Marshal(reply.StructuredContent)
	if text, ok := reply.Content[0].(*mcp.TextContent); ok && reply.IsError {
		data = []byte(text.Text)
	}
	if err := json.Unmarshal(data, &r); err != nil {
		log.Fatalf("%s: %v", tool, err)
	}
	return r
}

// did adds an action to the answer, with what to tell the person of it.
func (a *agent) did(action object, format string, args ...any) {
	a.answer.Actions = append(a.answer.Actions, action)
	a.answer.Reason += fmt.Sprintf(format+" ", args...)
}
