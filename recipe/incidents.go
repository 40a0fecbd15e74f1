package recipe

import "strings"

// Incidents that an executor raises by itself.
const (
	IncidentOverheat             = "cw.incident.overheat"
	IncidentCCPFailed            = "cw.incident.ccp_failed"
	IncidentTimeTempAbuse        = "cw.incident.time_temp_abuse"
	IncidentSensorFailure        = "cw.incident.sensor_failure"
	IncidentSensorImplausible    = "cw.incident.sensor_implausible"
	IncidentSensorUncalibrated   = "cw.incident.sensor_uncalibrated"
	IncidentActuatorFailure      = "cw.incident.actuator_failure"
	IncidentUntrustedInstruction = "cw.incident.untrusted_instruction"
)

// IncidentTypes returns the id of every kind of incident in the standard.
func IncidentTypes() []string {
	const (
		taste     = "bland too_salty too_sour too_spicy too_sweet "
		doneness  = "burnt_smell burnt_surface color_wrong overcooked scorched_bottom sunk underbaked undercooked "
		texture   = "curdled dough_too_dry dough_too_sticky emulsion_broke texture_wrong too_thick too_thin "
		hygiene   = "allergen_cross_contact ccp_failed foreign_object left_out pest spoiled_ingredient time_temp_abuse "
		mishaps   = "boilover dropped overheat spill untrusted_instruction wrong_order "
		supplies  = "equipment_missing gas_outage missing_ingredient not_enough power_outage wrong_ingredient "
		machinery = "actuator_failure equipment_failure robot_battery_low robot_stuck sensor_failure sensor_implausible sensor_uncalibrated "
		timing    = "done_early guests_late running_late"
	)
	ids := strings.Fields(taste + doneness + texture + hygiene + mishaps + supplies + machinery + timing)
	for i, name := range ids {
		ids[i] = "cw.incident." + name
	}
	return ids
}
