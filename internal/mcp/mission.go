package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"

	"github.com/cookwala/cookwala/internal/mission/inbox"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/trust"
)

type missionRequest struct {
	ID      string            `json:"id,omitzero" doc:"The request_id for get_mission. One that is unclear has none."`
	State   inbox.State       `json:"state"`
	Gaps    []wish.Gap        `json:"gaps,omitzero" doc:"What is missing from the wish, or was not understood."`
	Reasons []trust.Objection `json:"reasons,omitzero" doc:"Why your mandate no longer allows it."`
	Mission *inbox.Progress   `json:"mission,omitzero" doc:"How it goes, once it is opened. Its run is a run_id for watch_run."`
	Next    string            `json:"next" doc:"What you can do now."`
}

func (s *session) onRequest(ctx context.Context, method, path, key string, body any) (*missionRequest, error) {
	out, err := call[missionRequest](ctx, s.Hub, method, household+"/mission-requests"+path, key, body)
	switch out.State {
	case inbox.Unclear:
		out.Next = "Nobody has been asked. Call open_mission again, reworded or with a reply to each gap. Ask the person, and never guess at a restriction."
	case inbox.AwaitingApproval:
		out.Next = "Nothing happens until an adult approves it in their console. You cannot. Tell them, then poll get_mission."
	case inbox.Opened:
		out.Next = adviceOnMission(out.Mission)
	default:
		out.Next = "No Mission was begun, and nothing was charged. Tell the person, and do not ask again unless they want you to."
	}
	return &out, err
}

func adviceOnMission(p *inbox.Progress) string {
	switch {
	case p == nil, p.State == "planning", p.State == "cooking":
		return "An adult has approved it, and the hub does the rest. Do not order or cook this meal yourself."
	case p.State == "done":
		return "The Mission is done."
	case p.State == "erased":
		return "The Mission is over, and its record has been erased."
	}
	return "The Mission has ended with no meal. Tell the person, who can read why in their console."
}

var openMission = define("open_mission", "Ask for a Mission", effect{changes: true, destroys: true, beyondHome: true},
	"Ask the hub to plan, buy and cook one meal. An adult always has to approve. The budget then counts against your mandate's caps, "+
		"which needs the scopes plan_meals, order_groceries and start_cooking.", (*session).openMission)

type openCall struct {
	Wish    string       `json:"wish" minLength:"1" maxLength:"500" doc:"In English or Arabic, with how many eat, when, and the most to spend: dinner for 4 tomorrow at 19:30, no peanuts, under 15 USD."`
	Replies []wish.Reply `json:"replies,omitzero" maxItems:"20" doc:"Answers to the gaps of an earlier try, each with its gap's field and words. Name a dish as {field: dish, answer: the words for it in the wish}."`
	Key     string       `json:"idempotency_key,omitzero" minLength:"1" maxLength:"128" doc:"Your own name for this request. Repeat it with the same arguments and nobody is asked twice."`
}

func (s *session) openMission(ctx context.Context, in *openCall) (*missionRequest, error) {
	return s.onRequest(ctx, http.MethodPost, "", s.keyFor(cmp.Or(in.Key, rand.Text())), struct {
		mandated
		inbox.Sentence
	}{s.mandated(), inbox.Sentence{Text: in.Wish, Replies: in.Replies}})
}

var getMission = define("get_mission", "Check on a Mission", reads,
	"Find out whether an adult has approved a request of yours, and how its Mission goes.", (*session).getMission)

type requestCall struct {
	RequestID string `json:"request_id" is:"id" doc:"The id from open_mission."`
}

func (s *session) getMission(ctx context.Context, in *requestCall) (*missionRequest, error) {
	return s.onRequest(ctx, http.MethodGet, "/"+url.PathEscape(in.RequestID), "", nil)
}
