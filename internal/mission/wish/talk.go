package wish

import (
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
)

// A Talk is all that a person has said so far. It is sent whole each time, so
// that nothing has to be kept between a question and its answer.
type Talk struct {
	Text string `json:"text,omitzero" maxLength:"4000"`
	// Wish is an earlier one to change. It takes the place of Text.
	Wish    *Wish   `json:"wish,omitzero" excludes:"text"`
	Replies []Reply `json:"replies,omitzero" maxItems:"200"`
}

// A Reply answers the gap that has its field and its words. With no words it
// sets the field, as a flag does.
type Reply struct {
	Field  string `json:"field" enum:"meal,dish,servings,serveAt,diets,allergens,avoid,budget,aim,restriction,words"`
	Words  string `json:"words,omitzero" maxLength:"1000"`
	Answer string `json:"answer" maxLength:"500"`
}

// An Understanding is what a talk has come to. The wish is whole once there is no gap.
type Understanding struct {
	Wish    Wish             `json:"wish"`
	Summary document.LangMap `json:"summary"`
	Gaps    []Gap            `json:"gaps"`
}

// Understand reads the text and then the replies. The error is that of the first reply that cannot be used.
func (t Talk) Understand(now time.Time) (*Understanding, error) {
	w, gaps := Read(t.Text, now)
	if t.Wish != nil {
		w, gaps = *t.Wish, t.Wish.Missing()
	}
	for _, r := range t.Replies {
		asked := Gap{Field: r.Field}
		if i := slices.IndexFunc(gaps, r.settles); i >= 0 {
			if gaps[i].Field == r.Field {
				asked = gaps[i]
			}
			gaps = slices.Delete(gaps, i, i+1)
		}
		if err := w.Answer(asked, r.Answer, now); err != nil {
			return nil, err
		}
	}
	// One answer may have said what another question was for.
	gaps = slices.DeleteFunc(gaps, func(g Gap) bool {
		return g.Words == "" && slices.Contains([]string{FieldServings, FieldServeAt, FieldBudget}, g.Field) &&
			!slices.ContainsFunc(w.Missing(), func(lacks Gap) bool { return lacks.Field == g.Field })
	})
	return &Understanding{w, w.Summary(), append([]Gap{}, gaps...)}, nil
}

// settles lets words that were not understood go only by a reply that has those very words.
func (r Reply) settles(g Gap) bool {
	switch {
	case g.Field == FieldWords && r.Field == FieldDish:
		return strings.EqualFold(strings.TrimSpace(r.Answer), g.Words)
	case g.Field == FieldWords, g.Field == FieldRestriction, r.Words != "":
		return g.Field == r.Field && g.Words == r.Words
	}
	return g.Field == r.Field
}
