package console

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
)

// secretCookie holds an organization's secret, which is checked on each request:
// a new secret, or disabling the organization, signs every browser out at once.
const secretCookie = "cookwala-rescue"

func (c *Console) rescueSessionPages() []page {
	return []page{
		{pattern: "POST /rescue/sign-in", serve: c.rescueSignIn},
		{pattern: "POST /rescue/sign-out", serve: c.rescueSignOut},
		{pattern: "GET /rescue/more", orgs: members, serve: c.rescueMore},
	}
}

// showRescueSignIn stands in for any page that a stranger asks for.
func (v *visit) showRescueSignIn() error {
	back := v.URL.RequestURI()
	if v.status = http.StatusUnauthorized; v.Method != http.MethodGet {
		back = cmp.Or(v.PostForm.Get("back"), rescueHome)
	}
	return v.show("rescue-sign-in", v.T("Sign in"), struct {
		Back  string
		Wrong bool
	}{back, v.URL.Path == "/rescue/sign-in"})
}

func (c *Console) rescueSignIn(v *visit) error {
	secret := strings.TrimSpace(v.PostFormValue("secret"))
	if member, err := c.Rescue.Authenticate(v.Context(), secret); member == nil {
		return cmp.Or(err, errSignIn)
	}
	v.setCookie(secretCookie, secret)
	return v.goTo(cmp.Or(v.PostFormValue("back"), rescueHome))
}

func (*Console) rescueSignOut(v *visit) error {
	v.setCookie(secretCookie, "")
	return v.goTo(rescueHome)
}

func (c *Console) rescueMore(v *visit) error {
	places := slices.DeleteFunc(slices.Clone(rescuePlaces), func(p place) bool { return !v.stands(p.orgs) })
	return v.show("rescue-more", v.T("More"), struct {
		Places                  []place
		Member                  *rescue.Organization
		Hub                     bool
		Done                    string
		Lang, Unit, Theme, Back string
	}{places, v.member, c.Hub != nil, v.done(), v.lang.String(), v.Unit(), v.theme(), "/rescue/more"})
}
