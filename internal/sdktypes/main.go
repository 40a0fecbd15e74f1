// Sdktypes writes the types of the TypeScript and Python SDKs from the Go types.
package main

import (
	"log"
	"os"
)

//go:generate go run .

const banner = "Code generated from the Go types by internal/sdktypes. DO NOT EDIT."

func main() {
	generated, err := files()
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range generated {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func files() (map[string]string, error) {
	m, err := newModel(roots)
	if err != nil {
		return nil, err
	}
	return map[string]string{
		"../../sdk/typescript/src/types.ts":      typeScript(m),
		"../../sdk/python/src/cookwala/types.py": python(m),
	}, nil
}
