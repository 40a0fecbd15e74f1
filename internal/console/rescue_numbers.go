package console

import (
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

type numbersView struct {
	Groups          []numberGroup
	Orgs, Languages []option
	Form            gateway.Number
	Rebuff          *rebuff
	// Receives and Sends say what the server's providers can do.
	Receives, Sends bool
}

// A numberGroup is an organization and its numbers.
type numberGroup struct {
	*rescue.Organization
	Numbers []gateway.Number
}

func (c *Console) showNumbers(v *visit, form gateway.Number, refused *rebuff) error {
	providers := c.Rescue.Providers
	view := numbersView{Form: form, Rebuff: refused, Receives: providers.Kannel != nil || providers.Twilio != nil, Sends: providers.Sends()}
	view.Languages = []option{{"", v.T("The organization's language"), false}, {"en", "English", form.Language == "en"}, {"ar", "العربية", form.Language == "ar"}}
	err := v.view(func(r *rescue.View) error {
		orgs, err := r.Organizations()
		if err != nil {
			return err
		}
		numbers, err := c.Rescue.SMS.Numbers(r.Context(), v.member.Actor())
		of := map[string][]gateway.Number{}
		for _, n := range numbers {
			of[n.Org] = append(of[n.Org], n)
		}
		for _, o := range orgs {
			view.Orgs = append(view.Orgs, option{o.ID, o.Label(), o.ID == form.Org})
			if of[o.ID] != nil {
				view.Groups = append(view.Groups, numberGroup{&o, of[o.ID]})
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return v.show("rescue-numbers", v.T("Phone numbers"), view)
}

// addNumber has no use for visit.once, whose receipt would keep a hash of the
// number: adding one twice changes nothing anyway.
func (c *Console) addNumber(v *visit) error {
	form := gateway.Number{Org: v.PostFormValue("org"), Phone: v.PostFormValue("phone"), Language: v.PostFormValue("language"), Quiet: v.PostFormValue("announce") == ""}
	_, err := c.Rescue.SMS.Register(v.Context(), v.member.Actor(), form)
	refused := v.rebuffOf(err)
	switch {
	case err == nil:
		return v.goTo("/rescue/numbers")
	case refused == nil:
		return err
	case rescue.Is(err, rescue.InUse):
		refused.Message = v.T("This number already belongs to another organization. Remove it there first.")
	case refused.Pointer == "/phone":
		refused.Message, refused.Detail = v.T("Write the number with + and its country code, and without the 0 that would follow."), ""
	case refused.Pointer == "/org":
		refused.Message, refused.Detail = v.T("Choose the organization that the phone belongs to."), ""
	}
	return c.showNumbers(v, form, refused)
}

func (c *Console) removeNumber(v *visit) error {
	if err := c.Rescue.SMS.Remove(v.Context(), v.member.Actor(), v.PathValue("id")); err != nil && !rescue.Is(err, rescue.NotFound) {
		return err
	}
	return v.goTo("/rescue/numbers")
}
