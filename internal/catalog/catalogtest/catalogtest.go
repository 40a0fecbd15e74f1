// Package catalogtest makes up recipes and recalls, for tests and benchmarks.
package catalogtest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/trust"
)

// A word is in English and in Arabic.
type word struct{ en, ar string }

func words(list string) (all []word) {
	for pair := range strings.SplitSeq(list, ",") {
		en, ar, _ := strings.Cut(pair, "=")
		all = append(all, word{en, ar})
	}
	return all
}

var (
	styles = words("Smoky=مدخن,Spiced=متبل,Rustic=ريفي,Quick=سريع,Golden=ذهبي,Festive=احتفالي,Winter=شتوي,Summer=صيفي,Light=خفيف,Hearty=دسم,Tangy=حامض,Fragrant=معطر")
	foods  = words("cumin=كمون,coriander=كزبرة,turmeric=كركم,paprika=بابريكا,mint=نعناع,parsley=بقدونس,dill=شبت,ginger=زنجبيل,cinnamon=قرفة,cardamom=هيل," +
		"saffron=زعفران,sumac=سماق,thyme=زعتر,basil=ريحان,leek=كراث,okra=بامية,spinach=سبانخ,pumpkin=يقطين,turnip=لفت,cabbage=ملفوف,fennel=شمر," +
		"aubergine=باذنجان,courgette=كوسة,lemon=ليمون,lentil=عدس,radish=فجل,cauliflower=قرنبيط,apricot=مشمش,pomegranate=رمان,clove=قرنفل")
	// Three of these make the name of a place, which gives the index tens of thousands of rare words.
	syllables = words("ba=با,bu=بو,da=دا,di=دي,fa=فا,fu=فو,ha=ها,ja=جا,ka=كا,ki=كي,la=لا,lu=لو,ma=ما,mi=مي,na=نا,nu=نو,ra=را,ri=ري,sa=سا,su=سو," +
		"ta=تا,ti=تي,wa=وا,ya=يا,za=زا,zi=زي,sha=شا,kha=خا,mar=مر,tan=تن,bal=بل,sir=سر")
	cuisines = strings.Fields("EG LB MA IN TR IT FR MX CN JP NG ET GR SE GB TH")
	tags     = strings.Fields("weeknight budget family batch picnic ramadan school street-food comfort leftovers")
)

var bases = sync.OnceValue(func() []*cookbook.Entry { return cookbook.Recipes().Entries() })

// ID is that of the nth recipe. The order of ids has nothing to do with that of n.
func ID(n int) string { return fmt.Sprintf("dish-%08x", uint32(n)*2654435761) }

// Recipe returns the nth recipe, which is valid, unsigned, and always the same. It
// is a bundled one with other names, tags, cuisine and seasoning.
func Recipe(tb testing.TB, n, revision int) *document.Document {
	tb.Helper()
	random := rand.New(rand.NewPCG(uint64(n), 1))
	base := bases()[n%len(bases())]
	r := base.Recipe()
	var place word
	for range 3 {
		s := pick(random, syllables)
		place = word{place.en + s.en, place.ar + s.ar}
	}
	style, first, second := pick(random, styles), pick(random, foods), pick(random, foods)
	names := document.LangMap{
		"en": fmt.Sprintf("%s %s with %s from %s", style.en, strings.ToLower(r.Dish.Names["en"]), first.en, strings.ToUpper(place.en[:1])+place.en[1:]),
		"ar": fmt.Sprintf("%s %s بال%s من %s", r.Dish.Names["ar"], style.ar, first.ar, place.ar),
	}
	edits := map[string]document.Raw{
		"/id": raw(tb, ID(n)), "/revision": raw(tb, revision), "/dish/names": raw(tb, names),
		"/text/en/title": raw(tb, names["en"]), "/text/ar/title": raw(tb, names["ar"]),
		"/dish/cuisine": raw(tb, []string{pick(random, cuisines)}), "/dish/tags": raw(tb, []string{pick(random, tags), first.en}),
	}
	swaps := []word{first, second}
	for i := range r.Ingredients {
		if id := r.Ingredients[i].IngredientID; len(swaps) > 0 && (strings.Contains(id, "salt") || strings.Contains(id, "pepper") || strings.Contains(id, "garlic")) {
			edits[document.Pointer("ingredients", i, "ingredientId")] = raw(tb, "cw.ing."+swaps[0].en)
			edits[document.Pointer("ingredients", i, "display")] = raw(tb, document.LangMap{"en": "a little " + swaps[0].en, "ar": "قليل من ال" + swaps[0].ar})
			swaps = swaps[1:]
		}
	}
	doc, err := base.Doc.Edit(edits)
	must(tb, err)
	return doc
}

// WriteRecipes puts the first revisions of the first count recipes in a folder.
func WriteRecipes(tb testing.TB, dir string, count int) {
	tb.Helper()
	for n := range count {
		Write(tb, dir, ID(n)+".cookwala.json", Recipe(tb, n, 1))
	}
}

// Write puts a document in a folder, which it makes if need be.
func Write(tb testing.TB, dir, name string, doc *document.Document) {
	tb.Helper()
	must(tb, os.MkdirAll(dir, 0o755))
	must(tb, os.WriteFile(filepath.Join(dir, name), doc.Canonical(), 0o600))
}

// Key returns a new key that has been valid since 1970.
func Key(tb testing.TB) *trust.Signer {
	tb.Helper()
	signer, err := trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
	must(tb, err)
	return signer
}

// Recall returns one that the key's owner has issued.
func Recall(tb testing.TB, signer *trust.Signer, id string, at time.Time, action execution.RecallAction, target execution.RecallTarget) *document.Document {
	tb.Helper()
	return Signed(tb, signer, at, execution.Recall{
		Core: document.CoreVersion, Kind: execution.KindRecall, ID: id, IssuedAt: document.TimestampOf(at), Issuer: signer.Record().Owner(),
		Targets: []execution.RecallTarget{target}, Severity: document.HarmHigh, Reason: "allergen", Action: action,
	})
}

// Signed returns v as a signed document.
func Signed(tb testing.TB, signer *trust.Signer, at time.Time, v any) *document.Document {
	tb.Helper()
	doc, err := document.Of("", v)
	must(tb, err)
	doc, err = signer.Sign(doc, at)
	must(tb, err)
	return doc
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func raw(tb testing.TB, v any) document.Raw {
	data, err := json.Marshal(v, json.Deterministic(true))
	must(tb, err)
	return data
}

func must(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}
