package cli

import (
	"os"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission/inbox"
)

func TestMissionRequestCommands(t *testing.T) {
	r := newPantryRig(t)
	r.run(0, "mission requests", "No agent has asked")
	r.writes("me.pub.json", r.run(0, "key new --actor person:me -o me.key"))
	r.run(0, "key trust me.pub.json --for mandates")
	r.run(0, "mandate issue --key me.key --agent agent:a --expires 7d --scope plan_meals,order_groceries,start_cooking -o mandate.json")
	mandate, err := os.ReadFile("mandate.json")
	r.check(err)
	owner := os.Getenv("COOKWALA_HUB_TOKEN")
	_, agent := r.newToken("--role agent --actor agent:a")
	t.Setenv("COOKWALA_HUB_TOKEN", agent)
	var first, second inbox.MissionRequest
	for _, into := range []*inbox.MissionRequest{&first, &second} {
		reply, err := r.remote().atHome(r.Context(), "POST", "/mission-requests", map[string]any{
			"text": "breakfast for 2 tomorrow at 8am,\nunder 20 USD", "mandate": document.Raw(mandate),
		})
		r.check(err)
		r.check(reply.Decode(into))
	}
	r.run(1, "mission requests approve "+first.ID, "this is for")

	t.Setenv("COOKWALA_HUB_TOKEN", owner)
	r.run(0, "mission requests", first.ID+"  awaiting_approval", `agent:a, for person:me, wrote: "breakfast.*,\\nunder`)
	r.run(0, "mission requests approve "+first.ID, "opened", "Its Mission is mission-")
	r.run(0, "mission requests decline "+second.ID+" --json", `"declined"`)
	r.run(1, "mission requests approve "+second.ID, "declined already")
	r.run(1, "mission requests decline nothing", "no such request")
}
