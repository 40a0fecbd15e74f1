package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
)

const largestList = 64 << 20

// An Entry is as much of one as could be read, and its text.
type Entry struct {
	listing.RegistryEntry
	Raw document.Raw
}

// Message is what was said with the entry's last change of status.
func (e *Entry) Message() (text string) {
	_ = json.Unmarshal(e.Extensions[registry.MessageMember], &text) // most have none
	return text
}

// Find returns the entries that match, and counts those that could not be read.
func (c *Client) Find(ctx context.Context, f registry.Filter) (entries []Entry, unread int, err error) {
	query := url.Values{}
	for name, value := range map[string]string{"kind": string(f.Kind), "status": string(f.Status), "q": f.Text} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if f.IncludeDeleted {
		query.Set("include_deleted", "true")
	}
	path := "/v1/registry/entries?" + query.Encode()
	if f.Name != "" {
		path = "/v1/registry/entries/" + f.Name
	}
	reply, err := c.Do(ctx, peer.Request{Path: path, Limit: largestList})
	if err == nil {
		entries, unread, err = ReadEntries(reply.Body)
		f.Text = "" // it may know more ways to match
	}
	// A static host has only the whole file, and answers the rest with 403, 404 or a page.
	if errors.Is(err, errNoList) || isAbsent(err) {
		if reply, err = c.Do(ctx, peer.Request{Path: "/v1/registry.json", Limit: largestList}); err == nil {
			entries, unread, err = ReadEntries(reply.Body)
		}
		f.Text = query.Get("q")
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return !f.Matches(&e.RegistryEntry) }), unread, err
}

var errNoList = errors.New("this is no registry, which is a JSON array of entries or an object with such an array")

// ReadEntries reads a list one entry at a time, so that a faulty one costs only itself.
func ReadEntries(data []byte) (entries []Entry, unread int, err error) {
	loosely := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var file struct {
		Entries []document.Raw `json:"entries"`
	}
	if json.Unmarshal(data, &file.Entries, loosely) != nil && json.Unmarshal(data, &file, loosely) != nil || file.Entries == nil {
		return nil, 0, errNoList
	}
	for _, raw := range file.Entries {
		if e, ok := readEntry(raw); ok {
			entries = append(entries, e)
		} else {
			unread++
		}
	}
	return entries, unread, nil
}

// readEntry drops a member that makes no sense, unless installing depends on it.
// An entry with a member twice is not read, since two readers could differ on it.
func readEntry(raw document.Raw) (e Entry, ok bool) {
	var members map[string]document.Raw
	if json.Unmarshal(raw, &members) != nil || members == nil {
		return e, false
	}
	for name, value := range members {
		one, err := json.Marshal(map[string]document.Raw{name: value})
		if err == nil && json.Unmarshal(one, new(listing.RegistryEntry)) == nil {
			err = json.Unmarshal(one, &e.RegistryEntry)
		} else if name == "status" {
			return e, false
		}
		if err != nil {
			return e, false
		}
	}
	if deletedAt := members["deletedAt"]; deletedAt != nil && deletedAt.Kind() != 'n' {
		e.Status = listing.Deleted
	} else if e.Status == "" {
		e.Status = listing.Active
	}
	e.Raw = raw
	return e, true
}

// Installable returns one version of a name, unless it must not be used.
func (c *Client) Installable(ctx context.Context, name, version string) (*Entry, error) {
	entries, unread, err := c.Find(ctx, registry.Filter{Name: name, IncludeDeleted: true})
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Version != version })
	if len(entries) == 0 && unread > 0 {
		return nil, fmt.Errorf("%s does not list %s@%s, unless it is among the %d entries that cannot be read", c, name, version, unread)
	} else if len(entries) == 0 {
		return nil, fmt.Errorf("%s does not list %s@%s; cookwala registry show %[2]s lists the versions", c, name, version)
	}
	for _, e := range entries {
		switch {
		case e.Status != listing.Active && e.Status != listing.Deprecated:
			return nil, fmt.Errorf("%s@%s is %.40s, and cannot be installed. %s", name, version, document.Printable(string(e.Status)), document.Printable(document.Clip(e.Message(), 500)))
		case !registry.IsDigest(e.SHA256):
			return nil, fmt.Errorf("%s@%s has no sha256 to check its artifact by, and cannot be installed; tell its publisher", name, version)
		case e.SHA256 != entries[0].SHA256:
			return nil, fmt.Errorf("%s lists %s@%s twice, with different hashes; tell its operator", c, name, version)
		}
	}
	return &entries[0], nil
}
