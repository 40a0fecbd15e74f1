package kitchen

import (
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

// mostLimitations keeps a manifest from filling a Mission's log.
const mostLimitations = 16

// oversightOf finds what each limitation costs by a dry run with only that one, beside a dry run with none.
func oversightOf(job *cook.Job) holder.Oversight {
	o, all := holder.Oversight{Device: job.Order.Oversight.Device, Level: autonomy.Level(job.Order.Oversight.Level)}, job.Device.CurrentLimitations
	if len(all) == 0 {
		return o
	}
	planWith := func(limitations ...device.Degradation) []execution.Step {
		manifest := *job.Device
		manifest.CurrentLimitations = limitations
		return execution.DryRun(job.Recipe, &manifest, job.Order.Conditions).Steps
	}
	sound := planWith()
	for _, d := range all[:min(len(all), mostLimitations)] {
		l := holder.Limitation{Degradation: mission.Degradation{
			ID: document.Clip(d.ID, 60), Area: d.Area, Subject: o.Device, Severity: string(d.Severity), Detail: document.Clip(d.Detail, 300), Since: d.Since,
		}}
		for i, s := range planWith(d) {
			if i < len(sound) && personsPart(&s) > personsPart(&sound[i]) {
				l.Steps = append(l.Steps, s.Node)
			}
		}
		o.Limitations = append(o.Limitations, l)
	}
	return o
}

// personsPart grows with how much of a step a person has.
func personsPart(s *execution.Step) (part int) {
	const all = 1 << 16
	if s.By == execution.Human {
		return all
	}
	if s.VerifiedBy == execution.ByHuman {
		part++
	}
	for _, reader := range s.Method.Readers {
		if reader == execution.ByHuman {
			part++
		}
	}
	return part
}
