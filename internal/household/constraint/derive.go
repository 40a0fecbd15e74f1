package constraint

import (
	"reflect"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/trust"
)

// A View shows a household what a role would get, and what it would not.
type View struct {
	Constraints []facet.Constraint `json:"constraints"`
	Disclosed   []string           `json:"disclosed"`
	Withheld    []Withheld         `json:"withheld"`
	Disclosures []Disclosure       `json:"x-hub-disclosures,omitzero"`
	Warnings    []Warning          `json:"x-hub-warnings,omitzero"`
}

// A Release is the part of a view that an outsider may have.
type Release struct {
	Constraints []facet.Constraint `json:"constraints"`
	Disclosures []Disclosure       `json:"disclosures"`
}

// A Disclosure is the value of one consented fact, under a salt of its own.
type Disclosure struct {
	Type       string           `json:"facet"`
	Disclosure trust.Disclosure `json:"disclosure"`
}

// A Warning says that some constraints give away that a home has a secret fact,
// since they have to name its type.
type Warning struct {
	Type    string                 `json:"facet"`
	NamedIn []facet.ConstraintType `json:"namedIn"`
}

// Release leaves out all that is for the household.
func (v *View) Release() Release {
	return Release{v.Constraints, append([]Disclosure{}, v.Disclosures...)}
}

// Derive is [Decide] with values. A constraint that has nothing to say is left out.
func Derive(facts []*facet.Fact, grants []facet.Grant, req Request) (*View, error) {
	verdicts := judge(facts, grants, req)
	view := &View{Constraints: []facet.Constraint{}}
	var sent []Feed
	for _, feed := range feeds(verdicts) {
		value := builders[feed.Type](feed.facts, req)
		if reflect.ValueOf(value).IsZero() {
			continue
		}
		c := facet.Constraint{Kind: facet.KindConstraint, Type: feed.Type, Role: req.Role, DerivedFrom: feed.DerivedFrom, IssuedAt: stamp(req.Now)}
		if v, ok := value.(passing); ok {
			c.ValidFrom, c.ValidTo = v.valid()
		}
		var err error
		if c.Value, err = json.Marshal(value, json.Deterministic(true)); err != nil {
			return nil, err
		}
		view.Constraints, sent = append(view.Constraints, c), append(sent, feed)
		view.warnOf(feed)
	}

	decision := sum(verdicts, sent)
	view.Disclosed, view.Withheld = decision.Disclosed, decision.Withheld
	for _, v := range verdicts {
		if v.disclosed() && v.Value != nil {
			d, err := trust.NewDisclosure(v.Value)
			if err != nil {
				return nil, err
			}
			view.Disclosures = append(view.Disclosures, Disclosure{v.Type, d})
		}
	}
	return view, nil
}

// IsSecret goes by a fact's own class too, which may have been raised.
func IsSecret(f *facet.Fact) bool { return f.Privacy == facet.Secret || f.Of.Privacy == facet.Secret }

func (v *View) warnOf(feed Feed) {
	for _, f := range feed.facts {
		if !IsSecret(f) {
			continue
		}
		i := slices.IndexFunc(v.Warnings, func(w Warning) bool { return w.Type == f.Type })
		if i < 0 {
			i, v.Warnings = len(v.Warnings), append(v.Warnings, Warning{Type: f.Type})
		}
		if w := &v.Warnings[i]; !slices.Contains(w.NamedIn, feed.Type) {
			w.NamedIn = append(w.NamedIn, feed.Type)
		}
	}
}

// A passing value is true only for a while.
type passing interface {
	valid() (from, to document.Timestamp)
}

func stamp(t time.Time) document.Timestamp { return document.Timestamp(t.Format(time.RFC3339)) }

// A builder gives a constraint's value from the facts that feed it. The value is
// a struct, whose fields are all that can be sent; its zero value says nothing.
type builder func([]*facet.Fact, Request) any

func by[V any](build func([]*facet.Fact, Request) V) builder {
	return func(facts []*facet.Fact, req Request) any { return build(facts, req) }
}

var builders = map[facet.ConstraintType]builder{
	facet.AccessPoint:         by(accessPoint),
	facet.AllergenBlock:       by(allergenBlock),
	facet.AvoidIngredient:     by(avoidIngredient),
	facet.BudgetCap:           by(budgetCap),
	facet.CautionLevel:        by(cautionLevel),
	facet.ChildSafeZones:      by(childSafeZones),
	facet.CuisinePreference:   by(cuisinePreference),
	facet.DeliveryWindow:      by(deliveryWindow),
	facet.DeviceFaultSummary:  by(faultSummary),
	facet.DietRule:            by(dietRule),
	facet.EquipmentAvailable:  by(equipmentAvailable),
	facet.HeatSources:         by(heatSources),
	facet.LabelingRequired:    by(labelingRequired),
	facet.NoMovementZone:      by(noMovementZone),
	facet.PackagingPreference: by(packagingPreference),
	facet.PetSafeStorage:      by(petSafeStorage),
	facet.PortionCount:        by(portionCount),
	facet.PresenceRequired:    by(presenceRequired),
	facet.QuietHours:          by(quietHours),
	facet.RobotRuntime:        by(robotRuntime),
	facet.ServeWindow:         by(serveWindow),
	facet.ServingForm:         by(servingForm),
	facet.SpiceLevel:          by(spiceLevel),
	facet.TextureLevel:        by(textureLevel),
}
