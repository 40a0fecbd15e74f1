package reply

import (
	"regexp"
	"slices"

	"github.com/cookwala/cookwala/internal/personal"
	"github.com/cookwala/cookwala/internal/rescue/sms"
)

// codeForm is a short code, perhaps with a line of its offer.
var codeForm = regexp.MustCompile(`^[A-Z0-9]{1,8}(-[A-Z0-9-]{1,32})?$`)

// Offhand answers what depends on the text alone. Such a reply is the same each
// time, so nothing is kept of the message: not even a hash of a stray number in it.
func Offhand(m sms.Message) *Reply {
	code := m.Offer + m.ID + m.Distribution
	switch {
	case m.Mistake != nil:
		return mistake(m.Mistake)
	case m.Command == sms.Help:
		return Say(help, Facts{})
	case personal.FindPerson(m.Item) != "":
		return Say(PersonalData, Facts{})
	case code != "" && (!codeForm.MatchString(code) || personal.FindPerson(code) != ""):
		return Say(notACode, Facts{Example: m.Command.Example()})
	}
	return nil
}

// Unlisted refuses an offer for what its own words say, or returns nil.
func Unlisted(offer sms.Message) *Reply {
	switch findings := offer.Findings(""); {
	case *offer.Kg == 0:
		return Say(NoWeight, Facts{})
	case slices.Contains(findings, sms.StorageMismatch):
		return Say(needsCold, Facts{Text: offer.Item})
	case findings != nil:
		return Say(NotListed, Facts{Finding: findings[0]})
	}
	return nil
}
