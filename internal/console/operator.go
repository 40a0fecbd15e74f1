package console

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/qr"
)

func (c *Console) operatorPages() []page {
	return []page{
		{pattern: "GET /operator", who: operators, serve: c.operator},
		{pattern: "POST /operator/codes", who: operators, serve: c.invite},
		{pattern: "POST /operator/revoke", who: operators, serve: c.revoke},
	}
}

var roleNames = map[string]string{
	"viewer": msg("Viewer"), "cook": msg("Home cook"), "operator": msg("Operator"), "agent": msg("Agent"), "device": msg("Appliance"),
}

// RoleName names a token's.
func (l *locale) RoleName(role access.Role) string { return l.Named(roleNames, string(role)) }

var memberNames = map[string]string{
	"owner": msg("Owner"), "adult_member": msg("Adult member"), "guardian": msg("Guardian"),
	"worker": msg("Household worker"), "guest": msg("Guest"), "child": msg("Child"),
}

// MemberName names a household role.
func (l *locale) MemberName(m access.Member) string { return l.Named(memberNames, string(m)) }

type operatorView struct {
	Health    hub.Health
	Notifiers []alert.Health
	// Open hubs pair nothing. Local ones do, but no phone can reach them.
	Open, Local bool
	Address     string
	// Code is the latest that this operator has made, for as long as it is good.
	Code   *access.Code
	QR     *qr.Code
	Life   time.Duration
	Tokens []access.Token
	// Self is the id of the token in use.
	Self string
	// Members are those that a cook or a viewer can be.
	Members []access.Member
}

func (c *Console) operator(v *visit) (err error) {
	address := c.addressFor(v)
	view := operatorView{
		Health: c.Hub.Health(), Notifiers: c.Hub.Alerts.Notifiers(), Life: access.CodeLife, Self: v.ID,
		Open: c.Gate.Open(v.Context()), Local: access.IsLoopback(address.Host), Address: address.String(),
		Members: slices.DeleteFunc(access.Members(), func(m access.Member) bool { return m == access.Owner }),
	}
	if view.Tokens, err = c.Gate.Tokens(v.Context()); err != nil {
		return err
	}
	slices.Reverse(view.Tokens)
	if code, ok := c.Gate.CodeBy(v.Context(), v.Caller); ok {
		if view.QR, err = qr.New(PairingLink(view.Address, code)); err != nil {
			return err
		}
		view.Code = &code
	}
	return v.show("operator", v.T("Phones and access"), view)
}

// addressFor prefers the address that has just worked, unless it is one that only this machine can use.
func (c *Console) addressFor(v *visit) *url.URL {
	if known, err := url.Parse(c.Address); c.Address != "" && err == nil && access.IsLoopback(v.Host) {
		return known
	}
	if v.TLS != nil {
		return &url.URL{Scheme: "https", Host: v.Host}
	}
	return &url.URL{Scheme: "http", Host: v.Host}
}

func (c *Console) invite(v *visit) error {
	role, member := access.Role(v.PostFormValue("role")), access.Member(v.PostFormValue("member"))
	switch _, err := c.Gate.Invite(v.Context(), v.Caller, role, member); {
	case errors.Is(err, access.ErrOpen):
		return &trouble{http.StatusConflict, msg("This hub answers only as localhost. Start it with --lan to use it from other devices."), ""}
	case err != nil && role == access.Operator:
		return &trouble{http.StatusBadRequest, msg("An operator is always the owner. For another household role, go back and choose a home cook or a viewer."), ""}
	case err != nil:
		return &trouble{http.StatusBadRequest, msg("The hub turned that down."), err.Error()}
	}
	return v.goTo("/operator")
}

// revoke spares the token in use, so that an operator is always left.
func (c *Console) revoke(v *visit) error {
	id := v.PostFormValue("id")
	if id == v.ID {
		return &trouble{http.StatusConflict, msg("A device cannot revoke itself. Do that from another one."), ""}
	}
	if err := c.Gate.Revoke(v.Context(), id); err != nil {
		return err
	}
	return v.goTo("/operator")
}
