package views

import (
	"fmt"

	"github.com/cookwala/cookwala/internal/rescue/sms"
)

// Terms has the words for those values of the Humanitarian Profile that a text message can have.
var Terms = map[string]map[string]string{
	"storage": {"ambient": msg("Room temperature"), "chilled": msg("Chilled"), "frozen": msg("Frozen"), "hot_held": msg("Kept hot")},
	"reason": {
		"temp_out_of_range": msg("Too warm or too cold"), "past_use_by": msg("Past its use-by date"), "packaging_damaged": msg("Damaged packaging"),
		"allergen_unlabelled": msg("No allergen label"), "quantity_mismatch": msg("Wrong quantity"), "pests_or_contamination": msg("Pests or dirt"),
		"no_capacity": msg("No room for it"), "no_transport": msg("No transport"), "arrived_late": msg("Came too late"), "other": msg("Another reason"),
	},
	"date": {"use_by": msg("Use by"), "best_before": msg("Best before"), "cooked_on": msg("Cooked on"), "none": msg("No date")},
}

// A CommandHelp explains one kind of text message.
type CommandHelp struct{ Example, About string }

var commandWords = map[sms.Command]string{
	sms.Offer:  msg("Offer food: its weight, its name and how it is kept (A room, C chilled, F frozen, H hot). Add its temperature and its use-by day and month, if you know them."),
	sms.Farm:   msg("The same, for produce from a farm."),
	sms.Claim:  msg("Take an offer by its code. For a part, write the kilograms in place of ALL."),
	sms.Hand:   msg("When you have the food: the kilograms you accept and the temperature you measure. Add REJ 6 PACK if 6 kg are damaged."),
	sms.Dist:   msg("What your site has served today."),
	sms.Menu:   msg("What one of those meals gave, by the code in the reply to DIST."),
	sms.Cancel: msg("Withdraw your offer, or give up your claim."),
	sms.Help:   msg("Get these examples on your phone."),
}

// SMSCommands explains each.
func (l *Locale) SMSCommands() (all []CommandHelp) {
	for _, command := range sms.Commands {
		all = append(all, CommandHelp{command.Example(), l.T(commandWords[command])})
	}
	return all
}

var hintWords = map[sms.Command]string{
	sms.Offer: msg("Step 1 of 4: the shop has food left over, and offers it."),
	sms.Claim: msg("Step 2 of 4: the food bank has heard of the offer, and claims it."),
	sms.Hand:  msg("Step 3 of 4: the food bank fetches the food, weighs it and takes its temperature."),
	sms.Dist:  msg("Step 4 of 4: the food bank says what it has served."),
}

// SMSHint says, in English, which step of the walkthrough a message is.
func SMSHint(text string) string { return hintWords[sms.Parse(text).Command] }

var phoneNames = map[string]string{"donor": msg("Shop"), "receiver": msg("Food bank")}

// PartName says whose phone a gateway.Part is.
func (l *Locale) PartName(part any) string { return l.Named(phoneNames, fmt.Sprint(part)) }
