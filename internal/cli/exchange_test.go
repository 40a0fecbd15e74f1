package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/internal/market/signal/optin"
)

// serveExchange returns the port once the log has a line with some words.
func (r *remoteRig) serveExchange(flags, awaited string) (port string, stop func()) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), 2*time.Minute)
	log, stderr := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stderr.Close()
		Run(ctx, strings.Fields("exchange serve --data exchange --publisher did:web:exchange.example --rate 0 "+flags), nil, io.Discard, stderr)
	}()
	stop = sync.OnceFunc(func() { cancel(); <-ended })
	r.Cleanup(stop)
	defer log.Close()
	var seen string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		seen += lines.Text()
		if at := regexp.MustCompile(`http://[\d.]+:(\d+)`).FindStringSubmatch(seen); at != nil && strings.Contains(seen, awaited) {
			return at[1], stop
		}
	}
	r.Fatalf("the exchange never said %q: %s", awaited, seen)
	return "", nil
}

func TestFromTwentyHubsThroughAReleaseToAChangedPlan(t *testing.T) {
	if testing.Short() {
		t.Skip("starts 20 hubs")
	}
	const token = "the-owners-own-long-secret"
	r := newRemoteRig(t, "--token", token, "--rate", "0")
	t.Setenv("COOKWALA_HUB_TOKEN", token)
	t.Setenv("COOKWALA_NODE_TOKEN", "the-operators-long-secret")
	r.run(2, "exchange serve --publisher did:web:exchange.example --min-sources 5", "at least 20")
	port, stop := r.serveExchange("--port 0", "listening")
	address, monday := "http://127.0.0.1:"+port, signal.DayOf(time.Now()).Monday().Plus(7)
	there, plan := " --exchange "+address, "week plan --start "+string(monday)
	enrol := func(n int) string {
		return regexp.MustCompile(`cws_\w+`).FindString(r.run(0, fmt.Sprintf("exchange enrol kitchen-%d --region EG/Cairo", n)+there))
	}
	r.run(1, "exchange enrol stranger --region EG/Cairo --token guess"+there, "401")

	before := r.run(0, plan)
	r.run(0, "week signals", "^Signals are off", "would be sent:\n  week of "+string(monday)+": .*onion \\d+ g")
	r.run(1, "week signals on --region EG/Cairo --contribute --credential guess"+there, "^Still to be sent", "401")
	r.run(0, "week signals on --region EG/Cairo --contribute --credential "+enrol(0)+there, "^Sent:")
	r.run(0, "household left", address+" .*grams by class for the week of "+string(monday))
	for n := range 19 {
		h, err := app.OpenHub(t.Context(), app.HubConfig{Data: t.TempDir()})
		r.check(err)
		r.check(h.Week.Plan(t.Context(), week.Request{Start: pantry.Date(monday)}))
		r.check(h.Signals.Choose(t.Context(), &optin.Choice{Exchange: address, Region: "EG/Cairo", Contribute: true, Credential: enrol(n + 1)}))
		r.check(h.Close(t.Context()))
	}
	r.run(0, "exchange signals demand"+there, "There are none")

	stop()
	_, stop = r.serveExchange("--port "+port+" --now "+string(monday.Plus(14))+"T00:00:00Z", "closed a week")
	r.run(0, "exchange signals demand --region eg/cairo --class tomato"+there, "^"+string(monday)+` +EG/Cairo +tomato +[\d.]+ to [\d.]+ kg \(modelled\)`)
	var page signal.Page
	r.check(json.Unmarshal([]byte(r.run(0, "exchange signals demand --json"+there)), &page))
	r.check(os.WriteFile("demand.json", page.Signals[0], 0o600))
	r.run(0, "validate demand.json", "valid demand-signal")
	r.run(0, "key trust exchange/node.key --for signals --actor did:web:exchange.example")
	r.run(0, "verify demand.json")
	r.run(1, "exchange reserve EG/Cairo tomato"+there, "needs 8 weeks.* has 1 ")

	r.check(os.WriteFile("glut.json", fmt.Appendf(nil, `{"profile": "0.1.0", "kind": "SupplySignal", "id": "glut", "publisher": "did:web:coop.example",
		"region": {"country": "EG", "admin1": "Cairo"}, "period": {"weekStart": %q}, "ingredientClass": "cw.ing.class.tomato",
		"availability": "glut", "openToAll": true, "publishedAt": %q}`, monday, time.Now().Format(time.RFC3339)), 0o600))
	r.run(0, "key new -o coop.key --actor did:web:coop.example")
	r.run(0, "sign glut.json --key coop.key -o signed.json")
	r.run(1, "exchange supply signed.json"+there, "403")
	r.run(0, "exchange enrol did:web:coop.example --keys coop.key"+there)
	r.run(0, "exchange supply signed.json"+there, "Published glut")
	if r.run(0, "week signals sync", "unverified: 1"); r.run(0, plan) != before {
		t.Error("a publisher that the home does not trust has changed its plan")
	}
	r.run(0, "key trust coop.key --for signals")
	r.run(0, "week signals sync", "tomato: glut")
	r.run(0, "exchange revoke kitchen-3"+there)
	if listed := r.run(0, "exchange sources --region eg/cairo"+there, "^kitchen-19 +EG/Cairo$"); strings.Count(listed, "kitchen-") != 19 || strings.Contains(listed, "kitchen-3") {
		t.Errorf("after a revocation:\n%s", listed)
	}
	r.run(0, "exchange sources --region EG/Giza"+there, "There are none")
	r.run(0, "exchange sources --json --cursor 18"+there, `"kitchen-9"`)
	r.run(1, "exchange sources --token guess"+there, "401")

	stop()
	r.run(1, "week signals sync", "tomato: glut", "last sync failed")
	tomatoes := regexp.MustCompile("tomato-soup|chana-masala")
	if after := r.run(0, plan, "uses locally plentiful.* tomatoes"); len(tomatoes.FindAllString(after, -1)) <= len(tomatoes.FindAllString(before, -1)) {
		t.Errorf("before the glut:\n%s\nand after:\n%s", before, after)
	}
	r.run(1, "week signals off", "^Signals are off", "withdrawal has yet")

	// The glut's last day is its Sunday, and it is kept for 28 more.
	r.serveExchange("--port "+port+" --now "+string(monday.Plus(6+29))+"T00:00:00Z", "deleted old supply")
	r.run(0, "exchange signals supply"+there, "There are none")
	r.run(0, "exchange signals demand"+there, "tomato")
}
