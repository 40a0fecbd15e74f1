package device

import (
	"context"
	"time"
)

// Driver is a kitchen as an executor sees it: simulated, or wired to hardware.
//
// Heat and Work state what should be happening now, and are sent again every
// control period. So a lost one is made good by the next, a repeated one
// changes nothing, and when they stop coming the device comes to rest.
type Driver interface {
	// Read fills frame with the device's latest state, reusing its slices.
	Read(ctx context.Context, frame *Frame) error
	// Heat leases one heater. The device turns it off when the lease lapses.
	Heat(ctx context.Context, heat Heat) error
	// Work leases motion. The device halts when the lease lapses.
	Work(ctx context.Context, work Work) error
	// CutOff opens the master switch, which is in series with every heater's
	// own relay. It stays open for the rest of the run.
	CutOff(ctx context.Context) error
}

// The longest leases that a device grants, whatever it is asked for.
const (
	HeatLease   = time.Second
	MotionLease = 500 * time.Millisecond
)

// Frame is everything a device reports at one moment.
type Frame struct {
	// At is the device's own clock. Samples and leases are timed by it.
	At      time.Time `json:"at"`
	Samples []Sample  `json:"samples,omitempty"`
	// Task is the ID of the task that the device has taken up, and TaskDone
	// says that its handling (cutting, loading, pouring) is over.
	Task     int  `json:"task"`
	TaskDone bool `json:"taskDone,omitzero"`
	// LidLocked is a pressure lid's own interlock.
	LidLocked  bool `json:"lidLocked,omitzero"`
	StopButton bool `json:"stopButton,omitzero"`
	// Fire is any alarm for smoke, flame, carbon monoxide or gas. One that has
	// sounded since the frame before is reported even if it has stopped.
	Fire bool `json:"fire,omitzero"`
	// Intruder is a child or an animal in the work zone.
	Intruder  bool `json:"intruder,omitzero"`
	PowerLost bool `json:"powerLost,omitzero"`
	// EnergyKWh is the device's meter, which only counts up.
	EnergyKWh float64 `json:"energyKwh"`
	// Settling says that a slow meter has yet to show whether the heater went off.
	// It ends by itself once no heat is leased, or else the driver gives an error.
	Settling bool `json:"settling,omitzero"`
}

// Probe names one thing to measure.
type Probe struct {
	Station string `json:"station"`
	// Sensor is a sensor's or a vision cue's id.
	Sensor string `json:"sensor"`
	// Target is the lot to probe or look at; empty means the whole vessel.
	Target string `json:"target,omitzero"`
}

// Sample is a raw reading, which may be anything that a broken sensor sends.
// A vision cue's value is its confidence, from 0 to 1.
type Sample struct {
	Probe
	Value float64 `json:"value"`
	// Text is what the sensor sent in place of a number.
	Text string    `json:"text,omitzero"`
	At   time.Time `json:"at"`
}

// Heat is a lease on a station's heater. With only a station it means off.
type Heat struct {
	Station string `json:"station"`
	// Power is the share of full power, from 0 to 1.
	Power float64 `json:"power"`
	// SetpointC is for a heater that has its own thermostat, which then
	// switches Power on and off.
	SetpointC float64   `json:"setpointC,omitzero"`
	Until     time.Time `json:"until,omitzero"`
	// Watchdog arms the master switch for the rest of the run: it is then open
	// whenever no Heat, on or off, has come for a HeatLease. Nothing else stops
	// a welded relay while the controller hangs.
	Watchdog bool `json:"watchdog,omitzero"`
}

// Work is a lease on motion. The zero value halts.
type Work struct {
	// Task is taken up once, when its ID is higher than any before it.
	Task *Task `json:"task,omitzero"`
	Lid  Lid   `json:"lid,omitzero"`
	// Vent lets steam out of a sealed vessel.
	Vent  bool      `json:"vent,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

// Lid is the position of a vessel's lid.
type Lid string

// The positions of a lid.
const (
	LidOff    Lid = "off"
	LidAjar   Lid = "ajar"
	LidOn     Lid = "on"
	LidSealed Lid = "sealed"
)

// Place is the kind of a station.
type Place string

// The places where a vessel can stand.
const (
	PlaceCounter Place = "counter"
	PlaceHob     Place = "hob"
	PlaceOven    Place = "oven"
	PlaceGrill   Place = "grill"
	PlaceFridge  Place = "fridge"
	PlaceFreezer Place = "freezer"
	PlaceIceBath Place = "ice_bath"
	PlaceBlast   Place = "blast_chiller"
)

// Heated reports whether the place has a heater.
func (p Place) Heated() bool { return p == PlaceHob || p == PlaceOven || p == PlaceGrill }

// Station is one burner, oven, fridge or work surface.
type Station struct {
	ID     string  `json:"id"`
	Place  Place   `json:"place"`
	PowerW float64 `json:"powerW,omitzero"`
	// ColdC is the setting of a cold place's own thermostat, which needs no lease.
	ColdC float64 `json:"coldC,omitzero"`
}

// Cookware is the pot, pan, tray or bowl that a task uses.
type Cookware struct {
	ID         string  `json:"id"`
	Class      string  `json:"class"`
	CapacityMl float64 `json:"capacityMl"`
	DiameterMm float64 `json:"diameterMm"`
}

// Tool is a knife, a board, a probe or anything else that touches food. One with
// no ID stands for all of its class that are not holding food.
type Tool struct {
	ID    string `json:"id,omitzero"`
	Class string `json:"class"`
}

// Portion is a share of what is left of a lot: an ingredient, or an earlier
// task's output.
type Portion struct {
	Lot   string  `json:"lot"`
	Share float64 `json:"share"`
}

// Task is one piece of handling: gather the inputs in the cookware, stand it
// on the station, do the operation, and call the result Output. Anything on
// another heated station is lifted off. A task never says when food is done;
// that is for the executor to judge.
type Task struct {
	ID       int       `json:"id"`
	Node     string    `json:"node"`
	Op       string    `json:"op"`
	Station  Station   `json:"station"`
	Cookware Cookware  `json:"cookware"`
	Inputs   []Portion `json:"inputs,omitempty"`
	Output   string    `json:"output"`
	// Tools are used besides the cookware or, by cw.op.clean, washed.
	Tools []Tool `json:"tools,omitempty"`
	// TapWaterG is water to add that the recipe takes for granted.
	TapWaterG float64 `json:"tapWaterG,omitzero"`
	// Take says which part of the first input a straining task moves to Output.
	// The rest stays where it is, under its old name.
	Take  Part  `json:"take,omitzero"`
	Piece Piece `json:"piece,omitzero"`
	// Probes are what the device reports. They alone may change during a task.
	Probes []Probe `json:"probes,omitempty"`
}

// Part is the solid or the liquid part of a lot.
type Part string

// The parts of a lot.
const (
	PartSolids Part = "solids"
	PartLiquid Part = "liquid"
)

// Piece is what a cutting or forming task should make. Zero means unstated.
type Piece struct {
	Shape  string  `json:"shape,omitzero"`
	SizeMm float64 `json:"sizeMm,omitzero"`
	Grams  float64 `json:"grams,omitzero"`
	Count  float64 `json:"count,omitzero"`
}
