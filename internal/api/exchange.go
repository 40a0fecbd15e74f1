package api

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market/exchange"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/trust"
)

// exchangeRoutes need no idempotency key. Each change is safe to repeat but an
// enrolment, whose receipt would keep the credential.
func (s *Server) exchangeRoutes() []route {
	x := s.Node.Exchange
	if x == nil {
		return nil
	}
	region := param{in: "query", name: "region", meaning: "A region such as EG/Cairo."}
	class := param{in: "query", name: "class", meaning: "A class of ingredient, with or without cw.ing.class."}
	filters := slices.Concat([]param{region, class, {in: "query", name: "from", meaning: "Leave out what is over before this day."}}, pageParams)
	sourceFilters := slices.Concat([]param{region}, pageParams)
	region.required, class.required = true, true
	return []route{{
		method: "GET", path: "/.well-known/cookwala.json", name: "discoverExchange", summary: "Read this exchange's key, settings and classes.",
		gives: exchangeDiscovery{}, media: plainJSON, serve: s.discoverExchange,
	}, {
		method: "GET", path: "/v1/signals/demand", name: "listDemand", summary: "List signed DemandSignals, latest week first.",
		params: filters, gives: signal.Page{}, serve: s.listSignals(signal.KindDemand),
	}, {
		method: "GET", path: "/v1/signals/supply", name: "listSupply", summary: "List signed SupplySignals, latest week first.",
		params: filters, gives: signal.Page{}, serve: s.listSignals(signal.KindSupply),
	}, {
		method: "POST", path: "/v1/signals/supply", name: "publishSupply", summary: "Hand in a signal that an enrolled supplier has signed.",
		takes: signal.SupplySignal{}, status: http.StatusNoContent, serve: takingAtExchange(func(c *call, doc *document.Document) error { return x.Supply(c.Context(), doc) }),
	}, {
		method: "GET", path: "/v1/reserve", name: "getReserve", summary: "Model a safety stock from published demand; 422 if the series is too short.",
		params: []param{
			region, class, {in: "query", name: "serviceLevel", meaning: "From 0.5 to 0.999; 0.95 if not given."},
			{in: "query", name: "leadDays", meaning: "From 1 to 365; 14 if not given."},
		},
		gives: exchange.Reserve{}, serve: s.reserve,
	}, {
		method: "PUT", path: "/v1/contributions", name: "contribute", summary: "Add or replace a week's contribution, with a source's credential as the bearer token.",
		takes: signal.Contribution{}, status: http.StatusNoContent,
		serve: takingAtExchange(func(c *call, doc *document.Document) error { return x.Contribute(c.Context(), bearer(c.Request), doc) }),
	}, {
		method: "DELETE", path: "/v1/contributions", name: "withdrawContributions", summary: "Withdraw all of a source's that are not yet released, with its credential.",
		params: []param{{in: "query", name: "week", meaning: "Withdraw only that of the week from this Monday."}},
		status: http.StatusNoContent, serve: func(w http.ResponseWriter, c *call) error {
			return doneAtExchange(w, x.Withdraw(c.Context(), bearer(c.Request), signal.Day(c.URL.Query().Get("week"))))
		},
	}, {
		method: "GET", path: "/v1/sources", name: "listSources", summary: "List the enrolled kitchens by name.",
		who: operators, params: sourceFilters, gives: exchange.SourcePage{}, serve: s.listSources,
	}, {
		method: "POST", path: "/v1/sources", name: "enrolSource", summary: "Enrol a kitchen. Its credential is shown only here.",
		who: operators, takes: exchange.Source{}, gives: exchange.Enrolment{}, status: http.StatusCreated, serve: s.enrolSource,
	}, {
		method: "GET", path: "/v1/suppliers", name: "listSupplierKeys", summary: "Read the enrolled suppliers' public keys.",
		gives: trust.Keyring{}, serve: func(w http.ResponseWriter, c *call) error {
			keys, err := x.Store.SupplierKeys(c.Context())
			if err != nil {
				return err
			}
			return reply(w, http.StatusOK, cookwalaJSON, keys)
		},
	}, {
		method: "PUT", path: "/v1/suppliers", name: "enrolSupplier", summary: "Enrol a publisher of supply signals, or replace its keys.",
		who: operators, takes: exchange.Supplier{}, status: http.StatusNoContent, serve: takingAtExchange(func(c *call, doc *document.Document) error {
			var supplier exchange.Supplier
			if err := doc.Decode(&supplier); err != nil {
				return invalid(err)
			}
			return x.EnrolSupplier(c.Context(), supplier)
		}),
	}, {
		method: "DELETE", path: "/v1/members/{name}", name: "revokeMember", summary: "Revoke a source with its contributions, or a supplier with its signals.",
		who: operators, status: http.StatusNoContent, serve: func(w http.ResponseWriter, c *call) error {
			return doneAtExchange(w, x.Revoke(c.Context(), c.PathValue("name")))
		},
	}}
}

func takingAtExchange(take func(*call, *document.Document) error) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		doc, err := c.document(exchange.LargestSignal)
		if err == nil {
			err = take(c, doc)
		}
		return doneAtExchange(w, err)
	}
}

func doneAtExchange(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	} else if denial.Is(err, denial.Unauthorized) {
		w.Header().Set("WWW-Authenticate", `Bearer realm="cookwala"`)
	}
	return err
}

// exchangeDiscovery has no roles, since the standard's list of them lacks this one.
type exchangeDiscovery struct {
	Cookwala  string            `json:"cookwala"`
	Name      string            `json:"name"`
	Operator  string            `json:"operator"`
	Versions  []string          `json:"versions"`
	Keys      trust.Keyring     `json:"keys"`
	Endpoints map[string]string `json:"endpoints"`
	Terms     string            `json:"terms"`
	Settings  exchange.Settings `json:"x-exchange"`
	Classes   []signal.Class    `json:"x-classes"`
}

func (s *Server) discoverExchange(w http.ResponseWriter, _ *call) error {
	x, key := s.Node.Exchange, s.Node.Signer.Record()
	key.Actor = x.Publisher
	return reply(w, http.StatusOK, plainJSON, exchangeDiscovery{
		Cookwala: document.CoreVersion, Name: s.name(), Operator: x.Publisher, Versions: []string{"v1"}, Keys: trust.Keyring{key},
		Endpoints: map[string]string{"openapi": s.Address + "/v1/openapi.json", "x-demand": s.Address + "/v1/signals/demand", "x-supply": s.Address + "/v1/signals/supply"},
		Terms:     "Signals are public, free and the same for every reader.", Settings: x.Settings, Classes: signal.Classes(),
	})
}

func (s *Server) enrolSource(w http.ResponseWriter, c *call) error {
	var source exchange.Source
	body, err := c.body(exchange.LargestSignal)
	if err == nil {
		err = decode(body, &source)
	}
	if err != nil {
		return err
	}
	enrolment, err := s.Node.Exchange.Enrol(c.Context(), source)
	if err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "no-store")
	return reply(w, http.StatusCreated, cookwalaJSON, enrolment)
}

func (s *Server) listSources(w http.ResponseWriter, c *call) error {
	region, _, err := c.signalSubject()
	if err != nil {
		return err
	}
	skip, limit, err := c.page()
	if err != nil {
		return err
	}
	var page exchange.SourcePage
	if page.Sources, err = s.Node.Exchange.Store.Sources(c.Context(), region.Key(), int(skip), limit+1); err != nil {
		return err
	} else if len(page.Sources) > limit {
		page.Sources, page.Next = page.Sources[:limit], strconv.Itoa(int(skip)+limit)
	}
	w.Header().Set("Cache-Control", "no-store")
	return reply(w, http.StatusOK, cookwalaJSON, page)
}

var classParam = regexp.MustCompile(`^[a-z0-9_.-]{1,100}$`)

// signalSubject returns the zero value for what the query leaves out.
func (c *call) signalSubject() (region signal.Region, class signal.Class, err error) {
	if name := c.URL.Query().Get("class"); classParam.MatchString(name) {
		class = signal.ClassNamed(name)
	} else if name != "" {
		return region, "", denial.Errorf(denial.Invalid, "class has to be one such as %s", signal.Tomato.Name())
	}
	if text := c.URL.Query().Get("region"); text != "" {
		region, err = signal.ParseRegion(text)
	}
	return region, class, invalid(err)
}

func (s *Server) listSignals(kind string) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		region, class, err := c.signalSubject()
		if err != nil {
			return err
		}
		skip, limit, err := c.page()
		if err != nil {
			return err
		}
		from := signal.Day(c.URL.Query().Get("from"))
		if _, ok := from.Start(); !ok && from != "" {
			return denial.Errorf(denial.Invalid, "from has to be a day such as 2026-11-02")
		}
		bodies, err := s.Node.Exchange.Store.Signals(c.Context(), exchange.Query{Kind: kind, RegionKey: region.Key(), Class: class, From: from, Skip: int(skip), Limit: limit + 1})
		if err != nil {
			return err
		}
		var page signal.Page
		if len(bodies) > limit {
			bodies, page.Next = bodies[:limit], strconv.Itoa(int(skip)+limit)
		}
		for _, body := range bodies {
			page.Signals = append(page.Signals, body)
		}
		return reply(w, http.StatusOK, cookwalaJSON, page)
	}
}

func (s *Server) reserve(w http.ResponseWriter, c *call) (err error) {
	need := exchange.Need{ServiceLevel: 0.95}
	if need.Region, need.Class, err = c.signalSubject(); err != nil {
		return err
	} else if need.Region.Country == "" || need.Class == "" {
		return denial.Errorf(denial.Invalid, "give a region and a class")
	}
	if text := c.URL.Query().Get("serviceLevel"); text != "" {
		need.ServiceLevel, _ = strconv.ParseFloat(text, 64) // what is no number is out of range
	}
	days, err := c.number("leadDays", 14, 1, 365)
	if err != nil {
		return err
	}
	need.LeadDays = int(days)
	reserve, err := s.Node.Exchange.Reserve(c.Context(), need)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, reserve)
}
