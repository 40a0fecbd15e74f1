package device

import (
	"bytes"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestDefaultLimitsAreThePublishedOnes(t *testing.T) {
	doc, err := document.Parse("published", standardtest.Read(t, "profiles", "core", "safety-limits.default.json"))
	if err != nil {
		t.Fatal(err)
	}
	published, err := DecodeLimits(doc)
	if err != nil {
		t.Fatal(err)
	}
	// The wording is our own.
	facts := func(pack *Limits) []byte {
		pack.Disclaimer = ""
		for i := range pack.Limits {
			pack.Limits[i].Message, pack.Limits[i].Source = "", ""
		}
		data, err := document.Marshal(pack)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if got, want := facts(DefaultLimits()), facts(published); !bytes.Equal(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestDefaultLimitsCannotBeLoosenedThroughACopy(t *testing.T) {
	*DefaultLimits().Limits[0].Max = 999
	limits := DefaultLimits().Limits
	if oil := limits[0]; len(limits) != 14 || oil.ID != "oil.max_temp" || *oil.Max != 200 {
		t.Errorf("%d limits, the first being %s at %v", len(limits), oil.ID, *oil.Max)
	}
}
