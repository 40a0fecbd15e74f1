package follow

import (
	"context"
	"errors"
	"time"
)

// The limits on following.
const (
	MostCatalogs = 32
	MostMirrors  = 8
	// MostKept is the largest catalog that is kept whole.
	MostKept = 2000
	// MostWanted is the most recipes of a larger one. It leaves room beside all that it had when it outgrew MostKept.
	MostWanted = 2 * MostKept
	// LargestKept is that of one catalog's recipes together, in bytes, since a hub has them in memory.
	LargestKept = 64 << 20
)

// OldAfter is the age at which a copy draws a warning.
const OldAfter = 48 * time.Hour

// A Catalog is one that a kitchen follows, or once did.
type Catalog struct {
	URL string
	// Name is the authority in a reference such as cw:NAME:soup.
	Name     string
	Mirrors  []string
	Priority int
	// Owners are those whose keys in the trust list sign it. With none it is unverified.
	Owners []string
	// Followed is false once it has been dropped. What is then remembered is that it was signed, and its last manifest.
	Followed bool
	// Distrusted says that the key behind the copy no longer counts, so that its recipes are not shown.
	Distrusted bool
	// SendsReports is the operator's consent, and Waiting the reports that have not gone yet.
	SendsReports bool
	Waiting      int
	// Wanted are the recipes that have been asked for by id, or were held when it outgrew [MostKept]. Held is how many are kept.
	Wanted []string
	Held   int
	// Manifest is that of the copy, if there is one.
	Manifest []byte
	Progress
}

// Progress is how the last sync went.
type Progress struct {
	TriedAt time.Time `json:"triedAt,omitzero"`
	// CurrentAt is when the copy was last known to be the latest. Only the catalog
	// itself can say that of the present: a mirror or a bundle may lag, and so
	// vouches only for the time at which the manifest was made.
	CurrentAt time.Time `json:"currentAt,omitzero"`
	// From is the source that last passed every check, and ETag that of its manifest.
	From string `json:"from,omitzero"`
	ETag string `json:"etag,omitzero"`
	// Settled stands for the manifest and the wishes for which nothing is left to fetch.
	Settled string `json:"settled,omitzero"`
	// Listed is the number of recipes in the index.
	Listed int `json:"listed,omitzero"`
	// Failed says that no source passed. Faults has a line for each that did not.
	Failed bool     `json:"failed,omitzero"`
	Faults []string `json:"faults,omitzero"`
	// LeftOut says which recipes could not be kept, and Uncounted how many recalls of the feed do not count.
	LeftOut   []string `json:"leftOut,omitzero"`
	Uncounted int      `json:"uncounted,omitzero"`
}

// Verified reports whether the catalog is followed as a signed one.
func (c *Catalog) Verified() bool { return len(c.Owners) > 0 }

// A Status is what people are told of a catalog.
type Status struct {
	Name     string   `json:"name"`
	URL      string   `json:"url"`
	Mirrors  []string `json:"mirrors"`
	Priority int      `json:"priority"`
	// Verified is false while Distrusted.
	Verified   bool     `json:"verified"`
	Distrusted bool     `json:"distrusted,omitzero"`
	Owners     []string `json:"owners"`
	// Version is empty, and AgeS absent, until there is a copy.
	Version     string    `json:"version,omitzero"`
	GeneratedAt time.Time `json:"generatedAt,omitzero"`
	AgeS        *int64    `json:"ageS,omitzero"`
	Old         bool      `json:"old"`
	From        string    `json:"from,omitzero"`
	TriedAt     time.Time `json:"triedAt,omitzero"`
	Listed      int       `json:"listed"`
	Held        int       `json:"held"`
	// NotCopied is how many recipes of a catalog that is too large to keep whole are not here.
	NotCopied int      `json:"notCopied"`
	Failed    bool     `json:"failed"`
	Faults    []string `json:"errors"`
	LeftOut   []string `json:"leftOut"`
	Uncounted int      `json:"recallsNotCounted"`
	// SendsReports is the consent to send it incident reports.
	SendsReports bool      `json:"sendsReports"`
	Waiting      int       `json:"reportsWaiting"`
	Patches      []Verdict `json:"patches"`
}

// Age is how long ago the copy was known to be the latest. It needs a Version.
func (s Status) Age() time.Duration { return time.Duration(*s.AgeS) * time.Second }

func (c *Catalog) status(now time.Time) Status {
	s := Status{
		Name: c.Name, URL: c.URL, Mirrors: c.Mirrors, Priority: c.Priority, Verified: c.Verified() && !c.Distrusted, Distrusted: c.Distrusted, Owners: c.Owners,
		From: c.From, TriedAt: c.TriedAt, Listed: c.Listed, Held: c.Held, Failed: c.Failed, Faults: c.Faults, LeftOut: c.LeftOut, Uncounted: c.Uncounted,
		SendsReports: c.SendsReports, Waiting: c.Waiting,
	}
	if c.Listed > MostKept {
		s.NotCopied = c.Listed - c.Held
	}
	if e, _ := ReadEdition(c.Manifest); e != nil && (c.Held > 0 || !c.CurrentAt.IsZero()) {
		since := c.CurrentAt
		if since.IsZero() {
			since = e.Generated
		}
		age := max(now.Sub(since), 0)
		s.Version, s.GeneratedAt, s.AgeS, s.Old = e.Version, e.Generated, new(int64(age.Seconds())), age > OldAfter
	}
	return s
}

// ErrOvertaken is for a sync whose catalog another process has changed meanwhile.
var ErrOvertaken = errors.New("another command has changed this catalog meanwhile; sync again")

// A Switch takes a catalog's copy from one version to another.
type Switch struct {
	// Was is the catalog as the sync found it.
	Was     *Catalog
	To      []byte
	Pages   []string
	Recipes []Entry
	// Wanted are ids to add to those that are.
	Wanted []string
}

// A Report is an incident report that waits to be sent, under a key of its own.
type Report struct {
	Hash, Key string
	JSON      []byte
}

// A Store keeps the catalogs. Several processes may use it at once.
type Store interface {
	// Catalogs lists them by rank, those that are no longer followed too.
	Catalogs(ctx context.Context) ([]Catalog, error)
	FollowedURLs(ctx context.Context) ([]string, error)
	// FollowCatalog saves the name, mirrors, priority and owners. When a catalog
	// gets its first owner, all that it had unverified is dropped.
	FollowCatalog(ctx context.Context, c *Catalog) error
	UnfollowCatalog(ctx context.Context, url string) error
	DistrustCatalog(ctx context.Context, c *Catalog, distrusted bool) error
	WantRecipe(ctx context.Context, url, id string, want bool) error
	// HeldRecipes lists, in order, the ids that are on the shelf from a catalog.
	HeldRecipes(ctx context.Context, url string) ([]string, error)
	SaveProgress(ctx context.Context, url string, p Progress) error

	PatchVerdicts(ctx context.Context, url string) ([]Verdict, error)
	SavePatchVerdicts(ctx context.Context, url string, verdicts []Verdict) error

	CatalogKeeper(url string) Keeper
	// SwitchCatalog does it whole and drops every other item, or gives [ErrOvertaken].
	SwitchCatalog(ctx context.Context, s Switch) error
	// PruneCatalog drops the items that are neither on the shelf nor listed.
	PruneCatalog(ctx context.Context, c *Catalog, keep []string) error

	// ConsentToReports has every report that the hub takes from now on queued for
	// a catalog, or ends that and empties its queue.
	ConsentToReports(ctx context.Context, url string, consent bool) error
	// NextReport returns nil if none is waiting.
	NextReport(ctx context.Context, url string) (*Report, error)
	DropReport(ctx context.Context, url, hash string) error
}
