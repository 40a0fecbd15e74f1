package app

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission/assess"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/kitchen"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/recipe"
)

// missionHome is the [holder.Home].
type missionHome struct{ hub *Hub }

const (
	// chargingPctAMinute is assumed, since no fact says how fast a robot charges.
	chargingPctAMinute = 0.9
	// mealKWh is the most for a meal in a home with no quota.
	mealKWh = 10

	missionKey = "mission/"
)

func (m missionHome) Setting(ctx context.Context) (s holder.Setting, _ error) {
	h := m.hub
	tokens, err := h.Store.Tokens(ctx)
	if err != nil {
		return s, err
	}
	for _, member := range access.Adults() {
		for _, t := range tokens {
			if t.Member == member && t.Live(h.Now()) {
				s.Adults = append(s.Adults, t.ID)
			}
		}
	}
	if _, b := h.battery(); b != nil {
		s.Battery = &assess.Battery{Charge: b.Pct, Reserve: b.ReservePct, PerMinute: chargingPctAMinute}
	}
	rules := h.Rules()
	s.EnergyKWh = mealKWh
	if quota := rules.KWhADay(); quota != nil {
		s.EnergyKWh = recipe.RoundAmount(max(0, *quota-h.Meter.Used(rules.Day(h.Now())).KWh))
	}
	buying, err := h.Market.Settings()
	s.Address = buying.Address
	return s, err
}

// battery returns the one with least to spare of those whose reports are fresh, or nil.
func (h *Hub) battery() (said *facet.Fact, least *facet.Battery) {
	for f, b := range facet.Saying[facet.Battery](h.Home.Known().Facts) {
		if !f.Stale(h.Now()) && !f.Unread && (least == nil || b.Pct-b.ReservePct < least.Pct-least.ReservePct) {
			said, least = f, b
		}
	}
	return said, least
}

// rulesWith returns the household's rules, and a wish's as if the household had declared them.
func (h *Hub) rulesWith(w wish.Wish) *house.Rules {
	known, now := h.Home.Known(), h.Now()
	return house.New(slices.Concat(known.Facts, w.Facts(now)), now, known.Zone)
}

// Tell leaves out a type that rests on a secret which the household has not
// agreed to hint at. That costs no safety, since every reply is judged here.
func (m missionHome) Tell(ctx context.Context, w wish.Wish, to household.Outsider, errand household.Errand, types ...facet.ConstraintType) (told []wire.Constraint, _ error) {
	h := m.hub
	view, err := h.Home.Preview(to.Role)
	if err != nil {
		return nil, err
	}
	settings := h.Home.Known().Settings
	open := slices.DeleteFunc(slices.Clone(types), func(t facet.ConstraintType) bool {
		return slices.ContainsFunc(view.Warnings, func(secret constraint.Warning) bool {
			return slices.Contains(secret.NamedIn, t) && !settings.Accepts(to.Role, secret.Type)
		})
	})
	wished, err := constraint.Derive(w.Facts(h.Now()), nil, constraint.Request{Role: to.Role, Now: h.Now()})
	if err != nil {
		return nil, err
	}
	own := slices.DeleteFunc(wished.Constraints, func(c facet.Constraint) bool { return !slices.Contains(types, c.Type) })
	for _, c := range own {
		errand.Wished = append(errand.Wished, c.Type)
	}
	released, err := h.Home.ReleaseFor(ctx, to, errand, open...)
	if err != nil {
		return nil, err
	}
	for _, c := range slices.Concat(released, own) {
		told = append(told, wire.Constraint{Type: string(c.Type), Value: c.Value})
	}
	return told, nil
}

// Stock is in the order of its ids, since the pantry's would tell what expires first.
func (m missionHome) Stock() (foods []wire.Food) {
	for _, item := range m.hub.Pantry.Stock().Without(m.hub.Rules().Unsafe).Usable(m.hub.Now()) {
		if id := kitchen.ListedID(item.IngredientID); id != "" {
			foods = append(foods, wire.Food{IngredientID: id, Qty: &recipe.Quantity{Value: item.Qty.Value, Unit: item.Qty.Unit}})
		}
	}
	slices.SortStableFunc(foods, func(a, b wire.Food) int { return strings.Compare(a.IngredientID, b.IngredientID) })
	return foods
}

func (m missionHome) Buyer(w wish.Wish) (*market.Buyer, error) {
	return m.hub.Market.StrictJudge(m.hub.rulesWith(w), w.Facts(m.hub.Now()))
}

// Shelve leaves to a person what the pantry turns down, so that the meal is not held up by its bookkeeping.
func (m missionHome) Shelve(ctx context.Context, id string, items []market.Item) error {
	err := m.hub.Market.Shelve(ctx, id, items)
	if errors.As(err, new(*denial.Error)) {
		m.hub.Log.Warn("a Mission's delivery did not fit in the pantry; add it by hand")
		return nil
	}
	return err
}

// Alert is worded by its kind alone, since alerts are not encrypted and go through others' servers.
func (m missionHome) Alert(ctx context.Context, key, missionID string, asks bool) error {
	a := alert.Alert{Key: missionKey + key, Kind: alert.MissionNews, Path: "/missions/" + url.PathEscape(missionID)}
	if asks {
		a.Kind = alert.MissionAsks
	}
	if slices.ContainsFunc(m.hub.Alerts.Due(), func(r alert.Record) bool { return r.Key == a.Key }) {
		return nil
	}
	return m.hub.Alerts.Set(ctx, a)
}

func (m missionHome) Unalert(ctx context.Context, prefix string) error {
	return m.hub.Alerts.Clear(ctx, missionKey+prefix)
}

// Emergency goes by its cause and not its key, since the hub may have called for the same thing.
func (m missionHome) Emergency(ctx context.Context, _ string, cause living.Kind) error {
	if err := m.hub.summon(ctx, cause); err != nil || m.hub.hasContact {
		return err
	}
	return holder.ErrNoContact
}

func (m missionHome) Warming() (warm []holder.Perishable) {
	for _, e := range m.hub.Pantry.Overview().Entries {
		if spoiled := slices.Contains(e.Flags, pantry.Spoiled); spoiled || slices.Contains(e.Flags, pantry.Warming) {
			warm = append(warm, holder.Perishable{ID: e.Item.ID, Name: e.Names, Spoiled: spoiled})
		}
	}
	return warm
}

func (m missionHome) PutBack(ctx context.Context, item string) error {
	_, err := m.hub.Pantry.Change(ctx, item, pantry.Change{PutBack: true})
	return unlessDenied(err)
}

func (m missionHome) Discard(ctx context.Context, item string) error {
	return unlessDenied(m.hub.Pantry.Discard(ctx, item, nil))
}

// unlessDenied is for an order that may have been overtaken, and is then no fault.
func unlessDenied(err error) error {
	if errors.As(err, new(*denial.Error)) {
		return nil
	}
	return err
}
