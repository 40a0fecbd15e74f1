package console

import (
	"cmp"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/hub"
)

var stateNames = map[string]string{
	"accepted": msg("Starting"), "preparing": msg("Starting"), "running": msg("Cooking"), "paused": msg("Paused"), "needs_human": msg("Needs you"),
	"stopping": msg("Stopping"), "stopped": msg("Stopped"), "completed": msg("Served"), "failed": msg("Failed"), "refused": msg("Refused"),
}

// State names a run's.
func (l *locale) State(state execution.State) string { return l.Named(stateNames, string(state)) }

var limitWords = map[string]string{
	"oil.max_temp":     msg("The oil got too hot."),
	"pan.max_surface":  msg("The pan got too hot."),
	"pressure.max":     msg("The pressure got too high."),
	"core.poultry":     msg("The poultry is not hot enough in the middle."),
	"core.ground_meat": msg("The minced meat is not hot enough in the middle."),
	"core.egg_dishes":  msg("The eggs are not hot enough in the middle."),
	"core.reheat":      msg("The leftovers are not hot enough in the middle."),
	"hold.hot":         msg("The food has been too cool for too long."),
	"cool.two_stage":   msg("The food is cooling too slowly."),

	"presence.unattended": msg("Nobody was near a step that has to be watched."),
	"smoke.fire":          msg("The alarm for smoke, fire or gas went off."),
	hub.LinkLost:          msg("The hub lost touch with the device."),
	"stop.local":          msg("The cooking was stopped."),

	kernel.DetectorRange:        msg("A sensor gave no usable reading."),
	kernel.DetectorAge:          msg("A sensor went silent."),
	kernel.DetectorStuck:        msg("A sensor is stuck on one reading."),
	kernel.DetectorJump:         msg("A thermometer may have fallen out."),
	kernel.DetectorDisagreement: msg("Two thermometers disagree."),
	kernel.DetectorOverpressure: msg("The pressure does not match the temperature."),
	kernel.DetectorNoRise:       msg("The heat is on, but the thermometer does not rise."),
	kernel.DetectorShortfall:    msg("The food is not getting hot enough."),
	kernel.DetectorRiseWhileOff: msg("The food keeps heating with the heater off."),
	kernel.DetectorDrawWhileOff: msg("A heater is stuck on."),
	kernel.DetectorNoDraw:       msg("A heater is not working."),
	kernel.DetectorBoiledDry:    msg("The pot has boiled dry."),
	kernel.DetectorRunaway:      msg("Heat was asked for that the step does not need."),
	kernel.DetectorControlGap:   msg("The controller lost track of time."),
	kernel.DetectorPowerLost:    msg("The power failed."),
	kernel.DetectorIntruder:     msg("A child or an animal is in the work area."),
}

var actionWords = map[device.LimitAction]string{
	device.CutHeat:    msg("The heat was cut."),
	device.StopMotion: msg("Movement was stopped."),
	device.StopAll:    msg("Everything was switched off."),
	device.AskHuman:   msg("Cooking is held for a person to check."),
}

// SafetyEvent says in plain words what happened, and what the kitchen did about it.
func (l *locale) SafetyEvent(limit string, action device.LimitAction) string {
	text := l.T(cmp.Or(limitWords[limit], msg("A safety limit was reached.")))
	if did := actionWords[action]; did != "" {
		text += " " + l.T(did)
	}
	return text
}

var faultNames = map[string]string{
	"sensor-nan": msg("A probe sends nonsense"), "sensor-unavailable": msg("A probe says it is unavailable"), "sensor-silent": msg("A probe goes silent"),
	"sensor-frozen": msg("A probe freezes"), "sensor-drift": msg("One of two probes drifts"), "sensor-spike": msg("A probe spikes once"),
	"probe-out": msg("The thermometer falls out"), "probes-disagree": msg("Two probes disagree"), "lone-drift": msg("A lone probe drifts"),
	"lone-offset": msg("A lone probe reads wrong"), "relay-welded": msg("A heater sticks on"), "element-dead": msg("A heater dies"),
	"lid-locked": msg("The pressure lid jams"), "command-lost": msg("Commands get lost"), "command-delayed": msg("Commands arrive late"),
	"command-repeated": msg("Commands arrive twice"), "boil-dry": msg("The pot boils dry"), "smoke": msg("The smoke alarm sounds"),
	"flame": msg("A fire starts"), "overpressure": msg("The pressure runs away"), "power-cut": msg("The power fails"),
	"person-leaves": msg("The cook walks away"), "child-in-zone": msg("A child comes too close"), "stop-button": msg("The stop button is pressed"),
	"executor-hang": msg("The controller hangs"), "executor-full-heat": msg("The controller demands full heat"), "clock-jump": msg("The clock jumps"),
}

// Fault names one that the simulator can inject.
func (l *locale) Fault(name string) string { return l.Named(faultNames, name) }
