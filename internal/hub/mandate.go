package hub

import (
	"context"
	"strings"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/trust"
)

// checkMandate returns a refusal, or nil for a person or an agent within its
// mandate. An agent is known by its token, its id or its mandate. The cooking
// would begin after a wait.
func (h *Hub) checkMandate(ctx context.Context, call Call, req *request, wait time.Duration) (*execution.Plan, error) {
	const remedy = "have the principal issue a mandate for this agent with the scope start_cooking, signed by a key that the hub trusts for mandates"
	if req.mandate == nil {
		if call.Role == access.Agent || strings.HasPrefix(strings.ToLower(strings.TrimSpace(req.RequestedBy)), "agent:") {
			return cook.Refuse(execution.MandateScope, "an agent asked, and showed no mandate", remedy), nil
		}
		return nil, nil
	}
	decision, err := h.Mandates.Check(ctx, req.mandate, mandate.Ask{Agent: req.RequestedBy, Action: string(trust.ScopeStartCooking), After: wait})
	if err != nil || decision.Allowed && !decision.NeedsConfirmation {
		return nil, err
	}
	return cook.Refuse(execution.MandateScope, decision.Explain(), remedy), nil
}
