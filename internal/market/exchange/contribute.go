package exchange

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market/signal"
)

// Contribute keeps a source's week, clipped, in the place of any that it sent before.
func (x *Exchange) Contribute(ctx context.Context, credential string, doc *document.Document) error {
	return x.as(ctx, credential, func(ctx context.Context, source *Source) error {
		c, err := readContribution(doc)
		if err != nil {
			return denial.Errorf(denial.Invalid, "%v", err)
		}
		week, grams := c.Period.WeekStart, c.Grams.Clip(x.BoundG)
		// The record decides as well as the clock, which may be behind another replica's.
		closed, err := x.Store.WeekClosed(ctx, week)
		switch {
		case err != nil:
			return err
		case c.Region.Key() != source.Region.Coarse().Key():
			return denial.Errorf(denial.Forbidden, "this credential is for the region %s; name that one, or ask the operator for another", source.Region.Coarse())
		case closed || c.Period.Closed(x.Now()):
			return denial.Errorf(denial.Gone, "contributions to the week of %s have closed", week)
		case week > x.today().Plus(mostDaysAhead):
			return denial.Errorf(denial.Invalid, "/period/weekStart: a week opens %d days before it starts", mostDaysAhead)
		case len(grams) == 0: // it would count as a source, and hide nobody
			return denial.Errorf(denial.Invalid, "/grams: there is nothing here; to take a contribution back, delete it")
		}
		return x.Store.PutContribution(ctx, source.Name, week, grams)
	})
}

const mostDaysAhead = 28

// Withdraw deletes what a source has contributed to a week that is not yet released, or with "" to any.
func (x *Exchange) Withdraw(ctx context.Context, credential string, week signal.Day) error {
	if _, ok := week.Start(); week != "" && (!ok || week != week.Monday()) {
		return denial.Errorf(denial.Invalid, "week has to be a Monday such as 2026-11-02")
	}
	return x.as(ctx, credential, func(ctx context.Context, source *Source) error {
		return x.Store.DropContributions(ctx, source.Name, week)
	})
}

// as makes a change on behalf of a source, which cannot be revoked halfway.
func (x *Exchange) as(ctx context.Context, credential string, change func(context.Context, *Source) error) error {
	return x.Store.Write(ctx, func(ctx context.Context) error {
		source, err := x.Store.SourceWith(ctx, hashOf(credential))
		if err != nil {
			return err
		} else if source == nil {
			return denial.Errorf(denial.Unauthorized, "send a source's credential as Authorization: Bearer; the operator makes one with cookwala exchange enrol")
		}
		return change(ctx, source)
	})
}

var contributionSchema = schema.ValidatorOf[signal.Contribution]()

// readContribution takes no member that it does not know, so no price and no name can come with one.
func readContribution(doc *document.Document) (c signal.Contribution, _ error) {
	validator, err := contributionSchema()
	if err != nil {
		return c, err
	}
	if wrong := validator.Check(doc.Value()); wrong != nil {
		var tokens []any
		for _, token := range wrong[0].Path {
			tokens = append(tokens, token)
		}
		return c, new(doc.Problem(document.Pointer(tokens...), wrong[0].Message))
	}
	if err := doc.Decode(&c); err != nil {
		return c, err
	}
	if week := c.Period.WeekStart; week != week.Monday() {
		return c, new(doc.Problem("/period/weekStart", "a week starts on a Monday"))
	}
	for _, class := range slices.Sorted(maps.Keys(c.Grams)) {
		if !slices.Contains(signal.Classes(), class) || c.Grams[class] < 0 || c.Grams[class] > signal.MostGrams {
			return c, new(doc.Problem(document.Pointer("grams", string(class)), fmt.Sprintf("expected 0 to %d grams of a class that /.well-known/cookwala.json lists", signal.MostGrams)))
		}
	}
	return c, nil
}
