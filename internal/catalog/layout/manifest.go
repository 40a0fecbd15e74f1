package layout

import "github.com/cookwala/cookwala/document"

// A Manifest vouches for one version of a catalog, by the hashes of its pages.
type Manifest struct {
	Cookwala string `json:"cookwala" is:"version"`
	// Version is opaque to readers.
	Version     string             `json:"version"`
	GeneratedAt document.Timestamp `json:"generatedAt"`
	Counts      Counts             `json:"counts"`
	Languages   []string           `json:"languages,omitzero"`
	Shards      []Shard            `json:"shards"`
	// Sequence rises with every version, so that a reader can refuse an older
	// one. It is 0 in the catalogs of other programs.
	Sequence int64 `json:"x-sequence,omitzero" loose:"true"`
	// Recalls is [HashBytes] of the [RecallFeed], so that no mirror can hide one.
	Recalls string `json:"x-recalls,omitzero" loose:"true"`
	// Patches are signed, and apply in this order. They are here so that whatever carries a manifest carries them.
	Patches    []document.Raw      `json:"x-patches,omitzero" loose:"true"`
	Signature  *document.Signature `json:"signature,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// MostPatches is the limit on a manifest's.
const MostPatches = 200

// Counts sum up the recipes in the index.
type Counts struct {
	Recipes    int                     `json:"recipes,omitzero"`
	ByLevel    map[string]document.Raw `json:"byLevel,omitzero" keys:"anything"`
	Countries  int                     `json:"countries,omitzero"`
	Languages  int                     `json:"languages,omitzero"`
	Extensions document.Extensions     `json:",embed"`
}

// A Shard names one page of the index. Its hash is of the bytes as served.
type Shard struct {
	Path       string              `json:"path"`
	Hash       string              `json:"hash" is:"hash"`
	Bytes      int                 `json:"bytes,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// ShardOf returns the shard that vouches for a page.
func ShardOf(lang string, page int, data []byte) Shard {
	return Shard{Path: PagePath(lang, page), Hash: HashBytes(data), Bytes: len(data)}
}

// Changes lead from one version to another. They are unsigned, and so only a
// hint: what a reader makes of them must match the manifest's shards.
type Changes struct {
	From       string              `json:"from"`
	To         string              `json:"to"`
	Upserted   []Upserted          `json:"upserted"`
	Removed    []Removed           `json:"removed"`
	Recalls    []RecallSummary     `json:"recalls,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Upserted is a recipe that is new or has a new revision.
type Upserted struct {
	ID   string `json:"id,omitzero"`
	Hash string `json:"hash,omitzero"`
	// Entries holds its [IndexEntry] in each language, in canonical form.
	Entries    map[string]document.Raw `json:"x-entries,omitzero" loose:"true"`
	Extensions document.Extensions     `json:",embed"`
}

// Removed is a recipe that has left the index.
type Removed struct {
	ID         string              `json:"id,omitzero"`
	Reason     Removal             `json:"reason,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Removal is why a recipe left the index.
type Removal string

// The reasons for a removal.
const (
	Withdrawn    Removal = "withdrawn"
	SafetyRecall Removal = "safety_recall"
	Rights       Removal = "rights"
	Duplicate    Removal = "duplicate"
)

// Values lists the reasons for a removal.
func (Removal) Values() []Removal { return []Removal{Withdrawn, SafetyRecall, Rights, Duplicate} }

// A RecallSummary says that the feed has a new recall. Only the signed recall counts.
type RecallSummary struct {
	ID         string              `json:"id,omitzero"`
	Severity   string              `json:"severity,omitzero"`
	Message    string              `json:"message,omitzero"`
	Extensions document.Extensions `json:",embed"`
}
