package box

import (
	"crypto/subtle"
	"net/http"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
)

type portRequest struct {
	Port   string `json:"port"`
	Value  any    `json:"value"`
	Holder string `json:"holder"`
	hwlab.Lease
}

// plain keeps the port routes to a port and its value. An operation tells the rest.
func plain(r hwlab.Reading, err error) (any, error) {
	return hwlab.Reading{Port: r.Port, Value: r.Value}, err
}

// Handler serves the box. Given a key, it takes deliveries only from a patch
// panel that has the same one.
func (b *Box) Handler(panelKey string) http.Handler {
	return link.Routes{
		"GET /capabilities": func(*http.Request) (any, error) { return b.Report(), nil },
		"POST /ports/read":  link.Taking(func(_ *http.Request, p portRequest) (any, error) { return plain(b.Read(p.Port)) }),
		"POST /ports/write": link.Taking(func(_ *http.Request, p portRequest) (any, error) {
			return plain(b.Write(p.Port, p.Holder, p.Value, p.Lease))
		}),
		"POST /invoke": link.Taking(func(_ *http.Request, in hwlab.Invocation) (any, error) { return b.Invoke(in) }),
		"POST /internal/ports/write": link.Taking(func(r *http.Request, d hwlab.Delivery) (any, error) {
			if panelKey != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+panelKey)) == 0 {
				return nil, hwlab.Refuse(hwlab.Forbidden, "this route is for the patch panel alone, which needs the box's key")
			}
			return b.Deliver(d)
		}),
	}.Handler()
}
