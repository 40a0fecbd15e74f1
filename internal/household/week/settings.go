package week

import (
	"context"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// Settings are the planner's own. Portions, budget and tastes are the household's facts.
type Settings struct {
	Meals []Meal `json:"meals" minItems:"1" unique:"true"`
	// Packs are those adopted, each as an id or id@version.
	Packs []string `json:"packs,omitzero" maxItems:"20" maxLength:"120" unique:"true"`
	// Audiences bring in the packs' rules for these groups.
	Audiences []humanitarian.Audience `json:"audiences,omitzero" unique:"true"`
	// MostWasteG is the target for a week.
	MostWasteG *float64 `json:"mostWasteG,omitzero" minimum:"0" maximum:"100000"`
	Prices     []Price  `json:"prices,omitzero" maxItems:"300"`
}

// The limits on a household's own packs.
const (
	mostOwnPacks = 10
	LargestPack  = 64 << 10
)

// Settings returns them as saved or, before that, dinners and no more.
func (s *Service) Settings() (Settings, error) {
	b, err := s.load()
	return b.Settings, err
}

// ChangeSettings lets change edit them, and saves what comes of that if it is sound.
// The plan keeps its meals, but is judged by the new settings at once.
func (s *Service) ChangeSettings(ctx context.Context, change func(*Settings)) error {
	return s.change(ctx, func(b *Export) error {
		change(&b.Settings)
		return b.Settings.check()
	})
}

// SetPrice adds to the price list, in the place of any price for the same food.
func (s *Settings) SetPrice(p Price) {
	s.DropPrice(p.Food)
	s.Prices = append(s.Prices, p)
}

// DropPrice takes a food off the price list.
func (s *Settings) DropPrice(food string) {
	s.Prices = slices.DeleteFunc(s.Prices, func(p Price) bool { return ingredient.StockKey(p.Food) == ingredient.StockKey(food) })
}

func (s *Settings) check() error {
	doc, err := document.Of("settings", s)
	if err != nil {
		return denial.Errorf(denial.Invalid, "settings: a number is not finite, or a text is not UTF-8")
	}
	if _, err := pantry.Decode[Settings](doc); err != nil {
		return err
	}
	const longestAmount, mostAmount = 16, 1e9
	for i, p := range s.Prices {
		switch {
		case ingredient.StockKey(p.Food) == "":
			return denial.Errorf(denial.Invalid, "prices/%d/food: say what food it is", i)
		case strings.HasPrefix(p.Paid.Amount, "-") || len(p.Paid.Amount) > longestAmount:
			return denial.Errorf(denial.Invalid, "prices/%d/paid: give a price from 0 up, in up to %d characters", i, longestAmount)
		case !slices.Contains(pantry.Units(), p.For.Unit) || p.For.Value < 1/mostAmount || p.For.Value > mostAmount:
			return denial.Errorf(denial.Invalid, "prices/%d/for: give an amount above 0 and up to 1e9, in one of %v", i, pantry.Units())
		}
	}
	return nil
}

// Packs lists those that can be adopted: the bundled ones, then the household's own.
func (s *Service) Packs() (bundled, own []*humanitarian.RulePack, _ error) {
	b, err := s.load()
	return pack.Bundled(), b.Packs, err
}

// AddPack keeps and adopts a pack of the household's own, in the place of any with its id.
func (s *Service) AddPack(ctx context.Context, doc *document.Document) error {
	if len(doc.Bytes()) > LargestPack {
		return denial.Errorf(denial.Invalid, "the pack is over the limit of %d KiB", LargestPack>>10)
	}
	added, _, err := pack.Read(doc)
	if err != nil {
		return denial.Errorf(denial.Invalid, "%v", err)
	}
	if _, err := pack.Find(added.ID); err == nil {
		return denial.Errorf(denial.Invalid, "%s is the id of a bundled pack; give yours another, and name that one in extends", added.ID)
	}
	return s.change(ctx, func(b *Export) error {
		b.dropPack(added.ID)
		if b.Packs, b.Settings.Packs = append(b.Packs, added), append(b.Settings.Packs, added.ID); len(b.Packs) > mostOwnPacks {
			return denial.Errorf(denial.Invalid, "a household may keep %d packs of its own; remove one first", mostOwnPacks)
		}
		return b.Settings.check()
	})
}

// RemovePack erases one of the household's own.
func (s *Service) RemovePack(ctx context.Context, id string) error {
	return s.change(ctx, func(b *Export) error {
		if !b.dropPack(id) {
			return denial.Errorf(denial.NotFound, "the household has no pack of its own with that id")
		}
		return nil
	})
}

func (b *Export) dropPack(id string) (found bool) {
	before := len(b.Packs)
	b.Packs = slices.DeleteFunc(b.Packs, func(p *humanitarian.RulePack) bool { return p.ID == id })
	b.Settings.Packs = slices.DeleteFunc(b.Settings.Packs, func(ref string) bool { return PackID(ref) == id })
	return len(b.Packs) < before
}

// PackID takes the version off a reference to a pack.
func PackID(ref string) string {
	id, _, _ := strings.Cut(ref, "@")
	return strings.TrimSpace(id)
}

// adopted is nil for none: the rescue programs' default pack is not a household's.
func (b *Export) adopted() (*pack.Set, error) {
	var set *pack.Set
	if len(b.Settings.Packs) == 0 {
		return set, nil
	}
	set, err := pack.Load(b.Settings.Packs, b.Packs...)
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "packs: %v", err)
	}
	return set, nil
}
