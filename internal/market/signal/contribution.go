package signal

import "time"

// UsualBoundG is the most that one kitchen's week counts for, over all classes.
const UsualBoundG = 10_000

// MostGrams is the limit on one class of a contribution, before it is clipped.
const MostGrams = 1_000_000_000

// A Contribution is all that a kitchen tells an exchange of one week.
type Contribution struct {
	// Region is never finer than a province. Only a preview has none.
	Region Region `json:"region,omitzero"`
	Period Period `json:"period"`
	Grams  Grams  `json:"grams"`
}

// Grams are amounts by class, each from 0 to MostGrams.
type Grams map[Class]int64

// Total is their L1 norm.
func (g Grams) Total() (sum int64) {
	for _, grams := range g {
		sum += grams
	}
	return sum
}

// Clip scales amounts down in proportion, if they come to more than a bound of
// at most MostGrams. It rounds down, and leaves out what is then nothing.
func (g Grams) Clip(bound int64) Grams {
	clipped, total := Grams{}, g.Total()
	for class, grams := range g {
		if total > bound {
			grams = grams * bound / total
		}
		if grams > 0 {
			clipped[class] = grams
		}
	}
	return clipped
}

// Closed reports whether it is too late to contribute to a week. Two days of
// grace let its Sunday end everywhere.
func (p Period) Closed(now time.Time) bool {
	days, _ := p.Delay(now.UTC())
	return days >= 2
}
