package rescue

import (
	"context"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small images have no zones of their own

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// Settings are what a program decides for itself.
type Settings struct {
	// Org runs the program. Contact is its mailbox and SMS its number.
	Org     string `json:"org"`
	Contact string `json:"contact"`
	SMS     string `json:"sms,omitzero"`
	// Zone is a name such as Africa/Cairo. Without one, times that the program
	// writes are in the clock's zone, and times that it reads need an offset.
	Zone          string `json:"zone,omitzero"`
	RetentionDays int    `json:"retentionDays"`
	// GraceMinutes is how long a claim outlasts its pickupBy.
	GraceMinutes int `json:"graceMinutes"`
	// HeadStartMinutes is how long each tier has an offer before the next.
	HeadStartMinutes int `json:"headStartMinutes"`
	// Packs are the rule packs in force, as id@version.
	Packs []string `json:"packs"`
	// Example marks records that are made up.
	Example bool `json:"example,omitzero"`
}

// DefaultSettings are those of a new program. Rules for children and others fire
// only for those audiences, so every bundled pack is in force.
func DefaultSettings() Settings {
	s := Settings{Org: "org:local.rescue", Contact: "rescue@example.org", RetentionDays: 730, GraceMinutes: 30, HeadStartMinutes: 15}
	for _, p := range pack.Bundled() {
		s.Packs = append(s.Packs, p.Ref())
	}
	return s
}

// Location returns the zone, or nil if none is set.
func (s Settings) Location() (*time.Location, error) {
	if s.Zone == "" {
		return nil, nil
	}
	return time.LoadLocation(s.Zone)
}

// Manifest returns the part of the program's manifest that its settings decide.
func (s Settings) Manifest() *humanitarian.Manifest {
	return &humanitarian.Manifest{
		Profile: humanitarian.Profile, Kind: humanitarian.KindManifest, Org: s.Org, Contact: s.Contact,
		Levels: []string{"H0", "H1", "H2", "H3"}, RulePacks: s.Packs, AuditLog: "hash_only",
		Endpoints:      &humanitarian.Endpoints{SMS: s.SMS},
		DataProtection: &humanitarian.DataProtection{PersonalData: "none", RetentionDays: s.RetentionDays},
	}
}

// Settings returns the program's settings.
func (p *Program) Settings(ctx context.Context) (s Settings, err error) {
	data, err := p.store.Settings(ctx)
	if data == nil {
		return DefaultSettings(), err
	}
	err = json.Unmarshal(data, &s)
	return s, err
}

// SetSettings replaces the settings. Stored findings and running claims stay as they are.
func (d *Desk) SetSettings(s Settings) error {
	if err := d.MustCoordinate("change the settings"); err != nil {
		return err
	}
	switch _, err := s.Location(); {
	case err != nil || s.Zone == "Local":
		return Errorf(Invalid, "%.60q is not a time zone; give one such as Africa/Cairo", s.Zone).At("zone")
	case s.RetentionDays < 1 || s.RetentionDays > 36500:
		return Errorf(Invalid, "retention is from 1 to 36,500 days").At("retentionDays")
	case s.GraceMinutes < 0 || s.GraceMinutes > 1440:
		return Errorf(Invalid, "the grace is from 0 to 1,440 minutes").At("graceMinutes")
	case s.HeadStartMinutes < 0 || s.HeadStartMinutes > 1440:
		return Errorf(Invalid, "the head start is from 0 to 1,440 minutes").At("headStartMinutes")
	}
	set, err := d.LoadPacks(s.Packs)
	if err != nil {
		return err
	}
	s.Packs = set.Refs()
	if err := check(conformance.KindManifest, s.Manifest()); err != nil {
		return err
	}
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	d.Settings = s
	return d.store.PutSettings(d.ctx, data)
}

// check borrows a document's schema for values that will go into one.
func check(kind conformance.Kind, v any) error {
	doc, err := document.Of("", v)
	if err != nil {
		return Errorf(Invalid, "%v", err)
	}
	for _, p := range conformance.ValidateShape(kind, doc).Problems {
		if p.Severity == document.SeverityError {
			p.Message = p.Pointer[strings.LastIndex(p.Pointer, "/")+1:] + ": " + p.Message
			return refuse(Invalid, p, nil)
		}
	}
	return nil
}

// Packs returns the rules in force.
func (v *View) Packs() (*pack.Set, error) {
	return remember(&v.p.sets, strings.Join(v.Settings.Packs, " "), func() (*pack.Set, error) { return v.LoadPacks(v.Settings.Packs) })
}

// LoadPacks returns the rules of some packs, bundled or the program's own.
func (v *View) LoadPacks(refs []string) (*pack.Set, error) {
	own, err := v.OwnPacks()
	if err != nil {
		return nil, err
	}
	set, err := pack.Load(refs, own...)
	if err != nil {
		return nil, Errorf(Invalid, "%v", err).At("packs")
	}
	return set, nil
}

// OwnPacks returns the packs that have been added, in force or not.
func (v *View) OwnPacks() ([]*humanitarian.RulePack, error) {
	stored, err := v.store.Packs(v.ctx)
	packs := make([]*humanitarian.RulePack, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		err = json.Unmarshal(stored[i], &packs[i])
	}
	return packs, err
}

// AddPack stores a pack from pack.Read. Records cite it by id and version, so
// those can never come to mean other rules.
func (d *Desk) AddPack(p *humanitarian.RulePack) error {
	if err := d.MustCoordinate("add a rule pack"); err != nil {
		return err
	}
	own, err := d.OwnPacks()
	if err != nil {
		return err
	}
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	for _, known := range slices.Concat(own, pack.Bundled()) {
		if known.Ref() != p.Ref() {
			continue
		}
		if was, err := json.Marshal(known); err != nil || slices.Equal(was, data) {
			return err
		}
		return Errorf(IDTaken, "there is already a different pack %s; give this one a new version", p.Ref()).At("version")
	}
	if _, err := pack.Load([]string{p.Ref()}, append(own, p)...); err != nil {
		return Errorf(Invalid, "%v", err).At("extends")
	}
	return d.store.AddPack(d.ctx, p.Ref(), data)
}
