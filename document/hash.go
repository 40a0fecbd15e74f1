package document

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Canonical returns the whole value in the form that RFC 8785 defines.
func (d *Document) Canonical() []byte { return d.canonical }

// Content returns the bytes that [Document.Hash] covers: the canonical form
// less the top-level members "hash" and "signature".
func (d *Document) Content() []byte {
	if !slices.ContainsFunc(d.members, isSeal) {
		return d.canonical
	}
	content := append(make([]byte, 0, len(d.canonical)), '{')
	for _, m := range d.members {
		if isSeal(m) {
			continue
		}
		if len(content) > 1 {
			content = append(content, ',')
		}
		content = append(content, d.canonical[m.start:m.end]...)
	}
	return append(content, '}')
}

// isSeal reports whether m is computed from the hash, and so cannot be part of it.
func isSeal(m member) bool {
	return string(m.name) == "hash" || string(m.name) == "signature"
}

// Hash returns the document's identity: "sha256:" and the digest of
// [Document.Content] in hexadecimal.
func (d *Document) Hash() string {
	sum := sha256.Sum256(d.Content())
	return "sha256:" + hex.EncodeToString(sum[:])
}
