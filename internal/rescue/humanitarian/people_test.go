package humanitarian

import "testing"

func TestNoSmallCountFollowsFromTheRest(t *testing.T) {
	for _, c := range []struct{ sent, want People }{
		{People{Total: 100, Children: 40, Adults: 60}, People{Total: 100, Children: 40, Adults: 60}},
		{People{Total: 100, Children: Few, Adults: 95}, People{Total: 100, Children: Few}},
		{People{Total: 18, Children: Few, Adults: Few}, People{Total: 18}},
		{People{Total: 10, Children: Few, Adults: 10}, People{Total: 10}},
		{People{Children: 50, Adults: 50, Female: 95, Male: Few}, People{Children: 50, Adults: 50, Male: Few}},
		{People{Children: 50, Female: 45}, People{Children: 50, Female: 45}},
	} {
		got, changed := c.sent.Suppressed(0)
		if _, again := got.Suppressed(0); got != c.want || changed != (c.sent != c.want) || again {
			t.Errorf("%+v became %+v, want %+v for good", c.sent, got, c.want)
		}
	}
}
