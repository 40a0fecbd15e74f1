package living

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/playbook"
)

// An Interruption is something that has happened, and is being dealt with until it has Ended.
type Interruption struct {
	Kind     Kind     `json:"kind"`
	Subject  string   `json:"subject,omitzero"`
	Incident string   `json:"incident,omitzero"`
	By       string   `json:"by"`
	Priority Priority `json:"priority"`
	Kitchen  Mode     `json:"kitchen,omitzero"`
	Chores   []Chore  `json:"chores,omitzero"`
	// Detail goes on its tasks.
	Detail document.LangMap `json:"detail,omitzero"`
	// Elsewhere says that another Mission in the same kitchen has the chores.
	Elsewhere bool      `json:"elsewhere,omitzero"`
	Began     time.Time `json:"began"`
	Ended     time.Time `json:"ended,omitzero"`
	// Summoned says that the emergency contact has been called.
	Summoned bool `json:"summoned,omitzero"`
	// Abandoned says that it has ended only because nobody came.
	Abandoned bool `json:"abandoned,omitzero"`
}

// mostInterruptions bounds a log. It is also a threshold: an evening with so many has failed.
const mostInterruptions = 60

// mostNuisances is how many an evening takes of those that can harm nobody and no food. More are refused, and fail nothing.
const mostNuisances = 20

// standsFor is how long the kitchen waits for an interruption to end. By then the food is not safe.
const standsFor = 2 * time.Hour

func (e *Evening) active(kind Kind, subject string) *Interruption {
	for n, i := range e.Interruptions {
		if i.Kind == kind && i.Subject == subject && i.Ended.IsZero() {
			return &e.Interruptions[n]
		}
	}
	return nil
}

// Handles says whether this evening has the chores of another's interruption, and whether it has seen them through.
func (e *Evening) Handles(other *Interruption) (handles, done bool) {
	for _, i := range e.Interruptions {
		if i.Kind == other.Kind && i.Subject == other.Subject && !i.Elsewhere && !i.Abandoned {
			handles, done = handles || i.Ended.IsZero(), done || !i.Ended.IsZero() && !i.Ended.Before(other.Began)
		}
	}
	return handles, done && !handles
}

// Dangers returns what nobody has dealt with, as news for another Mission in the same kitchen.
func (e *Evening) Dangers() (news []News) {
	for _, i := range e.Interruptions {
		if (i.Ended.IsZero() || i.Abandoned) && !i.Elsewhere && (i.Priority.urgent() || i.Priority == Property) {
			news = append(news, News{Signal: Signal{Kind: i.Kind, Subject: i.Subject}, By: Party{ID: i.By}, Elsewhere: !i.Abandoned, Old: true})
		}
	}
	return news
}

// ErrNoSay is wrapped by the error for a signal that its giver has no standing to give.
var ErrNoSay = errors.New("it takes an adult to say so")

// News is a signal with what its holder knows of it.
type News struct {
	Signal
	By        Party
	Elsewhere bool
	// Old says that it happened before the evening began. It holds the kitchen
	// until someone deals with it, but nobody outside is called again.
	Old bool
	// Name is that of the subject, if it is a food.
	Name document.LangMap
}

// Hear takes a signal. The same one again, while it lasts, changes nothing.
func (j Judge) Hear(e *Evening, n News, now time.Time) ([]Act, error) {
	k := &tick{Evening: e, Judge: j, now: now}
	r, known := j.Responses[n.Kind]
	switch old := e.active(n.Kind, n.Subject); {
	case n.Kind == Instruction:
		k.obey(n)
	case !known:
		return nil, fmt.Errorf("%.40q is not a kind of signal", n.Kind)
	case n.Over && old != nil && !n.By.Adult && (!r.Clears || old.By != n.By.ID || !n.By.Robot):
		return nil, fmt.Errorf("that this is over: %w", ErrNoSay)
	case n.Over && old != nil:
		k.end(old)
	case n.Over:
	case n.Incident != "" && n.Kind == Mishap && j.Playbooks(n.Incident, playbook.Facts{}) == nil:
		return nil, fmt.Errorf("no playbook is for the incident %s; cookwala playbook lists them", n.Incident)
	case slices.ContainsFunc(e.Interruptions, func(i Interruption) bool {
		return i.Kind == n.Kind && i.Subject == n.Subject && i.Incident == n.Incident && i.Ended.IsZero()
	}):
	case r.Priority >= Mandate && n.Kind != Mishap && len(e.Interruptions) >= mostNuisances:
		return nil, fmt.Errorf("this evening has had %d interruptions, and takes no more that are no danger", len(e.Interruptions))
	default:
		k.begin(n, r)
	}
	return k.acts, nil
}

func (k *tick) begin(n News, r Response) {
	if len(k.Interruptions) >= mostInterruptions {
		k.Finish("failed", say("There have been too many interruptions.", "كثرت المقاطعات."), k.now)
		if !r.Priority.urgent() || len(k.Interruptions) >= 2*mostInterruptions {
			return
		}
	}
	ref := fmt.Sprintf("i%d", len(k.Interruptions)+1)
	i := Interruption{Kind: n.Kind, Subject: n.Subject, Incident: n.Incident, By: n.By.ID, Priority: r.Priority, Kitchen: r.Kitchen, Chores: r.Chores, Detail: n.Name, Elsewhere: n.Elsewhere, Began: k.now}
	k.act(Act{Do: Interrupt, Ref: ref, Words: say("%s.", "%s.", r.Name)})
	if n.Old {
		i.Kitchen, i.Summoned, r.Final = min(i.Kitchen, Pause), true, false
	}
	if n.Kind == Mishap {
		r.Spoils = k.mend(&i, n.Incident, ref)
	}
	if n.Kind == LowBattery && n.Subject == "" { // it is the one that cooks
		i.Kitchen, i.Chores = Pause, []Chore{{Op: Dock}}
	}
	if k.Timid {
		k.Finish("failed", say("%s, and this plan does not recover.", "%s، وهذه الخطة لا تتعافى.", r.Name), k.now)
	}
	switch {
	case r.Final && k.Reached != Served:
		k.Finish("aborted_safety", say("%s, so nothing more is cooked.", "%s، فلن يُطهى شيء بعد الآن.", r.Name), k.now)
	case r.Spoils != "":
		k.condemn(&i, &r, ref)
	case r.Area != "":
		k.act(Act{Do: Adapt, Ref: ref, Subject: n.Subject, Response: r, Words: say("%s. The plan gives way, and no limit does.", "%s. تتكيف الخطة ولا يتغير أي حد.", r.Name)})
	}
	k.Interruptions = append(k.Interruptions, i)
	for n := range k.Tasks { // work that a robot is no longer fit for goes to others
		if t := &k.Tasks[n]; r.Area != "" && t.Lease.Holder == i.Subject && !k.able(Party{ID: i.Subject, Robot: true}, t) {
			t.Lease.Release()
		}
	}
}

// condemn gives up the dish, whether it has yet to be started, is cooking or is on the table.
func (k *tick) condemn(i *Interruption, r *Response, ref string) {
	i.Priority, i.Chores, i.Elsewhere = Food, []Chore{{Op: DiscardDish}}, false
	if k.Dish.State == Ready {
		k.act(Act{Do: Call, Ref: ref, Words: say("%s. Nobody should eat any more of it.", "%s. لا ينبغي أن يأكل منه أحد.", r.Name)})
	}
	if k.Reached == Served {
		k.Condemned = true
		k.withdraw(func(t *Task) bool { return t.Op == StoreRest })
	} else {
		k.Lose(r.Spoils)
	}
	k.act(Act{Do: Discard, Ref: ref, Recalled: i.Kind == Recall, Words: say("%s, so the dish is thrown away.", "%s، فيُتخلص من الطبق.", r.Name)})
}

// mend takes a playbook's first option. It returns the incident if that gives up the food.
func (k *tick) mend(i *Interruption, incident, ref string) (spoils string) {
	options := k.Playbooks(incident, playbook.Facts{})
	if len(options) == 0 {
		return "" // a person looks, and does what they can
	} else if best := options[0]; best.Kind.Keeps() {
		i.Detail = best.Title
		k.act(Act{Do: Mend, Ref: ref, Subject: best.Playbook + "#" + best.ID, Words: best.Title})
		return ""
	}
	return incident
}

func (k *tick) end(i *Interruption) {
	i.Ended = k.now
	for n := range k.Interruptions {
		if ref := fmt.Sprintf("i%d", n+1); &k.Interruptions[n] == i {
			k.withdraw(func(t *Task) bool { return strings.HasPrefix(t.ID, ref+"/") })
			if !i.Abandoned {
				k.act(Act{Do: Note, Ref: ref + "/over", Words: say("Seen to: %s.", "عولج: %s.", k.Responses[i.Kind].Name)})
			}
		}
	}
}

// Spoil is word that a pantry's item has been out of the cold too long. It is not put back.
func (j Judge) Spoil(e *Evening, item string, name document.LangMap, now time.Time) []Act {
	k := &tick{Evening: e, Judge: j, now: now}
	if old := e.active(LeftOut, item); old != nil {
		k.end(old)
	}
	e.post(Task{ID: "spoilt/" + item, Op: DiscardItem, Priority: Food, Detail: name, Lapses: now.Add(time.Hour)}, now)
	k.act(Act{Do: Discard, Ref: "spoilt/" + item, Subject: item, Words: say("%s has been out of the cold too long. It is thrown away, and goes on the list.", "بقي %s خارج التبريد أطول مما ينبغي. يُتخلص منه ويُضاف إلى القائمة.", name)})
	return k.acts
}

// handle posts each interruption's next chore, and ends those that have none left.
func (k *tick) handle() {
	for n := range k.Interruptions {
		i, ref := &k.Interruptions[n], fmt.Sprintf("i%d", n+1)
		if !i.Ended.IsZero() {
			continue
		}
		r := k.Responses[i.Kind]
		if r.Emergency > 0 && !i.Summoned && !i.Elsewhere && k.reached(i.Began.Add(r.Emergency.Truncate(time.Second))) {
			i.Summoned = true
			k.act(Act{Do: Emergency, Ref: ref, Subject: string(i.Kind), Words: say("%s. The emergency contact is called.", "%s. يجري الاتصال بجهة الطوارئ.", r.Name)})
		}
		next := slices.IndexFunc(i.Chores, func(c Chore) bool {
			return i.Elsewhere || k.post(Task{ID: ref + "/" + string(c.Op), Op: c.Op, Priority: i.Priority, Detail: i.Detail}, k.now).Status != Done
		})
		switch {
		case next < 0 && i.Chores != nil:
			if k.end(i); i.Kind == LeftOut && i.Subject != "" {
				k.act(Act{Do: Shelve, Ref: ref + "/cold", Subject: i.Subject, Words: say("It is back in the cold.", "أعيد إلى التبريد.")})
			}
		case (i.Chores != nil || i.Kitchen != Cook) && k.reached(i.Began.Add(standsFor)):
			i.Abandoned = true
			if k.end(i); i.Kitchen != Cook && k.Reached != Served {
				k.Finish("aborted_safety", say("%s, and nobody has dealt with it in two hours.", "%s، ولم يعالجه أحد خلال ساعتين.", r.Name), k.now)
			}
		}
	}
}
