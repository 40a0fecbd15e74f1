package console

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/console/jsonform"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
)

func (c *Console) householdPages() []page {
	return slices.Concat(c.onboardingPages(), c.factPages(), c.outsiderPages(), c.consentPages(), c.mishapPages(), c.homeDataPages())
}

// householdTab is where the tab leads, if this visitor has one. On an open hub it leads to signing in.
func (v *visit) householdTab() string {
	switch {
	case v.Caller == access.Local, v.isAtHome(adults):
		return "/household"
	case v.isAtHome(grantors):
		return "/household/consents"
	}
	return ""
}

// A householdFrame is what the household's pages share.
type householdFrame struct {
	// Tabs are none for a guardian, who has only one page.
	Tabs []option
	// May is false on a device that only views.
	May, Owner bool
	Fault      *trouble
}

var householdTabs = [][2]string{
	{"/household", msg("Facts")}, {"/household/view/grocer", msg("Who sees what")}, {"/household/consents", msg("Consents")},
	{"/household/left", msg("What has left")}, {"/household/incidents", msg("Mishaps")}, {"/household/data", msg("Your data")},
}

func (v *visit) householdFrame(tab string, fault *trouble) householdFrame {
	f := householdFrame{May: v.Role != access.Viewer, Owner: v.Member == access.Owner, Fault: fault}
	for _, t := range householdTabs {
		if v.isAtHome(adults) {
			f.Tabs = append(f.Tabs, option{t[0], v.T(t[1]), t[0] == tab})
		}
	}
	return f
}

// showAtHome gives every page the same title, since a browser's history keeps it.
func (v *visit) showAtHome(name string, data any) error {
	return v.show("household-"+name, v.T("Household"), data)
}

func (v *visit) newForm(name string, root *jsonform.Field, value document.Raw) *jsonform.Form {
	return jsonform.New(name, root, value, jsonform.Words{Needed: v.T("This is needed."), NotOffered: v.T("Choose from the list.")})
}

// sentForm is newForm with whatever this request has sent of it.
func (v *visit) sentForm(name string, root *jsonform.Field, value document.Raw) *jsonform.Form {
	form := v.newForm(name, root, value)
	if v.Method == http.MethodPost {
		form.Take(v.PostForm)
	}
	return form
}

// onlyShows reports whether a form is asked for, or sent only to get another row.
func (v *visit) onlyShows() bool { return v.Method != http.MethodPost || v.PostForm.Has("grow") }

var (
	errToMend = &trouble{http.StatusUnprocessableEntity, msg("Nothing was saved. Mend what is marked below, and save again."), ""}
	errGone   = &trouble{http.StatusNotFound, msg("That is no longer here. It may have been erased, or the link may be an old one."), ""}
	errOwners = &trouble{http.StatusForbidden, msg("Only the owner can set this."), ""}
)

// blame shows a flaw beside its field, which is at its pointer less a prefix. Other errors pass.
func (v *visit) blame(form *jsonform.Form, prefix string, err error) error {
	wrong, ok := errors.AsType[*facet.Flaw](err)
	if !ok {
		return err
	}
	at := form.Blame(strings.TrimPrefix(wrong.Pointer, prefix), v.T("Check this."), strings.TrimPrefix(wrong.Error(), wrong.Pointer+": "))
	if at.Split != nil {
		at.Fault = v.T("Give up to 50 foods, each on its own line and in up to four words.")
	}
	return errToMend
}

// homeFault returns what is the visitor's to put right, or nil for any other
// error. A flaw quotes the household, so it must never get as far as the log.
func homeFault(err error) *trouble {
	if t, ok := errors.AsType[*trouble](err); ok {
		return t
	}
	_, flawed := errors.AsType[*facet.Flaw](err)
	_, unreadable := errors.AsType[*document.Problem](err)
	switch turnedDown := msg("The hub turned that down."); {
	case flawed, unreadable:
		return &trouble{http.StatusUnprocessableEntity, turnedDown, err.Error()}
	case errors.Is(err, household.ErrNotFound):
		return errGone
	case errors.Is(err, household.ErrForbidden):
		return &trouble{http.StatusForbidden, turnedDown, err.Error()}
	case errors.Is(err, household.ErrConflict):
		return &trouble{http.StatusConflict, turnedDown, err.Error()}
	}
	return nil
}

// changeHome makes a change once, however often its form is sent, and goes on to
// next. After a fault it shows the form again, if there is one to show.
func (c *Console) changeHome(v *visit, next string, change func() error, again func(*trouble) error) error {
	err := c.onceAtHome(v, change)
	switch fault := homeFault(err); {
	case err == nil:
		return v.goTo(next)
	case fault == nil:
		return err
	case again == nil:
		return fault
	default:
		v.status = fault.Status
		return again(fault)
	}
}

// onceAtHome goes by all that a form holds, so that one that is mended and sent again is a new one.
func (c *Console) onceAtHome(v *visit, change func() error) error {
	if v.PostFormValue("key") == "" {
		return change()
	}
	_, err := c.Hub.Home.Once(v.Context(), v.ID, v.URL.Path+"?"+v.PostForm.Encode(), nil, func() ([]byte, error) { return nil, change() })
	if errors.Is(err, household.ErrKeyBlanked) {
		return &trouble{http.StatusConflict, msg("This form was sent once already, before something was erased, so nothing was done now. If you mean it, send it again from a fresh page."), ""}
	}
	return err
}
