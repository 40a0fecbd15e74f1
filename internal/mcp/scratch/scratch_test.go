package scratch_test

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/internal/mcp/scratch"
)

func TestAnAgentCanShopAndNothingIsLeft(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	h, err := scratch.Open(t.Context(), scratch.Config{Listen: true})
	must(err)
	defer h.Close()

	agent := buyer.Asker{ID: "a", Agent: scratch.Agent, Mandate: h.Mandate}
	quotes, err := h.Hub.Market.Ask(t.Context(), agent)
	must(err)
	if len(quotes.Bids) != 1 || quotes.Bids[0].Total.Amount != "12.40" || quotes.Bids[0].ProviderID != scratch.GrocerID {
		t.Fatalf("%+v", quotes)
	}
	_, err = h.Hub.Market.Order(t.Context(), agent, "the-first-order", buyer.Wish{Bid: quotes.Bids[0].ID})
	must(err)
	if orders, err := h.Grocer.Orders(t.Context()); err != nil || len(orders) != 1 || orders[0].State != market.Placed || !strings.Contains(h.Grocer.Heard(), "Example Street") {
		t.Errorf("the grocer has %+v, %v", orders, err)
	}

	link, err := h.Invite(t.Context())
	must(err)
	page, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
	must(err)
	reply, err := http.DefaultClient.Do(page)
	must(err)
	if must(reply.Body.Close()); reply.StatusCode != http.StatusOK {
		t.Errorf("%s gives %s", link, reply.Status)
	}

	must(h.Close())
	if _, err := os.Stat(h.Dir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder is still there: %v", err)
	}
}
