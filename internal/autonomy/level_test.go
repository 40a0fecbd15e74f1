package autonomy

import (
	"fmt"
	"testing"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

func TestTheLeastBoundDecides(t *testing.T) {
	home := []string{HomeMeal}
	trusted, dim := Grant{CA4, home, true}, []device.Degradation{{Severity: device.Moderate}}
	for _, c := range []struct {
		Case
		verified recipe.Level
		want     string
	}{
		{Case{}, recipe.V3, "CA2 [no_credential cap]"},
		{Case{}, recipe.V1, "CA1 [recipe]"},
		{Case{}, recipe.V0, "CA0 [recipe]"},
		{Case{}, "draft", "CA0 [recipe]"},
		{Case{Cap: CA5}, recipe.V3, "CA2 [no_credential]"},
		{Case{Grant: trusted}, recipe.V3, "CA2 [cap]"},
		{Case{Grant: trusted, Cap: CA5}, recipe.V3, "CA4 [credential]"},
		{Case{Grant: trusted, Cap: CA5}, recipe.V2, "CA2 [recipe]"},
		{Case{Grant: trusted, Cap: CA5, LoweredTo: CA3}, recipe.V3, "CA3 [lowering]"},
		{Case{Grant: trusted, Cap: CA5, Limitations: dim}, recipe.V3, "CA2 [degradation]"},
		{Case{Grant: trusted, Cap: CA5, Limitations: []device.Degradation{{Severity: device.Minor}}}, recipe.V3, "CA4 [credential]"},
		{Case{Grant: Grant{CA4, []string{"restock"}, true}, Cap: CA5}, recipe.V3, "CA2 [no_credential]"},
		{Case{Grant: Grant{CA4, home, false}, Cap: CA5}, recipe.V3, "CA2 [no_credential]"},
		{Case{Grant: Grant{CA1, home, false}}, recipe.V3, "CA1 [credential]"},
		{Case{Cap: "CA9"}, recipe.V3, "CA0 [cap]"},
	} {
		c.Kind = HomeMeal
		if v := c.Verdict().For(c.verified); fmt.Sprint(v.Level, " ", v.DecidedBy) != c.want {
			t.Errorf("%+v: got %+v, want %s", c, v, c.want)
		}
	}
}

func TestWhatIsAnIncident(t *testing.T) {
	for _, c := range []struct {
		limit       string
		action      device.LimitAction
		heatUnknown bool
		want        int
	}{
		{"oil.max_temp", device.CutHeat, false, 1},
		{"smoke.fire", device.StopAll, false, 1},
		{"stop.local", device.StopAll, false, 0},
		{"stop.local", device.StopAll, true, 1},
		{"hold.hot", device.Alert, false, 0},
		{kernel.DetectorIntruder, device.AskHuman, false, 0},
		{kernel.DetectorPowerLost, device.AskHuman, true, 0},
	} {
		if got := Incidents([]execution.SafetyEvent{{Limit: c.limit, Action: c.action}}, c.heatUnknown, nil); len(got) != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if got := fmt.Sprint(CA5.Lowered(), CA2.Lowered(), CA1.Lowered()); got != "CA4CA1CA1" {
		t.Errorf("the levels are lowered to %s", got)
	}
}
