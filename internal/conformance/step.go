package conformance

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/recipe"
)

// checkStep checks a node, and the other ways to do it that it offers: whichever
// is chosen gets the heat.
func (c *checker) checkStep(s step, level recipe.Level) {
	op := c.operation(s.path.to("op"), s.Op)
	if op == nil {
		return
	}
	if level == recipe.V0 && op.ID != recipe.OpLegacyStep {
		c.errorf(s.path.to("op"), "a V0 recipe has only %s nodes, and this is %s", recipe.OpLegacyStep, op.ID).
			advise("a recipe with typed operations is V1")
	}
	if e := op.Envelope; e != nil && slices.Contains(s.Attention.Values(), s.Attention) && s.Attention.Below(e.Attention) {
		c.warnf(s.path.to("attention"), "%s needs the attention %q, and node %.80s has only %q", op.ID, e.Attention, s.ID, s.Attention)
	}
	c.checkParams(s.path.to("params"), op, s.Params)
	c.checkTiming(s)

	for i, variant := range s.Variants {
		c.checkParams(s.path.item("variants", i).to("params"), op, variant.Params)
	}
	for i, alternative := range s.Alternatives {
		p := s.path.item("alternatives", i)
		if op := c.operation(p.to("op"), alternative.Op); op != nil {
			c.checkParams(p.to("params"), op, alternative.Params)
			c.checkCondition(p.to("until"), alternative.Until)
		}
	}
}

// operation returns the operation named at p. If the vocabulary has none, it
// reports that and returns nil.
func (c *checker) operation(p path, id string) *recipe.Operation {
	op, ok := recipe.LookupOperation(id)
	if !ok {
		const namespace = "cw.op."
		meant := namespace + id[strings.LastIndexByte(id, '.')+1:]
		c.errorf(p, "%.80q is not an operation of the standard", id).suggest(meant, operationIDs())
	}
	return op
}

// checkOperationID is for where a vendor's own operation is welcome too.
func (c *checker) checkOperationID(p path, id string) {
	if !strings.HasPrefix(id, "x-") {
		c.operation(p, id)
	}
}

var operationIDs = sync.OnceValue(func() []string {
	var ids []string
	for _, op := range recipe.Operations() {
		ids = append(ids, op.ID)
	}
	return ids
})

var paramValidators = sync.OnceValue(func() map[*recipe.Operation]func() *schema.Validator {
	validators := map[*recipe.Operation]func() *schema.Validator{}
	for _, op := range recipe.Operations() {
		validators[op] = compileLazily(func() ([]byte, error) { return schema.Params(op).JSON(), nil })
	}
	return validators
})

func (c *checker) checkParams(p path, op *recipe.Operation, params recipe.Params) {
	if len(params) == 0 {
		return // no parameter is required
	}
	// The envelope speaks first: its band is tighter than any bound in a schema.
	c.checkNumbers(p, op, params)
	c.conform(p, paramValidators()[op]())

	// A step may carry parameters of its own, so "tempc" is no error, although
	// the temperature would go unchecked and unused.
	var unused []string
	for _, param := range op.Params {
		if _, used := params[param.Name]; !used {
			unused = append(unused, param.Name)
		}
	}
	for name := range params {
		if op.Param(name) == nil && slices.ContainsFunc(unused, func(known string) bool { return sameLetters(name, known) }) {
			c.warnf(p.to(name), "%s has no parameter %q, so it will be ignored", op.ID, name).suggest(name, unused)
		}
	}
}

// sameLetters reports whether name is known but for case and underscores.
func sameLetters(name, known string) bool {
	return len(name) <= 2*len(known) && strings.EqualFold(strings.ReplaceAll(name, "_", ""), known)
}

// checkNumbers sets each refused parameter aside and asks again, since
// [recipe.CheckNumbers] stops at the first.
func (c *checker) checkNumbers(p path, op *recipe.Operation, params recipe.Params) {
	const seaLevel = 0
	for {
		err := recipe.CheckNumbers(op, params, seaLevel)
		if err == nil {
			return
		}
		member := strings.Split(err.Member, "/")
		// The schema has better words for a defined parameter of the wrong type.
		if !err.Unreadable || op.Param(member[0]) == nil {
			c.errorf(p.to(member...), "%s", err.Message)
		}
		params = maps.Clone(params)
		delete(params, member[0])
	}
}
