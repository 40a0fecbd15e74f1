package mcp

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
)

// A miss is the result of a tool that could not do its work.
type miss struct {
	Code   string `json:"error"`
	Detail string `json:"detail"`
}

func (m *miss) Error() string { return m.Detail }

// The codes of misses, beside those of the hub's problems.
const (
	badArguments   = "invalid_arguments"
	notFound       = "not_found"
	recipeNotFound = "recipe_not_found"
	nodeNotFound   = "node_not_found"
	unknownPreset  = "unknown_device_preset"
	unknownOp      = "unknown_op"
	hubUnreachable = "hub_unreachable"
)

func missf(code, format string, args ...any) error {
	return &miss{code, document.Clip(strings.ToValidUTF8(fmt.Sprintf(format, args...), "?"), 2000)}
}

// invalid blames err, if there is one, on the arguments.
func invalid(err error) error {
	if err == nil {
		return nil
	}
	return missf(badArguments, "%v", err)
}

// missOf makes any error a miss.
func missOf(err error) error {
	if m, ok := errors.AsType[*miss](err); ok {
		return m
	} else if p, ok := errors.AsType[*client.Problem](err); ok {
		return missf(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(p.Title)), "%s", p.Detail)
	} else if errors.Is(err, client.ErrUnreachable) {
		return missf(hubUnreachable, "%v. The call may have taken effect; if it was a stop, the heat may still be on, so tell the person", err)
	}
	return missf("failed", "%v", err)
}

func isProblem(err error, status int) bool {
	p, ok := errors.AsType[*client.Problem](err)
	return ok && p.Status == status
}
