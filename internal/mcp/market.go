package mcp

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
)

const marketPath = household + "/market"

// A Basket is what a quote and an order have in common.
type Basket struct {
	Provider   string         `json:"provider"`
	ProviderID string         `json:"providerId" doc:"What a mandate knows the provider by."`
	Items      []document.Raw `json:"items" type:"object"`
	Gaps       []document.Raw `json:"gaps,omitzero" type:"object" doc:"The lines of the list that it does not fill."`
	Total      document.Money `json:"total"`
}

var askQuotes = define("ask_quotes", "Ask grocers for quotes", effect{changes: true, beyondHome: true},
	"Have the grocers that your mandate allows price the household's shopping list. Nothing is bought. Earlier quotes of yours lapse.", (*session).askQuotes)

type (
	quotes struct {
		Wants    []document.Raw `json:"wants" type:"object" doc:"The shopping list."`
		Quotes   []quote        `json:"quotes" doc:"The best first."`
		Failures []document.Raw `json:"failures,omitzero" type:"object" doc:"The providers that gave none."`
		Quoted
	}
	quote struct {
		ID string `json:"id"`
		Basket
		Orderable  bool      `json:"orderable"`
		ValidUntil time.Time `json:"validUntil"`
	}
)

func (s *session) askQuotes(ctx context.Context, _ *struct{}) (*quotes, error) {
	reply, err := call[struct {
		quotes
		Bids []quote `json:"bids"`
	}](ctx, s.Hub, http.MethodPost, marketPath+"/quotes", "", s.mandated())
	out := &reply.quotes
	out.Quotes = reply.Bids
	out.Quoted = quoting(out)
	return out, err
}

type order struct {
	ID    string       `json:"id" doc:"The order_id for get_order and cancel_order."`
	State market.State `json:"state"`
	Basket
	Cancelling bool   `json:"cancelling,omitzero" doc:"The provider has yet to agree to a cancellation."`
	Next       string `json:"next" doc:"What you can do now."`
	Quoted
}

func (s *session) onOrder(ctx context.Context, path, key string, body any) (*order, error) {
	out, err := call[order](ctx, s.Hub, http.MethodPost, marketPath+"/orders"+path, key, body)
	out.Quoted = quoting(out)
	switch {
	case out.State == market.AwaitingApproval:
		out.Next = "Nothing is bought until an adult approves it in their console. You cannot. Tell them, then poll get_order."
	case out.State == market.Approved, out.Cancelling:
		out.Next = "The provider has not answered yet. Poll get_order, and do not order again."
	case out.State == market.Canceled, out.State == market.Failed:
		out.Next = "Nothing was bought."
	default:
		out.Next = "The provider has the order."
	}
	return &out, err
}

var placeOrder = define("place_order", "Order groceries", effect{changes: true, destroys: true, repeatable: true, beyondHome: true},
	"Order one of your latest quotes. This spends the person's money, and counts against your mandate's caps. A quote is ordered once, however often you call.",
	(*session).placeOrder)

type placeCall struct {
	QuoteID string `json:"quote_id" minLength:"1" maxLength:"40" doc:"An id from ask_quotes."`
}

func (s *session) placeOrder(ctx context.Context, in *placeCall) (*order, error) {
	return s.onOrder(ctx, "", s.keyFor(in.QuoteID), struct {
		mandated
		Bid string `json:"bid"`
	}{s.mandated(), in.QuoteID})
}

type orderCall struct {
	OrderID string `json:"order_id" is:"id"`
}

var getOrder = define("get_order", "Check on an order", effect{changes: true, repeatable: true, beyondHome: true},
	"Find out where an order of yours has got to, and whether an adult has approved it. The hub takes any step of it that is due.", (*session).getOrder)

func (s *session) getOrder(ctx context.Context, in *orderCall) (*order, error) {
	return s.onOrder(ctx, "/"+url.PathEscape(in.OrderID)+"/check", "", nil)
}

var cancelOrder = define("cancel_order", "Cancel an order", effect{changes: true, destroys: true, repeatable: true, beyondHome: true},
	"Cancel an order of yours. Its charge is given back once the provider agrees.", (*session).cancelOrder)

func (s *session) cancelOrder(ctx context.Context, in *orderCall) (*order, error) {
	return s.onOrder(ctx, "/"+url.PathEscape(in.OrderID)+"/cancel", "", nil)
}
