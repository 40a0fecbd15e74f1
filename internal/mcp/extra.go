package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// AddTool gives a server a tool of the caller's, which is described and has its
// arguments checked like the others. One that acts is marked as destructive.
func AddTool[In, Out any](server *sdk.Server, name, title string, acts bool, description string, work func(context.Context, *In) (Out, error)) {
	t := define(name, title, effect{changes: acts, destroys: acts, repeatable: !acts}, description,
		func(_ *session, ctx context.Context, in *In) (Out, error) { return work(ctx, in) })()
	server.AddTool(t.Tool, t.handlerFor(nil))
}
