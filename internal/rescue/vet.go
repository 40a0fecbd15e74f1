package rescue

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/personal"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Document is one of the four that organizations send.
type Document interface {
	humanitarian.Offer | humanitarian.Claim | humanitarian.Handover | humanitarian.Distribution
}

// KindOf returns the member kind of a document of type T.
func KindOf[T Document]() string {
	kind, _ := kinds[T]()
	return kind
}

// KindIn returns the member kind of a document that has not been checked yet.
func KindIn(doc *document.Document) (kind string) {
	if json.Unmarshal(doc.At("/kind"), &kind) != nil {
		return ""
	}
	return kind
}

func kinds[T Document]() (string, conformance.Kind) {
	switch any((*T)(nil)).(type) {
	case *humanitarian.Offer:
		return humanitarian.KindOffer, conformance.KindOffer
	case *humanitarian.Claim:
		return humanitarian.KindClaim, conformance.KindClaim
	case *humanitarian.Handover:
		return humanitarian.KindHandover, conformance.KindHandover
	}
	return humanitarian.KindDistribution, conformance.KindDistribution
}

// Vetted is a document that is valid, shows no personal data and gives away no
// small count. A desk takes no other. Vetting needs no store, so it can be done
// before the transaction, and on several cores.
type Vetted[T Document] struct {
	doc         *T
	fingerprint string
	Warnings    []document.Problem
}

// Doc returns the document, which must not be changed.
func (v Vetted[T]) Doc() *T { return v.doc }

// Fingerprint is a hash that tells this document from any other, and is safe to keep.
func (v Vetted[T]) Fingerprint() string { return v.fingerprint }

// Vet checks a document that was built in memory. Any error is an *Error.
func Vet[T Document](doc *T) (Vetted[T], error) {
	data, err := json.Marshal(doc)
	if err != nil {
		return Vetted[T]{}, Errorf(Invalid, "%v", err)
	}
	parsed, err := document.Parse("", data)
	if err != nil {
		return Vetted[T]{}, Errorf(Invalid, "%v", err)
	}
	return Read[T](parsed)
}

// Read checks a document as it was received. Any error is an *Error.
func Read[T Document](doc *document.Document) (Vetted[T], error) {
	_, kind := kinds[T]()
	report := conformance.ValidateAs(kind, doc)
	if i := slices.IndexFunc(report.Problems, func(p document.Problem) bool { return p.Severity == document.SeverityError }); i >= 0 {
		return Vetted[T]{}, refuse(Invalid, report.Problems[i], report.Problems)
	}
	v := Vetted[T]{doc: new(T), fingerprint: doc.Hash(), Warnings: report.Problems}
	if err := doc.Decode(v.doc); err != nil {
		return Vetted[T]{}, Errorf(Invalid, "%v", err)
	}
	if pointer, what := screen(v.doc); what != "" {
		p := doc.Problem(pointer, personalMessage(what))
		return Vetted[T]{}, refuse(PersonalData, p, []document.Problem{p})
	}
	if d, ok := any(v.doc).(*humanitarian.Distribution); ok && d.People != nil {
		var changed bool
		if *d.People, changed = d.People.Suppressed(d.Meals); changed {
			// A hash of the counts as sent would give them up to a few guesses.
			suppressed, err := document.Of("", d)
			if err != nil {
				return Vetted[T]{}, Errorf(Invalid, "%v", err)
			}
			v.fingerprint = suppressed.Hash()
		}
	}
	return v, nil
}

func refuse(code Code, first document.Problem, all []document.Problem) *Error {
	detail := first.Message
	if first.Suggestion != "" {
		detail += " (" + first.Suggestion + ")"
	}
	return &Error{Code: code, Detail: detail, Pointer: first.Pointer, Problems: all}
}

func personalMessage(what string) string {
	return "this seems to hold " + what + ", and rescue records are about organizations only; take it out"
}

// VetNote checks free text that is not part of a document.
func VetNote(text string) error {
	if !utf8.ValidString(text) || utf8.RuneCountInString(text) > 280 {
		return Errorf(Invalid, "a note can have up to 280 characters")
	}
	if what := personal.FindPerson(text); what != "" {
		return Errorf(PersonalData, "%s", personalMessage(what))
	}
	return nil
}

// screen looks for personal data wherever the schema leaves text free.
func screen(doc any) (pointer, what string) {
	var s screener
	switch doc := doc.(type) {
	case *humanitarian.Offer:
		for i, item := range doc.Items {
			s.look(personal.FindInLabel, item.Name, "items", i, "name")
			s.look(personal.FindInCode, item.Lot, "items", i, "x-lot")
			s.extensions(item.Extensions, "items", i)
		}
		s.text(doc.DonationProtection, "donationProtection")
		s.common(doc.Note, &doc.Site, doc.Extensions)
	case *humanitarian.Claim:
		s.common(doc.Note, nil, doc.Extensions)
	case *humanitarian.Handover:
		s.common(doc.Note, doc.Site, doc.Extensions)
	case *humanitarian.Distribution:
		for i, recipe := range cmp.Or(doc.Menu, new(humanitarian.Menu)).Recipes {
			s.text(recipe, "menu", "recipes", i)
		}
		s.common(doc.Note, &doc.Site, doc.Extensions)
	}
	return s.pointer, s.what
}

// A screener keeps the first personal data that it is shown.
type screener struct{ pointer, what string }

func (s *screener) text(text string, path ...any) { s.look(personal.FindPerson, text, path...) }

func (s *screener) look(find func(string) string, text string, path ...any) {
	if s.what != "" || text == "" {
		return
	}
	if s.what = find(text); s.what != "" {
		s.pointer = document.Pointer(path...)
	}
}

func (s *screener) common(note string, site *humanitarian.Site, extensions document.Extensions) {
	s.text(note, "note")
	s.extensions(extensions)
	if site != nil {
		s.look(personal.FindInLabel, site.Admin1, "site", "admin1")
		s.look(personal.FindInLabel, site.Admin2, "site", "admin2")
		s.look(premises(site, site.Name), site.Name, "site", "siteName")
		s.extensions(site.Extensions, "site")
	}
}

// premises returns the screen for the name of something at a site. One that is
// called after its district is not called after a person.
func premises(site *humanitarian.Site, name string) func(string) string {
	if site != nil && site.Admin2 != "" && strings.HasSuffix(name, site.Admin2) {
		return personal.FindInLabel
	}
	return personal.FindPerson
}

func (s *screener) extensions(members document.Extensions, path ...any) {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		var value any
		if json.Unmarshal(members[name], &value) == nil {
			s.value(value, append(path, name))
		}
	}
}

// value looks at all the text and the whole numbers in a JSON value.
func (s *screener) value(value any, path []any) {
	switch value := value.(type) {
	case string:
		s.text(value, path...)
	case float64:
		s.text(strconv.FormatFloat(value, 'f', 0, 64), path...)
	case []any:
		for _, item := range value {
			s.value(item, path)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			s.text(name, path...)
			s.value(value[name], path)
		}
	}
}
