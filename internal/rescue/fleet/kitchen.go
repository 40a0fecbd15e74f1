// Package fleet defines the documents of the profile for kitchens and production
// runs, and how a critical control point is judged. People are roles and counts.
package fleet

import (
	"slices"

	"github.com/cookwala/cookwala/document"
)

// Profile is the version that new documents declare.
const Profile = "0.1.0"

// The values of the member kind.
const (
	KindKitchen = "Kitchen"
	KindRun     = "ProductionRun"
	KindLease   = "StationLease"
)

// A Kitchen is an organization's stations, staff and rules at one site.
type Kitchen struct {
	Profile      string              `json:"profile" is:"profile"`
	Kind         string              `json:"kind" const:"Kitchen"`
	ID           string              `json:"id" is:"reportId"`
	Organization string              `json:"organization" is:"organization"`
	Name         string              `json:"name,omitzero" maxLength:"120"`
	Type         string              `json:"type" enum:"restaurant,community,school,disaster,care_home,central_production,robot,caterer,food_factory"`
	Site         *Site               `json:"site,omitzero"`
	Stations     []Station           `json:"stations" minItems:"1"`
	MealsPerHour int                 `json:"capacityMealsPerHour" minimum:"0"`
	HotHold      *HotHold            `json:"hotHold,omitzero"`
	Cooling      *Cooling            `json:"cooling,omitzero"`
	RulePacks    []string            `json:"rulePacks" is:"packRef"`
	SafetyLimits string              `json:"safetyLimits,omitzero"`
	Staff        []Staff             `json:"staff,omitzero"`
	Hours        []Hours             `json:"operatingHours,omitzero"`
	Meta         *document.Meta      `json:"meta,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// Station returns the one with an id, or nil.
func (k *Kitchen) Station(id string) *Station {
	if i := slices.IndexFunc(k.Stations, func(s Station) bool { return s.ID == id }); i >= 0 {
		return &k.Stations[i]
	}
	return nil
}

// A Site is the area that a kitchen is in.
type Site struct {
	Country   string  `json:"country" is:"country"`
	Admin1    string  `json:"admin1,omitzero" maxLength:"80"`
	PCode     string  `json:"pcode,omitzero" maxLength:"20"`
	AltitudeM float64 `json:"altitudeM,omitzero"`
}

// A Station is a place of work that one holder has at a time.
type Station struct {
	ID          string      `json:"id" is:"reportId"`
	Kind        StationKind `json:"kind"`
	HeatSources []string    `json:"heatSources,omitzero" enum:"gas,electric,induction,steam,charcoal,solar,none"`
	// Devices are the ids or addresses of capability manifests.
	Devices []string `json:"devices,omitzero" maxLength:"200"`
	// PerHour is in portions, and nil if nobody has said.
	PerHour    *int                `json:"capacityPerHour,omitzero" minimum:"0"`
	Sensors    []string            `json:"sensors,omitzero" is:"vocabId"`
	Extensions document.Extensions `json:",embed"`
}

// A StationKind is the work that a station is for.
type StationKind string

// The kinds of station.
const (
	Prep         StationKind = "prep"
	Hob          StationKind = "hob"
	Oven         StationKind = "oven"
	Fryer        StationKind = "fryer"
	Grill        StationKind = "grill"
	Steamer      StationKind = "steam"
	Kettle       StationKind = "kettle"
	RobotCell    StationKind = "robot_cell"
	Plating      StationKind = "plating"
	Packing      StationKind = "packing"
	HotCabinet   StationKind = "hot_hold"
	CoolingBench StationKind = "cooling"
	ColdStore    StationKind = "cold_store"
	Wash         StationKind = "wash"
)

// Values lists the kinds of station.
func (StationKind) Values() []StationKind {
	return []StationKind{Prep, Hob, Oven, Fryer, Grill, Steamer, Kettle, RobotCell, Plating, Packing, HotCabinet, CoolingBench, ColdStore, Wash}
}

// HotHold is what a kitchen has to keep food hot.
type HotHold struct {
	Units    *int     `json:"units,omitzero" minimum:"0"`
	MinTempC *float64 `json:"minTempC,omitzero"`
}

// Cooling is what a kitchen has to make and keep food cold.
type Cooling struct {
	BlastChiller *bool    `json:"blastChiller,omitzero"`
	IceBath      *bool    `json:"iceBath,omitzero"`
	ColdStoreKg  *float64 `json:"coldStoreKg,omitzero" minimum:"0"`
}

// Staff counts the people in one role.
type Staff struct {
	Role  Role `json:"role"`
	Count int  `json:"count" minimum:"0"`
}

// A Role is what a person does in a kitchen.
type Role string

// The roles that cook.
const (
	HeadCook  Role = "head_cook"
	Cook      Role = "cook"
	Assistant Role = "assistant"
	Volunteer Role = "volunteer"
)

// Values lists the roles.
func (Role) Values() []Role {
	return []Role{HeadCook, Cook, Assistant, Volunteer, "robot_technician", "food_safety_lead", "server", "driver"}
}

// Hours are when a kitchen is open, by its own clock. Days is free text.
type Hours struct {
	Days string `json:"days" maxLength:"40"`
	From string `json:"from" is:"timeOfDay"`
	To   string `json:"to" is:"timeOfDay"`
}
