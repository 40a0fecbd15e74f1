// Generate writes the schema of every kind of document to the current folder.
package main

import (
	"log"
	"os"

	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

func main() {
	for name, data := range files() {
		if err := os.WriteFile(name, data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func files() map[string][]byte {
	files := map[string][]byte{}
	for _, kind := range conformance.Kinds() {
		files[string(kind)+schema.Suffix] = schema.Reflect(kind.GoType()).JSON()
	}
	return files
}
