package conformance

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/internal/testsuite"
)

// The full comparison with the published schemas takes about a minute:
//
//	go test ./internal/conformance -run TestSchemaVerdicts -mutations 5000 -v
var mutations = testsuite.SizeFlag("mutations", 60, 250, "mutations of each set of documents in TestSchemaVerdicts")

// publishedRef returns where the standard defines a kind. Unless said otherwise,
// that is in Core, under the kind's name with capitals.
func publishedRef(kind Kind) string {
	switch kind {
	case KindRecipe, KindCapabilities, KindMission:
		return string(kind) + ".schema.json"
	case KindMissionEvent:
		return "mission.schema.json#/$defs/MissionEvent"
	case KindReport:
		return "conformance.schema.json#/$defs/ConformanceReport"
	case KindRegistryEntry:
		return "catalog.schema.json#/$defs/RegistryEntry"
	case KindDirectoryEntry:
		return "catalog.schema.json#/$defs/DirectoryEntry"
	case KindMarketOffer:
		return "market.schema.json#/$defs/Offer"
	case KindOrder:
		return "order.schema.json"
	case KindMandate:
		return "common.schema.json#/$defs/AgentMandate"
	case KindCertification:
		return "common.schema.json#/$defs/Certification"
	case KindDiscovery, KindCatalog, KindIndexEntry, KindChanges:
		return "catalog.schema.json#/$defs/" + kind.GoType().Name()
	case KindKeyRecord:
		return "common.schema.json#/$defs/KeyRecord"
	}
	name := ""
	for word := range strings.SplitSeq(string(kind), "-") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	if strings.HasSuffix(kind.GoType().PkgPath(), "/humanitarian") {
		return "humanitarian.schema.json#/$defs/" + name
	}
	if strings.HasSuffix(kind.GoType().PkgPath(), "/signal") {
		return "supply.schema.json#/$defs/" + name
	}
	if strings.HasSuffix(kind.GoType().PkgPath(), "/market") {
		return "market.schema.json#/$defs/" + name
	}
	if strings.HasSuffix(kind.GoType().PkgPath(), "/fleet") {
		return "fleet.schema.json#/$defs/" + name
	}
	if strings.HasSuffix(kind.GoType().PkgPath(), "/facet") {
		return "household.schema.json#/$defs/" + name
	}
	return "core.schema.json#/$defs/" + name
}

// A specimen is a valid document of a known kind.
type specimen struct {
	name string
	kind Kind
	data []byte
}

// isOfKnownKind goes by the place of a published file, so as not to rely on detect.
func isOfKnownKind(name string) bool {
	dir := filepath.Base(filepath.Dir(name))
	return strings.HasSuffix(name, RecipeSuffix) || strings.Contains(filepath.ToSlash(name), "/humanitarian/") || dir == "capabilities" || dir == "fleet" || strings.Contains(filepath.ToSlash(name), "/examples/mission/") || dir == "market" || dir == "supply" || dir == "registry" || dir == "core" || dir == "conformance" || dir == "certifications" ||
		strings.Contains(filepath.ToSlash(name), "/examples/household/")
}

// publishedExamples returns those of the kinds that can be validated, and checks
// that no other file of the standard is taken for one.
func publishedExamples(tb testing.TB) []specimen {
	tb.Helper()
	var examples []specimen
	err := filepath.WalkDir(standardtest.Path(tb), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".json" {
			return err
		}
		rel, _ := filepath.Rel(standardtest.Path(tb), name)
		if top, _, _ := strings.Cut(filepath.ToSlash(rel), "/"); top != "examples" && top != "profiles" {
			return nil
		}
		data := readFile(tb, name)
		kind := detect("", parse(tb, data).Value())
		if (kind != "") != isOfKnownKind(name) {
			tb.Errorf("%s is taken for the kind %q", rel, kind)
		}
		if bare, err := parse(tb, data).Edit(map[string]document.Raw{"/$kind": nil}); err == nil && kind != "" {
			data = bare.Bytes() // as the published schemas want it
		}
		if kind != "" {
			examples = append(examples, specimen{entry.Name(), kind, data})
		}
		return nil
	})
	if err != nil || len(examples) == 0 {
		tb.Fatalf("%d examples: %v", len(examples), err)
	}
	return examples
}

func TestPublishedExamplesAreValid(t *testing.T) {
	for _, ex := range publishedExamples(t) {
		if report := Validate(parse(t, ex.data)); !report.OK() {
			t.Errorf("%s: %v", ex.name, report.Problems)
		}
	}
}

func TestPublishedShakshukaDrawsItsWarning(t *testing.T) {
	report := Validate(parse(t, standardtest.Read(t, "examples", "shakshuka.cookwala.json")))
	wantProblems(t, report, `warning /process/nodes/4/attention: cw.op.saute needs the attention "continuous", and node n5 has only "monitor"`)
}

// generatedSpecimens are made both from the published schemas, which shows up
// what ours lack, and from ours, which shows up the reverse. Each of the broken
// ones breaks one constraint of the schema that it was made from.
func generatedSpecimens(t *testing.T) (valid []specimen, broken []func() specimen) {
	files := map[string]any{}
	load := func(file string) any {
		if files[file] == nil {
			files[file] = parse(t, standardtest.Read(t, "schemas", file)).Value()
			if file == publishedRef(KindMission) {
				openEnclosures(files[file])
			}
		}
		return files[file]
	}
	for _, kind := range Kinds() {
		seen := map[string]bool{}
		for _, s := range []*sampler{sample(t, publishedRef(kind), load), ownSampler(t, kind)} {
			for _, tree := range s.docs {
				valid = append(valid, specimen{"a generated " + string(kind), kind, encode(t, tree)})
			}
			for _, b := range s.breaches {
				name := fmt.Sprintf("a %s with %v at %s", kind, b.value, b.path.pointer())
				if !seen[name] && schema.At(s.docs[b.doc], b.path) != nil {
					seen[name] = true
					broken = append(broken, func() specimen { return specimen{name, kind, b.apply(t, s.docs[b.doc])} })
				}
			}
		}
	}
	return valid, broken
}

func TestSchemaVerdicts(t *testing.T) {
	published := map[Kind]func([]byte) error{}
	for _, kind := range Kinds() {
		published[kind] = standardtest.Schema(t, publishedRef(kind))
	}
	wholeMission := published[KindMission]
	published[KindMission] = func(data []byte) error { return wholeMission(withoutEnclosures(t, data)) }
	// agree returns the verdict, having checked that both schemas give it.
	agree := func(t *testing.T, s specimen, change string) bool {
		t.Helper()
		theirs, ours := published[s.kind](s.data), s.kind.definition().validator().Check(parse(t, s.data).Value())
		// The standard lets an x- member be anything, and some of our own have a type.
		if ownMember := theirs == nil && strings.Contains(change, "/x-"); !ownMember && (theirs == nil) != (ours == nil) {
			t.Errorf("%.200s, %s:\npublished: %.2000v\nours: %v", s.name, change, theirs, ours)
		}
		return theirs == nil
	}

	generated, broken := generatedSpecimens(t)
	// Chance alone would seldom hit, say, the one string that has a length limit.
	t.Run("constraints", func(t *testing.T) {
		const all = 5000
		tried := 0
		for i := 0; i < len(broken); i += max(all/(mutations()+1), 1) {
			s := broken[i]()
			if strings.Contains(s.name, " at /x-") { // the constraint is ours alone
				if s.kind.definition().validator().Check(parse(t, s.data).Value()) == nil {
					t.Errorf("%.200s is valid", s.name)
				}
			} else if agree(t, s, "which breaks a constraint") {
				t.Errorf("%.200s is valid", s.name)
			}
			tried++
		}
		t.Logf("%d of %d constraints", tried, len(broken))
	})

	for name, specimens := range map[string][]specimen{"published": publishedExamples(t), "generated": generated} {
		t.Run(name, func(t *testing.T) {
			// A document's share of the mutations follows its size.
			var lots []specimen
			for _, s := range specimens {
				if !agree(t, s, "unchanged") {
					t.Fatalf("%s is invalid: %v", s.name, published[s.kind](s.data))
				}
				for range 1 + len(placesIn(parse(t, s.data).Value(), nil))/100 {
					lots = append(lots, s)
				}
			}

			m, valid := newMutator(), 0
			for range mutations() {
				s, change := pick(m.random, lots), ""
				s.data, change = m.mutate(t, s.data)
				if agree(t, s, change) {
					valid++
				}
			}
			t.Logf("%d documents, %d mutations, %d still valid; by depth: %v", len(specimens), mutations(), valid, m.depths)
			if valid < mutations()/5 || valid > mutations()*4/5 {
				t.Errorf("%d of %d mutants are valid, which tests one verdict too little", valid, mutations())
			}
		})
	}
}

// BenchmarkValidate sets all of our validation against the schema library alone.
// Both start from the bytes of the published recipes, with schemas compiled.
func BenchmarkValidate(b *testing.B) {
	var recipes [][]byte
	size := 0
	for _, ex := range publishedExamples(b) {
		if ex.kind == KindRecipe {
			recipes, size = append(recipes, ex.data), size+len(ex.data)
		}
	}
	run := func(name string, valid func([]byte) bool) {
		b.Run(name, func(b *testing.B) {
			pass := func() {
				for _, data := range recipes {
					if !valid(data) {
						b.Fatal("a published recipe is invalid")
					}
				}
			}
			pass()
			b.SetBytes(int64(size))
			for b.Loop() {
				pass()
			}
		})
	}
	run("full", func(data []byte) bool {
		doc, err := document.Parse("", data)
		return err == nil && Validate(doc).OK()
	})
	published := standardtest.Schema(b, publishedRef(KindRecipe))
	run("jsonschema-alone", func(data []byte) bool { return published(data) == nil })
}
