package api

import (
	"context"

	"github.com/cookwala/cookwala/internal/rescue/sms"
)

type (
	smsCall struct {
		Text *string `json:"text"`
	}
	smsResult struct {
		sms.Message
		// Findings is absent if the text cannot be read.
		Findings []string `json:"findings,omitzero"`
	}
)

func smsTool(_ context.Context, in *smsCall) (out smsResult, _ error) {
	if in.Text == nil {
		return out, missing("text")
	}
	if out.Message = sms.Parse(*in.Text); out.OK {
		out.Findings = append([]string{}, out.Message.Findings("")...)
	}
	return out, nil
}
