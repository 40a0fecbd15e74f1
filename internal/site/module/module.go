// Package module has cmd/wasm as it was last built, so that the program can
// write the static site where there is no Go toolchain.
package module

import "embed"

//go:generate go run ./generate

// Files are the gzipped module, the script that Go's modules need around them,
// and the licences of what is in both.
//
//go:embed cookwala.wasm.gz wasm_exec.js NOTICES.txt
var Files embed.FS
