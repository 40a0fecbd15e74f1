package page

import (
	"cmp"
	_ "embed" // for the template and the style sheet
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbench"
)

var (
	//go:embed timeline.html
	timelineHTML string
	// TimelineCSS has to be among the styles of any page that shows a [Timeline].
	//
	//go:embed timeline.css
	TimelineCSS string

	timeline = template.Must(template.New("timeline").Parse(timelineHTML))
)

// Words are a timeline's, in its reader's language.
type Words struct {
	// World, Hub, Kitchen and Hands name the lanes, and Broken is said of a violation.
	World, Hub, Kitchen, Hands, Broken string
	Moment                             func(cookbench.Moment) string
}

// A mark is a moment or a violation. X is in per cent of the evening.
type mark struct {
	ID, Lane, LaneName, Clock, Text, Detail string
	seconds, X                              float64
}

type lane struct {
	Class, Name string
	Marks       []mark
}

const violation = "broken"

// Timeline draws an evening: its lanes against the time, and under them each moment
// in words, in its lane's column. It has no script and no inline style. The ids in it start with id.
func Timeline(id string, r *cookbench.Result, words Words) (template.HTML, error) {
	var v struct {
		Lanes        []lane
		Marks, Ticks []mark
	}
	v.Lanes = []lane{{Class: "world", Name: words.World}, {Class: "hub", Name: words.Hub}, {Class: "kitchen", Name: words.Kitchen}, {Class: "hands", Name: words.Hands}}
	for _, m := range r.Timeline {
		v.Marks = append(v.Marks, mark{Lane: m.Lane, Text: words.Moment(m), Detail: m.Detail, seconds: m.Seconds})
	}
	for _, broken := range r.Violations {
		v.Marks = append(v.Marks, mark{Lane: violation, Text: words.Broken, Detail: broken.Rule + ": " + broken.Detail, seconds: broken.Seconds})
	}
	slices.SortStableFunc(v.Marks, func(a, b mark) int { return cmp.Compare(a.seconds, b.seconds) })

	// The axis ends on a tick, and has at most five after the first so that it fits a phone.
	last, step := 1.0, 15*60.0
	if len(v.Marks) > 0 {
		last = max(last, v.Marks[len(v.Marks)-1].seconds)
	}
	for last > 5*step {
		step *= 2
	}
	end := math.Ceil(last/step) * step
	place := func(seconds float64) float64 { return math.Round(seconds/end*1e4) / 100 }
	for at := 0.0; at <= end; at += step {
		v.Ticks = append(v.Ticks, mark{X: place(at), Clock: strings.TrimSuffix(clock(at), ":00")})
	}
	for i := range v.Marks {
		m := &v.Marks[i]
		m.ID, m.Clock, m.X = fmt.Sprint(id, "-", i+1), clock(m.seconds), place(m.seconds)
		for j := range v.Lanes {
			if l := &v.Lanes[j]; l.Class == m.Lane {
				m.LaneName = l.Name
				l.Marks = append(l.Marks, *m)
			} else if m.Lane == violation { // it crosses them all
				l.Marks = append(l.Marks, *m)
			}
		}
	}
	var html strings.Builder
	err := timeline.Execute(&html, v)
	return template.HTML(html.String()), err
}

func clock(seconds float64) string {
	s := int(seconds)
	return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
}
