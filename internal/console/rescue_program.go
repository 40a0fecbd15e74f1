package console

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

func (c *Console) rescueProgramPages() []page {
	return slices.Concat(
		[]page{
			{pattern: "GET /rescue/organizations", orgs: coordinators, serve: c.rescueOrganizations},
			{pattern: "GET /rescue/organizations/{id}/secret", orgs: members, serve: c.askForSecret},
			{pattern: "POST /rescue/organizations/{id}/secret", orgs: members, serve: c.replaceSecret},
		},
		formPages("/rescue/organizations/new", coordinators, organizationForm),
		formPages("/rescue/organizations/{id}", coordinators, organizationForm),
		formPages("/rescue/settings", coordinators, settingsForm),
	)
}

func (*Console) rescueOrganizations(v *visit) error {
	var orgs []rescue.Organization
	err := v.view(func(r *rescue.View) (err error) {
		orgs, err = r.Organizations()
		return err
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(orgs, func(a, b rescue.Organization) int { return cmp.Compare(a.Label(), b.Label()) })
	return v.show("rescue-organizations", v.T("Organizations"), struct {
		Done string
		Orgs []rescue.Organization
	}{v.done(), orgs})
}

// organizationID is only there to mark the right field. The desk checks the rest.
var organizationID = regexp.MustCompile(`^(did:web:|gln:|org:.+\.)\S+$`)

func organizationForm(f *form, r *rescue.View) (err error) {
	v, o := f.v, &rescue.Organization{Tier: 1, Language: f.v.lang.String()}
	f.Title, f.Submit, f.Back = v.T("Add an organization"), v.T("Save"), "/rescue/organizations"
	isNew := v.PathValue("id") == ""
	if f.group(""); isNew {
		id := f.text("id", v.T("Id"), &o.ID, 200).required().hint(v.T("Such as %s, in small letters. It cannot be changed later.", v.Isolate("org:cairo.north-bank")))
		if _, err := r.Organization(o.ID); err == nil {
			id.fault(v.T("That id is already in use. Choose another."))
		} else if !organizationID.MatchString(o.ID) {
			id.fault(v.T("Check this."))
		}
	} else {
		if o, err = r.Organization(v.PathValue("id")); err != nil {
			return err
		}
		f.Title, f.Lead = o.Label(), o.ID
	}
	f.text("name", v.T("Name of the organization"), &o.Name, 80).hint(v.T("Never a person's."))
	ticks(f, "roles", v.T("What it is"), termOptions(v, "role", humanitarian.Donor.Values()...), &o.Roles)
	ticks(f, "audienceGroups", v.T("Whom it feeds"), termOptions(v, "audience", humanitarian.Everyone.Values()...), &o.Audiences).hint(v.T("Stricter food rules hold for some groups."))
	f.whole("tier", v.T("Priority"), &o.Tier, 1, 9).hint(v.T("1 may claim first, and 9 last."))
	choose(f, "language", v.T("Text messages in"), []option{{Value: "en", Label: "English"}, {Value: "ar", Label: "العربية"}}, &o.Language).required().half()

	f.group(v.T("Place"))
	site := cmp.Or(o.Site, new(humanitarian.Site))
	country, province := f.siteFields(site)
	f.optional("site/lat", v.T("Latitude"), &site.Lat, -90, 90)
	f.optional("site/lon", v.T("Longitude"), &site.Lon, -180, 180)
	if o.Site = unlessEmpty(site); o.Site != nil {
		country.needed()
		province.needed()
	}

	f.group(v.T("Access"))
	coordinator := f.tick("coordinator", v.T("It is a coordinator: it acts for all, corrects records and recalls food"), &o.Coordinator)
	disabled := f.tick("disabled", v.T("It is shut out, and its records are kept"), &o.Disabled)
	for field, locksOut := range map[*field]bool{coordinator: !o.Coordinator, disabled: o.Disabled} {
		if locksOut && o.ID == v.member.ID {
			field.fault(v.T("You would lock yourself out. Another coordinator has to do this."))
		}
	}
	f.save = func(d *rescue.Desk) (string, error) {
		_, err := d.PutOrganization(*o)
		if isNew {
			return f.Back + "/" + url.PathEscape(o.ID) + "/secret", err
		}
		return f.Back + "?done=saved", err
	}
	return nil
}

type secretView struct {
	*rescue.Organization
	// Replaces stands for the secret that the form was drawn for.
	Replaces, Secret, Back string
	Rebuff                 *rebuff
}

func (v *visit) secretView(r *rescue.View) (secretView, error) {
	if !v.member.Actor().ActsFor(v.PathValue("id")) {
		return secretView{}, rescue.Errorf(rescue.Forbidden, "only a coordinator may replace another organization's secret")
	}
	o, err := r.Organization(v.PathValue("id"))
	if err != nil {
		return secretView{}, err
	}
	view := secretView{Organization: o, Replaces: fmt.Sprintf("%.8x", sha256.Sum256([]byte(o.SecretHash))), Back: "/rescue/more"}
	if v.member.Coordinator {
		view.Back = "/rescue/organizations"
	}
	return view, nil
}

func (*Console) askForSecret(v *visit) error {
	var view secretView
	err := v.view(func(r *rescue.View) (err error) {
		view, err = v.secretView(r)
		return err
	})
	if err != nil {
		return err
	}
	return v.show("rescue-secret", v.T("A new secret"), view)
}

// replaceSecret cannot use once, which would store the secret as its reply.
func (*Console) replaceSecret(v *visit) error {
	var view secretView
	err := v.change(func(d *rescue.Desk) (err error) {
		if view, err = v.secretView(&d.View); err != nil {
			return err
		}
		if v.PostFormValue("replaces") != view.Replaces {
			view.Rebuff = v.rebuffOf(&rebuff{Message: v.T("A new secret has been made already, and cannot be shown again. If it is lost, make another.")})
			return nil
		}
		view.Secret, err = d.NewSecret(view.ID)
		return err
	})
	if err != nil {
		return err
	}
	if view.Secret != "" && view.ID == v.member.ID {
		v.setCookie(secretCookie, view.Secret)
	}
	return v.show("rescue-secret", v.T("A new secret"), view)
}

func settingsForm(f *form, r *rescue.View) error {
	v, s := f.v, r.Settings
	own, err := r.OwnPacks()
	if err != nil {
		return err
	}
	f.Title, f.Submit, f.Back = v.T("Settings"), v.T("Save"), "/rescue/more"
	f.group(v.T("The program"))
	f.text("org", v.T("Id of the organization that runs it"), &s.Org, 200).required()
	f.text("contact", v.T("Its mailbox"), &s.Contact, 200).required().hint(v.T("Never a person's."))
	f.text("endpoints/sms", v.T("Its number for text messages"), &s.SMS, 40)
	f.text("zone", v.T("Time zone"), &s.Zone, 60).hint(v.T("Such as %s. With none, the server's own holds.", v.Isolate("Africa/Cairo")))
	f.group(v.T("Times"))
	f.whole("graceMinutes", v.T("Grace, minutes"), &s.GraceMinutes, 0, 1440).hint(v.T("How late a pickup may be before its claim lapses."))
	f.whole("headStartMinutes", v.T("Head start, minutes"), &s.HeadStartMinutes, 0, 1440).hint(v.T("How long each priority has an offer before the next."))
	f.whole("retentionDays", v.T("Days to keep records"), &s.RetentionDays, 1, 36500).hint(v.T("Older records are deleted for good.")).Half = false
	var packs []option
	for _, p := range slices.Concat(pack.Bundled(), own) {
		packs = append(packs, option{Value: p.Ref(), Label: p.Ref()})
	}
	f.group(v.T("Food rules"))
	ticks(f, "packs", v.T("Rule packs in force"), packs, &s.Packs).needed().hint(v.T("The four that come with Cookwala are drafts. Local law comes first."))
	f.save = func(d *rescue.Desk) (string, error) { return "/rescue/more?done=saved", d.SetSettings(s) }
	return nil
}
