package exchange

import (
	"context"
	"math"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market/signal"
)

// The length of a series. Fewer weeks say too little of how demand varies.
const leastWeeks, mostWeeks = 8, 52

// A Need is what a reserve is to be sized for.
type Need struct {
	Region signal.Region `json:"region"`
	Class  signal.Class  `json:"ingredientClass"`
	// ServiceLevel is the chance of not running out during LeadDays, the wait for a delivery.
	ServiceLevel float64 `json:"serviceLevel"`
	LeadDays     int     `json:"leadDays"`
}

// A Reserve is a safety stock, for the contributing kitchens alone.
type Reserve struct {
	Need
	// Weeks counts the releases that it goes by, the latest being of LastWeek.
	Weeks    int        `json:"weeks"`
	LastWeek signal.Day `json:"lastWeek" format:"date"`
	// MeanKg and DeviationKg are a week's. NoiseKg is the deviation that the privacy noise would give by itself.
	MeanKg      float64 `json:"meanKg"`
	DeviationKg float64 `json:"deviationKg"`
	NoiseKg     float64 `json:"noiseKg"`
	// ReserveKg is to be held on top of LeadDemandKg.
	LeadDemandKg float64 `json:"leadDemandKg"`
	ReserveKg    float64 `json:"reserveKg"`
	Formula      string  `json:"formula"`
	Method       string  `json:"method"`
}

// Reserve reads only published signals, so it spends no privacy. The noise stays
// in the deviation, which errs toward too much in store.
func (x *Exchange) Reserve(ctx context.Context, n Need) (*Reserve, error) {
	if !(n.ServiceLevel >= 0.5 && n.ServiceLevel <= 0.999) || n.LeadDays < 1 || n.LeadDays > 365 {
		return nil, denial.Errorf(denial.Invalid, "give a service level from 0.5 to 0.999, and a lead time from 1 to 365 days")
	}
	bodies, err := x.Store.Signals(ctx, Query{Kind: signal.KindDemand, RegionKey: n.Region.Key(), Class: n.Class, From: x.today().Plus(-7 * (mostWeeks + 2)), Limit: mostWeeks})
	if err != nil {
		return nil, err
	} else if len(bodies) < leastWeeks {
		return nil, denial.Errorf(denial.Unacceptable, "a reserve needs %d weeks of demand from the last year, and %s has %d for %s", leastWeeks, n.Region, len(bodies), n.Class)
	}
	series := make([]struct {
		Period  signal.Period `json:"period"`
		Privacy Privacy       `json:"x-privacy"`
	}, len(bodies))
	var mean, variance, noise float64
	weeks := float64(len(series))
	for i, body := range bodies {
		if err := json.Unmarshal(body, &series[i]); err != nil {
			return nil, err
		}
		mean += series[i].Privacy.NoisyKg / weeks
	}
	for _, week := range series {
		off, scale := week.Privacy.NoisyKg-mean, week.Privacy.BoundKg/week.Privacy.Epsilon
		variance += off * off / (weeks - 1)
		noise += 2 * scale * scale / weeks
	}
	z, lead := math.Sqrt2*math.Erfinv(2*n.ServiceLevel-1), float64(n.LeadDays)/7
	round := func(kg float64) float64 { return math.Round(max(kg, 0)*10) / 10 }
	return &Reserve{
		Need: n, Weeks: len(series), LastWeek: series[0].Period.WeekStart,
		MeanKg: round(mean), DeviationKg: round(math.Sqrt(variance)), NoiseKg: round(math.Sqrt(noise)),
		LeadDemandKg: round(mean * lead), ReserveKg: round(z * math.Sqrt(variance*lead)),
		Formula: "z(serviceLevel) * deviationKg * sqrt(leadDays / 7)", Method: "modelled",
	}, nil
}
