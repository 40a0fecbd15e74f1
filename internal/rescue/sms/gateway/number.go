package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sms"
)

// A Number is a phone that speaks for an organization.
type Number struct {
	// ID stands for the phone wherever it must not be shown.
	ID    string `json:"id"`
	Phone string `json:"phone"`
	Org   string `json:"org"`
	// Language is en or ar, or empty for the organization's.
	Language string `json:"language,omitzero"`
	// A Quiet number is not told of new offers. It still gets recalls.
	Quiet bool `json:"quiet,omitzero"`
	// UsedAt is when it was registered, or last sent a command.
	UsedAt time.Time `json:"usedAt"`
	// Waiting and Failed count the notices to it that have not gone out.
	Waiting int `json:"waiting"`
	Failed  int `json:"failed"`
}

func (n *Number) language(org *rescue.Organization) string { return cmp.Or(n.Language, org.Language) }

// international returns a number as + and digits, or "" if it is none. Providers
// often leave out the +; a person who does may have left out the country too.
func international(phone string, needsPrefix bool) string {
	phone = strings.Map(func(r rune) rune {
		if strings.ContainsRune(" ()-.", r) {
			return -1
		}
		return r
	}, sms.Plain(phone))
	digits, prefixed := strings.CutPrefix(phone, "+")
	if !prefixed {
		digits, prefixed = strings.CutPrefix(phone, "00")
	}
	if needsPrefix && !prefixed || len(digits) < 7 || len(digits) > 15 || digits[0] == '0' || strings.Trim(digits, "0123456789") != "" {
		return ""
	}
	return "+" + digits
}

// Register lets a phone speak for an organization, or changes its options.
func (g *Gateway) Register(ctx context.Context, actor rescue.Actor, n Number) (*Number, error) {
	return &n, g.program.Change(ctx, actor, func(d *rescue.Desk) error {
		if err := d.MustCoordinate("register a number"); err != nil {
			return err
		}
		if n.Phone = international(n.Phone, true); n.Phone == "" {
			return rescue.Errorf(rescue.Invalid, "a number is + and its country code, then the rest without a leading 0: 7 to 15 digits in all").At("phone")
		}
		if n.Language != "" && n.Language != "en" && n.Language != "ar" {
			return rescue.Errorf(rescue.Invalid, "the language is en or ar").At("language")
		}
		// The core's refusal would repeat a number that was given in the id's place.
		if _, err := d.Organization(n.Org); rescue.Is(err, rescue.NotFound) {
			return rescue.Errorf(rescue.NotFound, "there is no such organization; add it first").At("org")
		} else if err != nil {
			return err
		}
		was, err := g.store.Number(d.Context(), n.Phone)
		switch {
		case err != nil:
			return err
		case was != nil && was.Org != n.Org:
			return rescue.Errorf(rescue.InUse, "this number speaks for %s; remove it there first", was.Org).At("phone")
		}
		n.ID, n.UsedAt = cmp.Or(was, &Number{ID: "n-" + strings.ToLower(rand.Text()[:12])}).ID, d.Now.Truncate(time.Second)
		return g.store.PutNumber(d.Context(), &n)
	})
}

// Numbers returns the registered numbers, by organization.
func (g *Gateway) Numbers(ctx context.Context, actor rescue.Actor) ([]Number, error) {
	if !actor.Coordinator {
		return nil, rescue.Errorf(rescue.Forbidden, "only a coordinator may see the numbers")
	}
	return g.store.Numbers(ctx)
}

// Remove deletes a number, given as itself or by its id, from the disk too.
func (g *Gateway) Remove(ctx context.Context, actor rescue.Actor, name string) error {
	var found bool
	err := g.program.Change(ctx, actor, func(d *rescue.Desk) error {
		if err := d.MustCoordinate("remove a number"); err != nil {
			return err
		}
		n, err := g.store.Number(d.Context(), international(name, false))
		if err != nil {
			return err
		}
		found, err = g.store.DeleteNumber(d.Context(), cmp.Or(n, &Number{ID: name}).ID)
		return err
	})
	if err != nil {
		return err
	}
	// An earlier removal may have been kept from scrubbing, and told to ask again.
	if err := g.store.Scrub(ctx); err != nil || found {
		return err
	}
	return rescue.Errorf(rescue.NotFound, "this number is not registered")
}
