package promisetest

import (
	"slices"
	"strings"
)

const module = "github.com/cookwala/cookwala/"

var publicPackages = []string{"client", "device", "document", "execution", "recipe", "trust"}

// labels are for internal types that many bodies hold. When one is renamed, its
// key changes here and the records stay as they are.
var labels = map[string]string{
	"api.Problem": "Problem", "api.Refusal": "RescueProblem", "mission.Mission": "Mission", "hub.Status": "HubStatus",
	"market.Offer": "MarketOffer", "buyer.Order": "GroceryOrder", "week.Plan": "WeekPlan", "week.Dish": "WeekDish", "inbox.MissionRequest": "MissionRequest",
	"humanitarian.Offer": "Offer", "humanitarian.Handover": "Handover", "humanitarian.Distribution": "Distribution", "humanitarian.Check": "RuleCheck",
	"fleet.ProductionRun": "ProductionRun", "fleet.Kitchen": "Kitchen", "allocation.Proposal": "Allocation", "listing.RegistryEntry": "RegistryEntry",
}

// recordedAs is the name under which the members of a type such as recipe.Node
// are listed once. Any other type's name is no promise, so its members are listed
// wherever it occurs.
func recordedAs(goName string) (name string, ok bool) {
	if pkg, name, _ := strings.Cut(goName, "."); slices.Contains(publicPackages, pkg) && name != "" && name[0] >= 'A' && name[0] <= 'Z' {
		return goName, true
	}
	name, ok = labels[goName]
	return name, ok
}
