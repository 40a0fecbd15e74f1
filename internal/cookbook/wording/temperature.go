package wording

import "math"

// A Scale is what a temperature was written in.
type Scale int

// The scales. "350 degrees" has none.
const (
	Unstated Scale = iota
	GasMark
	Fahrenheit
	Celsius
)

// A Heat is a temperature as it was written, and in °C.
type Heat struct {
	Text string
	// C equals MaxC unless it is a range.
	C, MaxC float64
	// With the scale Unstated, C takes a figure above 260 for °F and any other
	// for °C. A person has to confirm that.
	Scale Scale
	// Fan marks a setting that is given only for a fan oven.
	Fan bool
}

var (
	degrees = phrases("°|degree|degrees|deg|deg.|درجة|درجات|grad|degrés|grados|graus|gradi|derece|derecede|dereceye")
	scales  = glossaryOf(map[string]Scale{
		"c|℃|celsius|centigrade|مئوية|مئوي|سيليزية": Celsius,
		"f|℉|fahrenheit|فهرنهايت|فهرنهايتية":        Fahrenheit,
	})
	// After a degree sign only: alone, م is a spoon.
	arabicScales = glossaryOf(map[string]Scale{"م|س": Celsius, "ف": Fahrenheit})
	heatOf       = phrases("حرارة|حرارته")
	gas          = phrases("gas|gas mark|gas no.|regulo|علامة الغاز|درجة الغاز|غاز")
	fan          = phrases("fan|fan oven|fan-forced|fan forced|fan-assisted|convection|for fan|for a fan oven|مروحة|بالمروحة|مع المروحة")
	restating    = phrases("/|(|)|,|or|أو|أي")
	turning      = phrases("rotate|rotating|rotated|angle")
)

// gasMarks are the °C that British cookery books give.
var gasMarks = map[float64]float64{0.25: 110, 0.5: 120, 1: 140, 2: 150, 3: 170, 4: 180, 5: 190, 6: 200, 7: 220, 8: 230, 9: 240, 10: 260}

// Temperatures finds every temperature in a text. One that is given in several
// ways, as in "200 °C/180 °C fan/gas 6", counts once: by its figure in °C for an
// oven without a fan, if it has one.
func Temperatures(text string) []Heat {
	var found []Heat
	s := split(text)
	for i := 0; i < len(s.tokens); {
		heat, next := s.heat(i)
		if next == i {
			i++
			continue
		}
		for j := next; j < next+3; {
			if other, end := s.heat(j); end > j && other.restates(heat) {
				if heat.Fan && !other.Fan || heat.Fan == other.Fan && other.Scale > heat.Scale {
					heat = other
				}
				if next = end; s.at(j-1).text == "(" || s.at(i-1).text != "(" {
					next = s.skip(end, ")")
				}
				j = next
			} else if restating.has(s, j) {
				j++
			} else {
				break
			}
		}
		heat.Text = s.written(i, next)
		found, i = append(found, heat), next
	}
	return found
}

// restates allows for a fan oven being 20 °C lower, and for rounding.
func (h Heat) restates(other Heat) bool {
	return (h.Scale != other.Scale || h.Fan != other.Fan) && math.Abs(h.C-other.C) <= 30
}

func (s *sentence) heat(i int) (Heat, int) {
	if j := gas.skip(s, i); j > i {
		low, high, next := s.numbers(j)
		if _, isTime := timeUnits.read(s, next); gasMarks[low.value] == 0 || gasMarks[high.value] == 0 || isTime > next {
			return Heat{}, i
		}
		return Heat{C: gasMarks[low.value], MaxC: gasMarks[high.value], Scale: GasMark}, next
	}
	start := fan.skip(s, i)
	heat, next := s.degrees(start, start > i)
	if next == start {
		return Heat{}, i
	}
	if j := through.skip(s, next); j > next && s.at(next).text != "or" {
		if far, end := s.degrees(j, false); end > j && far.Scale == heat.Scale && far.MaxC > heat.MaxC {
			heat.MaxC, next = far.MaxC, end
		}
	}
	end := fan.skip(s, next)
	if _, another := s.degrees(end, true); another > end {
		end = next // in "200C fan 180C" the fan belongs to what follows
	}
	heat.Fan = start > i || end > next
	return heat, end
}

// degrees reads a figure with its scale. After "fan" or "حرارة" it needs none.
func (s *sentence) degrees(i int, announced bool) (Heat, int) {
	j, direction := i, 1.0
	if t := s.at(i).text; t == "minus" || t == "-" && s.joined(i+1) && !s.joined(i) && s.at(i-1).kind != figures {
		j, direction = i+1, -1
	}
	low, high, end := s.numbers(j)
	if end == j || high.value > 1000 {
		return Heat{}, i
	}
	marked := degrees.skip(s, s.skip(end, "-"))
	if !degrees.has(s, marked-1) && s.at(marked-1).text != "." {
		marked = end
	}
	scale, next := scales.read(s, marked)
	if next == marked && marked > end {
		scale, next = arabicScales.read(s, marked)
	}
	switch bare := marked == end && len(s.at(end).text) == 1; {
	case scale != Unstated && bare && low.value < 40 && direction > 0: // "2 c flour"
		return Heat{}, i
	case scale != Unstated:
	case marked > end && s.isAngle(i, next):
		return Heat{}, i
	case marked == end && (low.value < 40 || timeUnits.has(s, end) || !announced && !heatOf.has(s, i-1) && !fan.has(s, end)):
		return Heat{}, i
	}
	inC := func(v float64) float64 {
		if v *= direction; scale == Fahrenheit || scale == Unstated && high.value > 260 {
			return math.Round((v-32)/1.8*10) / 10
		}
		return v
	}
	a, b := inC(low.value), inC(high.value)
	return Heat{C: min(a, b), MaxC: max(a, b), Scale: scale}, next
}

// isAngle tells "rotate the tin 180 degrees" from "turn the oven to 180 degrees".
func (s *sentence) isAngle(i, next int) bool {
	if turning.has(s, next) {
		return true
	}
	if before := s.at(i - 1).text; before == "to" || before == "at" {
		return false
	}
	for j := max(i-5, 0); j < i; j++ {
		if turning.has(s, j) || s.at(j).text == "turn" {
			return true
		}
	}
	return false
}
