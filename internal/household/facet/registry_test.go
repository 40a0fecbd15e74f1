package facet

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestTheRegistryIsTheStandards(t *testing.T) {
	var published struct {
		Entries []struct {
			ID        string           `json:"id"`
			Family    Family           `json:"family"`
			Privacy   Privacy          `json:"privacy"`
			Travel    Travel           `json:"travel"`
			Sources   []SourceKind     `json:"sources"`
			SafetyUse string           `json:"safetyUse"`
			DerivesTo []ConstraintType `json:"derivesTo"`
		} `json:"entries"`
	}
	if err := json.Unmarshal(standardtest.Read(t, "vocab", "facets.json"), &published); err != nil {
		t.Fatal(err)
	}
	if len(published.Entries) != 139 || len(byID) != 139 || len(registry) != 139 || len(Families()) != 16 {
		t.Fatalf("%d published, %d ours in %d families", len(published.Entries), len(registry), len(Families()))
	}
	for _, want := range published.Entries {
		got := Lookup(want.ID)
		if got == nil || got.Family != want.Family || got.Privacy != want.Privacy || got.Travel != want.Travel ||
			got.ForSafety != (want.SafetyUse == "allowed") || !slices.Equal(got.DerivesTo, want.DerivesTo) || !sameSet(got.Sources, want.Sources) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestTheRolesAreTheStandards(t *testing.T) {
	var published struct {
		Roles map[Role][]ConstraintType `json:"roles"`
	}
	if err := json.Unmarshal(standardtest.Read(t, "profiles", "household", "recipient-roles.json"), &published); err != nil {
		t.Fatal(err)
	}
	if len(published.Roles) != len(Grocer.Values()) {
		t.Errorf("%d roles are published", len(published.Roles))
	}
	for role, want := range published.Roles {
		if _, err := ParseRole(string(role)); err != nil || !sameSet(role.Receives(), want) {
			t.Errorf("%s receives %v, want %v (%v)", role, role.Receives(), want, err)
		}
	}
}

func TestNothingGuessedDecidesSafetyAndAllThatDerivesIsTyped(t *testing.T) {
	for _, row := range registry {
		if slices.Contains(row.Sources, Inferred) && (row.ForSafety || row.Restricts) {
			t.Errorf("%s can be inferred, and decides safety", row.ID)
		}
		if row.Travel == Derived && (len(row.DerivesTo) == 0 || row.shape == nil) || row.Travel == Never && row.DerivesTo != nil {
			t.Errorf("%s is %s, derives to %v and has the shape %v", row.ID, row.Travel, row.DerivesTo, row.shape)
		}
		if row.shape != nil && len(row.validator().Check([]any{})) == 0 {
			t.Errorf("%s takes an array for a value", row.ID)
		}
	}
}

func sameSet[T ~string](a, b []T) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
