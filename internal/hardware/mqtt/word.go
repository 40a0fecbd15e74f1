package mqtt

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
)

// longestPayload is far more than any firmware's report.
const longestPayload = 16 << 10

// A word is what a source last said. The zero value has not been said.
type word struct {
	text string
	// number is NaN unless it was a finite number, as JSON writes them.
	number float64
	at     time.Time
	// gap is the time since the word before, or 0 for the first.
	gap time.Duration
}

func (w word) said() bool { return !w.at.IsZero() }

// pick reports whether the payload has anything at the source's path.
func (s Source) pick(payload []byte) (w word, found bool) {
	w.number = math.NaN()
	if len(payload) > longestPayload {
		return w, false
	}
	raw := jsontext.Value(bytes.TrimSpace(payload))
	if s.Path != "" {
		doc, err := document.Parse(s.Topic, payload)
		if err != nil {
			return w, false
		}
		raw = doc.At(s.Path)
	}
	if w.text = string(raw); raw.Kind() == '"' {
		_ = json.Unmarshal(raw, &w.text) // if it is no JSON string, its quotes are part of it
	} else if number, err := strconv.ParseFloat(w.text, 64); err == nil && raw.IsValid() {
		w.number = number
	}
	return w, len(raw) > 0
}

// of is NaN for a word that is no number.
func (n *Number) of(w word) float64 {
	value := w.number*cmp.Or(n.Scale, 1) + n.Offset
	if !w.said() || math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}

func (p *Probe) celsius(w word) float64 {
	if p.Unit == "degF" {
		return (p.of(w) - 32) / 1.8
	}
	return p.of(w)
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
