package registry

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/conformance"
)

// ArtifactMember may carry a collection's bytes in base64, to be checked. They are not kept.
const ArtifactMember = "x-artifact"

const largestEntry = 16 << 10

// A Submission is an entry that has had the checks which need no database.
type Submission struct {
	doc     *document.Document
	entry   listing.RegistryEntry
	recipes []Held
	issues  issues
}

// Submit checks a document as an entry. That can be slow, so it comes before any transaction.
func Submit(doc *document.Document) (*Submission, error) {
	s := new(Submission)
	members, isObject := doc.Value().(map[string]any)
	if !isObject {
		s.issues.add(BadSchema, "", "an entry is one JSON object")
		return s, nil
	}
	var err error
	if s.doc, err = amend(doc, map[string]any{ArtifactMember: nil}); err != nil {
		return nil, err
	}
	if len(s.doc.Canonical()) > largestEntry {
		s.issues.add(BadSchema, "", "the entry is over the limit of %d KiB; a registry keeps pointers, not content", largestEntry>>10)
		return s, nil
	}
	nameIs, versionIs := listing.CheckName(members["name"]), listing.CheckVersion(members["version"])
	if nameIs != listing.OK {
		s.issues.add(BadName, "/name", "%s: %s", nameIs, nameIs.Explain())
	}
	if versionIs != listing.OK {
		s.issues.add(BadVersion, "/version", "%s: %s", versionIs, versionIs.Explain())
	} else if len(members["version"].(string)) > 100 {
		s.issues.add(BadVersion, "/version", "the version is over the limit of 100 characters")
	}
	sum, _ := members["sha256"].(string)
	if !IsDigest(sum) {
		s.issues.add(BadHash, "/sha256", "give the SHA-256 of the artifact's bytes: 64 hexadecimal digits in lower case, with no prefix")
	}
	s.issues.addErrors(BadSchema, "", conformance.ValidateShape(conformance.KindRegistryEntry, s.doc).Problems)
	if url, _ := members["url"].(string); strings.TrimSpace(url) == "" {
		s.issues.add(BadSchema, "/url", "say where the artifact is hosted")
	}
	if status := members["status"]; status != nil && status != string(listing.Active) {
		s.issues.add(BadSchema, "/status", "a version starts as active; publish it, then change its status")
	}

	_ = s.doc.Decode(&s.entry) // what does not fit has failed the schema
	s.entry.Name, s.entry.Version = "", ""
	if nameIs == listing.OK {
		s.entry.Name = members["name"].(string)
	}
	if versionIs == listing.OK {
		s.entry.Version = members["version"].(string)
	}
	if sent := doc.At(document.Pointer(ArtifactMember)); sent != nil {
		s.checkArtifact(sent, sum)
	}
	return s, nil
}

// IsDigest reports whether s is a SHA-256 as an entry writes it.
func IsDigest(s string) bool { return len(s) == 64 && strings.Trim(s, "0123456789abcdef") == "" }

// Digest returns the sha256 of an artifact.
func Digest(artifact []byte) string { return fmt.Sprintf("%x", sha256.Sum256(artifact)) }

func (s *Submission) checkArtifact(sent document.Raw, sum string) {
	var artifact []byte
	at := document.Pointer(ArtifactMember)
	switch {
	case s.entry.Kind != listing.RecipeCollection || json.Unmarshal(sent, &artifact) != nil:
		s.issues.add(BadSchema, at, "this is for a recipe_collection, and holds its bytes in base64")
		return
	case Digest(artifact) != sum:
		s.issues.add(BadHash, "/sha256", "the artifact that was sent along has the sha256 %s", Digest(artifact))
	}
	recipes, err := Recipes(artifact, LargestSent)
	if err != nil {
		s.issues.add(BadSemantics, at, "%v", err)
		return
	}
	held, found := CheckRecipes(recipes)
	s.recipes, s.issues = held, append(s.issues, found...)
}

// CheckRecipes validates a collection's recipes. A path counts them from 0.
func CheckRecipes(recipes []*document.Document) (held []Held, _ []Issue) {
	var found issues
	seen := map[string]bool{}
	for i, doc := range recipes {
		if len(found) == mostIssues {
			break
		}
		at := document.Pointer(ArtifactMember, i)
		found.addErrors(BadSemantics, at, conformance.ValidateAs(conformance.KindRecipe, doc).Problems)
		var id string
		if json.Unmarshal(doc.At("/id"), &id) == nil && seen[id] {
			found.add(BadSemantics, at+"/id", "an earlier recipe has the id %.80q", id)
		}
		seen[id], held = true, append(held, Held{id, doc.Hash()})
	}
	return held, found
}
