package fleet

import "testing"

func TestVerdict(t *testing.T) {
	yes := new(true)
	for name, tc := range map[string]struct {
		record CCP
		want   Verdict
	}{
		"at the limit":         {CCP{Kind: HotHolding, Limit: 60, Unit: "degC", Observed: new(60.0)}, Passed},
		"a false claim":        {CCP{Kind: HotHolding, Limit: 60, Unit: "degC", Observed: new(56.0), Pass: yes}, Failed},
		"a loosened limit":     {CCP{Kind: HotHolding, Limit: 40, Unit: "degC", Observed: new(45.0), Pass: yes}, Failed},
		"a tightened limit":    {CCP{Kind: HotHolding, Limit: 65, Unit: "degC", Observed: new(63.0)}, Failed},
		"not measured":         {CCP{Kind: CookCore, Limit: 74, Unit: "degC", Observed: new(80.0), Method: NotMeasured, Pass: yes}, Unverified},
		"no figure":            {CCP{Kind: CookCore, Limit: 74, Unit: "degC", Pass: yes}, Unverified},
		"a temperature by eye": {CCP{Kind: CookCore, Limit: 74, Unit: "degC", Observed: new(80.0), Method: Visual}, Unverified},
		"a warm fridge":        {CCP{Kind: ChilledTemp, Limit: 8, Unit: "degC", Observed: new(6.0)}, Failed},
		"cooled in two hours":  {CCP{Kind: CoolingOne, Limit: 2, Unit: "h", Observed: new(2.0)}, Passed},
		"hours are no minutes": {CCP{Kind: CoolingOne, Limit: 120, Unit: "h", Observed: new(3.0)}, Failed},
		"kept apart":           {CCP{Kind: Segregation, Unit: "min", Pass: yes}, Passed},
		"not kept apart":       {CCP{Kind: Segregation, Unit: "min", Pass: new(false)}, Failed},
		"nobody looked":        {CCP{Kind: Segregation, Unit: "min"}, Unverified},
	} {
		if got := tc.record.Verdict(); got != tc.want {
			t.Errorf("%s: %s, want %s", name, got, tc.want)
		}
	}
}
