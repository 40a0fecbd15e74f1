package console

import (
	"cmp"

	"github.com/cookwala/cookwala/internal/cookbook/structure"
	"github.com/cookwala/cookwala/recipe"
)

// An amountForm asks for the amount of an ingredient whose line has none that can be read.
type amountForm struct {
	Ref               string
	Line              phrase
	Amount            figure
	Unit              picker
	MayTaste, ToTaste bool
}

// An allergenChip is Certain if an ingredient names it.
type allergenChip struct {
	option
	Certain bool
}

func (p *reviewPage) basics() error {
	suggested, _ := p.Review.Allergens()
	proposed := &structure.Basics{Allergens: suggested}
	if !p.Review.YieldUnread() {
		proposed.Servings = p.Entry.Recipe().Yield.Servings
	}
	return p.showBasics(cmp.Or(p.Review.Basics, proposed), typedForm{})
}

func (p *reviewPage) showBasics(b *structure.Basics, typed typedForm) error {
	text := func(n float64) string {
		if n <= 0 {
			return ""
		}
		return p.Number(n)
	}
	data := struct {
		*reviewPage
		Servings       figure
		Lines, Unknown []phrase
		Amounts        []amountForm
		Allergens      []allergenChip
		Checked        figure
	}{reviewPage: p, Servings: typed.figure("servings", p.T("Servings"), text(b.Servings), ""), Checked: typed.figure("checked", "", "", "")}
	for _, i := range p.Entry.Recipe().Ingredients {
		line := cmp.Or(p.Pick(i.Display), p.IngredientName(&i))
		data.Lines = append(data.Lines, line)
		if _, known := recipe.LookupFood(i.IngredientID); !known {
			data.Unknown = append(data.Unknown, p.IngredientName(&i))
		}
		if !structure.Unread(&i) {
			continue
		}
		given := b.Amounts[i.Ref]
		f := amountForm{
			Ref: i.Ref, Line: line, MayTaste: structure.MayGoByTaste(&i), ToTaste: given.ToTaste,
			Amount: typed.figure("amount-"+i.Ref, p.T("Amount"), text(given.Value), ""), Unit: picker{Name: "unit-" + i.Ref, Label: p.T("Unit")},
		}
		for _, unit := range structure.AmountUnits() {
			f.Unit.Options = append(f.Unit.Options, option{string(unit), p.Named(amountUnitNames, string(unit)), unit == given.Unit})
		}
		data.Amounts = append(data.Amounts, f)
	}
	_, certain := p.Review.Allergens()
	chosen := p.AllergenOptions(b.Allergens | certain)
	for i, o := range p.AllergenOptions(certain) {
		data.Allergens = append(data.Allergens, allergenChip{chosen[i], o.Chosen})
	}
	return p.render("structure-basics", data)
}

func (p *reviewPage) confirmBasics() error {
	wrong := map[string]string{}
	positive := func(field string) float64 {
		n, ok := p.number(field)
		if !ok || n <= 0 || n > 100_000 {
			wrong[field] = p.T("Give a number above 0, up to 100,000.")
		}
		return n
	}
	b := structure.Basics{Servings: positive("servings"), Amounts: map[string]structure.Amount{}}
	for _, i := range p.Entry.Recipe().Ingredients {
		switch field := "amount-" + i.Ref; {
		case !structure.Unread(&i):
		case p.FormValue(field) == "" && p.FormValue("taste-"+i.Ref) != "" && structure.MayGoByTaste(&i):
			b.Amounts[i.Ref] = structure.Amount{ToTaste: true}
		default:
			b.Amounts[i.Ref] = structure.Amount{Value: positive(field), Unit: recipe.Unit(p.FormValue("unit-" + i.Ref))}
		}
	}
	for _, name := range p.Form["allergen"] {
		group, _ := recipe.ParseAllergen(name)
		b.Allergens |= group
	}
	if p.FormValue("checked") == "" {
		wrong["checked"] = p.T("Tick this once you have checked the allergens.")
	}
	if len(wrong) > 0 {
		p.refuse(msg("This is not confirmed yet. See the fields marked below."))
		return p.showBasics(&b, typedForm{p.PostForm, wrong})
	}
	if err := p.change(func(r *structure.Review) error { return r.ConfirmBasics(b) }); err != nil {
		return err
	}
	return p.goTo(p.next(0))
}
