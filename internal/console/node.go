package console

import (
	"errors"
	"net/http"

	"github.com/cookwala/cookwala/internal/denial"
)

// A nodeFrame is what the layout shows of a node, which has no kitchen to stop and nobody to sign in.
type nodeFrame struct {
	Name, Tab string
	Tabs      []nodeTab
}

type nodeTab struct{ Path, Icon, Name string }

func (c *Console) nodePages() []page {
	return append(c.registryPages(), page{pattern: "POST /display", serve: c.setDisplay})
}

func (c *Console) guardNode(v *visit) error {
	if c.origins.Check(v.Request) != nil {
		return &trouble{http.StatusForbidden, msg("Another site tried to send this form. Nothing was done."), ""}
	}
	return v.readForm(usualLimit)
}

func (v *visit) troubleAtNode(err error) *trouble {
	if denial.Is(err, denial.NotFound) {
		return errNotFound
	} else if e, ok := errors.AsType[*denial.Error](err); ok {
		return &trouble{http.StatusBadRequest, msg("The server turned that down."), e.Detail}
	}
	if v.Context().Err() == nil {
		v.console.Node.Log.Error("a page failed", "page", v.Pattern, "error", err)
	}
	return &trouble{http.StatusServiceUnavailable, msg("The server cannot do that just now. Try again soon."), ""}
}
