package api

import (
	"cmp"
	"context"
	"fmt"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/inspection"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

type (
	humanitarianCall struct {
		Docs []document.Raw `json:"docs"`
		// Packs are among the bundled ones.
		Packs []string `json:"packs,omitzero"`
	}
	humanitarianResult struct {
		Results []*inspection.Result `json:"results"`
	}
)

func humanitarianTool(ctx context.Context, call *humanitarianCall) (none humanitarianResult, _ error) {
	if call.Docs == nil {
		return none, missing("docs")
	}
	packs, err := pack.Load(call.Packs)
	if err != nil {
		return none, invalid(err)
	}
	in := inspection.New(packs)
	for i, raw := range call.Docs {
		doc, err := member(fmt.Sprintf("docs[%d]", i), raw)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return none, err
		}
		in.Add(doc)
	}
	results := in.Results()
	for _, r := range results {
		// A client that reads only the findings would take none for a pass.
		if err := r.Err(); err != nil {
			return none, invalid(err)
		}
	}
	return humanitarianResult{results}, nil
}
