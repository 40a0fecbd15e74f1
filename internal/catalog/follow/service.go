package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/trust"
)

// A Service keeps a kitchen's catalogs. All its state is in its store and its
// trust list, so a command can have one beside a running hub's.
type Service struct {
	Store Store
	// Keys returns the trust list, and Trust adds keys to it for documents and recalls.
	Keys  func() (trust.Keyring, error)
	Trust func(trust.Keyring) error
	// Recall puts in force one that has been verified.
	Recall func(context.Context, *document.Document) error
	// Leaving puts a report on the record of what has left the home. Without it none is sent.
	Leaving func(ctx context.Context, to string, report []byte) error
	// Dial returns the source at an address, if that is not to be a plain [peer.Peer].
	Dial func(address string) (Source, error)
	Now  func() time.Time
}

func (s *Service) dial(address string) (Source, error) {
	if s.Dial != nil {
		return s.Dial(address)
	}
	return peer.New(address, nil)
}

// A Wish is what an operator says of a catalog. What it leaves out stays as it was.
type Wish struct {
	URL, Name string
	Mirrors   []string
	Priority  *int
	// Keys are added to the catalog's own. One that is new needs them, or else Unverified.
	Keys       trust.Keyring
	Unverified bool
}

// ErrNeedsKey is for a wish with no key for a catalog that has none.
var ErrNeedsKey = errors.New("the catalog has no key yet")

var nameForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z0-9.-]{1,253}$`)
})

// Follow records a wish, fetches nothing, and returns the catalog's name.
func (s *Service) Follow(ctx context.Context, w Wish) (string, error) {
	address, err := tidy(w.URL)
	if err != nil {
		return "", err
	}
	all, err := s.Store.Catalogs(ctx)
	if err != nil {
		return "", err
	}
	c := Catalog{URL: address}
	if i := slices.IndexFunc(all, func(c Catalog) bool { return c.URL == address }); i >= 0 {
		c = all[i]
	}
	others := slices.DeleteFunc(all, func(other Catalog) bool { return !other.Followed || other.URL == address })
	c.Name = cmp.Or(w.Name, c.Name, hostOf(address))
	switch {
	case w.Unverified && (c.Verified() || len(w.Keys) > 0):
		return "", fmt.Errorf("%s has been followed as a signed catalog, and can never become unverified; if its key has changed, give the new one with --keys", address)
	case !w.Unverified && len(w.Keys) == 0 && !c.Verified() && !c.Followed:
		return "", ErrNeedsKey
	case len(others) >= MostCatalogs:
		return "", fmt.Errorf("a kitchen follows at most %d catalogs; unfollow one first", MostCatalogs)
	case !nameForm().MatchString(c.Name):
		return "", fmt.Errorf("%.80q cannot name a catalog in a reference; give --name with small letters, digits, dots and hyphens", c.Name)
	case slices.ContainsFunc(others, func(other Catalog) bool { return other.Name == c.Name }):
		return "", fmt.Errorf("another catalog goes by the name %s; give this one its own with --name", c.Name)
	}
	if err := c.take(w); err != nil {
		return "", err
	}
	if err := s.adopt(&c, w.Keys); err != nil {
		return "", err
	}
	return c.Name, s.Store.FollowCatalog(ctx, &c)
}

func (c *Catalog) take(w Wish) error {
	if w.Priority != nil {
		c.Priority = *w.Priority
	}
	if len(w.Mirrors) > MostMirrors {
		return fmt.Errorf("a catalog has at most %d mirrors", MostMirrors)
	} else if w.Mirrors != nil {
		c.Mirrors = nil
	}
	for _, mirror := range w.Mirrors {
		address, err := tidy(mirror)
		if err != nil {
			return err
		}
		c.Mirrors = append(c.Mirrors, address)
	}
	return nil
}

// adopt trusts keys as a catalog's. A key's record names its own owner, so a new
// one must not be able to speak for someone who is already trusted.
func (s *Service) adopt(c *Catalog, keys trust.Keyring) error {
	if len(keys) == 0 {
		return nil
	}
	list, err := s.Keys()
	if err != nil {
		return err
	}
	own := slices.Clone(c.Owners)
	for _, key := range keys {
		if key.IsTestKey() {
			return fmt.Errorf("%s is a published test key, so anyone can sign with it; the catalog needs one from cookwala key new", key.Kid)
		}
		owner := key.Owner()
		if listed, ok := list.Find(key.Kid); ok {
			owner = listed.Owner()
		} else if !slices.Contains(own, owner) && slices.ContainsFunc(list, func(r trust.KeyRecord) bool { return r.Owner() == owner }) {
			return fmt.Errorf("the key %s claims to be of %s, who has other keys in the trust list; if that is so, add it with cookwala key trust first", key.Kid, owner)
		}
		if !slices.Contains(c.Owners, owner) {
			c.Owners = append(c.Owners, owner)
		}
	}
	return s.Trust(keys)
}

// tidy gives one spelling for an address, so that another does not escape what is remembered of it.
func tidy(address string) (string, error) {
	p, err := peer.New(address, nil)
	if err != nil || len(address) > 200 {
		return "", fmt.Errorf("%.80q: %w", address, cmp.Or(err, errors.New("an address has at most 200 bytes")))
	}
	u, err := url.Parse(p.String())
	if err != nil {
		return "", err
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return u.String(), nil
}

func hostOf(address string) string {
	u, _ := url.Parse(address) // it has been tidied
	return u.Hostname()
}

// OfferedKeys returns those in a catalog's discovery document, which are only as
// good as the connection. Nothing else in it is read, so its faults do no harm.
func OfferedKeys(ctx context.Context, from Source) (keys trust.Keyring, err error) {
	reply, err := fetch(ctx, from, peer.Request{Path: layout.DiscoveryPath, Limit: 256 << 10})
	if err != nil {
		return nil, err
	}
	doc, err := document.Parse(from.String()+layout.DiscoveryPath, reply.Body)
	if err != nil {
		return nil, err
	}
	if string(doc.At("/federation/relays")) == "true" {
		return nil, fmt.Errorf("%s is a mirror, whose keys prove nothing; give the issuer's with --keys", from)
	}
	var listed struct {
		Keys []document.Raw `json:"keys"`
	}
	if err := doc.Decode(&listed); err != nil || len(listed.Keys) == 0 {
		return nil, err
	}
	return trust.DecodeKeyring(doc)
}

// Followed lists the catalogs that are, by rank.
func (s *Service) Followed(ctx context.Context) ([]Catalog, error) {
	all, err := s.Store.Catalogs(ctx)
	return slices.DeleteFunc(all, func(c Catalog) bool { return !c.Followed }), err
}

// Find returns the followed catalog with a name or an address.
func (s *Service) Find(ctx context.Context, name string) (*Catalog, error) {
	all, err := s.Followed(ctx)
	if err != nil {
		return nil, err
	}
	address, _ := tidy(name) // a name is none
	if i := slices.IndexFunc(all, func(c Catalog) bool { return c.Name == name || c.URL == address }); i >= 0 {
		return &all[i], nil
	}
	return nil, fmt.Errorf("%.200q is not followed; cookwala catalog list shows the catalogs that are", name)
}

// List says how each followed catalog stands.
func (s *Service) List(ctx context.Context) ([]Status, error) {
	all, err := s.Followed(ctx)
	list := make([]Status, len(all))
	for i := range all {
		list[i] = all[i].status(s.Now())
		if list[i].Patches, err = s.verdicts(ctx, &all[i]); err != nil {
			return nil, err
		}
	}
	return list, err
}

func (s *Service) reader(c *Catalog, list trust.Keyring) *Reader {
	own := slices.DeleteFunc(slices.Clone(list.For(trust.ForDocuments)), func(r trust.KeyRecord) bool { return !slices.Contains(c.Owners, r.Owner()) })
	return &Reader{Keys: own, Unverified: !c.Verified(), Keeper: s.Store.CatalogKeeper(c.URL)}
}

// Recheck takes off the shelf each copy whose key no longer counts, and puts back each whose key does again.
func (s *Service) Recheck(ctx context.Context) error {
	all, err := s.Followed(ctx)
	if err != nil {
		return err
	}
	list, err := s.Keys()
	if err != nil {
		return err
	}
	for i := range all {
		c := &all[i]
		if e, _ := ReadEdition(c.Manifest); e != nil && c.Distrusted != (s.reader(c, list).Vouches(e) != nil) {
			err = errors.Join(err, s.Store.DistrustCatalog(ctx, c, !c.Distrusted))
		}
	}
	return err
}
