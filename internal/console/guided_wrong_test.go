package console_test

import "testing"

func TestSomethingWentWrong(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newSite(t)
	step := s.guide("tomato-soup", 5).says("Something went wrong")
	wrong := "/guided/wrong/" + step.cookID()
	s.get(wrong).is(200).says("Too salty", "Scorched", "Power cut").lacks("dough")
	salty := s.get(wrong+"?incident=cw.incident.too_salty").says("Thin a soup", "potato", "language model")
	salty.press("Do this").is(200).says("What you chose to do", "half a cup")
	salty.press("Do this")

	cut := wrong + "?incident=cw.incident.power_outage"
	s.get(cut+"&warm=soon").says("Throw it away").lacks("Carry on", "eat it now")
	s.get(cut+"&warm=90", "Accept-Language: ar").says("سخّنه تمامًا").lacks("أكمل على أي")
	s.post(wrong, "incident=cw.incident.power_outage", "warm=200", "option=cw.pb.power_outage#reheat").is(400)
	s.post(wrong, "incident=cw.incident.power_outage", "option=cw.pb.power_outage#discard").is(200).says("stopped before the end", "without tasting").
		logSays("/x-remedies/0/option", `"cw.pb.too_salty_liquid#dilute"`).logSays("/x-remedies/1/kind", `"discard"`)
}
