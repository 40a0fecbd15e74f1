// Package alert gets a person's attention. An alert is kept on disk, goes off
// at its time, and stays on the pages until someone acknowledges it. Until then
// it is also sent through each notifier, again and again.
//
// Nothing here waits for a notifier, and reading waits for no disk.
package alert

import (
	"cmp"
	"context"
	"time"

	"github.com/cookwala/cookwala/device"
)

// How insistent an alert is.
const (
	// Repeat is the time between messages about one alert.
	Repeat = 2 * time.Minute
	// MostMessages is how many a notifier gets about one alert. Failures do not count.
	MostMessages = 10
	// Lapse is how long after its time an alert is dropped, acknowledged or not.
	Lapse = 24 * time.Hour
)

// A Kind is why someone is wanted.
type Kind string

// The kinds.
const (
	// Emergency is the one kind that goes to the emergency contact too.
	Emergency Kind = "emergency"
	Safety    Kind = "safety"
	// HeatUnknown is a device that has not been seen to be off.
	HeatUnknown Kind = "heat_unknown"
	NeedsPerson Kind = "needs_person"
	// CheckIn asks whether a person is still there, before a step loses its heat.
	CheckIn Kind = "check_in"
	// Unfinished is a run that failed, or that ended early when no person had asked it to.
	Unfinished Kind = "unfinished"
	// UnsafeFood says no more than that the pantry has some.
	UnsafeFood Kind = "unsafe_food"
	// AgentAsks is an agent's order, or its request for a Mission, that waits for an adult.
	AgentAsks Kind = "agent_asks"
	// MissionAsks and MissionNews say nothing of the meal.
	MissionAsks Kind = "mission_asks"
	MissionNews Kind = "mission_news"
	Timer       Kind = "timer"
	Ready       Kind = "ready"
	Test        Kind = "test"
)

// Kinds lists the kinds, the most urgent first.
func Kinds() []Kind {
	return []Kind{Emergency, Safety, HeatUnknown, NeedsPerson, CheckIn, Unfinished, UnsafeFood, Timer, MissionAsks, AgentAsks, Ready, MissionNews, Test}
}

// An Alert is something to tell a person at a time.
type Alert struct {
	// Key is its owner's name for it. It is never shown or sent.
	Key  string `json:"key"`
	Kind Kind   `json:"kind"`
	// Title and Text are plain text in the language Lang. Without them an alert
	// is worded by its kind, in the language of whoever reads it.
	Lang  string `json:"lang,omitzero"`
	Title string `json:"title,omitzero"`
	Text  string `json:"text,omitzero"`
	// Path is the console's page for it.
	Path string `json:"path,omitzero"`
	// Due is when it goes off. The zero time is now.
	Due time.Time `json:"due"`

	// Dish is the name of what the kitchen was cooking, by language.
	Dish map[string]string `json:"dish,omitzero"`
	// Cause is the kind of signal that raised it.
	Cause string `json:"cause,omitzero"`
	// Limit is the one that fired, and Action what the kitchen did about it.
	Limit  string             `json:"limit,omitzero"`
	Action device.LimitAction `json:"action,omitzero"`
}

// A Record is an alert that has been set.
type Record struct {
	Alert
	// ID is new each time, so that acknowledging an alert cannot silence the one that replaced it.
	ID string `json:"id"`
	// Sent is by the notifier's place in the list. The emergency contact's count down from -1.
	Sent map[int]Sent `json:"sent,omitzero"`
}

// Sent counts the messages that a notifier has taken.
type Sent struct {
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
}

func (r Record) lapsed(now time.Time) bool { return now.Sub(r.Due) >= Lapse }

var urgency = func() map[Kind]int {
	ranks := map[Kind]int{}
	for i, kind := range Kinds() {
		ranks[kind] = len(Kinds()) - i
	}
	return ranks
}()

func byUrgency(a, b Record) int {
	return cmp.Or(cmp.Compare(urgency[b.Kind], urgency[a.Kind]), b.Due.Compare(a.Due), cmp.Compare(a.Key, b.Key))
}

// A Store keeps the alerts, which are few, as one list.
type Store interface {
	Alerts(ctx context.Context) ([]Record, error)
	ReplaceAlerts(ctx context.Context, all []Record) error
}
