package console

import (
	"errors"
	"net/http"

	"github.com/cookwala/cookwala/internal/access"
)

func (c *Console) firstTokenPages() []page {
	return []page{{pattern: "POST /household/first-token", serve: c.makeFirstToken}}
}

type firstTokenView struct {
	// Offered is whether there is a button, and Secret is what pressing it gave.
	Offered bool
	Secret  string
}

// firstTokenPage stands in for any household page of a hub that asks for no
// token. Any program on this machine could press its button, so there is none
// once there is something to read, as after a restore that brought no tokens.
func (c *Console) firstTokenPage(v *visit) error {
	return v.show("first-token", v.T("Sign in for the household"), firstTokenView{Offered: c.Hub.Vault.Empty()})
}

var errSecondComer = &trouble{http.StatusConflict,
	msg("This hub already asks for a token. Sign in with one, or make another on the hub's machine with cookwala token create."), ""}

func (c *Console) makeFirstToken(v *visit) error {
	switch {
	case !v.atHome():
		return errAway
	case v.Caller != access.Local:
		return errSecondComer
	case !c.Hub.Vault.Empty():
		return errNoTokenYet
	}
	secret, err := c.Gate.FirstToken(v.Context(), deviceName(v.UserAgent()))
	if errors.Is(err, access.ErrNotOpen) {
		return errSecondComer
	} else if err != nil {
		return err
	}
	c.Hub.Log.Info("the first token was made in a browser; from now on every caller needs one")
	v.setCookie(tokenCookie, secret)
	return v.show("first-token", v.T("You are signed in as the owner"), firstTokenView{Secret: secret})
}
