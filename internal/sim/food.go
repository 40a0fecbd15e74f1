package sim

import (
	"math"
	"slices"

	"github.com/cookwala/cookwala/recipe"
)

const (
	foodDensity = 1030 // kg/m³
	// crustConductivity is that of the dry layer that frying or baking leaves, in W/(m·K).
	crustConductivity = 0.1
	// A solid is divided into shells of at least this thickness, in metres.
	thinnestShell = 0.0015
	mostShells    = 8
)

// history is what has happened to a part of the food so far.
type history struct {
	// lots are all the names that it has gone by.
	lots []string
	// joined is the task that put it in its present pot.
	joined int
	risks  []Risk
	contact
	// cooked is the cook value: the seconds at 100 °C that would soften it as much.
	cooked float64
	// browned is 1 at golden and 2 at golden brown.
	browned float64
	// fragrant is the seconds that its surface has spent above 90 °C.
	fragrant float64
	// risen is how much a dough has grown: 1 when it has doubled.
	risen float64
}

// Risk is an ingredient that has a food class, and the hottest that its core
// has truly been.
type Risk struct {
	Lot   string
	Class recipe.FoodClass
	PeakC float64
}

func (h *history) age(dt, coreC, surfaceC float64) {
	for i := range h.risks {
		h.risks[i].PeakC = max(h.risks[i].PeakC, coreC)
	}
	h.heat(coreC, surfaceC)
	if coreC > 50 {
		h.cooked += dt * math.Exp((coreC-100)*(math.Ln10/30)) // ten times as fast for each 30 °C
	} else if coreC > 10 {
		h.risen += dt / 3600 * (coreC - 10) / 20
	}
	if surfaceC > 90 {
		h.fragrant += dt
	}
	if surfaceC > 110 {
		h.browned += dt / 100 * math.Exp((min(surfaceC, 250)-150)/18)
	}
}

func (h history) clone() history {
	h.lots, h.risks = slices.Clone(h.lots), slices.Clone(h.risks)
	return h
}

// absorb folds in another history, which makes up share of the joint mass.
func (h *history) absorb(other history, share float64) {
	h.lots = append(h.lots, other.lots...)
	slices.Sort(h.lots)
	h.lots = slices.Compact(h.lots)
	h.risks = append(h.risks, other.risks...)
	h.join(other.contact)
	h.joined = max(h.joined, other.joined)
	h.cooked += share * (other.cooked - h.cooked)
	h.browned += share * (other.browned - h.browned)
	h.risen = 0
}

// liquid is everything in a pot that pours, as one well-mixed node.
type liquid struct {
	node
	history
	waterKg, fatKg, sugarKg, dryKg float64
}

func (l *liquid) kg() float64 { return l.waterKg + l.fatKg + l.sugarKg + l.dryKg }

func (l *liquid) capacity() float64 {
	return l.waterKg*waterHeat + l.fatKg*fatHeat + (l.sugarKg+l.dryKg)*dryHeat
}

func (l *liquid) volume() float64 {
	return l.waterKg/1000 + l.fatKg/920 + (l.sugarKg+l.dryKg)/1500
}

// wet reports free water, as opposed to fat, melted sugar or a dry residue.
func (l *liquid) wet() bool { return l.waterKg > 1e-4 }

// vapourKPa is the pressure of the steam over a wet liquid, which sugar lowers.
func (l *liquid) vapourKPa() float64 {
	// Antoine's equation has a pole at -230 °C, which a nearly dry syrup would cross.
	return vapourKPa(max(l.tempC-syrupRiseC(l.sugarKg, l.waterKg), -100))
}

func (l *liquid) pourIn(other liquid) {
	if other.kg() == 0 {
		return
	}
	enthalpy := l.enthalpy(l.capacity(), l.waterKg) + other.enthalpy(other.capacity(), other.waterKg)
	l.absorb(other.history, other.kg()/(l.kg()+other.kg()))
	l.waterKg += other.waterKg
	l.fatKg += other.fatKg
	l.sugarKg += other.sugarKg
	l.dryKg += other.dryKg
	l.node = nodeWith(enthalpy, l.capacity(), l.waterKg)
}

func (l liquid) times(share float64) liquid {
	if share == 0 {
		return liquid{}
	}
	l.history = l.clone()
	l.waterKg *= share
	l.fatKg *= share
	l.sugarKg *= share
	l.dryKg *= share
	return l
}

// A shape is the number of directions from which heat reaches a piece's core.
type shape int

const (
	slab     shape = 1
	cylinder shape = 2
	sphere   shape = 3
)

// solid is a number of like pieces. Heat crosses each by conduction through
// shells of equal thickness, the first of which is the core.
type solid struct {
	history
	kind           recipe.FoodKind
	waterKg, dryKg float64
	// steamedKg has left as steam, and swollenKg has been soaked up.
	steamedKg, swollenKg float64
	// tenderAt is the cook value at which the food is soft.
	tenderAt float64
	// swelling is the water it takes up by then, and fullSwelling the most, per kg of dry matter.
	swelling, fullSwelling float64
	// spreads is set for a batter or mince that takes the shape of its vessel.
	spreads bool

	shape  shape
	radius float64
	shells []shell
}

type shell struct {
	node
	mass float64 // share of the piece
	face float64 // its outer face, as a share of the piece's surface
}

func (s *solid) kg() float64       { return s.waterKg + s.dryKg }
func (s *solid) capacity() float64 { return s.waterKg*waterHeat + s.dryKg*dryHeat }
func (s *solid) area() float64     { return float64(s.shape) * s.kg() / foodDensity / s.radius }
func (s *solid) coreC() float64    { return s.shells[0].tempC }
func (s *solid) skin() *shell      { return &s.shells[len(s.shells)-1] }

// conductivity rises with water content, in W/(m·K).
func (s *solid) conductivity() float64 { return 0.15 + 0.45*s.waterKg/s.kg() }

// resistance lies between the surface and the middle of the outer shell, in m²·K/W.
func (s *solid) resistance() float64 {
	dried := s.steamedKg / (s.steamedKg + s.waterKg + 1e-12)
	crust := dried * s.radius / float64(s.shape)
	return crust/crustConductivity + s.radius/float64(2*len(s.shells))/s.conductivity()
}

func (s *solid) enthalpy() float64 {
	var sum float64
	for _, sh := range s.shells {
		sum += sh.mass * sh.enthalpy(s.capacity(), s.waterKg)
	}
	return sum
}

// mean is the node that the pieces would even out to.
func (s *solid) mean() node { return nodeWith(s.enthalpy(), s.capacity(), s.waterKg) }

// reshape makes new pieces, all through at the state given.
func (s *solid) reshape(form shape, radius float64, state node) {
	s.shape, s.radius = form, max(radius, 1e-4)
	n := min(max(int(s.radius/thinnestShell), 1), mostShells)
	s.shells = make([]shell, n)
	var inside float64
	for i := range s.shells {
		reach := float64(i+1) / float64(n)
		within := math.Pow(reach, float64(form))
		s.shells[i] = shell{node: state, mass: within - inside, face: within / reach}
		inside = within
	}
}

// conduct moves heat between neighbouring shells.
func (s *solid) conduct(dt float64) {
	if len(s.shells) == 1 {
		return
	}
	capacity := s.capacity()
	perKelvin := s.conductivity() * s.area() * float64(len(s.shells)) / s.radius * dt
	var fromOutside float64
	for i := len(s.shells) - 1; i >= 0; i-- {
		sh := &s.shells[i]
		var inward float64
		if i > 0 {
			inward = perKelvin * s.shells[i-1].face * (sh.tempC - s.shells[i-1].tempC)
		}
		sh.gain(fromOutside-inward, capacity*sh.mass, s.waterKg*sh.mass)
		fromOutside = inward
	}
}

// take lets the surface draw heat from a source, and returns that heat.
func (s *solid) take(sourceC, sourceCapacity, conductance, dt float64) float64 {
	skin := s.skin()
	capacity := s.capacity() * skin.mass
	joules := flow(sourceC-skin.tempC, conductance, dt, sourceCapacity, capacity)
	skin.gain(joules, capacity, s.waterKg*skin.mass)
	return joules
}

func (s *solid) times(share float64) *solid {
	part := *s
	part.history, part.shells = s.clone(), slices.Clone(s.shells)
	part.waterKg *= share
	part.dryKg *= share
	part.steamedKg *= share
	part.swollenKg *= share
	return &part
}

// melted is the solid as a purée.
func (s *solid) melted() liquid {
	return liquid{node: s.mean(), history: s.history, waterKg: s.waterKg, dryKg: s.dryKg}
}

// sphereRadius is that of a ball of food with the given mass.
func sphereRadius(kg float64) float64 { return math.Cbrt(kg / foodDensity * 3 / (4 * math.Pi)) }
