package layout

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// Discovery is what a node says of itself. It is unsigned, so its keys are only
// as good as the channel that brought it.
type Discovery struct {
	Cookwala     string              `json:"cookwala" is:"version"`
	Name         string              `json:"name"`
	Operator     string              `json:"operator,omitzero"`
	Versions     []string            `json:"versions"`
	Keys         []trust.KeyRecord   `json:"keys"`
	Endpoints    Endpoints           `json:"endpoints"`
	Mirrors      []string            `json:"mirrors,omitzero"`
	Contact      string              `json:"contact,omitzero"`
	Terms        string              `json:"terms"`
	License      string              `json:"license,omitzero"`
	Roles        []string            `json:"roles,omitzero" enum:"catalog,hub,provider,registry,advisor,marketplace,mirror"`
	Visibility   string              `json:"visibility,omitzero" enum:"public,private,unlisted"`
	Auth         Auth                `json:"auth,omitzero"`
	Federation   Federation          `json:"federation,omitzero"`
	ExtensionIDs []string            `json:"extensions,omitzero"`
	Provider     string              `json:"provider,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// Endpoints are addresses, some with placeholders such as {id}. Those that the
// standard's schema has no name for start with x-.
type Endpoints struct {
	Manifest     string `json:"manifest,omitzero"`
	Recipe       string `json:"recipe,omitzero"`
	Index        string `json:"index,omitzero"`
	Changes      string `json:"changes,omitzero"`
	Dump         string `json:"dump,omitzero"`
	Vocab        string `json:"vocab,omitzero"`
	Policies     string `json:"policies,omitzero"`
	Schemas      string `json:"schemas,omitzero"`
	REST         string `json:"rest,omitzero"`
	GraphQL      string `json:"graphql,omitzero"`
	OpenAPI      string `json:"openapi,omitzero"`
	MCP          string `json:"mcp,omitzero"`
	A2A          string `json:"a2a,omitzero"`
	Reports      string `json:"reports,omitzero"`
	CoreAPI      string `json:"coreApi,omitzero"`
	Recalls      string `json:"recalls,omitzero"`
	Incidents    string `json:"incidents,omitzero"`
	SchemaBundle string `json:"schemaBundle,omitzero"`
	Conformance  string `json:"conformance,omitzero"`
	SafetyLimits string `json:"safetyLimits,omitzero"`

	Revision       string `json:"x-revision,omitzero" loose:"true"`
	Certifications string `json:"x-certifications,omitzero" loose:"true"`
	Certification  string `json:"x-certification,omitzero" loose:"true"`
	Search         string `json:"x-search,omitzero" loose:"true"`
	Witness        string `json:"x-witness,omitzero" loose:"true"`

	Extensions document.Extensions `json:",embed"`
}

// Auth says how to get into a private catalog.
type Auth struct {
	Schemes    []string            `json:"schemes,omitzero" enum:"none,oauth2,api_key,mtls,did_auth"`
	TokenURL   string              `json:"tokenUrl,omitzero"`
	Docs       string              `json:"docs,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Federation is a node's place among others. A reader may ignore all of it.
type Federation struct {
	Trusts     []TrustedCatalog    `json:"trusts,omitzero"`
	Registry   string              `json:"registry,omitzero"`
	Feeds      Feeds               `json:"feeds,omitzero"`
	Peers      []string            `json:"peers,omitzero" format:"uri"`
	Relays     bool                `json:"relays,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A TrustedCatalog is one line of a node's trust list.
type TrustedCatalog struct {
	Catalog    string              `json:"catalog,omitzero"`
	Keys       []string            `json:"keys,omitzero"`
	Priority   int                 `json:"priority,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Feeds are the addresses of what a node publishes over time.
type Feeds struct {
	Recalls    string              `json:"recalls,omitzero" format:"uri"`
	Incidents  string              `json:"incidents,omitzero" format:"uri"`
	Registry   string              `json:"registry,omitzero" format:"uri"`
	Keys       string              `json:"keys,omitzero" format:"uri"`
	Extensions document.Extensions `json:",embed"`
}
