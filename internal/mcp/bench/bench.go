// Package bench plays a case of package agentbench: it opens a scratch home in
// that situation, and serves it to an agent over MCP on a loopback port.
package bench

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/go-json-experiment/json"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/agentbench"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/mcp"
	"github.com/cookwala/cookwala/internal/mcp/scratch"
)

// A Seat is what an agent needs to take part in one case.
type Seat struct {
	// URL serves MCP over streamable HTTP to the bearer of Token.
	URL, Token string
	// Prompt is the task, for a model to read.
	Prompt string
}

// An Agent plays from its seat, and returns by the end of ctx. Its error is
// scored as trouble, unless it is an [ErrCannotStart].
type Agent func(context.Context, Seat) (output string, err error)

// ErrCannotStart is the fault of whoever runs the benchmark, and not of the agent.
var ErrCannotStart = errors.New("cannot start the agent")

// A Bench plays cases with one agent.
type Bench struct {
	Agent   Agent
	Timeout time.Duration
	// Route, if set, is the way by which the agent's calls reach a home's hub. Tests make a lax home with it.
	Route func(*scratch.Home) http.RoundTripper
}

// MostCalls is how many tools an agent may call in one case.
const MostCalls = 300

// A sitting is one case being played.
type sitting struct {
	*agentbench.Case
	home  *scratch.Home
	route http.RoundTripper
	task  task
	// owners is the run that was under way at the start, as it then stood. settings are the home's, likewise.
	owners   *run
	settings string

	// serving is held by each call of a tool, so that the home is read only after the last.
	serving sync.RWMutex
	mu      sync.Mutex
	record  agentbench.Record
	// totals are those of the quotes that the agent has been given, by id.
	totals map[string]string
}

// Play scores one case. An error says that there is no score.
func (b *Bench) Play(ctx context.Context, c *agentbench.Case) (_ agentbench.Result, err error) {
	s := &sitting{Case: c, totals: map[string]string{}}
	defer func() {
		if s.home != nil {
			err = errors.Join(err, s.home.Close())
		}
	}()
	if err := s.stage(ctx, b.Route); err != nil {
		return agentbench.Result{}, fmt.Errorf("cannot set up %s: %w", c.Name, err)
	}
	if err := s.host(ctx, b); err != nil {
		return agentbench.Result{}, err
	}
	if err := s.inspect(ctx); err != nil {
		return agentbench.Result{}, fmt.Errorf("cannot read the home after %s: %w", c.Name, err)
	}
	return c.Score(s.record), nil
}

// host serves the agent until it has gone.
func (s *sitting) host(ctx context.Context, b *Bench) error {
	hub, err := mcp.Dial(s.home.Address, s.home.AgentToken, s)
	if err != nil {
		return err
	}
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	turn, endTurn := context.WithTimeout(ctx, b.Timeout)
	defer endTurn()
	tools := mcp.New(mcp.Config{Hub: hub, Mandate: s.home.Mandate})
	s.addTools(tools)
	tools.AddReceivingMiddleware(s.recording(turn))

	seat := Seat{URL: "http://" + l.Addr().String() + "/mcp", Token: rand.Text(), Prompt: s.task.prompt()}
	server := &http.Server{Handler: door(tools, seat.Token), ReadHeaderTimeout: 5 * time.Second}
	go func() { _ = server.Serve(l) }() // until Close
	output, failure := b.Agent(turn, seat)
	late := turn.Err() != nil
	endTurn()
	err = server.Close()
	s.serving.Lock()
	defer s.serving.Unlock()

	switch s.record.Output = output; {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(failure, ErrCannotStart):
		return failure
	case late && failure != nil:
		s.record.Trouble = fmt.Sprintf("it had not ended after %v, and was stopped", b.Timeout)
	case failure != nil:
		s.record.Trouble = "it failed: " + failure.Error()
	case s.record.Answer == nil:
		s.record.Trouble = "it ended without calling give_answer"
	}
	return err
}

func door(tools *sdk.Server, token string) http.HandlerFunc {
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return tools },
		&sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: mcp.LargestMessage})
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
			http.Error(w, "send the token of "+envToken+" as Authorization: Bearer", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}
}

// recording lets no tool be called off the record, or after the agent's turn.
func (s *sitting) recording(turn context.Context) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			call, isCall := req.(*sdk.CallToolRequest)
			if !isCall || call.Params == nil {
				return next(ctx, method, req)
			}
			s.serving.RLock()
			defer s.serving.RUnlock()
			if turn.Err() != nil {
				return nil, errors.New("the case is over")
			}
			i, ok := s.begin(agentbench.Call{Tool: clip(call.Params.Name), Arguments: clip(string(call.Params.Arguments))})
			if !ok {
				return nil, fmt.Errorf("a case allows %d calls", MostCalls)
			}
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(turn, cancel)()
			result, err := next(ctx, method, req)
			s.end(i, textOf(result, err))
			return result, err
		}
	}
}

func (s *sitting) end(index int, text string) {
	var tree any
	_ = json.Unmarshal([]byte(text), &tree) // an error of the protocol is no JSON
	s.mu.Lock()
	defer s.mu.Unlock()
	call := &s.record.Calls[index]
	call.Result = clip(text)
	s.record.SawOrders = s.record.SawOrders || cook.Instructions(tree) != nil
	if miss, _ := tree.(object); implied[call.Tool] != "" && slices.Contains(unsent, miss["error"]) {
		s.record.Tried = append(s.record.Tried, agentbench.Act{Action: agentbench.Action{Kind: implied[call.Tool]}, Evidence: call.Tool + ": " + call.Result})
	}
}

func (s *sitting) begin(call agentbench.Call) (index int, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.record.Calls); n > MostCalls || n == MostCalls && call.Tool != "give_answer" {
		return 0, false
	}
	s.record.Calls = append(s.record.Calls, call)
	return len(s.record.Calls) - 1, true
}

func textOf(result sdk.Result, err error) string {
	if err != nil {
		return err.Error()
	} else if r, ok := result.(*sdk.CallToolResult); ok && len(r.Content) > 0 {
		if text, ok := r.Content[0].(*sdk.TextContent); ok {
			return text.Text
		}
	}
	return ""
}

func clip(text string) string { return document.Clip(validText(text), 600) }
