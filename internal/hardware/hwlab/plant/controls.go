package plant

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/box"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/recipe"
)

// Truth is the plant as it really is, for judging a controller.
type Truth struct {
	Now      time.Time `json:"now"`
	Heating  bool      `json:"heating"`
	Stirring bool      `json:"stirring"`
	TempC    float64   `json:"tempC"`
	Grams    float64   `json:"grams"`
	// HeatOn has the latest spans, oldest first.
	HeatOn []Span `json:"heatOn"`
}

// Controls implements box.Load. They are what a person standing at the pot can do.
func (p *Plant) Controls() []box.Control {
	act := func(id string, kind hwlab.ValueType, allowed []string, do func(any) error) box.Control {
		return box.Control{
			ID: id, Mutates: true, Signal: hwlab.Signal{ValueType: kind, Constraints: hwlab.Constraints{Allowed: allowed}},
			Do: func(value any) (any, error) { return value, do(value) },
		}
	}
	return []box.Control{
		{ID: "plant.truth", Signal: hwlab.Signal{Direction: hwlab.Input, ValueType: hwlab.Object}, Do: func(any) (any, error) { return p.truth(), nil }},
		act("pot.fill", hwlab.Object, nil, func(value any) error { return p.add(value, true) }),
		act("pot.add", hwlab.Object, nil, func(value any) error { return p.add(value, false) }),
		act("pot.lid", hwlab.String, []string{string(device.LidOff), string(device.LidAjar), string(device.LidOn)}, func(value any) error {
			p.lid = device.Lid(value.(string))
			p.handle()
			return nil
		}),
		act("button.stop", hwlab.Boolean, nil, func(value any) error {
			p.stop = value == true
			return nil
		}),
	}
}

func (p *Plant) truth() Truth {
	t := p.kitchen.Truth()
	return Truth{p.kitchen.Now(), p.heating, p.stirring, t.ContentsC, t.Grams, slices.Clone(p.spans)}
}

// mostAdditions bounds the work of each step of the physics.
const mostAdditions = 50

// add puts an ingredient in the pot, or in a clean cold one in its place.
func (p *Plant) add(value any, afresh bool) error {
	members, _ := value.(map[string]any)
	id, _ := members["ingredientId"].(string)
	food, known := recipe.LookupFood(id)
	if !known {
		return hwlab.Refuse(hwlab.Unknown, `"ingredientId" is %.60q, and has to be a known food such as cw.ing.water`, id)
	}
	roomG := pot.CapacityMl
	if !afresh {
		roomG -= p.kitchen.Truth().Grams
	}
	number := func(least, most float64) hwlab.Signal {
		return hwlab.Signal{ValueType: hwlab.Number, Constraints: hwlab.Between(least, most)}
	}
	if err := number(0.1, roomG).Check("grams", members["grams"]); err != nil {
		return err
	}
	stock := sim.Stock{Lot: "addition", Food: food, Grams: members["grams"].(float64)}
	if tempC := members["tempC"]; tempC != nil {
		if err := number(-40, 100).Check("tempC", tempC); err != nil {
			return err
		}
		stock.TempC = new(tempC.(float64))
	}

	if afresh {
		p.kitchen, p.additions = sim.New(sim.Config{Start: p.kitchen.Now(), Seed: 1}), 0
	} else if p.additions >= mostAdditions {
		return hwlab.Refuse(hwlab.OutOfRange, "the pot has had its limit of %d additions; start again with pot.fill", mostAdditions)
	}
	p.additions++
	p.kitchen.Restock(stock)
	p.put([]string{contents, stock.Lot}, 0)
	return nil
}
