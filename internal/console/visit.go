package console

import (
	"errors"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/views"
)

// A visit is one request for a page: who asks, and in what language.
type visit struct {
	*http.Request
	access.Caller
	*locale
	w       http.ResponseWriter
	console *Console
	// status is what show will send.
	status int
	rescueVisit
}

func (v *visit) is(who []access.Role) bool { return slices.Contains(who, v.ActsAs()) }

func (v *visit) cookie(name string) string { return cookie(v.Request, name) }

func cookie(r *http.Request, name string) string {
	if c, err := r.Cookie(name); err == nil {
		value, _ := url.QueryUnescape(c.Value)
		return value
	}
	return ""
}

// setCookie keeps a value in the browser for as long as browsers allow, or
// forgets it if it is empty. Lax lets a link in a notification open its page.
func (v *visit) setCookie(name, value string) {
	c := &http.Cookie{Name: name, Value: url.QueryEscape(value), Path: "/", MaxAge: 400 * 24 * 3600, HttpOnly: true, Secure: v.TLS != nil, SameSite: http.SameSiteLaxMode}
	if value == "" {
		c.MaxAge = -1
	}
	http.SetCookie(v.w, c)
}

// readForm keeps an upload in memory, so that nothing that is refused touches the disk.
func (v *visit) readForm(limit int64) error {
	v.Body = http.MaxBytesReader(v.w, v.Body, limit)
	err := v.ParseForm()
	if media, _, _ := mime.ParseMediaType(v.Header.Get("Content-Type")); err == nil && media == "multipart/form-data" {
		err = v.ParseMultipartForm(limit)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return &trouble{http.StatusRequestEntityTooLarge, v.T("That is over the limit of %s KiB. Nothing was saved.", v.Number(float64(limit>>10))), ""}
	} else if err != nil {
		return &trouble{http.StatusBadRequest, msg("The form did not arrive whole. Go back and send it again."), ""}
	}
	return nil
}

var plainDigits = views.PlainDigits

// number reads a field as people type it, and reports false if it is no number.
func (v *visit) number(field string) (float64, bool) { return views.ReadNumber(v.FormValue(field)) }

// recipe returns the one with this name or id.
func (v *visit) recipe(name string) (*cookbook.Entry, error) {
	shelf, err := v.console.Hub.Recipes.Shelf(v.Context())
	if err != nil {
		return nil, err
	}
	if entry, ok := shelf.Find(name); ok {
		return entry, nil
	}
	return nil, &trouble{http.StatusNotFound, msg("There is no such recipe here. It may have been deleted."), ""}
}

// goTo ends a form by sending the browser to one of our own paths.
func (v *visit) goTo(path string) error {
	if u, err := url.Parse(path); err != nil || u.Host != "" || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		path = "/"
	}
	v.w.Header().Set("Location", path)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// download sends a file to be saved, never shown.
func (v *visit) download(name, media string, data []byte) error {
	v.w.Header().Set("Content-Type", media)
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = v.w.Write(data) // there is nobody to tell
	return nil
}

// A trouble is an error with a page of its own.
type trouble struct {
	Status int
	// Message is translated when it is shown. Detail is in English, for whoever wants it.
	Message, Detail string
}

func (t *trouble) Error() string { return t.Message }

var (
	errNotFound   = &trouble{http.StatusNotFound, msg("There is nothing at this address."), ""}
	errNotAllowed = &trouble{http.StatusForbidden, msg("This device is not allowed to do that. Ask whoever looks after the hub."), ""}
	errSignIn     = errors.New("not signed in")
)

func (v *visit) fail(err error) {
	if v.inRescue() {
		v.failInRescue(err)
		return
	}
	switch {
	case errors.Is(err, errSignIn):
		v.status = http.StatusUnauthorized
		err = v.console.signInPage(v)
	case errors.Is(err, errNoTokenYet):
		v.status = http.StatusUnauthorized
		err = v.console.firstTokenPage(v)
	}
	if err == nil {
		return
	}
	t := v.troubleOf(err)
	v.status = t.Status
	if err := v.show("trouble", v.T("That did not work"), t); err != nil {
		http.Error(v.w, t.Message, t.Status)
	}
}

func (v *visit) troubleOf(err error) *trouble {
	if t, ok := errors.AsType[*trouble](err); ok {
		return t
	}
	if v.console.Node != nil {
		return v.troubleAtNode(err)
	}
	if e, ok := errors.AsType[*denial.Error](err); ok {
		switch e.Code {
		case denial.NotFound:
			return errNotFound
		case denial.Unavailable:
			return &trouble{http.StatusServiceUnavailable, msg("The hub cannot do that just now. Stopping still works."), e.Detail}
		default:
			return &trouble{http.StatusConflict, msg("The hub turned that down."), e.Detail}
		}
	}
	if v.Context().Err() == nil {
		v.console.Hub.Log.Error("a page failed", "page", v.Pattern, "error", err)
	}
	return &trouble{http.StatusInternalServerError, msg("Something went wrong in the hub. Its log says what. Stopping still works."), ""}
}
