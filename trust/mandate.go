package trust

import "github.com/cookwala/cookwala/document"

// An AgentMandate is what a principal allows an agent to do in their name.
type AgentMandate struct {
	Principal string    `json:"principal"`
	Agent     string    `json:"agent"`
	AgentInfo AgentInfo `json:"agentInfo,omitzero"`
	Scopes    []Scope   `json:"scopes" minItems:"1"`
	// SpendCap bounds the total of all orders, PerOrderCap each one.
	SpendCap         *document.Money     `json:"spendCap,omitzero"`
	PerOrderCap      *document.Money     `json:"perOrderCap,omitzero"`
	AllowedProviders []string            `json:"allowedProviders,omitzero"`
	ConfirmBefore    []string            `json:"confirmBefore,omitzero" enum:"any_payment,payment_over_cap,irreversible,safety_override,new_provider,sharing_data,diet_or_allergen_change"`
	Expires          document.Timestamp  `json:"expires"`
	Signature        *document.Signature `json:"signature,omitzero"`
	Extensions       document.Extensions `json:",embed"`
}

// AgentInfo names the software behind an agent.
type AgentInfo struct {
	Vendor     string              `json:"vendor,omitzero"`
	Model      string              `json:"model,omitzero"`
	Version    string              `json:"version,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Scope is one kind of action that a mandate can allow.
type Scope string

// The scopes of a mandate.
const (
	ScopePlanMeals        Scope = "plan_meals"
	ScopeSearchRecipes    Scope = "search_recipes"
	ScopeStartCooking     Scope = "start_cooking"
	ScopeStopCooking      Scope = "stop_cooking"
	ScopeOrderGroceries   Scope = "order_groceries"
	ScopeAcceptDeliveries Scope = "accept_deliveries"
	ScopeOfferSurplus     Scope = "offer_surplus"
	ScopeClaimSurplus     Scope = "claim_surplus"
	ScopeShareData        Scope = "share_data"
	ScopeChangeSettings   Scope = "change_settings"
)

// Values lists the scopes.
func (Scope) Values() []Scope {
	return []Scope{
		ScopePlanMeals, ScopeSearchRecipes, ScopeStartCooking, ScopeStopCooking, ScopeOrderGroceries,
		ScopeAcceptDeliveries, ScopeOfferSurplus, ScopeClaimSurplus, ScopeShareData, ScopeChangeSettings,
	}
}
