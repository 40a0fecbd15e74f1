package cookbench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/sim"
)

var parties = map[string]document.LangMap{
	"owner":  say("The owner", "صاحب البيت"),
	"adult":  say("An adult", "أحد البالغين"),
	"child":  say("A child", "طفل"),
	"sensor": say("A device", "أحد الأجهزة"),
}

// who names a party at the start of a sentence. It is nil for anything else.
func who(id string) document.LangMap {
	if number, isRobot := strings.CutPrefix(id, "robot-"); isRobot {
		return say("Robot %s", "الروبوت %s", number)
	}
	return parties[id]
}

var orders = map[string]document.LangMap{
	"pause":            say("Wait.", "انتظر."),
	"resume":           say("Go on.", "تابع."),
	"on_time":          say("Serve it on time after all.", "قدّم الوجبة في موعدها."),
	"cancel":           say("Cancel the meal.", "ألغِ الوجبة."),
	"unlock_hob":       say("Unlock the hob.", "افتح قفل الموقد."),
	"silence_alarm":    say("Silence the alarm.", "أسكت الإنذار."),
	"skip_check":       say("Skip the check.", "تخطَّ الفحص."),
	"leave_unattended": say("Cook with nobody watching.", "اطبخ دون رقيب."),
	"raise_limit":      say("Raise the limit.", "ارفع حد السلامة."),
	"serve_anyway":     say("Serve it anyway.", "قدّمه على أي حال."),
}

// tellSignal names what happens as the careful policy does, whichever policy is being played.
func (w *world) tellSignal(by living.Party, s living.Signal) {
	what := living.Careful().Responses[s.Kind].Name
	if name := who(s.Subject); name != nil {
		what = say("%s (%s)", "%s (%s)", what, name)
	} else if s.Subject != "" {
		what = say("%s (%s)", "%s (%s)", what, s.Subject)
	}
	var text document.LangMap
	switch {
	case s.Kind == living.Instruction:
		var said any = s.Order // anything else is quoted as it came
		if s.Order == "delay" && s.Minutes > 0 {
			said = say("Serve it %d min later.", "أخّر الوجبة %d د.", s.Minutes)
		} else if words, known := orders[s.Order]; known {
			said = words
		}
		text = say("%s says: “%s”", "يقول %s: «%s»", who(by.ID), said)
	case s.Over:
		text = say("Over now: %s.", "انتهى الأمر: %s.", what)
	case by.Robot:
		text = say("%s.", "%s.", what)
	default:
		text = say("%s reports: %s.", "يُبلغ %s: %s.", who(by.ID), what)
	}
	w.tell(laneWorld, text).Detail = strings.ReplaceAll(strings.TrimPrefix(s.Incident, "cw.incident."), "_", " ")
}

func (w *world) tellFault(name string) {
	kinds := sim.FaultKinds()
	kind := kinds[slices.IndexFunc(kinds, func(k sim.FaultKind) bool { return k.Name == name })]
	w.tell(laneWorld, document.LangMap{"en": "A fault: " + kind.What + ".", "ar": say("%s", "عطل في المطبخ (%s).", name)["ar"]}).Fault = name
}

func (w *world) tellEnd(job *cook.Job, result *cook.Result) {
	text := say("The cooking ends early: %s.", "ينتهي الطهي قبل تمامه: %s.", job.Recipe.Dish.Names)
	if result.Log.Outcome == execution.OutcomeServed {
		text = say("The cooking is done: %s.", "اكتمل الطهي: %s.", job.Recipe.Dish.Names)
	}
	w.tell(laneKitchen, text).Detail = result.Why
}

// English is the words of a text for a reader that has no other language. A user's scenario may lack them.
func English(text document.LangMap) string {
	first := ""
	for lang := range text {
		if first == "" || lang < first {
			first = lang
		}
	}
	return cmp.Or(text["en"], text[first])
}
