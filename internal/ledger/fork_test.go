package ledger

import (
	"testing"

	"github.com/cookwala/cookwala/document"
)

func TestForks(t *testing.T) {
	history := func(change func(*writer), steps ...int) *Bundle {
		w := newWriter(false)
		change(w)
		for _, step := range steps {
			w.add("progress", object{"step": step})
		}
		return &w.checkpoint().Bundle
	}
	same := func(*writer) {}
	ours := history(same, 1, 2, 3)
	forged := history(same, 1, 2, 3)
	edit(&forged.Checkpoints[0], func(c object) { c["head"] = must(document.Of("", 1)).Hash() })
	framed := history(same, 1, 2, 4)
	reissue(&framed.Checkpoints[0], rival, "sequencer", "hub")

	const none = -1
	for name, tc := range map[string]struct {
		other *Bundle
		want  int
	}{
		"an earlier copy":                    {history(same, 1, 2), none},
		"another history":                    {history(same, 1, 5, 3, 4), 1},
		"another history under the next key": {history(func(w *writer) { w.Signer = newHub }, 5), 0},
		"its checkpoint alone":               {&Bundle{Checkpoints: history(same, 1, 5).Checkpoints}, 1},
		"a forged second checkpoint":         {forged, none},
		"a checkpoint that a rival signed":   {&Bundle{Checkpoints: framed.Checkpoints}, none},
		"another log":                        {history(func(w *writer) { w.head.Log = "run-2" }, 5), none},
		"another sequencer's log of that id": {history(func(w *writer) { w.Signer = rival }, 5), none},
	} {
		forks := Forks(keys, ours, tc.other)
		if tc.want == none && forks != nil || tc.want != none && (len(forks) != 1 || forks[0].Seq != tc.want || forks[0].Sequencer != "hub") {
			t.Errorf("%s: got %+v, want a fork at %d", name, forks, tc.want)
		}
	}
}
