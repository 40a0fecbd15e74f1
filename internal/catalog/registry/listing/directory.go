package listing

import "github.com/cookwala/cookwala/document"

// A DirectoryEntry is an organization that has asked to be listed. It is never a
// person, and the listing endorses nothing.
type DirectoryEntry struct {
	Kind        string   `json:"kind" const:"DirectoryEntry"`
	ID          string   `json:"id" is:"organization"`
	Name        string   `json:"name" minLength:"1" maxLength:"120"`
	Description string   `json:"description,omitzero" maxLength:"200"`
	Roles       []string `json:"roles" minItems:"1" unique:"true" enum:"device_maker,appliance_maker,agent_builder,catalog,registry,hub_vendor,food_bank,community_kitchen,school_program,relief_program,farm_or_cooperative,grocer_or_retailer,restaurant_or_food_service,recipe_publisher,certifier,research_lab,health_body,government,insurer,translator_community,other"`
	Country     string   `json:"country" is:"country"`
	URL         string   `json:"url,omitzero" format:"uri" is:"https"`
	// Contact is a role's address or a page.
	Contact string `json:"contact,omitzero" maxLength:"200"`
	// Conformance has the hashes of ConformanceReports.
	Conformance        []string            `json:"conformance,omitzero" is:"hash"`
	HumanitarianLevels []string            `json:"humanitarianLevels,omitzero" unique:"true" enum:"H0,H1,H2,H3"`
	Verification       *OrganizationCheck  `json:"verification,omitzero"`
	Status             string              `json:"status" enum:"active,inactive,deleted"`
	AddedAt            document.Timestamp  `json:"addedAt"`
	UpdatedAt          document.Timestamp  `json:"updatedAt,omitzero"`
	Extensions         document.Extensions `json:",embed"`
}

// An OrganizationCheck says who checked an organization's id, and how.
type OrganizationCheck struct {
	Method     string             `json:"method" enum:"dns_txt,well_known,code_host_oidc,vouched_by_program,none"`
	VerifiedAt document.Timestamp `json:"verifiedAt"`
	By         string             `json:"by"`
}

// Vouched is the method of a listing that rests on another's word, and on no proof.
const Vouched = "vouched_by_program"
