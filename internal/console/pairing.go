package console

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/cookwala/cookwala/internal/access"
)

func (c *Console) pairingPages() []page {
	return []page{
		{pattern: "GET /pair", serve: c.pairingPage},
		{pattern: "POST /pair", serve: c.pair},
	}
}

// PairingLink has the code in its fragment, which a browser sends to nobody. So
// neither a log nor a camera app's preview can get it or use it up.
func PairingLink(address string, code access.Code) string { return address + "/pair#" + code.Text() }

func (c *Console) pairingPage(v *visit) error {
	if c.Gate.Open(v.Context()) {
		return v.goTo("/")
	}
	return v.showSignIn(signInView{Back: "/"})
}

func (c *Console) pair(v *visit) error {
	view := signInView{Back: v.FormValue("back"), Code: v.PostFormValue("code"), Name: strings.TrimSpace(v.PostFormValue("name"))}
	secret, err := c.Gate.Pair(v.Context(), view.Code, cmp.Or(view.Name, deviceName(v.UserAgent())))
	switch {
	case errors.Is(err, access.ErrNotACode):
		view.Fault = v.T("A code has eight Latin letters and digits. Check what you typed.")
	case errors.Is(err, access.ErrWrongCode):
		view.Fault = v.T("That code is wrong, used or too old. Check it, or ask for a new one.")
	case err != nil:
		return err
	default:
		c.Hub.Log.Info("a device was paired", "role", c.Gate.Identify(v.Context(), secret).Role)
		v.setCookie(tokenCookie, secret)
		return v.goTo(view.Back)
	}
	v.status = http.StatusUnauthorized
	return v.showSignIn(view)
}

// deviceName is a first suggestion, from what a browser says of itself.
func deviceName(userAgent string) string {
	for _, name := range []string{"iPhone", "iPad", "Android", "Windows", "Mac", "Linux"} {
		if strings.Contains(userAgent, name) {
			return name
		}
	}
	return ""
}
