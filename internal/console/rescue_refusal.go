package console

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/cookwala/cookwala/internal/rescue"
)

// A rebuff is why something was turned down, for the template "rebuff".
type rebuff struct {
	// Message is in the page's language. Detail is in English, for whoever wants it.
	Message, Detail string
	// Pointer is the place in the document or the form, if there is one.
	Pointer string
}

func (r *rebuff) Error() string { return r.Message }

var rebuffWords = map[rescue.Code]string{
	rescue.Invalid:      msg("Something here cannot be used. Nothing was saved."),
	rescue.PersonalData: msg("This seems to hold a person's details, such as a phone number or an address. Take them out: the records are about organizations only."),
	rescue.Blocked:      msg("A food safety rule stands against this. Nothing was saved."),
	rescue.TooMuch:      msg("That is more food than there is. Check the kilograms."),
	rescue.KeyReused:    msg("This form has been sent before, and what it said then was saved. Send it again only if this is a new record."),
	rescue.StaleVersion: msg("This has changed since you opened it. Look at it again."),
	rescue.IllegalMove:  msg("That can no longer be done. Somebody may have been quicker."),
	rescue.TooEarly:     msg("Sites with a higher priority have this offer to themselves for now. Try again a little later."),
	rescue.IDTaken:      msg("That id is already in use. Choose another."),
	rescue.InUse:        msg("Other records build on this one. Void or correct those first."),
	rescue.Forbidden:    msg("Your organization is not the one that may do this."),
	rescue.NotFound:     msg("There is no such record. It may have been voided, or deleted for its age."),
}

// rebuffOf puts a *rescue.Error into words and sets the status to match, so that
// a page can show its form again. It is nil for any other error.
func (v *visit) rebuffOf(err error) *rebuff {
	if r, ok := errors.AsType[*rebuff](err); ok {
		v.status = http.StatusUnprocessableEntity
		return r
	}
	e, ok := errors.AsType[*rescue.Error](err)
	switch {
	case !ok:
		return nil
	case e.Code == rescue.Forbidden:
		v.status = http.StatusForbidden
	case e.Code == rescue.NotFound:
		v.status = http.StatusNotFound
	case e.Code.Conflict():
		v.status = http.StatusConflict
	default:
		v.status = http.StatusUnprocessableEntity
	}
	return &rebuff{Message: v.T(cmp.Or(rebuffWords[e.Code], rebuffWords[rescue.Invalid])), Detail: v.Particulars(e.Detail), Pointer: e.Pointer}
}

func (v *visit) failInRescue(err error) {
	if errors.Is(err, errSignIn) {
		if err = v.showRescueSignIn(); err == nil {
			return
		}
	}
	r := v.rebuffOf(err)
	if t, ok := errors.AsType[*trouble](err); ok {
		v.status, r = t.Status, &rebuff{Message: v.T(t.Message), Detail: t.Detail}
	}
	if r == nil {
		if v.Context().Err() == nil {
			v.console.Rescue.Log.Error("a page failed", "page", v.Pattern, "error", err)
		}
		v.status, r = http.StatusInternalServerError, &rebuff{Message: v.T("Something went wrong on the server. Its log says what.")}
	}
	if err := v.show("rescue-trouble", v.T("That did not work"), r); err != nil {
		http.Error(v.w, r.Message, v.status)
	}
}
