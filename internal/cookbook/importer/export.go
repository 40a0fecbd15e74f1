package importer

import (
	"github.com/cookwala/cookwala/internal/cookbook/cooklang"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/schemaorg"
)

// An Exporter writes one format. What a device needs to cook a recipe has no place in any.
type Exporter struct {
	Extension, MediaType string
	Write                func(*draft.Draft) ([]byte, error)
}

// Exporters go by the names that commands and addresses use.
var Exporters = map[string]Exporter{
	"cooklang":   {".cook", "text/plain; charset=utf-8", cooklang.Write},
	"schema-org": {".jsonld", "application/ld+json", schemaorg.Write},
}
