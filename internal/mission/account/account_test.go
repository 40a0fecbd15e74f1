package account

import (
	"reflect"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

func TestAllThatCanBeShownHasItsWords(t *testing.T) {
	need := func(g glossary, word string) {
		if g[word][0] == "" || g[word][1] == "" {
			t.Errorf("there are no words for %s", word)
		}
	}
	for _, state := range mission.Draft.Values() {
		need(states, string(state))
	}
	for _, kind := range facet.AccessPoint.Values() {
		need(shown, string(kind))
	}
	for _, view := range []any{wire.PlanView{}, wire.EstimateView{}, wire.QuoteView{}, wire.CarryView{}, wire.CommitView{}, wire.CloseView{}} {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(view)) {
			if member, _, _ := strings.Cut(field.Tag.Get("json"), ","); member != "" && member != "constraints" {
				need(shown, member)
			}
		}
	}
}

func TestTheDoorCodeIsTheCouriers(t *testing.T) {
	promised := func(id, about string, p wire.Promise) mission.Contribution {
		return mission.Contribution{
			ID: id, By: id, About: about, Status: mission.Promised, Binding: mission.BindingOffer, IdempotencyKey: id,
			Steps: []mission.Step{{Ref: id, Status: mission.Promised, Body: mission.RawOf(p)}},
		}
	}
	a := &Account{Mission: &mission.Mission{State: mission.Ready, Contributions: []mission.Contribution{
		promised("grocer", "dish", wire.Promise{Code: "AAAA", Simulated: true}), promised("courier", "grocer", wire.Promise{Code: "BBBB"}),
	}}}
	if d := a.Delivery(); d.Code != "BBBB" || !d.Expected || !d.Simulated {
		t.Errorf("got %+v", d)
	}
	if a.Contributions[1].Status = mission.Fulfilled; a.Delivery().Expected {
		t.Error("it is still expected once it has come")
	}
}
