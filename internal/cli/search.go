package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/language"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

type searchFlags struct {
	cuisine, course, level, lang, device, recipes string
	tags, freeOf, certs                           []string
	limit                                         int
	householdKey                                  string
	humanPresent, certified, all, asJSON          bool
	source                                        keySource
	now                                           nowFlag
}

const (
	recipesUsage = "a `folder` of recipes, in place of the bundled ones"
	presetsUsage = "a `folder` of manifests for dry runs, in place of the bundled ones"
)

func newSearchCommand(e *env) *cobra.Command {
	var f searchFlags
	cmd := &cobra.Command{
		Use:   "search [WORDS...]",
		Short: "Find recipes, bundled or your own",
		Long: `Find recipes among the bundled ones and your own, best matches first.

Every word has to occur in a recipe's names, tags, cuisine or ingredients. Case,
accents and Arabic spelling variants do not matter. A recipe whose allergens are
unlisted or unreviewed is never free of one. What the household in the data folder
may not eat is left out. The exit code is 1 if nothing is found.`,
		Example: `  cookwala search chicken --free-of milk
  cookwala search طماطم --lang ar
  cookwala search --device plain-hob --human-present`,
		RunE: func(cmd *cobra.Command, args []string) error {
			query, err := f.query(cmd, strings.Join(args, " "))
			if err != nil {
				return err
			}
			shelf, err := e.recipeShelf(cmd.Context(), f.recipes, f.source.dir)
			if err != nil {
				return err
			}
			hearing, err := app.ReadHouse(cmd.Context(), f.source.dir, f.householdKey, f.now.Time())
			if err != nil {
				return err
			}
			hits, err := e.keepCertified(shelf.Index().Search(query), &f)
			if err == nil {
				hits, err = e.keepCookable(hits, &f)
			}
			if err != nil {
				return err
			}
			return e.printHits(e.keepEdible(hits, hearing.Rules, f.all), &f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.cuisine, "cuisine", "", "only from this `country`: a code such as EG, or a name")
	flags.StringVar(&f.course, "course", "", "only this `course`, such as soup or main")
	flags.StringArrayVar(&f.tags, "tag", nil, "only with this `tag`; can be repeated")
	flags.StringSliceVar(&f.freeOf, "free-of", nil, "only recipes that rule out this `allergen`; can be repeated")
	flags.StringVar(&f.level, "level", "", "only this `level`: V0, V1, V2 or V3")
	flags.StringVar(&f.device, "device", "", "only what this `manifest` can cook: a path or a bundled name")
	flags.BoolVar(&f.humanPresent, "human-present", false, "with --device: a person is within reach throughout")
	flags.BoolVar(&f.certified, "certified", false, "only recipes with a current certification from a trusted authority")
	flags.StringArrayVar(&f.certs, "certs", []string{"."}, "with --certified: read this file, or the certifications in this `folder`; repeatable")
	flags.IntVar(&f.limit, "limit", 20, "show at most this `number`, or all for 0")
	flags.StringVar(&f.lang, "lang", "en", "the `language` of the names")
	flags.StringVar(&f.recipes, "recipes", "", recipesUsage)
	flags.BoolVar(&f.asJSON, "json", false, "print an array of {id, name, names, hash, cuisine, course, tags, servings, level, allergens, allergensReviewed, own}")
	flags.Var(&f.now, "now", nowUsage)
	flags.BoolVar(&f.all, "all", false, "show what the household may not eat too, and say why")
	f.source.register(cmd)
	householdKeyFlag(cmd, &f.householdKey)
	return cmd
}

func checkLang(lang string) error {
	if _, err := language.Parse(lang); err != nil {
		return usageErrorf("--lang %q is not a language code such as en or ar", lang)
	}
	return nil
}

func (f *searchFlags) query(cmd *cobra.Command, words string) (cookbook.Query, error) {
	q := cookbook.Query{Words: words, Course: f.course, Tags: f.tags, Level: recipe.Level(strings.ToUpper(f.level))}
	given := cmd.Flags().Changed
	switch {
	case utf8.RuneCountInString(words) > cookbook.LongestQuery:
		return q, usageErrorf("the words are over the limit of %d characters", cookbook.LongestQuery)
	case f.limit < 0:
		return q, usageErrorf("--limit must be 0 or more")
	case given("level") && !slices.Contains(q.Level.Values(), q.Level):
		return q, usageErrorf("--level must be V0, V1, V2 or V3")
	case given("free-of") && len(f.freeOf) == 0:
		return q, usageErrorf("--free-of needs the name of an allergen")
	case f.device == "" && (f.humanPresent || given("device")):
		return q, usageErrorf("name the device to cook on with --device")
	case !f.certified && (given("certs") || given("keys")):
		return q, usageErrorf("--certs and --keys need --certified")
	}
	for _, name := range f.freeOf {
		group, known := recipe.ParseAllergen(name)
		if !known {
			return q, usageErrorf("%q is not an allergen that recipes declare; name one of %s", name, ^recipe.AllergenSet(0))
		}
		q.FreeOf |= group
	}
	if given("cuisine") {
		var known bool
		if q.Cuisine, known = cookbook.ParseCuisine(f.cuisine); !known {
			return q, usageErrorf("--cuisine %q is not a country; give a code such as EG, or a name such as Egypt", f.cuisine)
		}
	}
	return q, checkLang(f.lang)
}

// keepCertified goes by signed certifications of the very revision, never by what a recipe claims.
func (e *env) keepCertified(hits []*cookbook.Entry, f *searchFlags) ([]*cookbook.Entry, error) {
	if !f.certified {
		return hits, nil
	}
	keys, err := e.believedKeys(&f.source, trust.ForCertifications)
	if err != nil {
		return nil, err
	}
	docs, err := e.openCertifications(f.certs)
	if err != nil {
		return nil, err
	}
	certified := map[string]bool{}
	for _, verdict := range keys.CurrentCertifications(docs, "", f.now.Time()) {
		if verdict.Reason == trust.OK {
			certified[verdict.Certification.Subject.Hash] = true
		}
	}
	return slices.DeleteFunc(hits, func(hit *cookbook.Entry) bool { return !certified[hit.Doc.Hash()] }), nil
}

func (e *env) keepCookable(hits []*cookbook.Entry, f *searchFlags) (kept []*cookbook.Entry, err error) {
	if f.device == "" {
		return hits, nil
	}
	order, err := e.kitchenOrder(f.device, nil)
	if err != nil {
		return nil, err
	}
	order.HumanPresent, order.Now = f.humanPresent, f.now.Time()
	for _, hit := range hits {
		if hit.Recipe().Verification.Level == recipe.V0 {
			continue
		}
		order.Recipe = hit.Doc
		job, err := cook.Admit(order)
		if err != nil {
			return nil, err
		}
		if job.Plan.Refusal == nil {
			kept = append(kept, hit)
		}
	}
	if len(kept) == 0 && len(hits) > 0 && !f.humanPresent {
		e.warnf("most recipes need a person within reach; say that there is one with --human-present")
	}
	return kept, nil
}

func (e *env) keepEdible(hits []*cookbook.Entry, rules *house.Rules, all bool) (kept []*cookbook.Entry) {
	for _, hit := range hits {
		o := rules.Objection(hit.Recipe())
		if o != nil && all {
			fmt.Fprintf(e.stderr, "House rule: %s.\n", document.Printable(hit.Recipe().ID+": "+o.String()))
		}
		if o == nil || all {
			kept = append(kept, hit)
		}
	}
	if n := len(hits) - len(kept); n > 0 {
		fmt.Fprintf(e.stderr, "Left out, as the household may not eat them: %d. --all shows them, and why.\n", n)
	}
	return kept
}

type searchHit struct {
	ID string `json:"id"`
	// Name is in the language asked for.
	Name      string           `json:"name"`
	Names     document.LangMap `json:"names"`
	Hash      string           `json:"hash"`
	Cuisine   []string         `json:"cuisine"`
	Course    string           `json:"course"`
	Tags      []string         `json:"tags"`
	Servings  float64          `json:"servings"`
	Level     recipe.Level     `json:"level"`
	Allergens []string         `json:"allergens"`
	// AllergensReviewed is false if the recipe may hold others.
	AllergensReviewed bool `json:"allergensReviewed"`
	Own               bool `json:"own"`
	// From is the catalog that it is kept from, if any.
	From *cookbook.Origin `json:"from,omitzero"`
}

func (e *env) printHits(entries []*cookbook.Entry, f *searchFlags) (err error) {
	if f.limit > 0 && len(entries) > f.limit {
		fmt.Fprintf(e.stderr, "These are the first %d of %d. --limit 0 shows all.\n", f.limit, len(entries))
		entries = entries[:f.limit]
	}
	hits := make([]searchHit, len(entries))
	rows := table{"ID\tLEVEL\tCUISINE\tALLERGENS\tNAME"}
	for i, entry := range entries {
		r := entry.Recipe()
		allergens, reviewed := cookbook.AllergenNames(r)
		hits[i] = searchHit{
			ID: r.ID, Name: ingredient.Pick(r.Dish.Names, f.lang).Text, Names: r.Dish.Names, Hash: entry.Doc.Hash(),
			Cuisine: r.Dish.Cuisine, Course: r.Dish.Course, Tags: r.Dish.Tags, Servings: r.Yield.Servings, Level: r.Verification.Level,
			Allergens: allergens, AllergensReviewed: reviewed, Own: entry.Own, From: entry.From,
		}
		id, name := r.ID, hits[i].Name
		if entry.From != nil {
			id = entry.Name // which is its reference, if another recipe has its id
		}
		if entry.Unverified() {
			name = "(unverified) " + name
		}
		rows.printableRow(id, string(r.Verification.Level), strings.Join(r.Dish.Cuisine, " "), allergensText(r), name)
	}
	if f.asJSON {
		err = e.printJSON(hits)
	} else if len(hits) > 0 {
		_, err = io.WriteString(e.stdout, rows.String())
	}
	if err == nil && len(hits) == 0 {
		return errors.New("no recipe matches; try fewer words or filters")
	}
	return err
}

func allergensText(r *recipe.Recipe) string {
	switch present, unstated := r.Allergens(); {
	case unstated != 0 && present != 0:
		return present.String() + "; others not ruled out"
	case unstated != 0:
		return "not ruled out"
	case present == 0:
		return "none listed"
	default:
		return present.String()
	}
}
