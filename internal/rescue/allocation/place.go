package allocation

import (
	"math"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A place is an organization's premises. Equal places are one stop.
type place struct {
	org, country, admin1, admin2, name string
	located                            bool
	x, y, z                            float64 // metres from the centre of the earth
}

// places hands out one pointer for equal places.
type places map[place]*place

func (all places) of(org string, s *humanitarian.Site) *place {
	const earthRadius = 6371000
	p := place{org: org}
	if s != nil {
		p.country, p.admin1, p.admin2, p.name = s.Country, s.Admin1, s.Admin2, s.Name
	}
	if s != nil && s.Lat != nil && s.Lon != nil {
		sinLat, cosLat := math.Sincos(*s.Lat * math.Pi / 180)
		sinLon, cosLon := math.Sincos(*s.Lon * math.Pi / 180)
		p.located, p.x, p.y, p.z = true, earthRadius*cosLat*cosLon, earthRadius*cosLat*sinLon, earthRadius*sinLat
	}
	if all[p] == nil {
		all[p] = &p
	}
	return all[p]
}

// metres is a distance, or unknown.
type metres int32

// unknown sorts after every distance, so that a place is never preferred for lacking coordinates.
const unknown metres = math.MaxInt32

// to gives the straight line, which within 1,000 km is the great circle to a thousandth.
func (p *place) to(q *place) metres {
	switch {
	case p == q:
		return 0
	case !p.located || !q.located:
		return unknown
	}
	dx, dy, dz := p.x-q.x, p.y-q.y, p.z-q.z
	return metres(math.Sqrt(dx*dx + dy*dy + dz*dz))
}

// km is rounded up to a tenth, and nil if the distance is unknown.
func (m metres) km() *float64 {
	if m == unknown {
		return nil
	}
	return new(math.Ceil(float64(m)/100) / 10)
}

// slowKmh is the most that is expected of someone on foot or on a bicycle.
const slowKmh = 5

// drive is how long a body takes for a distance.
func (t Terms) drive(m metres, b Body) minute {
	speed := t.SpeedKmh
	if b == OnFootOrBike {
		speed = min(speed, slowKmh)
	}
	if m == unknown {
		return minute(t.UnknownMinutes)
	}
	return minute(math.Ceil(float64(m) * 0.06 / speed))
}
