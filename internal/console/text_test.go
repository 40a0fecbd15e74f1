package console

import (
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/views"
	"github.com/cookwala/cookwala/recipe"
)

func TestEveryIDHasItsWords(t *testing.T) {
	need := func(table map[string]string, id string) {
		if table[id] == "" {
			t.Errorf("there are no words for %s", id)
		}
	}
	for _, state := range execution.State("").Values() {
		need(stateNames, string(state))
	}
	for _, reason := range execution.RefusalReason("").Values() {
		need(views.RefusalWords, string(reason))
	}
	for _, fault := range sim.FaultKinds() {
		if fault.Name != sim.FaultPause {
			need(faultNames, fault.Name)
		}
	}
}

func TestWords(t *testing.T) {
	english, fahrenheit, arabic := locales[0][0], locales[0][1], locales[1][0]
	core := &recipe.Condition{Sensor: "cw.sense.core_temp", Gte: new(74.0), HoldFor: "PT15S"}
	for _, c := range [][2]string{
		{english.Temp(73.96), "74 °C"},
		{english.Temp(-0.01), "0 °C"},
		{fahrenheit.Temp(74), "165.2 °F"},
		{english.Prose("Roast at 200 °C."), "Roast at 200 °C."},
		{fahrenheit.Prose("Keep at 85-90°C, to 74 °C, or at -18 °C."), "Keep at 85-90°C (185–194 °F), to 74 °C (165.2 °F), or at -18 °C (0 °F)."},
		{fahrenheit.Prose("180 °C or 350 °F"), "180 °C or 350 °F"},
		{english.Duration(0), "0 s"},
		{english.Duration(90 * time.Second), "1 min 30 s"},
		{english.Duration(26*time.Hour + 5*time.Minute), "1 d 2 h"},
		{arabic.Duration(2*time.Hour + 5*time.Minute), "ساعتان و5 دقائق"},
		{english.N("%d recipes, and room for your own.", 1), "1 recipe, and room for your own."},
		{arabic.N("%d min", 11), "11 دقيقة"},
		{english.Check(core), "Core temperature: at least 74 °C, held for 15 s"},
		{english.List(english.Done(&recipe.Condition{Any: []recipe.Condition{{Vision: "cw.sense.tender"}, {Vision: "x-acme.very_crisp"}}})), "Tender; or very crisp"},
	} {
		if got := strings.ReplaceAll(c[0], "\u00a0", " "); got != c[1] {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
}
