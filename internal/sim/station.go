package sim

import (
	"cmp"
	"math"
	"time"

	"github.com/cookwala/cookwala/device"
)

const (
	hobEfficiency = 0.88
	hobLagS       = 6
	// thermostatBandC is the error at which an oven's own thermostat gives full power.
	thermostatBandC = 15
	// doorLoss is the share of an oven's excess heat that leaves with each opening.
	doorLoss = 0.06

	stillAirH  = 7   // W/(m²·K)
	iceBathH   = 120 // W/(m²·K)
	blastAirH  = 55  // W/(m²·K)
	coolingCOP = 2.5
)

// cavity is the build of an oven or a grill.
type cavity struct {
	capacity float64 // J/K
	leak     float64 // W/K
	lagS     float64
	airH     float64 // W/(m²·K)
}

var (
	oven  = cavity{capacity: 6500, leak: 5, lagS: 25, airH: 17}
	grill = cavity{capacity: 2500, leak: 5, lagS: 10, airH: 35}
)

// station is a burner, a cavity, a cold place or the counter.
type station struct {
	device.Station
	// pot is the vessel in use here. A burner with none holds its own bare top.
	pot  *pot
	bare *pot

	power, setpointC float64
	leaseUntil       time.Duration
	elementW         float64
	airC             float64
	welded, dead     bool
}

func (k *Kitchen) findStation(id string) *station {
	for _, s := range k.stations {
		if s.ID == id {
			return s
		}
	}
	return nil
}

func (k *Kitchen) openStation(spec device.Station) *station {
	s := k.findStation(spec.ID)
	if s == nil {
		s = &station{airC: k.climate.roomC}
		if spec.Place == device.PlaceHob {
			s.bare = newPot(device.Cookware{DiameterMm: 200}, false, k.climate.roomC)
		}
		k.stations = append(k.stations, s)
	}
	s.Station = spec
	if s.cold() {
		s.airC = spec.ColdC
	} else if s.hasCavity() {
		s.airC -= doorLoss * (s.airC - k.climate.roomC)
	}
	return s
}

// onTop is nil only where there is no burner and no vessel.
func (s *station) onTop() *pot { return cmp.Or(s.pot, s.bare) }

func (s *station) hasCavity() bool {
	return s.Place == device.PlaceOven || s.Place == device.PlaceGrill
}

func (s *station) cold() bool {
	return s.Place == device.PlaceFridge || s.Place == device.PlaceFreezer || s.Place == device.PlaceBlast
}

func (s *station) cavity() cavity {
	if s.Place == device.PlaceGrill {
		return grill
	}
	return oven
}

// thermostat is the share of the leased power that a cavity lets itself use.
func (s *station) thermostat(roomC float64) float64 {
	if !s.hasCavity() {
		return 1
	}
	holding := s.cavity().leak * (s.setpointC - roomC) / s.PowerW
	return min(max(holding+(s.setpointC-s.airC)/thermostatBandC, 0), 1)
}

// surroundings also serves a nil station, which is the room.
func (s *station) surroundings(c climate) surroundings {
	around := surroundings{airC: c.roomC, airH: stillAirH}
	switch {
	case s == nil:
	case s.Place == device.PlaceHob:
		around.onHob = true
	case s.Place == device.PlaceIceBath:
		around.bathC, around.bathH = 1, iceBathH
	case s.Place == device.PlaceBlast:
		around.airC, around.airH = s.airC, blastAirH
	case s.hasCavity():
		around.airC, around.airH = s.airC, s.cavity().airH
	case s.cold():
		around.airC = s.airC
	}
	return around
}

// step runs the station and its pot for dt, with the given share of full
// power switched on, and returns the electrical energy used.
func (s *station) step(dt, demand float64, k *Kitchen) float64 {
	drawnW := demand * s.PowerW * k.mains
	p := s.onTop()
	if s.Place == device.PlaceHob {
		s.elementW += (drawnW - s.elementW) * dt / (hobLagS + dt/2)
		p.panC += hobEfficiency * s.elementW * dt / p.metalPerK
		p.misbehave(dt, s.elementW)
	}
	var fromPot float64
	if p != nil {
		fromPot = p.step(dt, s.surroundings(k.climate), k.climate)
	}
	switch {
	case s.hasCavity():
		build := s.cavity()
		s.elementW += (drawnW - s.elementW) * dt / (build.lagS + dt/2)
		s.airC += (fromPot + (s.elementW-build.leak*(s.airC-k.climate.roomC))*dt) / build.capacity
	case s.cold():
		s.airC = s.ColdC + 0.3*math.Sin(k.elapsed.Minutes()*2*math.Pi/20) // the compressor's cycle
		return max(fromPot, 0) / coolingCOP
	}
	return drawnW * dt
}
