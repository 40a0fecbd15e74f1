package console

import (
	"github.com/cookwala/cookwala/internal/guided"
	"github.com/cookwala/cookwala/internal/playbook"
)

// mishap takes minutes that cannot be read as unknown, which is the safe side.
func (v *visit) mishap() guided.Mishap {
	m := guided.Mishap{Incident: v.FormValue("incident")}
	if minutes, ok := v.number("warm"); ok && minutes >= 0 {
		m.WarmMinutes = new(min(minutes, guided.LongestTimer.Minutes()))
	}
	return m
}

func (c *Console) guidedWrong(v *visit) error {
	cook, err := c.findGuided(v)
	if err != nil {
		return err
	} else if cook.Ended() {
		return v.goTo(guidedPath(cook.ID))
	}
	m, all := v.mishap(), playbook.Bundled()
	view := struct {
		*guided.Cook
		Incident, Warm string
		Likely         []playbook.Playbook
		Chosen         *playbook.Playbook
		Options        []playbook.Option
		MayCook        bool
	}{cook, m.Incident, "", all.ByHand(cook.Node(cook.At).Op), all.For(m.Incident), c.Hub.Guided.Options(cook, m), v.is(cooks)}
	if m.WarmMinutes != nil {
		view.Warm = v.FormValue("warm")
	}
	return v.show("guided-wrong", v.T("Something went wrong"), view)
}

func (c *Console) chooseRemedy(v *visit, cook *guided.Cook) error {
	return c.Hub.Guided.Choose(v.Context(), cook.ID, v.mishap(), v.FormValue("option"))
}
