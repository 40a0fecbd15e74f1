package pack

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// slack keeps a share that equals its limit on paper from failing by a last bit.
const slack = 1e-9

// outside says which limit a value is beyond, or nothing.
func outside(value float64, c *h.Check) string {
	switch {
	case c.Max != nil && value > *c.Max+slack:
		return fmt.Sprintf("above the limit of %v", *c.Max)
	case c.Min != nil && value < *c.Min-slack:
		return fmt.Sprintf("below the minimum of %v", *c.Min)
	}
	return ""
}

// record adds a finding to those of one line or menu. Of two under the same id,
// the stricter stands.
func record(findings []h.Finding, r *h.Rule, detail, lineID string) []h.Finding {
	f := h.Finding{Rule: r.ID, Severity: r.Severity, Detail: detail, LineID: lineID}
	for i := range findings {
		if findings[i].Rule == r.ID {
			if findings[i].Severity != h.Block {
				findings[i] = f
			}
			return findings
		}
	}
	return append(findings, f)
}

func figure(v float64) string { return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64) }

func spoken[T ~string](id T) string { return strings.ReplaceAll(string(id), "_", " ") }
