package console

import "fmt"

// registryWords has the kinds of entry, statuses, proofs, steps of a report and roles.
var registryWords = map[string]string{
	"advisor":           msg("Advisor"),
	"benchmark":         msg("Benchmark"),
	"catalog":           msg("Catalog"),
	"device":            msg("Device"),
	"extension":         msg("Extension"),
	"flow":              msg("Flow"),
	"hub":               msg("Hub"),
	"kitchen":           msg("Kitchen"),
	"knowledge":         msg("Knowledge pack"),
	"policy_pack":       msg("Policy pack"),
	"program":           msg("Program"),
	"provider":          msg("Provider"),
	"recipe_collection": msg("Recipe collection"),
	"rule_pack":         msg("Rule pack"),
	"safety_limits":     msg("Safety limits"),

	"active":     msg("Current"),
	"deprecated": msg("Deprecated"),
	"recalled":   msg("Recalled as unsafe"),
	"deleted":    msg("Deleted"),
	"inactive":   msg("Inactive"),

	"dns_txt":         msg("a DNS record"),
	"http_well_known": msg("a file on the domain"),
	"well_known":      msg("a file on the domain"),
	"signature":       msg("a bound key"),

	"self_declared": msg("Declared by its maker"),
	"verified":      msg("Run again by this registry's operator"),
	"certified":     msg("Certified by an independent certifier"),

	"device_maker":               msg("Device maker"),
	"appliance_maker":            msg("Appliance maker"),
	"agent_builder":              msg("Agent builder"),
	"registry":                   msg("Registry"),
	"hub_vendor":                 msg("Hub vendor"),
	"food_bank":                  msg("Food bank"),
	"community_kitchen":          msg("Community kitchen"),
	"school_program":             msg("School program"),
	"relief_program":             msg("Relief program"),
	"farm_or_cooperative":        msg("Farm or cooperative"),
	"grocer_or_retailer":         msg("Grocer or retailer"),
	"restaurant_or_food_service": msg("Restaurant or food service"),
	"recipe_publisher":           msg("Recipe publisher"),
	"certifier":                  msg("Certifier"),
	"research_lab":               msg("Research lab"),
	"health_body":                msg("Health body"),
	"government":                 msg("Government"),
	"insurer":                    msg("Insurer"),
	"translator_community":       msg("Community of translators"),
	"other":                      msg("Other"),
}

// RegistryWord names one of a registry's values.
func (l *locale) RegistryWord(value any) string {
	name := fmt.Sprint(value)
	if word, ok := registryWords[name]; ok {
		return l.T(word)
	}
	return name
}
