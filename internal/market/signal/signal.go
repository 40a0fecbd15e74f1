// Package signal has the documents of RFC-0007, which say by week, region and
// class of ingredient what kitchens need and what growers have; the policy that
// they must keep; and what a kitchen contributes to them.
package signal

import (
	"time"

	"github.com/cookwala/cookwala/document"
)

// Profile is the version that we write.
const Profile = "0.1.0"

// The kinds of signal.
const (
	KindDemand = "DemandSignal"
	KindSupply = "SupplySignal"
)

// A DemandSignal is what many kitchens needed in a week that is over.
type DemandSignal struct {
	Profile     string              `json:"profile" is:"profile"`
	Kind        string              `json:"kind" const:"DemandSignal"`
	ID          string              `json:"id" is:"reportId"`
	Publisher   string              `json:"publisher" is:"organization"`
	Region      Region              `json:"region"`
	Period      Period              `json:"period"`
	Class       Class               `json:"ingredientClass" is:"foodClass"`
	QuantityKg  Range               `json:"quantityKg"`
	Sources     int                 `json:"contributingSources" minimum:"20"`
	DelayDays   int                 `json:"delayDays" minimum:"7"`
	Basis       string              `json:"basis" enum:"planned_meals,distributions,orders,production_runs"`
	Prices      string              `json:"prices" const:"none"`
	PublishedAt document.Timestamp  `json:"publishedAt"`
	Signature   *document.Signature `json:"signature,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// A SupplySignal says whether a class is plentiful.
type SupplySignal struct {
	Profile      string              `json:"profile" is:"profile"`
	Kind         string              `json:"kind" const:"SupplySignal"`
	ID           string              `json:"id" is:"reportId"`
	Publisher    string              `json:"publisher" is:"organization"`
	Region       Region              `json:"region"`
	Period       Period              `json:"period"`
	Class        Class               `json:"ingredientClass" is:"foodClass"`
	Availability Availability        `json:"availability"`
	QuantityKg   *Range              `json:"quantityKg,omitzero"`
	Harvest      *Harvest            `json:"harvestWindow,omitzero"`
	OpenToAll    bool                `json:"openToAll" const:"true"`
	PublishedAt  document.Timestamp  `json:"publishedAt"`
	Signature    *document.Signature `json:"signature,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// Span gives the first and last days that a signal speaks of: its week's, and any
// more of its harvest's.
func (s *SupplySignal) Span() (first, last Day) {
	first, last = s.Period.WeekStart, s.Period.WeekStart.Plus(6)
	if s.Harvest != nil {
		return min(first, s.Harvest.From), max(last, s.Harvest.To)
	}
	return first, last
}

// Availability is how supply stands to the usual.
type Availability string

// The degrees of availability.
const (
	Glut   Availability = "glut"
	Normal Availability = "normal"
	Short  Availability = "short"
)

// Values lists them.
func (Availability) Values() []Availability { return []Availability{Glut, Normal, Short} }

// A Range is a quantity that nobody knows exactly.
type Range struct {
	Low    float64 `json:"low" minimum:"0"`
	High   float64 `json:"high" minimum:"0"`
	Method string  `json:"method" enum:"measured,modelled,assumed"`
}

// A Harvest includes both its days.
type Harvest struct {
	From Day `json:"from" format:"date"`
	To   Day `json:"to" format:"date"`
}

// A Period is a week from a Monday.
type Period struct {
	WeekStart Day `json:"weekStart" format:"date"`
}

// A Day is written as 2026-11-02, so days compare as their text does.
type Day string

// DayOf goes by the calendar of t's own zone.
func DayOf(t time.Time) Day { return Day(t.Format(time.DateOnly)) }

// Start is the day's midnight in UTC. It reports false for what is no day.
func (d Day) Start() (time.Time, bool) {
	t, err := time.Parse(time.DateOnly, string(d))
	return t, err == nil
}

// Plus returns a later day, or an earlier one.
func (d Day) Plus(days int) Day {
	t, _ := d.Start()
	return DayOf(t.AddDate(0, 0, days))
}

// Monday returns the first day of d's week.
func (d Day) Monday() Day {
	t, _ := d.Start()
	return d.Plus(-(int(t.Weekday()) + 6) % 7)
}

// Delay counts the days from the Monday after the week to that of publication.
// It reports false if the week's start is no day.
func (p Period) Delay(published time.Time) (days int, ok bool) {
	const day = 24 * 60 * 60
	start, ok := p.WeekStart.Start()
	end, _ := DayOf(published).Start()
	return int((end.Unix()-start.Unix())/day) - 7, ok
}

// A Page is part of an exchange's list. Its signals are as they were signed.
type Page struct {
	Signals []document.Raw `json:"signals"`
	// Next is the cursor of the next page, if there is one.
	Next string `json:"next,omitzero"`
}
