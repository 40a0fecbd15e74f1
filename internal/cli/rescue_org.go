package cli

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func newRescueOrgCommand(e *env) *cobra.Command {
	return group("org", "Add, change and list the organizations that take part",
		newRescueOrgAddCommand(e), newRescueOrgSetCommand(e), newRescueOrgListCommand(e), newRescueOrgSecretCommand(e))
}

// orgFlags are the members of an organization.
type orgFlags struct {
	given            rescue.Organization
	site             humanitarian.Site
	roles, audiences []string
	lat, lon         floatFlag
}

func (f *orgFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.given.Name, "name", "", "the organization's `name`, never a person's")
	flags.StringSliceVar(&f.roles, "role", nil, "its `roles`: "+joined(humanitarian.Donor.Values()))
	flags.BoolVar(&f.given.Coordinator, "coordinator", false, "let it act for all, correct records and recall food")
	flags.IntVar(&f.given.Tier, "tier", 1, "its priority as a receiver, from 1 (first) to 9")
	flags.StringVar(&f.given.Language, "lang", "en", "the `language` of its text messages: en or ar")
	flags.StringSliceVar(&f.audiences, "audience", nil, "the `groups` that it feeds: "+joined(humanitarian.Everyone.Values()))
	flags.BoolVar(&f.given.Disabled, "disabled", false, "shut it out, and keep its records")
	flags.StringVar(&f.site.Country, "country", "", "its site's country, as a `code` such as EG")
	flags.StringVar(&f.site.Admin1, "admin1", "", "its site's `province` or governorate")
	flags.StringVar(&f.site.Admin2, "admin2", "", "its site's `district`")
	flags.StringVar(&f.site.Name, "site", "", "the `name` of its premises")
	flags.Var(&f.lat, "lat", "its site's latitude, for distances")
	flags.Var(&f.lon, "lon", "its site's longitude")
}

// apply changes the members whose flags were given.
func (f *orgFlags) apply(flags *pflag.FlagSet, o rescue.Organization) rescue.Organization {
	site := *cmp.Or(o.Site, new(humanitarian.Site))
	override(flags, "name", &o.Name, f.given.Name)
	override(flags, "role", &o.Roles, typed[humanitarian.Role](f.roles))
	override(flags, "coordinator", &o.Coordinator, f.given.Coordinator)
	override(flags, "tier", &o.Tier, f.given.Tier)
	override(flags, "lang", &o.Language, f.given.Language)
	override(flags, "audience", &o.Audiences, typed[humanitarian.Audience](f.audiences))
	override(flags, "disabled", &o.Disabled, f.given.Disabled)
	override(flags, "country", &site.Country, strings.ToUpper(f.site.Country))
	override(flags, "admin1", &site.Admin1, f.site.Admin1)
	override(flags, "admin2", &site.Admin2, f.site.Admin2)
	override(flags, "site", &site.Name, f.site.Name)
	override(flags, "lat", &site.Lat, (*float64)(&f.lat))
	override(flags, "lon", &site.Lon, (*float64)(&f.lon))
	if !reflect.ValueOf(site).IsZero() {
		o.Site = &site
	}
	return o
}

func override[T any](flags *pflag.FlagSet, name string, target *T, value T) {
	if flags.Changed(name) {
		*target = value
	}
}

func typed[T ~string](words []string) (values []T) {
	for _, word := range words {
		values = append(values, T(strings.TrimSpace(word)))
	}
	return values
}

func joined[T ~string](values []T) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return strings.Join(words, ", ")
}

// A credentialed organization is one with the secret that it has just been given.
type credentialed struct {
	*rescue.Organization
	Secret string `json:"secret"`
}

func newRescueOrgAddCommand(e *env) *cobra.Command {
	var (
		f       rescueFlags
		members orgFlags
	)
	cmd := &cobra.Command{
		Use:   "add ID",
		Short: "Add an organization and print its secret, once",
		Long: `Add an organization and print its secret, once. Only a hash of it is kept.

The id is did:web: and a domain, gln: and 13 digits, or org: and two names with
a dot between. The secret signs it in to the pages and to the API.`,
		Example: `  cookwala rescue org add org:cairo.north-bank --name "North Food Bank" \
    --role food_bank --coordinator --country EG --admin1 Cairo`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var added credentialed
			err := f.begin(cmd.Context(), func(d *rescue.Desk) (err error) {
				if _, err := d.Organization(args[0]); !rescue.Is(err, rescue.NotFound) {
					return cmp.Or(err, fmt.Errorf("%s has been added before; change it with cookwala rescue org set", args[0]))
				}
				if added.Organization, err = d.PutOrganization(members.apply(cmd.Flags(), rescue.Organization{ID: args[0]})); err == nil {
					added.Secret, err = d.NewSecret(args[0])
				}
				return err
			})
			if err != nil {
				return err
			}
			return f.show(e, added, added.Secret+"\n")
		},
	}
	f.register(cmd, "the organization, with its secret")
	members.register(cmd.Flags())
	return cmd
}

func newRescueOrgSetCommand(e *env) *cobra.Command {
	var (
		f       rescueFlags
		members orgFlags
	)
	cmd := &cobra.Command{
		Use:     "set ID",
		Short:   "Change an organization",
		Example: `  cookwala rescue org set org:cairo.school-12 --tier 1 --audience children`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var o *rescue.Organization
			err := f.change(cmd.Context(), func(d *rescue.Desk) (err error) {
				if o, err = d.Organization(args[0]); err == nil {
					o, err = d.PutOrganization(members.apply(cmd.Flags(), *o))
				}
				return err
			})
			if err != nil {
				return err
			}
			return f.show(e, o, orgTable(*o))
		},
	}
	f.register(cmd, "the organization")
	members.register(cmd.Flags())
	return cmd
}

func newRescueOrgListCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the organizations",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.view(cmd.Context(), func(v *rescue.View) error {
				members, err := v.Organizations()
				if err != nil {
					return err
				}
				return f.show(e, members, orgTable(members...))
			})
		},
	}
	f.register(cmd, "an array of organizations")
	return cmd
}

func orgTable(members ...rescue.Organization) table {
	t := table{"ID\tNAME\tROLES\tTIER\tSITE\t"}
	for _, o := range members {
		site, standing := cmp.Or(o.Site, new(humanitarian.Site)), ""
		switch {
		case o.Disabled:
			standing = "disabled"
		case o.Coordinator:
			standing = "coordinator"
		}
		t.printableRow(o.ID, o.Name, joined(o.Roles), strconv.Itoa(o.Tier), cmp.Or(site.Name, site.Admin2, site.Admin1), standing)
	}
	return t
}

func newRescueOrgSecretCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "secret ID",
		Short: "Give an organization a new secret, which ends the old one",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var renewed credentialed
			err := f.change(cmd.Context(), func(d *rescue.Desk) (err error) {
				if renewed.Organization, err = d.Organization(args[0]); err == nil {
					renewed.Secret, err = d.NewSecret(args[0])
				}
				return err
			})
			if err != nil {
				return err
			}
			return f.show(e, renewed, renewed.Secret+"\n")
		},
	}
	f.register(cmd, "the organization, with its secret")
	return cmd
}
