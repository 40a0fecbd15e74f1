package listing

import (
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A RegistryEntry points at one version of something that is hosted elsewhere.
type RegistryEntry struct {
	Kind        Kind     `json:"kind"`
	ID          string   `json:"id,omitzero"`
	Name        string   `json:"name,omitzero" is:"entryName" minLength:"3" maxLength:"200"`
	Version     string   `json:"version,omitzero" is:"entryVersion"`
	Description string   `json:"description,omitzero" minLength:"1" maxLength:"100"`
	URL         string   `json:"url"`
	SHA256      string   `json:"sha256,omitzero" is:"digest"` // of the artifact's raw bytes
	Tags        []string `json:"tags,omitzero"`
	CoreVersion string   `json:"coreVersion,omitzero"`
	// Conformance has the hashes of ConformanceReports.
	Conformance []string    `json:"conformance,omitzero"`
	Repository  *Repository `json:"repository,omitzero"`
	Icons       []Icon      `json:"icons,omitzero"`

	// The rest is the registry's word, and worth no more than that registry's.
	Status       Status              `json:"status,omitzero"`
	Verified     *bool               `json:"verified,omitzero"`
	Verification *Verification       `json:"verification,omitzero"`
	AddedAt      string              `json:"addedAt,omitzero"`
	PublishedAt  document.Timestamp  `json:"publishedAt,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// A Kind is what an entry points at.
type Kind string

// RecipeCollection is the kind whose artifact holds recipes.
const RecipeCollection Kind = "recipe_collection"

// Values lists the kinds.
func (Kind) Values() []Kind {
	return []Kind{
		"advisor", "benchmark", "catalog", "device", "extension", "flow", "hub", "kitchen", "knowledge",
		"policy_pack", "program", "provider", RecipeCollection, "rule_pack", "safety_limits",
	}
}

// A Status is where a version stands in its life.
type Status string

// The statuses.
const (
	Active     Status = "active"
	Deprecated Status = "deprecated"
	Recalled   Status = "recalled"
	Deleted    Status = "deleted"
)

// Values lists the statuses in the one order that a version may pass through them.
func (Status) Values() []Status { return []Status{Active, Deprecated, Recalled, Deleted} }

// Before reports whether a version may move from s to later.
func (s Status) Before(later Status) bool {
	return slices.Index(s.Values(), s) < slices.Index(s.Values(), later)
}

// A Verification says how the publisher proved the namespace.
type Verification struct {
	Method     string             `json:"method" enum:"dns_txt,http_well_known,github_oidc,gitlab_oidc,signature"`
	VerifiedAt document.Timestamp `json:"verifiedAt"`
	By         string             `json:"by,omitzero"`
}

// A Repository is where the artifact's source is kept.
type Repository struct {
	URL    string `json:"url,omitzero" format:"uri"`
	Source string `json:"source,omitzero" enum:"github,gitlab,codeberg,other"`
	// ID is the code host's, which a repository made anew under the same name does not have.
	ID        string `json:"id,omitzero"`
	Subfolder string `json:"subfolder,omitzero"`
}

// An Icon is the address of a picture. Nothing here ever loads one.
type Icon struct {
	Src      string   `json:"src" format:"uri" is:"https"`
	MimeType string   `json:"mimeType,omitzero" enum:"image/png,image/jpeg,image/svg+xml,image/webp"`
	Sizes    []string `json:"sizes,omitzero" is:"iconSize"`
	Theme    string   `json:"theme,omitzero" enum:"light,dark"`
}
