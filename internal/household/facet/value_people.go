package facet

import (
	"slices"

	"github.com/cookwala/cookwala/document"
)

// The values about who is at home, and how they are served.

// A Headcount is by age.
type Headcount struct {
	Adults      int `json:"adults,omitzero" minimum:"0" maximum:"1000"`
	OlderAdults int `json:"olderAdults,omitzero" minimum:"0" maximum:"1000"`
	Teens       int `json:"teens,omitzero" minimum:"0" maximum:"1000"`
	Children    int `json:"children,omitzero" minimum:"0" maximum:"1000"`
	// Infants are under five.
	Infants int `json:"infants,omitzero" minimum:"0" maximum:"1000"`
}

// Children are known by their bands of age alone.
type Children struct {
	AgeBands []string `json:"ageBands" maxItems:"20" enum:"infant,toddler,school_age,teen"`
}

func (c *Children) assume() { c.AgeBands = []string{"toddler"} }

// UnderFive reports whether any is an infant or a toddler.
func (c *Children) UnderFive() bool {
	return slices.Contains(c.AgeBands, "infant") || slices.Contains(c.AgeBands, "toddler")
}

// Young reports whether any is too young to be left near heat.
func (c *Children) Young() bool { return c.UnderFive() || slices.Contains(c.AgeBands, "school_age") }

// Care is what someone needs at the table.
type Care struct {
	Count *int     `json:"count,omitzero" minimum:"0" maximum:"1000"`
	IDDSI int      `json:"iddsi,omitzero" minimum:"3" maximum:"7"`
	Needs []string `json:"needs,omitzero" maxItems:"10" enum:"cut_small,easy_grip,brought_to_seat"`
}

func (c *Care) assume() { c.Count = new(1) }

// Guests eat as well as the household.
type Guests struct {
	Count int `json:"count" minimum:"0" maximum:"1000"`
}

// A Schedule says when people come in, and through where. Nothing else of it is read.
type Schedule struct {
	Weekday Arrivals `json:"weekday,omitzero"`
	Weekend Arrivals `json:"weekend,omitzero"`
	// Zone is the hallway if left out.
	Zone Zone `json:"zone,omitzero"`
}

// Arrivals are those of one sort of day.
type Arrivals struct {
	Adults   Clock `json:"adults_home_from,omitzero" is:"clock"`
	Children Clock `json:"children_home_from,omitzero" is:"clock"`
	// Rest is kept unread.
	Rest document.Extensions `json:",embed" keys:"anything"`
}

// Animals are counted by species.
type Animals struct {
	Dogs    int `json:"dogs,omitzero" minimum:"0" maximum:"1000"`
	Cats    int `json:"cats,omitzero" minimum:"0" maximum:"1000"`
	Birds   int `json:"birds,omitzero" minimum:"0" maximum:"1000"`
	Rabbits int `json:"rabbits,omitzero" minimum:"0" maximum:"1000"`
	Others  int `json:"others,omitzero" minimum:"0" maximum:"1000"`
}

func (a *Animals) assume() { a.Others = 1 }

// Toxic lists foods that vets commonly warn of. It is one list for all species,
// which errs on the safe side and does not tell them apart.
func (a *Animals) Toxic() []string {
	if *a == (Animals{}) {
		return nil
	}
	return []string{
		"alcohol", "avocado", "chives", "chocolate", "cocoa", "coffee", "currants", "garlic", "grapes", "leek", "macadamia", "onion",
		"raisins", "scallion", "shallot", "sultanas", "xylitol",
	}
}

// Mealtimes are when food is wanted.
type Mealtimes struct {
	Meals []Period `json:"meals" maxItems:"30"`
}

// Pauses are when something should not happen. The facet's type says what.
type Pauses struct {
	Periods []Period `json:"periods" maxItems:"50"`
}

// EatingStyle has the words that recipes use.
type EatingStyle struct {
	Styles []string `json:"styles" maxItems:"10" enum:"utensils,by_hand,bread_scoop,chopsticks,shared_platter,individual"`
}

// Languages are those to be spoken to in.
type Languages struct {
	Languages []string `json:"languages" maxItems:"10" is:"language" maxLength:"12"`
}

// Presentation is how a plate should look.
type Presentation struct {
	Looks []string `json:"looks" maxItems:"10" enum:"plain,garnished,foods_apart,sauce_on_the_side"`
}

// Warmth is that of food when it is handed over.
type Warmth struct {
	Temperature string `json:"temperature" enum:"hot,warm,cold"`
}

// Places are where food is eaten.
type Places struct {
	Places []string `json:"places" maxItems:"10" enum:"table,counter,floor,rooms"`
}

// Tableware is what to lay.
type Tableware struct {
	Tableware []string `json:"tableware" maxItems:"10" enum:"plate,bowl,knife,fork,spoon,chopsticks,glass,napkin"`
}

// An Occasion is what a meal is for. Its portions take the place of any count of heads.
type Occasion struct {
	Purpose  string `json:"purpose,omitzero" enum:"dining,breakfast,packed_meal,event,donation,shipping"`
	Portions int    `json:"portions,omitzero" minimum:"1" maximum:"100000"`
}

// Containers are for food that travels or is kept.
type Containers struct {
	Containers []string `json:"containers" maxItems:"10" enum:"reusable_box,glass_jar,insulated,paper,wrap"`
}

// Labels are what a package has to state.
type Labels struct {
	Labels []string `json:"labels" maxItems:"10" enum:"allergens,dates,dish_name"`
}
