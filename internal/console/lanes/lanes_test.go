package lanes

import (
	"math/rand/v2"
	"testing"
)

func TestNoTrackRunsThroughAnotherStep(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		before := make([][]int, 1+chance.IntN(MostSteps))
		for step := 1; step < len(before); step++ {
			for range chance.IntN(3) {
				before[step] = append(before[step], chance.IntN(step))
			}
		}
		before = direct(before)
		lane := assign(before)
		for step, links := range before {
			for _, earlier := range links {
				for between := earlier + 1; between < step; between++ {
					if lane[between] == lane[earlier] {
						t.Fatalf("in %v the track from %d to %d runs through %d", before, earlier, step, between)
					}
				}
			}
		}
	}
}

func TestDraw(t *testing.T) {
	diamond := [][]int{{}, {0}, {0}, {0, 1, 2, 2}}
	plain, mirrored := Draw(diamond, false), Draw(diamond, true)
	if len(plain.Tracks) != 4 || plain.Stops[1].X == plain.Stops[2].X {
		t.Errorf("a diamond is drawn as %+v", plain)
	}
	for i, stop := range plain.Stops {
		if other := mirrored.Stops[i]; other.X != plain.Width-stop.X || other.LabelX != plain.Width-stop.LabelX {
			t.Errorf("%+v is mirrored as %+v", stop, other)
		}
	}
	wide := make([][]int, MostLanes+2)
	for step := range MostLanes + 1 {
		wide[MostLanes+1] = append(wide[MostLanes+1], step)
	}
	if Draw(wide, false) != nil || Draw(make([][]int, MostSteps+1), false) != nil {
		t.Error("a graph past the limits was drawn")
	}
}
