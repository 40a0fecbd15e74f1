package console

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/structure"
	"github.com/cookwala/cookwala/recipe"
)

func (c *Console) structurePages() []page {
	return []page{
		{pattern: "GET /recipes/{recipe}/structure", who: cooks, serve: c.reviewing((*reviewPage).overview)},
		{pattern: "POST /recipes/{recipe}/structure", who: cooks, serve: c.reviewing((*reviewPage).finish)},
		{pattern: "POST /recipes/{recipe}/structure/restart", who: cooks, serve: c.reviewing((*reviewPage).restart)},
		{pattern: "GET /recipes/{recipe}/structure/steps/{step}", who: cooks, serve: c.reviewing((*reviewPage).step)},
		{pattern: "POST /recipes/{recipe}/structure/steps/{step}", who: cooks, serve: c.reviewing((*reviewPage).changeStep)},
		{pattern: "GET /recipes/{recipe}/structure/basics", who: cooks, serve: c.reviewing((*reviewPage).basics)},
		{pattern: "POST /recipes/{recipe}/structure/basics", who: cooks, serve: c.reviewing((*reviewPage).confirmBasics)},
	}
}

// A reviewPage is a visit to one recipe's review.
type reviewPage struct {
	*visit
	desk   *structure.Desk
	Entry  *cookbook.Entry
	Review *structure.Review
	// Error says why a form was turned down.
	Error string
}

var errReviewMovedOn = &trouble{http.StatusConflict, msg("This review has been changed elsewhere. Go back and load the page again."), ""}

func (c *Console) reviewing(serve func(*reviewPage) error) func(*visit) error {
	return func(v *visit) error {
		entry, err := v.recipe(v.PathValue("recipe"))
		if err != nil {
			return err
		}
		p := &reviewPage{visit: v, desk: c.Hub.Reviews, Entry: entry}
		switch isV0 := entry.Recipe().Verification.Level == recipe.V0; {
		case !isV0 && v.Method == http.MethodGet:
			return v.show("structure-done", v.DishName(entry.Recipe()).Text, entry)
		case !isV0: // the last form, sent twice
			return v.goTo(p.Home())
		case v.Method == http.MethodPost && v.FormValue("hash") != entry.Doc.Hash():
			return errReviewMovedOn
		}
		if p.Review, err = p.desk.Open(v.Context(), entry); err == nil {
			err = serve(p)
		}
		return reviewTrouble(err)
	}
}

func reviewTrouble(err error) error {
	switch {
	case errors.Is(err, structure.ErrStale):
		return errReviewMovedOn
	case errors.Is(err, structure.ErrNotOffered):
		return &trouble{http.StatusBadRequest, msg("The form did not arrive whole. Go back and send it again."), err.Error()}
	case errors.Is(err, structure.ErrTooLong):
		return &trouble{http.StatusUnprocessableEntity, msg("This recipe is too long to structure. Split it into shorter ones."), err.Error()}
	case errors.Is(err, cookbook.ErrFull), errors.Is(err, cookbook.ErrTooLarge), errors.Is(err, cookbook.ErrTaken):
		return &trouble{http.StatusConflict, msg("The recipe could not be saved. Your review is kept."), err.Error()}
	}
	return err
}

func reviewPath(name string) string { return "/recipes/" + url.PathEscape(name) + "/structure" }

// Home is the path of the overview.
func (p *reviewPage) Home() string { return reviewPath(p.Entry.Name) }

func (p *reviewPage) stepPath(n int) string { return p.Home() + "/steps/" + strconv.Itoa(n) }

// next is the path of what is still to be confirmed after a step, or else of the overview.
func (p *reviewPage) next(after int) string {
	switch n := p.Review.Unconfirmed(after); {
	case n != 0:
		return p.stepPath(n)
	case p.Review.Basics == nil:
		return p.Home() + "/basics"
	}
	return p.Home()
}

// change keeps the page's review as the change left it.
func (p *reviewPage) change(do func(*structure.Review) error) error {
	return p.desk.Change(p.Context(), p.Entry, func(r *structure.Review) error {
		p.Review = r
		return do(r)
	})
}

func (p *reviewPage) refuse(why string) { p.status, p.Error = http.StatusUnprocessableEntity, why }

func (p *reviewPage) render(name string, data any) error {
	return p.show(name, p.T("Review: %s", p.DishName(p.Entry.Recipe()).Text), data)
}

// A stepSummary is one row of the overview.
type stepSummary struct {
	Path       string
	Text       phrase
	Operations []string
	Controls   []string
	Confirmed  bool
	Open       int
	// Problems are the open points that the rest of the review has to know of.
	Problems []pointView
}

func (p *reviewPage) overview() error {
	assessment, err := p.Review.Assess()
	if err != nil {
		return err
	}
	data := struct {
		*reviewPage
		Steps           []stepSummary
		Points          []pointView
		Done, All       int
		Next            string
		Blocked, Copied bool
	}{reviewPage: p, All: len(p.Review.Steps) + 1, Next: p.next(0), Copied: !p.Entry.Own}
	for i, step := range p.Review.Steps {
		row := stepSummary{Path: p.stepPath(i + 1), Text: p.written(step.Text), Confirmed: step.Confirmed}
		for _, a := range step.Actions {
			row.Operations, row.Controls = append(row.Operations, p.Operation(a.Op)), append(row.Controls, p.controls(assessment, a.ID)...)
		}
		if data.Steps = append(data.Steps, row); step.Confirmed {
			data.Done++
		}
	}
	if p.Review.Basics != nil {
		data.Done++
	}
	for _, point := range assessment.Open {
		data.Blocked = data.Blocked || point.Blocks
		if point.Step == 0 {
			if !slices.Contains(settledWithBasics, point.Kind) {
				data.Points = append(data.Points, p.point(point))
			}
			continue
		}
		row := &data.Steps[point.Step-1]
		if row.Open++; point.Blocks || point.Kind == structure.Refused {
			row.Problems = append(row.Problems, p.point(point))
		}
	}
	return p.render("structure", data)
}

var settledWithBasics = []structure.Kind{structure.UnknownFood, structure.UnreadAmount, structure.UnreadYield, structure.UnreviewedAllergens}

func (p *reviewPage) finish() error {
	id, err := p.desk.Finish(p.Context(), p.Entry)
	switch {
	case errors.Is(err, structure.ErrUnconfirmed):
		p.refuse(msg("Nothing was saved. Confirm every step and the allergens first."))
	case errors.Is(err, structure.ErrBlocked):
		p.refuse(msg("Nothing was saved. Settle the points marked in red first."))
	case err != nil:
		return err
	default:
		return p.goTo(reviewPath(id))
	}
	return p.overview()
}

func (p *reviewPage) restart() error {
	if err := p.desk.Restart(p.Context(), p.Entry); err != nil {
		return err
	}
	return p.goTo(p.Home())
}
