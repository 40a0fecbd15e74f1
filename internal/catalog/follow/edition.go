package follow

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/trust"
)

// An Edition is one version of a catalog: its manifest, as far as a reader needs it.
type Edition struct {
	// Bytes are the manifest as it was served.
	Bytes     []byte
	Version   string
	Sequence  int64
	Generated time.Time
	Shards    []layout.Shard

	doc *document.Document
	// recipes is how many it says that it has, and recalls the hash of its feed, if it gives one.
	recipes int
	recalls string
	kid     string
}

// mostShards allows for 100,000 recipes in 100 languages.
const mostShards = 20_000

// ReadEdition reads a manifest and judges nothing. Of no bytes it gives nil.
// Members that it has no use for may be anything, and a shard that is no page of
// an index is passed over.
func ReadEdition(data []byte) (e *Edition, err error) {
	if len(data) == 0 {
		return e, nil
	}
	doc, err := document.Parse("the manifest", data)
	if err != nil {
		return nil, err
	}
	var m struct {
		Version     string             `json:"version"`
		GeneratedAt document.Timestamp `json:"generatedAt"`
		Shards      []document.Raw     `json:"shards"`
		Sequence    int64              `json:"x-sequence"`
		Recalls     string             `json:"x-recalls"`
	}
	if err := doc.Decode(&m); err != nil {
		return nil, err
	}
	e = &Edition{Bytes: data, Version: m.Version, Sequence: m.Sequence, doc: doc, recalls: m.Recalls}
	if e.Generated, err = m.GeneratedAt.Value(); err != nil || m.Version == "" || len(m.Version) > 200 || m.Shards == nil {
		return nil, errors.New("this is no catalog's manifest, which has a version of up to 200 bytes, a generatedAt and shards")
	}
	if len(m.Shards) > mostShards {
		return nil, fmt.Errorf("the manifest is over the limit of %d shards", mostShards)
	}
	_ = json.Unmarshal(doc.At("/counts/recipes"), &e.recipes) // only a hint
	_ = json.Unmarshal(doc.At("/signature/kid"), &e.kid)      // there may be none
	for _, raw := range m.Shards {
		var shard layout.Shard
		if json.Unmarshal(raw, &shard) == nil && hashForm.MatchString(shard.Hash) {
			if _, _, ok := layout.ParsePagePath(shard.Path); ok {
				e.Shards = append(e.Shards, shard)
			}
		}
	}
	if len(e.Shards) == 0 && len(m.Shards) > 0 {
		return nil, errors.New("none of the manifest's shards is a page of an index with its hash")
	}
	return e, nil
}

// Mark returns the edition if it still bars older ones, and else nil. Whoever
// stole a key could have signed any sequence, and so shut out all that follow.
func (e *Edition) Mark(known trust.Keyring) *Edition {
	for _, key := range known {
		if e != nil && key.Kid == e.kid && key.RevocationReason == trust.Compromised {
			return nil
		}
	}
	return e
}

// follows says why the edition cannot come after one that has been seen, if that is so.
func (e *Edition) follows(seen *Edition) error {
	switch {
	case seen == nil || e.doc.Hash() == seen.doc.Hash():
		return nil
	case e.Sequence < seen.Sequence || e.Generated.Before(seen.Generated):
		return fmt.Errorf("the manifest is rolled back: its version %.60q is older than %.60q, which has been seen", e.Version, seen.Version)
	case e.Sequence == seen.Sequence && (e.Sequence != 0 || e.Generated.Equal(seen.Generated) && seen.kid != ""):
		return fmt.Errorf("the manifest differs from that of version %.60q, which has been seen, and is no later; the catalog has to publish a later one", seen.Version)
	}
	return nil
}

// Vouches says so if no key of the catalog has signed an edition.
func (r *Reader) Vouches(e *Edition) error {
	if reason := r.Keys.Verify(e.doc, ""); reason != trust.OK && !r.Unverified {
		return fmt.Errorf("the manifest is not signed by a key of this catalog (%s)", reason)
	}
	return nil
}

// Manifest returns a source's edition, if that is signed and no older than the
// one seen, and its ETag. The ETag given, if any, is that of the one seen.
func (r *Reader) Manifest(ctx context.Context, from Source, seen *Edition, etag string) (_ *Edition, newETag string, _ error) {
	if seen == nil {
		etag = ""
	}
	reply, err := fetch(ctx, from, peer.Request{Path: layout.ManifestPath, ETag: etag, Limit: largestFile})
	if err != nil {
		return nil, "", err
	}
	e := seen
	if !reply.Unchanged {
		if e, err = ReadEdition(reply.Body); e == nil && err == nil {
			err = errors.New("the manifest is empty")
		}
	}
	if err == nil {
		err = r.Vouches(e)
	}
	if err == nil {
		err = e.follows(seen)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", from, err)
	}
	return e, document.Clip(reply.ETag, 200), nil
}
