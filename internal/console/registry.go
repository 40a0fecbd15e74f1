package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/conformance/report"
)

const registryPageSize = 50

var registryTabs = []nodeTab{
	{"/", "book", msg("Entries")}, {"/organizations", "building", msg("Organizations")}, {"/reports", "shield", msg("Reports")},
}

func (c *Console) registryPages() []page {
	return []page{
		{pattern: "GET /{$}", serve: c.registryEntries},
		{pattern: "GET /entries/{namespace}/{name}", serve: c.registryEntry},
		{pattern: "GET /organizations", serve: c.registryOrganizations},
		{pattern: "GET /reports", serve: c.registryReports},
		{pattern: "GET /reports/{hash}", serve: c.registryReport},
	}
}

func (v *visit) registryFrame() *nodeFrame {
	f := &nodeFrame{Name: msg("Registry"), Tabs: registryTabs}
	for _, tab := range registryTabs {
		if strings.HasPrefix(v.URL.Path, tab.Path) {
			f.Tab = tab.Path
		}
	}
	return f
}

// A strangersAddress is shown as text, and is a link only if it is a web page's.
type strangersAddress string

func (a strangersAddress) IsWeb() bool { return registry.IsWeb(string(a)) }

type entryView struct {
	listing.RegistryEntry
	Message string `json:"x-statusMessage"`
	Checked int    `json:"x-recipesChecked"`
}

func (e entryView) Address() strangersAddress { return strangersAddress(e.URL) }
func (e entryView) Source() strangersAddress  { return strangersAddress(e.Repository.URL) }
func (e entryView) Usable() bool              { return e.Status.Before(listing.Recalled) }

type organizationView struct{ listing.DirectoryEntry }

func (o organizationView) Address() strangersAddress { return strangersAddress(o.URL) }
func (o organizationView) Reach() strangersAddress   { return strangersAddress(o.Contact) }
func (o organizationView) IsVouched() bool           { return o.Verification.Method == listing.Vouched }

func decodeEach[T any](docs []document.Raw) ([]T, error) {
	list := make([]T, len(docs))
	for i, doc := range docs {
		if err := json.Unmarshal(doc, &list[i]); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// cursor takes anything but a cursor for the first page.
func (v *visit) cursor() int64 {
	n, _ := strconv.ParseInt(v.FormValue("cursor"), 10, 64)
	return max(n, 0)
}

// pageAt returns this page's address with another cursor, or "" for none.
func (v *visit) pageAt(cursor int64) string {
	if cursor == 0 {
		return ""
	}
	query := v.URL.Query()
	query.Set("cursor", strconv.FormatInt(cursor, 10))
	return "?" + query.Encode()
}

func (c *Console) registryEntries(v *visit) error {
	f := registry.Filter{Kind: listing.Kind(v.FormValue("kind")), Status: listing.Status(v.FormValue("status")), Text: v.FormValue("q"), Cursor: v.cursor(), Limit: registryPageSize}
	f.IncludeDeleted = f.Status == listing.Deleted
	docs, next, err := c.Node.Registry.Search(v.Context(), f)
	if err != nil {
		return err
	}
	entries, err := decodeEach[entryView](docs)
	if err != nil {
		return err
	}
	return v.show("registry-entries", v.T("Entries"), struct {
		Filter  registry.Filter
		Entries []entryView
		Next    string
	}{f, entries, v.pageAt(next)})
}

func (c *Console) registryEntry(v *visit) error {
	name := v.PathValue("namespace") + "/" + v.PathValue("name")
	docs, err := c.Node.Registry.Entry(v.Context(), name)
	if err != nil {
		return err
	}
	versions, err := decodeEach[entryView](docs)
	if err != nil {
		return err
	}
	return v.show("registry-entry", name, struct {
		Name, Registry string
		Versions       []entryView
	}{name, c.Node.Registry.Address, versions})
}

func (c *Console) registryOrganizations(v *visit) error {
	docs, err := c.Node.Registry.Directory(v.Context())
	if err != nil {
		return err
	}
	from, next := min(v.cursor(), int64(len(docs))), int64(0)
	if docs = docs[from:]; len(docs) > registryPageSize {
		docs, next = docs[:registryPageSize], from+registryPageSize
	}
	organizations, err := decodeEach[organizationView](docs)
	if err != nil {
		return err
	}
	return v.show("registry-organizations", v.T("Organizations"), struct {
		Organizations []organizationView
		Next          string
	}{organizations, v.pageAt(next)})
}

type reportView struct {
	registry.Report
	// Signed has the maker's report, and then those that followed it.
	Signed []report.ConformanceReport
}

func reportViewOf(r registry.Report) (reportView, error) {
	docs := slices.DeleteFunc([]document.Raw{r.Declared, r.Verified, r.Certified}, func(doc document.Raw) bool { return len(doc) == 0 })
	signed, err := decodeEach[report.ConformanceReport](docs)
	return reportView{r, signed}, err
}

func (c *Console) registryReports(v *visit) error {
	kept, next, err := c.Node.Registry.Reports(v.Context(), v.cursor(), registryPageSize)
	if err != nil {
		return err
	}
	reports := make([]reportView, len(kept))
	for i, r := range kept {
		if reports[i], err = reportViewOf(r); err != nil {
			return err
		}
	}
	return v.show("registry-reports", v.T("Reports"), struct {
		Reports []reportView
		Next    string
	}{reports, v.pageAt(next)})
}

func (c *Console) registryReport(v *visit) error {
	kept, err := c.Node.Registry.Report(v.Context(), v.PathValue("hash"))
	if err != nil {
		return err
	}
	view, err := reportViewOf(*kept)
	if err != nil {
		return err
	}
	return v.show("registry-report", v.T("Conformance report"), view)
}
