// Package sms reads the Humanitarian Profile's text messages, says how to mend
// one that cannot be read, and knows what fits in a segment. It stores nothing:
// the subpackage gateway acts on messages.
package sms

import (
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/perishable"
)

// MaxLength is the most characters that a message may have: ten segments.
const MaxLength = 1600

// A Command is a message's first word.
type Command string

// The commands. A parsed Farm is an Offer with an origin.
const (
	Offer  Command = "OFFER"
	Farm   Command = "FARM"
	Claim  Command = "CLAIM"
	Hand   Command = "HAND"
	Dist   Command = "DIST"
	Menu   Command = "MENU"
	Cancel Command = "CANCEL"
	Help   Command = "HELP"
)

// Commands lists them in the order of a day's work.
var Commands = []Command{Offer, Farm, Claim, Hand, Dist, Menu, Cancel, Help}

// Example returns a short message that shows the command's form.
func (c Command) Example() string {
	switch c {
	case Offer:
		return "OFFER 36KG YOGURT C T4 UB0511"
	case Farm:
		return "FARM 120KG TOMATO A"
	case Claim:
		return "CLAIM A7K ALL"
	case Hand:
		return "HAND A7K 36 T4.6"
	case Dist:
		return "DIST 90 MEALS 80 PEOPLE 36KG"
	case Menu:
		return "MENU D12 KCAL650"
	case Cancel:
		return "CANCEL A7K"
	}
	return string(Help)
}

// An Error is the standard's name for why a message cannot be read.
type Error string

// The errors.
const (
	Empty          Error = "empty"
	UnknownCommand Error = "unknown_command"
	BadDate        Error = "bad_date"
	Usage          Error = "usage"
)

// A Message is a parsed text. Its JSON is the standard's.
type Message struct {
	OK      bool    `json:"ok"`
	Error   Error   `json:"error,omitzero" enum:"empty,unknown_command,bad_date,usage"`
	Command Command `json:"command,omitzero"`

	// ID, Offer and Distribution are codes, for CANCEL, CLAIM or HAND, and MENU.
	ID           string `json:"id,omitzero"`
	Offer        string `json:"offer,omitzero"`
	Distribution string `json:"distribution,omitzero"`

	All         bool                 `json:"all,omitzero"`
	Kg          *float64             `json:"kg,omitzero"`
	Item        string               `json:"item,omitzero"`
	Storage     humanitarian.Storage `json:"storage,omitzero"`
	Origin      humanitarian.Origin  `json:"origin,omitzero"`
	DateMark    *DateMark            `json:"dateMark,omitzero"`
	Harvested   DayMonth             `json:"harvested,omitzero"`
	FoodClasses []perishable.Class   `json:"foodClasses,omitzero"`

	KgAccepted *float64            `json:"kgAccepted,omitzero"`
	KgRejected *float64            `json:"kgRejected,omitzero"`
	Reason     humanitarian.Reason `json:"reason,omitzero"`
	ReasonCode string              `json:"reasonCode,omitzero"`
	TempC      *float64            `json:"tempC,omitzero"`

	Meals   *int                    `json:"meals,omitzero"`
	People  *int                    `json:"people,omitzero"`
	PerMeal *humanitarian.Nutrients `json:"perMeal,omitzero"`

	// Readings are all the temperatures, of which TempC is the last.
	Readings []float64 `json:"-"`
	// Mistake is set if the message is not OK, and also if the grammar allows it
	// but drops something that matters, such as a date with three digits.
	Mistake *Mistake `json:"-"`
}

// A DateMark is the date on a label.
type DateMark struct {
	Kind     string   `json:"kind" enum:"use_by,best_before"`
	DayMonth DayMonth `json:"dayMonth"`
}

// A Mistake is what the sender should be told.
type Mistake struct {
	Fault Fault
	// Command is the one that was meant, or Help.
	Command Command
	// Example can be parsed, and keeps what it can of the sender's words.
	Example string
}

// A Fault is the part of a message that is wrong.
type Fault string

// The faults.
const (
	NoCommand      Fault = "command"
	TooLong        Fault = "length"
	BadForm        Fault = "form"
	BadWeight      Fault = "weight"
	NoItem         Fault = "item"
	NoStorage      Fault = "storage"
	BadDay         Fault = "date"
	BadTemperature Fault = "temperature"
	NoReason       Fault = "reason"
)

// Faults lists them.
var Faults = []Fault{NoCommand, TooLong, BadForm, BadWeight, NoItem, NoStorage, BadDay, BadTemperature, NoReason}
