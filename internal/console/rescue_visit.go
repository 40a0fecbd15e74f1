package console

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
)

// A rescueVisit is what a visit knows on a rescue page.
type rescueVisit struct {
	// member is the organization that has signed in, or nil.
	member   *rescue.Organization
	settings rescue.Settings
	// present is in the program's time zone.
	present time.Time
}

func (v *visit) enterRescue() (err error) {
	r := v.console.Rescue
	if v.settings, err = r.Settings(v.Context()); err != nil {
		return err
	}
	zone, err := v.settings.Location()
	if v.present = r.Now(); zone != nil {
		v.present = v.present.In(zone)
	}
	if secret := v.cookie(secretCookie); secret != "" && err == nil {
		v.member, err = r.Authenticate(v.Context(), secret)
	}
	return err
}

func (v *visit) stands(s standing) bool {
	return s == anyone || v.member != nil && (s == members || v.member.Coordinator)
}

// view reads the program's records.
func (v *visit) view(read func(*rescue.View) error) error {
	return v.console.Rescue.View(v.Context(), read)
}

// change is one transaction on behalf of the organization that has signed in.
func (v *visit) change(change func(*rescue.Desk) error) error {
	return v.console.Rescue.Change(v.Context(), v.member.Actor(), change)
}

var errTurnedDown = errors.New("the form was turned down")

// once is like change, for a form with the template "once" in it, and sends the
// browser to the path that change returns. The same form sent again changes
// nothing and ends at the same path. One that was turned down can be mended.
func (v *visit) once(change func(*rescue.Desk) (path string, _ error)) error {
	var refused error
	call := rescue.Call{Actor: v.member.Actor(), Key: v.PostFormValue("key"), Fingerprint: v.URL.Path + "?" + v.PostForm.Encode()}
	path, err := v.console.Rescue.Do(v.Context(), call, func(d *rescue.Desk) ([]byte, error) {
		path, err := change(d)
		if refused = err; err != nil {
			return nil, errTurnedDown // which Do does not keep
		}
		return []byte(path), nil
	})
	switch {
	case refused != nil:
		return refused
	case err != nil:
		return err
	}
	return v.goTo(string(path))
}

// moment writes a time in the program's zone, and names a day that is near.
func (v *visit) moment(t time.Time) string {
	t = t.In(v.present.Location())
	for i, day := range []string{msg("yesterday at %s"), msg("today at %s"), msg("tomorrow at %s")} {
		if v.present.AddDate(0, 0, i-1).Format(time.DateOnly) == t.Format(time.DateOnly) {
			return v.T(day, t.Format("15:04"))
		}
	}
	return v.Isolate(t.Format("2006-01-02 15:04"))
}

// timeOf reads a timestamp that has been vetted.
func timeOf(t document.Timestamp) time.Time {
	at, _ := t.Value()
	return at
}

// A directory has a program's organizations by id.
type directory map[string]*rescue.Organization

func directoryOf(r *rescue.View) (directory, error) {
	orgs, err := r.Organizations()
	d := directory{}
	for i := range orgs {
		d[orgs[i].ID] = &orgs[i]
	}
	return d, err
}

// options offers the members that fit and are not shut out, by name.
func (d directory) options(fits func(*rescue.Organization) bool) (options []option) {
	for _, o := range d {
		if !o.Disabled && fits(o) {
			options = append(options, option{Value: o.ID, Label: o.Label()})
		}
	}
	slices.SortFunc(options, func(a, b option) int { return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Value, b.Value)) })
	return options
}

// Name is the id itself for an organization that is not a member.
func (d directory) Name(id string) string {
	if o := d[id]; o != nil {
		return o.Label()
	}
	return id
}
