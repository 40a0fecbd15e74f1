package console

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/lan"
)

// The audiences of household pages.
var (
	adults         = access.Adults()
	grantors       = access.Grantors()
	keepers        = access.Keepers()
	everyoneAtHome = access.Members()
)

var (
	errAway       = &trouble{http.StatusForbidden, msg("The household's pages open only on the home network."), ""}
	errChild      = &trouble{http.StatusForbidden, msg("That takes an adult. You can always pause or stop the kitchen."), ""}
	errOutranked  = &trouble{http.StatusForbidden, msg("Someone with more say in the household paused this. Ask them to go on, or stop it."), ""}
	errNoTokenYet = errors.New("the hub has no token yet")
)

func (v *visit) atHome() bool { return lan.AtHome(v.RemoteAddr, v.Header) }

// isAtHome reports whether a page that is open to others may show this visitor
// what is for those members.
func (v *visit) isAtHome(who []access.Member) bool {
	return slices.Contains(who, v.Member) && v.atHome()
}

func (v *visit) admitAtHome(p page) error {
	switch {
	case !v.atHome():
		return errAway
	case v.Caller == access.Local:
		return errNoTokenYet
	case v.Role == "":
		return errSignIn
	case v.Role == access.Viewer && !strings.HasPrefix(p.pattern, "GET "):
		return errNotAllowed
	case !v.isAtHome(p.home) && !v.is(p.who):
		return &trouble{http.StatusForbidden, msg("This device's household role does not allow that. The owner can pair it again with another."), ""}
	}
	return nil
}
