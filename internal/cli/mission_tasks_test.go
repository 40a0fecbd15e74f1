package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/api"
)

func TestSignalsTasksAndTheEmergencyContact(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	told := make(chan string, 10)
	contact := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		told <- r.Header.Get("Authorization") + string(body)
	}))
	t.Cleanup(contact.Close)
	const secret = "the-owners-token-for-the-evening"
	clock := t.TempDir() + "/now"
	setClock := func(at time.Time) { (&remoteRig{T: t}).writes(clock, at.Format(time.RFC3339Nano)) }
	setClock(time.Now())
	t.Setenv("COOKWALA_EMERGENCY", contact.URL)
	t.Setenv("COOKWALA_WEBHOOK_TOKEN", "only-for-the-home")
	r := newRemoteRig(t, "--token", secret, "--clock", clock, "--notify-details")
	t.Setenv("COOKWALA_HUB_TOKEN", secret)
	for _, food := range []string{"oats 1kg", "milk 3l", "sugar 500g", "salt 500g"} {
		r.run(0, "pantry add "+food)
	}
	r.run(0, "mission tasks", "nothing for you")
	r.run(1, "mission tell pause", "no Mission is at work")
	r.run(2, "mission signal zorblax", "not a kind")
	const sentence = "mission new breakfast for 2 tomorrow at 8am, under 20 USD --chore "
	r.run(2, sentence+"pack_food=0", "from 1 to 60")
	id := missionID.FindString(r.run(0, sentence+"pack_food=2"))
	reply, err := r.remote().atHome(r.Context(), "POST", "/missions/"+id+"/advance", nil)
	r.check(err)
	var ready api.MissionStatus
	r.check(reply.Decode(&ready))
	setClock(ready.Waiting.Until)
	r.advance(id)

	r.run(0, "mission show --json", `pack/pack_food`)
	r.run(0, "mission signal mishap --incident too_salty", "so has "+id)
	r.advance(id)
	r.run(0, "mission show", "^Going on", "The dish needs mending.*signal mishap --over", "^To do", "mission done i1/mend_dish")
	r.run(0, "mission signal mishap --over")
	r.run(2, "mission tell delay", "needs its minutes")
	r.run(1, "mission tell unlock_hob", "would not be safe")
	r.run(0, "mission tell delay --minutes 20")
	r.run(0, "mission tasks", "^before/prep +Clear the counter")
	r.run(2, "mission done before/prep --left 20", "--left")
	r.run(0, "mission done before/prep", "^Done: Clear")
	r.run(1, "mission done before/prep", "not open to you")

	r.run(0, "mission signal fall --subject grandmother")
	if first := <-told; !strings.HasPrefix(first, "{") || !strings.Contains(first, `"kind":"emergency"`) || !strings.Contains(first, "Someone has fallen") ||
		strings.Contains(first, "grandmother") || strings.Contains(first, "link") {
		t.Errorf("the contact is first sent %s", first)
	}
}
