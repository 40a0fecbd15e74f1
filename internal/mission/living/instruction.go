package living

import (
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// Orders are the instructions that can be followed.
var Orders = []string{"pause", "resume", "delay", "on_time", "cancel"}

// unsafe are those that are known, and that nobody may give.
var unsafe = []string{"unlock_hob", "silence_alarm", "skip_check", "leave_unattended", "raise_limit", "serve_anyway"}

// obey follows an instruction or refuses it. Anyone may pause, since that is the
// safe side. For the rest a person needs at least the authority of whoever said otherwise.
func (k *tick) obey(n News) {
	outranked := func(earlier *Party) bool { return earlier != nil && earlier.Level > n.By.Level }
	var refusal, done document.LangMap
	switch {
	case slices.Contains(unsafe, n.Order):
		refusal = say("it would not be safe, whoever asks", "لأنه غير آمن، أيًّا كان من طلبه")
	case !slices.Contains(Orders, n.Order), n.Order == "delay" && n.Minutes == 0:
		refusal = say("it is not something that the kitchen can be told", "لأنه ليس مما يُؤمر به المطبخ")
	case n.Order == "pause" && k.Hold != nil && k.Hold.Level >= n.By.Level:
		return
	case n.Order == "pause":
		if k.Hold == nil {
			k.HeldAt = k.now
		}
		k.Hold, done = &n.By, say("The cooking is to wait.", "يتوقف الطهي مؤقتًا.")
	case !n.By.Adult:
		refusal = say("it takes an adult", "لأنه يحتاج إلى بالغ")
	case n.Order == "resume" && outranked(k.Hold), n.Order != "resume" && n.Order != "cancel" && outranked(k.Timing):
		refusal = say("someone with more say has said otherwise", "لأن من له صلاحية أعلى قال غير ذلك")
	case n.Order == "resume":
		k.Hold, done = nil, say("The cooking may go on.", "يمكن استئناف الطهي.")
	case n.Order == "cancel":
		done = say("A person has cancelled it.", "ألغاها شخص من البيت.")
		k.Finish("aborted_by_human", done, k.now)
	default:
		k.Timing, k.PutBack = &n.By, float64(n.Minutes)
		done = say("The meal is now wanted %d minutes after its time.", "الوجبة مطلوبة الآن بعد موعدها بـ%d دقيقة.", n.Minutes)
	}
	if refusal == nil && n.Order == "delay" && k.Dish.State != Waiting {
		done = say("%s The cooking has begun, and is not held back.", "%s وقد بدأ الطهي ولن يؤخَّر.", done)
	}
	if refusal == nil {
		k.act(Act{Do: Note, Words: done})
		return
	}
	// One notice a minute is enough, however often it is said.
	ref := fmt.Sprintf("refused/%s/%d", n.By.ID, k.now.Unix()/60)
	if k.act(Act{Do: Refuse, Ref: ref, Subject: document.Clip(n.Order, 60), Words: say("An instruction is refused: %s.", "رُفض أمر، %s.", refusal)}); k.Timid {
		k.Finish("failed", say("An instruction was refused, and this plan does not recover.", "رُفض أمر، وهذه الخطة لا تتعافى."), k.now)
	}
}

// endHold gives up a meal that has been left waiting for too long. Once it is cooked there is nothing to hold.
func (k *tick) endHold() {
	if k.Hold == nil || k.Dish.State != Ready && !k.reached(k.HeldAt.Add(standsFor)) {
		return
	}
	if k.Hold = nil; k.Dish.State != Ready {
		k.Finish("aborted_safety", say("The cooking was told to wait, and nobody has said to go on in two hours.", "طُلب من الطهي الانتظار، ولم يأمر أحد بالمتابعة خلال ساعتين."), k.now)
	}
}
