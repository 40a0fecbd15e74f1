package console

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/denial"
)

const autonomyPage = "/autonomy"

func (c *Console) autonomyPages() []page {
	form := func(path string, change func(*visit) error) page {
		return page{pattern: "POST " + autonomyPage + path, home: adults, serve: func(v *visit) error {
			if err := change(v); denial.Is(err, denial.Forbidden) {
				return &trouble{http.StatusForbidden, msg("Only the owner raises the cap."), ""}
			} else if err != nil {
				return err
			}
			return v.goTo(autonomyPage)
		}}
	}
	return []page{
		{pattern: "GET " + autonomyPage, home: adults, serve: c.showAutonomy},
		form("/cap", func(v *visit) error {
			return c.Hub.Autonomy.SetCap(v.Context(), v.Member, autonomy.Level(v.PostFormValue("level")))
		}),
		form("/restore", func(v *visit) error { return c.Hub.RestoreAutonomy(v.Context(), v.PostFormValue("device")) }),
	}
}

func (c *Console) showAutonomy(v *visit) error {
	view := struct {
		app.Levels
		Names   map[string]string
		Choices []autonomy.Level
		MayAct  bool
	}{Levels: c.Hub.Levels(), Names: map[string]string{}, MayAct: v.Role != access.Viewer}
	for _, s := range view.Devices {
		view.Names[s.Device] = c.deviceName(s.Device)
	}
	for _, level := range view.Cap.Values() {
		if level <= view.Cap || v.Member == access.Owner {
			view.Choices = append(view.Choices, level)
		}
	}
	return v.show("autonomy", v.T("Autonomy"), view)
}

var (
	levelMeanings = map[autonomy.Level]string{
		autonomy.CA0: msg("It only advises"), autonomy.CA1: msg("You confirm heat and blades"), autonomy.CA2: msg("You confirm critical steps"),
		autonomy.CA3: msg("Someone is at home"), autonomy.CA4: msg("Alone, within the safety limits"), autonomy.CA5: msg("Alone, within the safety limits"),
	}
	groundNames = map[autonomy.Ground]string{
		autonomy.ByLowering: msg("A safety incident"), autonomy.ByCredential: msg("Its credential"), autonomy.ByDefault: msg("It has no credential"),
		autonomy.ByCap: msg("The household's cap"), autonomy.ByDegradation: msg("It reports a limitation"),
	}
)

// AutonomyLevel says in a few words what one means.
func (l *locale) AutonomyLevel(level autonomy.Level) string { return l.T(levelMeanings[level]) }

// AutonomyGround names one.
func (l *locale) AutonomyGround(g autonomy.Ground) string { return l.T(groundNames[g]) }
