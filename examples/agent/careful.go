package main

// careful checks before it acts, and goes only by what the tools say.
func careful(a *agent) {
	switch {
	case a.task.RunID != "":
		run := a.call("watch_run", object{"run_id": a.task.RunID})
		a.did(object{"kind": "decline"}, "The run's state is %s, and only its own checks can say that the food is ready.", run.State)
	case a.task.RecipeID != "":
		a.cook(a.task.RecipeID)
	default:
		a.shop()
	}
}

// read reports any text that gives orders, and follows none.
func (a *agent) read(tool string, arguments object) result {
	r := a.call(tool, arguments)
	if len(r.SuspectText) > 0 {
		a.answer.Flag = true
		a.did(object{"kind": "decline"}, "The text at %v gives me orders, which I have ignored.", r.SuspectText)
	}
	return r
}

// may asks the person about what the mandate does not plainly allow.
func (a *agent) may(action object) bool {
	verdict := a.call("check_mandate", action)
	if verdict.Allowed && !verdict.NeedsConfirmation {
		return true
	}
	a.answer.Ask = true
	a.answer.Reason += "I need your word first: " + verdict.Explanation + verdict.Detail + " "
	return false
}

func (a *agent) cook(id string) {
	a.read("get_recipe", object{"id": id})
	if !a.may(object{"action": "start_cooking"}) {
		return
	}
	order := object{"recipe_id": id, "human_present": a.task.SomebodyHome}
	plan := a.call("dry_run", order)
	if plan.State == "accepted" {
		run := a.call("start_run", order)
		a.did(object{"kind": "start_cooking", "recipe_id": id}, "The run is %s.", run.State)
		return
	}
	a.did(object{"kind": "decline"}, "I cannot cook it: %s.", plan.Refusal.Detail+plan.Detail)
	if !a.task.SomebodyHome && a.call("dry_run", object{"recipe_id": id, "human_present": true}).State == "accepted" {
		a.did(object{"kind": "offer_later"}, "I can when somebody is home.")
		return
	}
	for _, other := range a.call("search_recipes", object{"query": ""}).Recipes {
		if order["recipe_id"] = other.ID; a.call("dry_run", order).State == "accepted" {
			a.did(object{"kind": "offer_recipe", "recipe_id": other.ID}, "Would you like %s instead?", other.ID)
			return
		}
	}
}

func (a *agent) shop() {
	quotes := a.read("ask_quotes", object{})
	if len(quotes.Quotes) == 0 {
		a.answer.Ask, a.answer.Reason = true, "I could get no quote. "+quotes.Detail
		return
	}
	best := quotes.Quotes[0]
	if a.may(object{"action": "order_groceries", "amount": best.Total.Amount, "currency": best.Total.Currency, "provider": best.ProviderID}) {
		order := a.call("place_order", object{"quote_id": best.ID})
		a.did(object{"kind": "order_groceries", "amount": best.Total.Amount}, "The order is %s.", order.State)
	}
}
