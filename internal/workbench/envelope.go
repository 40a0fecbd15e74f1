package workbench

import (
	"fmt"
	"math"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// Banded lists the operations that have a temperature band.
func Banded() []*recipe.Operation {
	return slices.DeleteFunc(recipe.Operations(), func(op *recipe.Operation) bool {
		_, ok := op.Envelope.Band(0)
		return !ok
	})
}

// A Trial is a trace and what it is to be held to.
type Trial struct {
	Op        string
	Readings  []recipe.TracePoint
	Target    *recipe.TraceTarget
	AltitudeM float64
	// Limits are enforced as well as the default pack.
	Limits []*device.Limits
}

// A Finding is the verdict of [recipe.CheckTrace], and the readings behind it.
type Finding struct {
	recipe.TraceResult
	Band recipe.Band
	// LimitC is the temperature above which the heat is cut, if there is one.
	LimitC *float64
	// Each of these is the index of a reading, or -1. Entry and Exit are as
	// [recipe.Band.Follow] gives them, and Breach is the first above the limit.
	Entry, Exit, Breach int
}

// Judge needs an operation that has a band.
func (t Trial) Judge() (*Finding, error) {
	result, err := recipe.CheckTrace(t.Op, t.Readings, t.Target, t.AltitudeM)
	if err != nil {
		return nil, err
	}
	op, _ := recipe.LookupOperation(t.Op)
	band, ok := op.Envelope.Band(t.AltitudeM)
	if !ok {
		return nil, fmt.Errorf("%s has no temperature band", t.Op)
	}
	f := &Finding{TraceResult: result, Band: band}
	f.Entry, f.Exit = band.Follow(t.Readings)
	limitC, _ := device.Lowest(device.Enforced(t.Limits...), device.LimitMaxTemp, t.Op, op.Envelope.Medium)
	if !math.IsInf(limitC, 0) {
		f.LimitC = &limitC
	}
	f.Breach = slices.IndexFunc(t.Readings, func(p recipe.TracePoint) bool { return p.TempC > limitC })
	return f, nil
}

// Sample makes up a trace to play with. It comes to the band, from above if
// that is a cold one, and then strays over the top once.
func Sample(band recipe.Band) []recipe.TracePoint {
	const roomC = 20
	width := band.Max - band.Min
	// Heights are in widths of the band, from its bottom.
	start := max(-1.5, (roomC-band.Min)/width)
	heights := []float64{start, start / 3, 0.3, 0.55, 0.7, 1.3, 0.65, 0.5}
	if band.Max < roomC {
		heights[0], heights[1] = 2.5, 1.5
	} else if band.Contains(roomC) {
		heights[1] = start
	}
	readings := make([]recipe.TracePoint, len(heights))
	for i, height := range heights {
		readings[i] = recipe.TracePoint{T: float64(60 * i), TempC: math.Round(2*(band.Min+height*width)) / 2}
	}
	return readings
}
