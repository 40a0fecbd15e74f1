package estimate

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// A Past is a run, and what it really took.
type Past struct {
	Topic  string      `json:"topic" enum:"estimate.duration_min,estimate.robot_energy_pct"`
	Steps  []wire.Step `json:"steps" minItems:"1" maxItems:"500"`
	Actual float64     `json:"actual" exclusiveMinimum:"0" maximum:"100000"`
	// Simulated says that it was in no real kitchen.
	Simulated bool `json:"simulated,omitzero"`
}

// The limits of a history.
const (
	// LeastRuns of a topic are needed for an estimate.
	LeastRuns = 5
	MostRuns  = 20_000
	// longestLine is in bytes.
	longestLine = 256 << 10
)

// size is what runs are compared by: the minutes as planned, which for the
// battery count less the less the robot has to do.
func size(topic string, steps []wire.Step) (total float64) {
	if topic == wire.RobotEnergy {
		return Drain(steps)
	}
	for _, s := range steps {
		total += minutesOf(s)
	}
	return total
}

// History scales a plan by the ratios of what past runs took to what was planned for them.
func History(past []Past, v *wire.EstimateView) (mission.Assessment, error) {
	if err := check(v); err != nil {
		return mission.Assessment{}, err
	}
	var (
		ratios    []float64
		simulated int
	)
	for _, p := range past {
		if p.Topic != v.Topic || len(p.Steps) == 0 || p.Actual <= 0 {
			continue
		}
		if ratios = append(ratios, p.Actual/size(p.Topic, p.Steps)); p.Simulated {
			simulated++
		}
	}
	if len(ratios) < LeastRuns {
		return mission.Assessment{}, mission.Failuref("insufficient_context", "it has %d past runs of %s, and needs %d", len(ratios), v.Topic, LeastRuns)
	}
	slices.Sort(ratios)
	planned := size(v.Topic, v.Steps)
	a := assessment(v, "historical_stats", planned*quantile(ratios, 0.1), planned*quantile(ratios, 0.5), planned*quantile(ratios, 0.9))
	a.Reason = fmt.Sprintf("The plan comes to %.1f, and past runs took a median %.2f times their plans.", planned, quantile(ratios, 0.5))
	a.Assumptions = []string{"this kitchen and its robot are like those of the past runs"}
	a.Evidence = []mission.Evidence{{Kind: "history", Note: fmt.Sprintf("%d past runs", len(ratios))}}
	if simulated > 0 {
		a.Evidence[0].Note += fmt.Sprintf(", %d of them simulated", simulated)
	}
	if v.RespondsTo != "" {
		a.Stance, a.Reason = "disagree", "The past is as it was, so it stands: "+a.Reason
	}
	return a, nil
}

// quantile puts the kth of n at k/(n+1), which is the chance that a new run falls below it.
func quantile(sorted []float64, p float64) float64 {
	at := min(max(p*float64(len(sorted)+1)-1, 0), float64(len(sorted)-1))
	below := int(at)
	return sorted[below] + (at-float64(below))*(sorted[min(below+1, len(sorted)-1)]-sorted[below])
}

// ReadPast reads JSON lines, one run on each.
func ReadPast(name string, r io.Reader) (past []Past, _ error) {
	lines, n := bufio.NewScanner(r), 1
	for lines.Buffer(nil, longestLine); lines.Scan(); n++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		var p Past
		if err := json.Unmarshal(line, &p, json.RejectUnknownMembers(true)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w; put one run on each line, in UTF-8, with its topic, steps and actual", name, n, err)
		} else if flaw := facet.Conform(p); flaw != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, n, flaw)
		} else if past = append(past, p); len(past) > MostRuns {
			return nil, fmt.Errorf("%s:%d: that is over the limit of %d runs; keep the latest", name, n, MostRuns)
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("%s:%d: the line is over the limit of %d KiB; put one run on each", name, n, longestLine>>10)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return past, nil
}
