package inbox

import (
	"testing"

	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

func TestOnlyThoseWhoSupplyAreAskedWithoutShareData(t *testing.T) {
	plain, sharing := new(terms), new(terms)
	sharing.Scopes = []trust.Scope{trust.ScopeShareData}
	for role, supplies := range map[string]bool{wire.Grocer: true, wire.Courier: true, wire.Planner: false, wire.Estimator: false, wire.Orchestrator: false} {
		if p := (holder.Provider{Role: role}); plain.admits(p) != supplies || !sharing.admits(p) {
			t.Errorf("a %s is admitted: %v, and with share_data: %v", role, plain.admits(p), sharing.admits(p))
		}
	}
}
