package console_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hub"
)

// A coldPot is an appliance that is only ever asked about, and can be unplugged.
type coldPot struct {
	hardware.Appliance
	unplugged atomic.Bool
	at        time.Time
}

func (*coldPot) Manifest(context.Context) (*document.Document, error) {
	return document.Of("pot", hardware.Cooker{ID: "pot", PowerW: 2000, Sensors: []string{execution.SenseLiquid}}.Capabilities())
}

func (p *coldPot) link() error {
	if p.unplugged.Load() {
		return errors.New("no answer")
	}
	return nil
}

func (p *coldPot) Read(_ context.Context, frame *device.Frame) error {
	*frame = device.Frame{At: p.at}
	return p.link()
}

func (p *coldPot) Status() hardware.Status                        { return hardware.Status{Online: p.link() == nil} }
func (p *coldPot) Open(context.Context) (hardware.Session, error) { return p, p.link() }
func (p *coldPot) Heat(context.Context, device.Heat) error        { return p.link() }
func (p *coldPot) Work(context.Context, device.Work) error        { return p.link() }
func (p *coldPot) CutOff(context.Context) error                   { return p.link() }
func (p *coldPot) Close() error                                   { return p.link() }
func (p *coldPot) Wait(d time.Duration)                           { p.at = p.at.Add(d) }

func TestCookingOnAnAppliance(t *testing.T) {
	pot := &coldPot{at: time.Now()}
	s := newSite(t, func(s *site) {
		d, err := app.Wired(s.Context(), pot)
		s.must(err)
		s.hubConfig.Devices = []hub.Device{d}
	})
	form := s.get("/kitchen/new/poached-eggs").says("Safety limits with no input", "No smoke sensor", "No stop button", "I am in the kitchen").lacks("Simulated")
	path := form.press("Start cooking", "present=on").path
	id := path[len("/kitchen/runs/"):]
	asked := func() *shown {
		s.reaches(id, execution.NeedsHuman)
		return s.get(path)
	}
	asked().says("This step is yours", "check in again: 10", "No child or pet sensing").press("I am leaving").says("Nobody is checked in").
		press("I am in the kitchen").says("check in again: 10").press("I have done it")
	asked().press("I have done it")

	melt := asked().says("Food temperature: 30 °C to 60 °C", "Your reading")
	melt.press("I have done it", "reading-0=warm").says("That is not a likely reading")
	melt.press("I have done it", "reading-0=450").says("That is not a likely reading")
	melt.press("I have done it", "reading-0=70")
	asked().says("Not done yet").lacks("That is not a likely reading").press("I have done it", "reading-0=١١٣", "scale=°F")
	asked().press("I have done it")
	asked().says("Have this in the pot", "vinegar", "Leave the lid off.", "start the heat")
	s.get(path, "Accept-Language: ar").says("ليكن هذا في القدر", "لا يوجد حساس دخان")

	pot.unplugged.Store(true)
	s.reaches(id, execution.Failed)
	s.get(path).says("Heat unknown: go and look", "It takes no run until it has.")
	s.get("/recipes").says("Heat unknown: go and look")
}

func TestStartingAMealOnAnApplianceIsACheckIn(t *testing.T) {
	s := newSite(t, func(s *site) {
		d, err := app.Wired(s.Context(), &coldPot{at: time.Now()})
		s.must(err)
		s.hubConfig.Devices = []hub.Device{d}
	})
	form := s.get("/kitchen/meal?dish=steel-cut-oats").says("The schedule").lacks("Nothing real is heated")
	form.press("Start the meal", "key=alone").says("Refused")
	form.press("Start the meal", "present=on").lacks("Refused")
	s.reaches(s.hub.UnderWay()[0].ID, execution.NeedsHuman)
}
