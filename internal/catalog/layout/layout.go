// Package layout is what a catalog's writers and readers agree on: its
// documents, their paths, and how the index is cut into pages.
//
// Every language's index lists every recipe, by id. A page is canonical JSON,
// and so a function of its entries: a reader that holds the entries can make
// the pages again and compare them with the signed manifest.
package layout

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// The paths that take no parameter.
const (
	DiscoveryPath      = "/.well-known/cookwala.json"
	ManifestPath       = "/v1/manifest.json"
	RecallsPath        = "/v1/recalls"
	IncidentsPath      = "/v1/incidents"
	SearchPath         = "/v1/search"
	CertificationsPath = "/v1/certifications"
	// PatchesPath is the operator's. Readers find patches in the manifest.
	PatchesPath = "/v1/patches"
	// AllCertificationsPath is where a static host, which cannot filter, has the list.
	AllCertificationsPath = "/v1/certifications/index.json"
)

// RecipeType is the media type of a recipe.
const RecipeType = "application/vnd.cookwala+json"

// PagePath is where a page of the index is. Pages count from 0.
func PagePath(lang string, page int) string {
	return "/v1/index/" + lang + "/" + strconv.Itoa(page) + ".json"
}

// RecipePath is where a recipe's current revision is.
func RecipePath(id string) string { return "/v1/recipes/" + id + ".cookwala.json" }

// RevisionPath is where one revision of a recipe is.
func RevisionPath(id string, revision int) string {
	return "/v1/recipes/" + id + "/revisions/" + strconv.Itoa(revision) + ".cookwala.json"
}

// ChangesPath is where the changes since a version are.
func ChangesPath(since string) string { return "/v1/changes/" + since + ".json" }

// DumpPath is where all the recipes of a version are.
func DumpPath(version string) string { return "/v1/dumps/cookwala-all-" + version + ".ndjson.gz" }

// CertificationPath is where one certification is. The id is not escaped.
func CertificationPath(id string) string { return CertificationsPath + "/" + id + ".json" }

// SchemaPath is where the schema of a kind of document is.
func SchemaPath(kind string) string { return "/v1/schemas/" + kind + ".schema.json" }

// VocabularyPath is where a vocabulary is.
func VocabularyPath(name string) string { return "/v1/vocab/" + name + ".json" }

var (
	recipeID = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,63}$`)
	language = regexp.MustCompile(`^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$`)
	pagePath = regexp.MustCompile(`^/v1/index/([^/]+)/(0|[1-9][0-9]{0,8})\.json$`)
)

// IsRecipeID reports whether id can name a recipe, and so be part of a path.
func IsRecipeID(id string) bool { return recipeID.MatchString(id) }

// IsCertificationID reports whether id can name a certification, and so a file.
func IsCertificationID(id string) bool {
	unfit := func(r rune) bool {
		return r == '/' || r == '\\' || r == unicode.ReplacementChar || unicode.IsControl(r)
	}
	return id != "" && len(id) <= 200 && id[0] != '.' && !strings.EqualFold(id, "index") && !strings.ContainsFunc(id, unfit)
}

// IsLanguage reports whether tag can name a language, and so be part of a path.
func IsLanguage(tag string) bool { return language.MatchString(tag) }

// ParsePagePath is the reverse of [PagePath].
func ParsePagePath(path string) (lang string, page int, ok bool) {
	parts := pagePath.FindStringSubmatch(path)
	if parts == nil || !IsLanguage(parts[1]) {
		return "", 0, false
	}
	page, _ = strconv.Atoi(parts[2]) // nine digits at most
	return parts[1], page, true
}

// HashBytes is the hash of a file as it is served, as a shard gives it.
func HashBytes(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}
