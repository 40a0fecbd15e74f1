package household

import (
	"bytes"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/facet"
)

// Knowledge is a home at one moment. It must not be changed.
type Knowledge struct {
	Facts    []*facet.Fact
	Grants   []facet.Grant
	Settings Settings
	// Zone is nil until the home sets one.
	Zone *time.Location

	byID map[string]storedFact
}

type storedFact struct {
	*facet.Fact
	data []byte
}

// Read is for a command that runs beside the hub.
func Read(from Records) (*Knowledge, error) { return read(from, new(Knowledge)) }

// read takes from before each fact that has not changed.
func read(from Records, before *Knowledge) (k *Knowledge, err error) {
	k = &Knowledge{Settings: usualSettings(), byID: map[string]storedFact{}}
	for _, r := range from.Records(kindFacet) {
		stored := before.byID[r.ID]
		if !bytes.Equal(stored.data, r.Data) {
			var f facet.Facet
			if err := json.Unmarshal(r.Data, &f); err != nil {
				return nil, errUnreadable(kindFacet)
			}
			fact, wrong := facet.Read(f)
			if wrong != nil {
				return nil, errUnreadable(kindFacet)
			}
			stored = storedFact{fact, r.Data}
		}
		k.Facts, k.byID[r.ID] = append(k.Facts, stored.Fact), stored
	}
	if k.Grants, err = all[facet.Grant](from, kindGrant); err != nil {
		return nil, err
	}
	settings, err := all[Settings](from, kindSettings)
	if len(settings) > 0 {
		k.Settings = settings[0]
		k.Zone, _ = facet.ParseTimeZone(k.Settings.TimeZone) // checked when it was set
	}
	return k, err
}

// Fact returns the one with an id, or nil.
func (k *Knowledge) Fact(id string) *facet.Fact { return k.byID[id].Fact }

func (k *Knowledge) grant(id string) *facet.Grant {
	if i := slices.IndexFunc(k.Grants, func(g facet.Grant) bool { return g.ID == id }); i >= 0 {
		return &k.Grants[i]
	}
	return nil
}

// Local returns a time by the home's clock.
func (k *Knowledge) Local(t time.Time) time.Time {
	if k.Zone == nil {
		return t
	}
	return t.In(k.Zone)
}

// A Doubt is a fact that someone should look at.
type Doubt struct {
	ID   string `json:"id"`
	Type string `json:"facet"`
	// Why is stale for one to observe again, and unread for a value that the hub cannot read.
	Why string `json:"why" enum:"stale,unread"`
	// Holds says that the hub goes on acting on it meanwhile.
	Holds bool `json:"holds"`
}

// Doubts lists them.
func (k *Knowledge) Doubts(now time.Time) []Doubt {
	doubts := []Doubt{}
	for _, f := range k.Facts {
		if holds := f.Holds(now) && f.Says != nil; f.Unread {
			doubts = append(doubts, Doubt{f.ID, f.Type, "unread", holds})
		} else if f.Stale(now) {
			doubts = append(doubts, Doubt{f.ID, f.Type, "stale", holds})
		}
	}
	return doubts
}
