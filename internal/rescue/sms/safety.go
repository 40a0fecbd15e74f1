package sms

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/perishable"
)

// classesOf returns the classes that the standard finds in an item's name.
func classesOf(item string) []perishable.Class {
	var words []string
	for _, t := range split(item) {
		words = append(words, strings.ToLower(t.word))
	}
	return perishable.Standard(words)
}

// Classes are those that a gateway goes by: the standard's, which FoodClasses
// has, and any that only a wider reading of the offer finds.
func (m Message) Classes() []perishable.Class {
	name := m.Item
	if m.Storage == humanitarian.HotHeld {
		name += " cooked"
	}
	return slices.Concat(m.FoodClasses, perishable.InName(name))
}

// The gateway checks. Each one blocks.
const (
	StorageMismatch = "safety.storage_class_mismatch"
	NoReading       = "safety.temp_not_recorded"
	ChilledMax      = "safety.chilled_max"
	FrozenMax       = "safety.frozen_max"
	HotHoldMin      = "safety.hot_hold_min"
)

// Limit returns the check on a kind of storage, if it has one, and its figure in °C.
func Limit(storage humanitarian.Storage) (check string, tempC float64) {
	switch storage {
	case humanitarian.Chilled:
		return ChilledMax, 5
	case humanitarian.Frozen:
		return FrozenMax, -18
	case humanitarian.HotHeld:
		return HotHoldMin, 60
	}
	return "", 0
}

// Worst returns the least safe of one or more readings.
func Worst(readings []float64, storage humanitarian.Storage) float64 {
	if storage == humanitarian.HotHeld {
		return slices.Min(readings)
	}
	return slices.Max(readings)
}

// Findings returns the gateway checks that m fails. A HAND is judged for food
// with the given storage, and passes if that is not known; an OFFER has its own.
func (m Message) Findings(storage humanitarian.Storage) []string {
	if m.Command == Offer {
		storage = m.Storage
	}
	check, limit := Limit(storage)
	switch {
	case m.Command == Offer && storage == humanitarian.Ambient && m.Classes() != nil:
		return []string{StorageMismatch}
	case check == "":
	case m.Readings == nil && m.Command == Hand:
		return []string{NoReading}
	case m.Readings != nil && Worst(append([]float64{limit}, m.Readings...), storage) != limit:
		return []string{check}
	}
	return nil
}
