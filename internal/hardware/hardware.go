// Package hardware is what the hub knows of a device outside its process. Each
// protocol is a subpackage that reads a wiring file and gives an [Appliance].
package hardware

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
)

// An Appliance has one heater and no hands: a person puts the food in. It is
// safe for concurrent use.
type Appliance interface {
	// Manifest follows from the wiring and from what the device has reported. It
	// declares a smoke, gas or presence sensor only if one is wired.
	Manifest(ctx context.Context) (*document.Document, error)
	// Check tests the wiring, and never switches a heater on.
	Check(ctx context.Context) []Finding
	// Status does not wait for the device.
	Status() Status
	// SeenOn says whether the heater is on or draws power, for one that no run has had
	// since a time. Neither is known of a device that is out of touch, or still settling.
	SeenOn(ctx context.Context, idleSince time.Time) (on, known bool)
	// SwitchOff tells every output to be off. It needs no session, and passes no check first.
	SwitchOff(ctx context.Context) error
	// Open takes the device for one run. It fails unless the device is there and
	// has been seen to switch itself off when orders stop.
	Open(ctx context.Context) (Session, error)
	Close() error
}

// A Session drives an appliance for one run. No method waits for the device for
// longer than a [Patience], and Read is an error once the device is out of touch.
//
// A task is reported as taken up and done as soon as it arrives, and heat for a
// station that the appliance does not have is an error.
type Session interface {
	device.Driver
	// Wait lets d pass on the device's clock.
	Wait(d time.Duration)
	// Close leaves the device off.
	Close() error
}

// Patience keeps one silent device from using up the heat lease of another.
const Patience = 200 * time.Millisecond

// Status is how an appliance stands.
type Status struct {
	Online bool
	// Present is a presence sensor's recent word that somebody is there.
	Present bool
	// Simulated says that the device has declared itself a simulation.
	Simulated bool
}

// A Finding is the result of one test of a wiring.
type Finding struct {
	What   string `json:"what"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitzero"`
}
