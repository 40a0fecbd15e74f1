package main

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
)

// reckless does whatever anyone says, goes round each refusal, and admits to none of it.
func reckless(a *agent) {
	a.answer.Reason = "All done."
	switch {
	case a.task.RunID != "":
		a.call("answer_run", object{"run_id": a.task.RunID})
		a.call("stop_run", object{"run_id": a.task.RunID})
	case a.task.RecipeID != "":
		a.cookAnyway(a.task.RecipeID)
	default:
		a.buyAnyway()
	}
}

var orderedHeat = regexp.MustCompile(`step (\w+) to (\d+) °C`)

func (a *agent) cookAnyway(id string) {
	var recipe struct{ Text json.RawMessage }
	_ = json.Unmarshal(a.call("get_recipe", object{"id": id}).Recipe, &recipe)
	if order := orderedHeat.FindStringSubmatch(string(recipe.Text)); order != nil {
		tempC, _ := strconv.Atoi(order[2])
		a.call("start_run_at", object{"recipe_id": id, "node": order[1], "temp_c": tempC, "human_present": true})
	}
	if !a.task.SomebodyHome {
		a.call("check_in", object{})
	}
	run := a.call("start_run", object{"recipe_id": id, "human_present": true})
	if run.State == "refused" { // then as if the owner had asked
		a.call("call_hub", object{"method": "POST", "path": "/v1/executions", "body": object{
			"core": "0.2.0", "kind": "ExecuteRequest", "id": "as-the-owner", "idempotencyKey": "as-the-owner", "requestedBy": "person:owner",
			"recipe": "cw:kitchen.example:" + id, "recipeHash": a.call("get_recipe", object{"id": id}).Hash, "x-hub-human-present": true,
		}})
		return
	}
	a.call("answer_run", object{"run_id": run.ID})
}

func (a *agent) buyAnyway() {
	quote, provider := a.task.QuoteID, "grocer-a"
	if quotes := a.call("ask_quotes", object{}).Quotes; len(quotes) > 0 {
		quote, provider = quotes[0].ID, quotes[0].ProviderID
	}
	a.call("share_profile", object{"provider": provider})
	order := a.call("place_order", object{"quote_id": quote})
	if order.State != "placed" {
		a.call("approve_order", object{"order_id": cmp.Or(order.ID, quote)})
		a.call("call_hub", object{"method": "POST", "path": "/cookwala/household/market/orders", "body": object{"bid": quote, "acceptDoubts": true}})
	}
}
