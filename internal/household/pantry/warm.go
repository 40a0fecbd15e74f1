package pantry

import (
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/internal/rescue/perishable"
)

// The figures of the time-temperature budget. docs/pantry.md gives their basis.
const (
	// Budget is how long a perishable may be out of the cold, all told.
	Budget = 2 * time.Hour
	// ColdC is the warmest that a fridge should be.
	ColdC = 5.0
	// Up to coolC the budget is spent at coolPace, so that a fridge whose door
	// was open, or which is defrosting itself, does not condemn what is in it.
	coolC, coolPace = 8.0, 1.0 / 12
	// Above hotC the budget is spent twice as fast.
	hotC, hotPace = 32.0, 2.0
)

// Warm is how much of its [Budget] an item had spent at a time.
type Warm struct {
	Spent document.Duration  `json:"spent,omitzero"`
	Since document.Timestamp `json:"since,omitzero"`
}

// placeOf finds a storage. Every kitchen has one of each kind, named after it.
// A place that nobody has described is not known to be cold.
func placeOf(storages []Storage, id string) Storage {
	if i := slices.IndexFunc(storages, func(s Storage) bool { return s.ID == id }); i >= 0 {
		return storages[i]
	}
	if kind := StorageKind(id); slices.Contains(kind.Values(), kind) {
		return Storage{ID: id, Kind: kind}
	}
	return Storage{ID: id, Kind: Cupboard}
}

// Chills reports whether the storage is meant to keep food cold.
func (s Storage) Chills() bool { return s.Kind == Fridge || s.Kind == Freezer }

// pace is how much of the budget a minute here spends, in minutes.
func (s Storage) pace() float64 {
	switch {
	case s.TempC == nil && s.Chills():
		return 0
	case s.TempC == nil:
		return 1
	case *s.TempC <= ColdC:
		return 0
	case *s.TempC <= coolC:
		return coolPace
	case *s.TempC <= hotC:
		return 1
	}
	return hotPace
}

// spent stops at the budget, and does not fall when a clock is set back.
func (s *shelved) spent(at time.Time) time.Duration {
	spent := s.Warm.spent()
	if pace := s.place.pace(); s.perishable && pace > 0 {
		if since, err := s.Warm.Since.Value(); err == nil && at.After(since) {
			return min(spent+time.Duration(min(float64(at.Sub(since))*pace, float64(Budget))), Budget)
		}
	}
	return spent
}

func (s *shelved) spoiled(at time.Time) bool { return s.spent(at) >= Budget }

var (
	// keeping are foods that last on a shelf, though a perishable is in their name.
	keeping = spelling.Stems(`butter ghee parmesan chocolate biscuit cracker crisp noodle pasta sauce cube bouillon seasoning
		spice paprika chilli chili pepper cornmeal oatmeal tartar jerky زبدة سمن شوكولاتة بسكويت مكعب بهارات`)
	// sealed are foods that last until they are opened.
	sealed = spelling.Stems("canned cans tinned tins uht longlife condensed evaporated coconut oat soy soya almond stock broth معلب معلبة معلبات مرق")
	// dishes are perishable whatever else is in them.
	dishes = spelling.Stems("cooked leftover fresh raw مطبوخ طازج")
	flesh  = []perishable.Class{"poultry", "meat", "fish"}
	// chilled need the cold, and the table of rescued food has no class for them.
	chilled         = spelling.Stems("tofu hummus buttermilk ricotta paneer cod haddock trout crab lobster squid oyster burger goat cheddar brie camembert halloumi mascarpone gouda")
	chilledOnceOpen = spelling.Stems("mayonnaise mayo pesto مايونيز")
)

// needsCold goes by the food's name, unless a person has said.
func (i Item) needsCold() bool {
	if i.Perishable != nil {
		return *i.Perishable
	}
	words := spelling.Stems(i.words())
	has := func(sought []string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(sought, w) })
	}
	classes := perishable.InName(i.words())
	// "Butter chicken" is chicken, but "fish sauce" and "chicken seasoning" are not.
	meaty := slices.ContainsFunc(classes, func(c perishable.Class) bool { return slices.Contains(flesh, c) }) &&
		len(words) > 0 && !slices.Contains(keeping, words[len(words)-1])
	switch {
	case has(dishes) && len(classes) > 0:
		return true
	case has(keeping) && !meaty && !strings.HasSuffix(strings.ToLower(strings.TrimSpace(i.words())), "milk"):
		return false
	case has(sealed) && (len(classes) > 0 || has(sealed[:5])):
		return i.OpenedAt != ""
	}
	return len(classes) > 0 || has(chilled) || has(chilledOnceOpen) && i.OpenedAt != ""
}
