package mcp

import (
	"context"

	"github.com/cookwala/cookwala/internal/rescue/sms"
)

var parseSMS = define("parse_sms", "Parse a food rescue text", reads,
	"Read a food rescue text message, such as an offer or a claim, into its parts. Nothing is sent or recorded.", (*session).parseSMS)

type (
	smsCall struct {
		Text string `json:"text" maxLength:"2000"`
	}
	parsedSMS struct {
		sms.Message
		Quoted
	}
)

func (*session) parseSMS(_ context.Context, in *smsCall) (*parsedSMS, error) {
	out := &parsedSMS{Message: sms.Parse(in.Text)}
	out.Quoted = quoting(out)
	return out, nil
}
