package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
)

// leisure is how long a call may take while nothing is cooking.
const leisure = 2 * time.Second

// An Appliance is a [hardware.Appliance].
type Appliance struct {
	name   string
	wiring *Wiring
	client link.Client

	status   atomic.Pointer[hardware.Status]
	surveyed atomic.Pointer[survey]
	stop     context.CancelFunc
	watching sync.WaitGroup
}

var _ hardware.Appliance = (*Appliance)(nil)

// New reads a wiring file. The gateway need not be there yet.
func New(doc *document.Document, client link.Client) (*Appliance, error) {
	w, err := readWiring(doc)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	a := &Appliance{name: doc.Name(), wiring: w, client: client, stop: stop}
	a.status.Store(new(hardware.Status))
	a.watching.Go(func() {
		for ctx.Err() == nil {
			_, _ = a.look(ctx) // the status is all that is wanted
			select {
			case <-ctx.Done():
			case <-time.After(link.Heartbeat):
			}
		}
	})
	return a, nil
}

// Close implements hardware.Appliance.
func (a *Appliance) Close() error {
	a.stop()
	a.watching.Wait()
	return nil
}

// Status implements hardware.Appliance.
func (a *Appliance) Status() hardware.Status { return *a.status.Load() }

// look asks the gateway how the boxes stand.
func (a *Appliance) look(ctx context.Context) (s *survey, err error) {
	var d hwlab.Directory
	if err = a.client.Call(ctx, leisure, a.wiring.Gateway+"/capabilities", nil, &d); err == nil {
		s, err = a.wiring.survey(&d)
	}
	if err == nil {
		a.surveyed.Store(s)
		a.status.Store(&hardware.Status{Online: true, Simulated: s.simulated()})
		return s, nil
	}
	if ctx.Err() == nil {
		a.status.Store(&hardware.Status{Simulated: a.Status().Simulated})
	}
	return nil, fmt.Errorf("%s: %w", a.name, err)
}

// Open implements hardware.Appliance.
func (a *Appliance) Open(ctx context.Context) (hardware.Session, error) {
	s, findings := a.examine(ctx)
	if last := findings[len(findings)-1]; !last.OK {
		return nil, fmt.Errorf("%s (%s)", last.Detail, last.Remedy)
	}
	return s, nil
}

// Check implements hardware.Appliance.
func (a *Appliance) Check(ctx context.Context) []hardware.Finding {
	s, findings := a.examine(ctx)
	if s != nil {
		_ = s.Close() // at worst the reservation lapses
	}
	return findings
}

// examine stops at the first test that fails, and then returns no session.
func (a *Appliance) examine(ctx context.Context) (_ *session, findings []hardware.Finding) {
	s := &session{wiring: a.wiring, client: a.client, holder: rand.Text()}
	for i, test := range []struct {
		what, remedy string
		run          func(context.Context) (string, error)
	}{
		{"boxes", "start the gateway and its boxes, and compare the wiring file with its GET /capabilities", func(ctx context.Context) (_ string, err error) {
			if s.survey, err = a.look(ctx); err != nil {
				return "", err
			}
			return fmt.Sprintf("%s and %s are online, and offer what the wiring names", s.box.BoxID, s.cooker.BoxID), nil
		}},
		{"reservation", "wait for the other run to end", s.reserve},
		{"off timer", "use a box that drops its outputs when their lease ends", s.seeDrop},
		{"inputs", `lay or restore the wire on the patch panel, and check the probe's "scale" and "offset"`, s.seeInputs},
	} {
		detail, err := test.run(ctx)
		if err != nil {
			if i > 1 {
				_ = s.Close() // at worst the reservation lapses
			}
			return nil, append(findings, hardware.Finding{What: test.what, Detail: err.Error(), Remedy: test.remedy})
		}
		findings = append(findings, hardware.Finding{What: test.what, OK: true, Detail: detail})
	}
	return s, findings
}

func (s *session) reserve(ctx context.Context) (string, error) {
	_, err := s.invoke(ctx, leisure, s.reservations(hwlab.Reserve, hwlab.MillisOf(reservedFor))...)
	return "nobody else holds the resources", err
}

// seeDrop closes the master switch for a moment, with the heater at 0, and
// watches the box open it again unasked.
func (s *session) seeDrop(ctx context.Context) (string, error) {
	const lease = 50 * time.Millisecond
	back := hwlab.Operation{Binding: s.cutOffBack}
	before, err := s.invoke(ctx, leisure,
		hwlab.Operation{Binding: s.wiring.Heater, Value: 0.0},
		hwlab.Operation{Binding: s.wiring.CutOff, Value: true, Lease: hwlab.Lease{LeaseMs: new(hwlab.MillisOf(lease))}},
		back)
	if err != nil {
		return "", err
	}
	time.Sleep(2 * lease)
	after, err := s.invoke(ctx, leisure, back)
	if err == nil && (before[2].Value != true || after[0].Value != false) {
		err = errors.New("the cut-off's output did not follow its lease")
	}
	return fmt.Sprintf("the box dropped the cut-off's output by itself after a lease of %v", lease), err
}

func (s *session) seeInputs(ctx context.Context) (string, error) {
	if err := s.sense(ctx, leisure); err != nil {
		return "", err
	}
	if _, blind := s.sight(); blind != nil {
		return "", blind.lost()
	}
	celsius := s.sample().Value
	return fmt.Sprintf("the probe reads %.1f °C", celsius), hardware.CheckProbe(celsius)
}
