package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/hub"
)

func (k *kitchen) soiled(token string) int {
	k.Helper()
	return len(into[struct {
		Devices []hub.Soil `json:"devices"`
	}](k.do("GET /v1/soil", nil, token).is(http.StatusOK)).Devices[0].Soiled)
}

func TestSoilOutlastsARunAndARestart(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	inKitchen(t, func(k *kitchen) {
		k.start(order("oats", "steel-cut-oats")).in(execution.Accepted)
		k.until("heat", k.heating)
		k.do("DELETE /v1/soil", nil, k.key()).is(http.StatusConflict)
		k.hubConfig.Speed = 0
		k.restart()

		if washes := k.start(order("pakora", "vegetable-pakora")).in(execution.Accepted).Washes; len(washes) != 1 || washes[0].Of[0] != "milk" {
			t.Fatalf("after porridge that was cut short, the washes are %+v", washes)
		}
		k.reaches("pakora", execution.Completed)
		if log := string(k.do("GET /v1/executions/pakora/log", nil).is(http.StatusOK).body); !strings.Contains(log, `"cw.op.clean"`) || !strings.Contains(log, `"x-washes"`) {
			t.Errorf("the log has no wash: %s", log)
		}

		cook, agent := k.token(access.Cook, ""), k.token(access.Agent, "agent:helper")
		k.do("DELETE /v1/soil", nil, k.key(), agent).is(http.StatusForbidden)
		k.do("DELETE /v1/soil/nothing", nil, k.key(), cook).is(http.StatusNotFound)
		if k.soiled(cook) == 0 {
			t.Error("nothing is soiled after a batter")
		}
		k.do("DELETE /v1/soil/robot:kitchen-robot", nil, k.key(), cook).is(http.StatusOK)
		if k.restart(); k.soiled(cook) != 0 {
			t.Error("a restart has undone the washing")
		}
	})
}

func TestASoilRecordThatCannotBeReadIsSoiled(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	inKitchen(t, func(k *kitchen) {
		k.must(k.hub.Store.Commit(k.Context(), &hub.Change{Soil: map[string][]byte{"robot:kitchen-robot": []byte("{")}}))
		if k.restart(); k.start(order("oats", "steel-cut-oats")).in(execution.Accepted).Washes == nil {
			t.Error("nothing is to be washed")
		}
	})
}
