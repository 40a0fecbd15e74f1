package api

import (
	"context"
	"net/http"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
)

// toolRoutes compute an answer and change nothing. They are no part of Core.
func (s *Server) toolRoutes() []route {
	return []route{
		tool(s, "hash", "Hash a document.", hashTool),
		tool(s, "verify", "Verify a document's signature with the keys given.", verifyTool),
		tool(s, "validate", "Check a document against its schema.", validateTool),
		toolFor(s, "dryrun", "Ask whether a device could cook a recipe under this hub's limits, recalls and house rules.", s.dryRunTool),
		toolFor(s, "search", "Search the recipes, but for any that the household may not eat.", s.searchTool),
		tool(s, "envelope", "Judge a temperature trace against an operation's band.", envelopeTool),
		tool(s, "ladder", "Find the rung that would verify an operation; null if none would.", ladderTool),
		tool(s, "convert", "Convert an amount to another unit.", convertTool),
		tool(s, "constraints", "Work out what a role would be told of the facets given. The hub's own household is not looked at.", s.constraintsTool),
		tool(s, "humanitarian", "Check food rescue documents against the bundled rule packs.", humanitarianTool),
		tool(s, "sms", "Parse a food rescue text message, and run the gateway checks that need no records.", smsTool),
	}
}

// tool makes a route of a function. Tools work one at a time, so that however
// many are asked for, the control loop still gets a processor.
func tool[In, Out any](s *Server, name, summary string, work func(context.Context, *In) (Out, error)) route {
	return toolFor(s, name, summary, func(c *call, in *In) (Out, error) { return work(c.Context(), in) })
}

// toolFor is tool for a function whose answer depends on who asks.
func toolFor[In, Out any](s *Server, name, summary string, work func(*call, *In) (Out, error)) route {
	var (
		in  In
		out Out
	)
	serve := func(w http.ResponseWriter, c *call) error {
		data, err := c.body(largeBody)
		if err != nil {
			return err
		}
		out, err := func() (none Out, _ error) {
			select {
			case s.bench <- struct{}{}:
				defer func() { <-s.bench }()
			case <-c.Context().Done():
				return none, c.Context().Err()
			}
			in := new(In)
			if err := decode(data, in); err != nil {
				return none, err
			}
			return work(c, in)
		}()
		if err != nil {
			return err
		}
		return reply(w, http.StatusOK, cookwalaJSON, out)
	}
	return route{method: "POST", path: "/v1/tools/" + name, name: name + "Tool", summary: summary, who: readers, takes: in, gives: out, serve: serve}
}

// member parses one that holds a document.
func member(name string, raw document.Raw) (*document.Document, error) {
	if raw == nil {
		return nil, missing(name)
	}
	doc, err := document.Parse(name, raw)
	return doc, invalid(err)
}

func missing(name string) error {
	return denial.Errorf(denial.Invalid, "the body needs the member %q", name)
}
