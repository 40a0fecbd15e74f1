package api

import (
	"bytes"
	"encoding/base64"
	"io"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mcp"
)

const mandateHeader = "Cookwala-Mandate"

func (s *Server) agentRoutes() []route {
	return []route{{
		method: "GET", path: "/v1/caller", name: "getCaller", summary: "Read whom the hub takes the caller for.",
		who: readers, gives: access.Identity{},
		serve: func(w http.ResponseWriter, c *call) error { return reply(w, http.StatusOK, cookwalaJSON, c.Identity()) },
	}, {
		method: "POST", path: "/v1/mcp", name: "callMCP", summary: "Speak the Model Context Protocol, over streamable HTTP. A person's token is refused.",
		who: []access.Role{access.Agent}, tokenless: true, takes: document.Raw{}, gives: document.Raw{}, media: plainJSON, serve: s.serveMCP,
		params: []param{{in: "header", name: mandateHeader, meaning: "The agent's signed mandate, in base64. It adds the tools that act."}},
	}}
}

// serveMCP keeps no session, so each message stands on its own token and mandate.
func (s *Server) serveMCP(w http.ResponseWriter, c *call) (err error) {
	config := mcp.Config{Now: s.Hub.Now}
	if config.Mandate, err = mandateIn(c.Header.Get(mandateHeader)); err != nil {
		return err
	}
	if err := c.Identity().FitForModel(config.Mandate != nil); err != nil {
		return denial.Errorf(denial.Forbidden, "%v", err)
	}
	if config.Hub, err = mcp.Dial("http://localhost", bearer(c.Request), inProcess{Handler: s, from: c.Request}); err != nil {
		return invalid(err)
	}
	message, err := c.body(mcp.LargestMessage)
	if err != nil {
		return err
	} else if bytes.HasPrefix(bytes.TrimSpace(message), []byte("[")) { // it would count once against the rate
		return denial.Errorf(denial.Invalid, "send one message at a time, and no batch")
	}
	c.Body = io.NopCloser(bytes.NewReader(message))
	server := mcp.New(config)
	sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true,
		DisableLocalhostProtection: true, // the guard has checked Host and Origin, and knows of proxies
	}).ServeHTTP(w, c.Request)
	return nil
}

// mandateIn returns nil for an empty header.
func mandateIn(header string) (*document.Document, error) {
	if header == "" {
		return nil, nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "").Replace(header))
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "%s has to be the mandate's file in base64", mandateHeader)
	}
	doc, err := document.Parse(mandateHeader, data)
	if err == nil {
		err = conformance.ValidateAs(conformance.KindMandate, doc).Err()
	}
	return doc, invalid(err)
}
