// Package mqtt is an appliance made of devices that speak MQTT, such as a smart
// plug and a probe. All that it knows of their firmware is in a wiring file.
package mqtt

// Kind is that of this package's wiring files.
const Kind = "mqtt"

// Wiring says which device does what, and in which words.
type Wiring struct {
	Kind    string    `json:"kind"`
	ID      string    `json:"id"`
	Name    string    `json:"name,omitzero"`
	Broker  Broker    `json:"broker,omitzero"`
	Cooker  Cooker    `json:"cooker"`
	Devices []*Device `json:"devices"`
}

// A Broker is somebody else's if it has a URL, and otherwise the hub's own.
type Broker struct {
	Listen   string `json:"listen,omitzero"`
	CertFile string `json:"certFile,omitzero"`
	KeyFile  string `json:"keyFile,omitzero"`

	URL         string `json:"url,omitzero"`
	PasswordEnv string `json:"passwordEnv,omitzero"`
	CAFile      string `json:"caFile,omitzero"`
}

// A Cooker is what is plugged in, which no plug can report.
type Cooker struct {
	PowerW     float64 `json:"powerW"`
	CapacityMl float64 `json:"capacityMl,omitzero"`
	DiameterMm float64 `json:"diameterMm,omitzero"`
	// CycleSeconds is the least time from one switching on to the next.
	CycleSeconds float64 `json:"cycleSeconds,omitzero"`
}

// A Device is one client of the broker, and the parts that it plays.
type Device struct {
	// Name is also its username on the hub's own broker.
	Name        string `json:"name"`
	PasswordEnv string `json:"passwordEnv,omitzero"`
	// Availability is where it says that it is there, and leaves its last will.
	Availability Switch `json:"availability"`
	// Poll is for a device that is too slow to report unasked.
	Poll     *Command  `json:"poll,omitzero"`
	Requires []Setting `json:"requires,omitzero"`

	Heater *Relay `json:"heater,omitzero"`
	// CutOff is a second relay, in series with the heater's.
	CutOff *Relay `json:"cutOff,omitzero"`
	Probe  *Probe `json:"probe,omitzero"`
	// Energy counts kilowatt-hours, and Draw is the watts being drawn.
	Energy     *Number `json:"energy,omitzero"`
	Draw       *Number `json:"draw,omitzero"`
	StopButton *Switch `json:"stopButton,omitzero"`
	Smoke      *Sensor `json:"smoke,omitzero"`
	CO         *Sensor `json:"co,omitzero"`
	Gas        *Sensor `json:"gas,omitzero"`
	Presence   *Sensor `json:"presence,omitzero"`
}

// A Source is a topic's payload, or with Path the member at that JSON Pointer.
type Source struct {
	Topic string `json:"topic"`
	Path  string `json:"path,omitzero"`
}

// A Command is a message for a device.
type Command struct {
	Topic   string `json:"topic"`
	Payload string `json:"payload,omitzero"`
}

// A Number is what its source says, times Scale if there is one, plus Offset.
type Number struct {
	Source
	Scale  float64 `json:"scale,omitzero"`
	Offset float64 `json:"offset,omitzero"`
}

// A Switch is unknown while its source says neither On nor Off.
type Switch struct {
	Source
	On  string `json:"on"`
	Off string `json:"off,omitzero"`
}

// A Sensor is also unknown once it has been silent for SilentSeconds.
type Sensor struct {
	Switch
	SilentSeconds float64 `json:"silentSeconds"`
}

// A Probe is a thermometer in the pot.
type Probe struct {
	Number
	Unit string `json:"unit"`
	// Sensors are the ids under which it is reported.
	Sensors   []string `json:"sensors"`
	AccuracyC float64  `json:"accuracyC,omitzero"`
}

// A Setting is something that the device itself has to say, if need be when asked.
type Setting struct {
	Source
	Ask *Command `json:"ask,omitzero"`
	Is  string   `json:"is"`
}

// A Relay stays on only while it is told On again and again.
type Relay struct {
	Topic string `json:"topic"`
	On    string `json:"on"`
	Off   string `json:"off"`
	// State is reported after every command.
	State       Switch    `json:"state"`
	OffTimer    *OffTimer `json:"offTimer,omitzero"`
	PowersUpOff []Setting `json:"powersUpOff,omitzero"`
	// Clock is the device's, in milliseconds of 32 bits. With it, {until} in On is
	// when the command expires.
	Clock *Source `json:"clock,omitzero"`
}

// An OffTimer is the device's word on how many seconds one On lasts.
type OffTimer struct {
	Number
	Ask *Command `json:"ask,omitzero"`
}
