package cookbench

import (
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

// standing is that of a robot with no credential, in a home with the usual cap.
func (k *stations) standing() autonomy.Verdict {
	c := autonomy.Case{Kind: autonomy.HomeMeal}
	if n := len(k.lowerings); n > 0 {
		c.LoweredTo = k.lowerings[n-1].To
	}
	return c.Verdict()
}

func (k *stations) Level() autonomy.Level { return k.standing().Level }

func (k *stations) Lowerings(string) []holder.Lowering { return k.lowerings }

func (k *stations) lower(p *pot, job *cook.Job, result *cook.Result) {
	if found := autonomy.Incidents(result.Log.SafetyEvents, result.HeatUnknown, job.Order.Limits); found != nil {
		k.lowerings = append(k.lowerings, holder.Lowering{Run: p.id, Cause: found[0].Cause, To: k.Level().Lowered(), At: k.now})
	}
}
