package sheet_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sheet"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
	"github.com/cookwala/cookwala/internal/standardtest"
)

const (
	offerNames = "offer_id,donor_org,country,admin1,admin2,site_name,item,kg,storage,date_kind,date,allergens,temp_c,temp_method,available_from,available_to,needs,note\n"
	window     = "2026-11-20T18:00:00+02:00,2026-11-21T08:00:00+02:00"
	creme      = "of-1,org:cairo.shop,EG,Cairo,Maadi,Back door,Crème fraîche,36,chilled,use_by,2026-11-25,milk,4.1,probe," + window + ",volunteers,\n"
	bread      = "of-2,org:cairo.shop,EG,Cairo,,,=1+1,12.5,ambient,,,none,,," + window + ",,@ home\n"
	peas       = "of-1,org:cairo.shop,EG,Cairo,,,Peas,8,frozen,,,,-19,logger," + window + ",same_day,\n"
	offers     = offerNames + creme + bread + peas

	handoverNames = "handover_id,offer_id,from_org,to_org,at,item_line,kg_accepted,kg_rejected,reason,temp_c,temp_method,checked_by\n"
	// The second leg stands first, as in a sheet sorted by the newest.
	handovers = handoverNames +
		"ho-2,of-1,org:cairo.bank,org:cairo.kitchen,2026-11-21T09:00:00+02:00,1,10,,,4,probe,driver\n" +
		"ho-1,of-1,org:cairo.shop,org:cairo.bank,2026-11-20T19:00:00+02:00,1,30,6,Packaging damaged,4,probe,volunteer\n" +
		"ho-1,of-1,org:cairo.shop,org:cairo.bank,2026-11-20T19:00:00+02:00,1,0,,,9,infrared,\n" +
		"ho-1,of-1,org:cairo.shop,org:cairo.bank,2026-11-20T19:00:00+02:00,2,8,,,-18,probe,\n"

	distributions = "distribution_id,org,country,admin1,date,meals,people_total,children,adults,food_cost,currency\n" +
		"di-1,org:cairo.kitchen,eg,Cairo,2026-11-21,120,100,5,95,\"1,200.5\",egp\n" +
		"di-2,org:cairo.kitchen,EG,Cairo,2026-11-22,20,<10,,,,\n"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// documents is a dry run with no program.
func documents(t *testing.T, data string, options table.Options) (string, []string, error) {
	f, err := sheet.Read("f", strings.NewReader(data), options, nil)
	if err != nil {
		return "", nil, err
	}
	defer f.Close()
	result, err := f.Check(t.Context())
	if err != nil {
		return "", nil, err
	}
	return string(must(json.Marshal(slices.Collect(f.Documents())))), result.Notes, nil
}

func published(t *testing.T, name string) string {
	return string(standardtest.Read(t, "profiles", "humanitarian", "templates", name+".csv"))
}

func TestPublishedTemplates(t *testing.T) {
	for kind, template := range map[string]*sheet.Template{"Offer": sheet.Offers, "Handover": sheet.Handovers, "Distribution": sheet.Distributions} {
		text := published(t, template.Name)
		got, _, err := documents(t, text, table.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := standardtest.Schema(t, "humanitarian.schema.json#/$defs/"+kind)([]byte(got[1 : len(got)-1])); err != nil {
			t.Errorf("%s: %v", got, err)
		}
		var blank bytes.Buffer
		if err := template.WriteBlank(&blank, table.CSV); err != nil || !strings.HasPrefix(strings.ReplaceAll(text, "\r", ""), blank.String()) {
			t.Errorf("our template is not the standard's (%v):\n%s", err, &blank)
		}
	}
	if _, _, err := documents(t, published(t, "time-log"), table.Options{}); err == nil || !strings.Contains(err.Error(), "no header") {
		t.Errorf("a time log is no document: %v", err)
	}
}

func TestEveryFormGivesTheSameOffers(t *testing.T) {
	var blank bytes.Buffer
	if err := sheet.Offers.WriteBlank(&blank, table.CSV); err != nil {
		t.Fatal(err)
	}
	tags, rows := strings.TrimPrefix(blank.String(), offerNames), creme+bread+peas
	clean := offerNames + tags + rows
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	in := func(e encoding.Encoding) string { return must(e.NewEncoder().String(clean)) }
	var reversed string
	for line := range strings.Lines(strings.ToUpper(offerNames) + rows) {
		cells := strings.Split(strings.TrimSpace(line), ",")
		slices.Reverse(cells)
		reversed += " " + strings.Join(cells, " , ") + ",Shelf\n"
	}
	book := excelize.NewFile()
	defer book.Close()
	for i, line := range strings.Split(strings.TrimSpace(clean), "\n") {
		var cells []any
		for cell := range strings.SplitSeq(line, ",") {
			cells = append(cells, cell)
		}
		if i == 2 {
			cells[7], cells[10], cells[12] = 36, time.Date(2026, 11, 25, 0, 0, 0, 0, time.UTC), 4.1
			cells[14] = time.Date(2026, 11, 20, 18, 0, 0, 0, time.UTC)
		}
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells); err != nil {
			t.Fatal(err)
		}
	}

	options := must(table.ParseOptions("", "Africa/Cairo", "", ""))
	want, _, err := documents(t, clean, options)
	if err != nil || strings.Count(want, `"kind":"Offer"`) != 2 || !strings.Contains(want, `"tempC":-19,"method":"logger","lineId":"2"`) ||
		!strings.Contains(want, `"name":"=1+1","kg":12.5,"storage":"ambient","allergens":[]}`) || !strings.Contains(want, `"storage":"frozen"}`) {
		t.Fatalf("%s (%v)", want, err)
	}
	for name, data := range map[string]string{
		"mark":       in(unicode.UTF8BOM),
		"UTF-16":     in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"1252":       in(charmap.Windows1252),
		"CRLF":       with("\n", "\r\n"),
		"semicolons": with(",", ";", "4.1", "4,1", "12.5", "12,5"),
		"tabs":       with(",", "\t"),
		"xlsx":       must(book.WriteToBuffer()).String(),
		"title":      "Surplus, week 47\n\n,,,\n" + clean + "\n,,,\n\n",
		"no tags":    offers,
		"only tags":  tags + rows,
		"reversed":   reversed,
		"words":      with("chilled", " Chilled ", "use_by", "Use by", ",36,", ",36 kg,", "4.1", "4.1 °C", "of-1", "OF-1"),
		"digits":     with(",36,", ",٣٦,", "4.1", "٤٫١", "2026-11-25", "٢٠٢٦-١١-٢٥"),
		"slashes":    with("2026-11-25", "25/11/2026"),
		"dots":       with("2026-11-25", "25.11.2026"),
		"month":      with("2026-11-25", "25 Nov 2026"),
		"no offset":  with(":00+02:00", "", "T18", " 18"),
	} {
		got, notes, err := documents(t, data, options)
		if got != want {
			t.Errorf("%s: %s (%v)", name, got, err)
		}
		if name == "reversed" && !strings.Contains(fmt.Sprint(notes), `"Shelf"`) {
			t.Errorf("no note names the extra column: %q", notes)
		}
	}
}

func TestProblemsNameTheirCells(t *testing.T) {
	for _, c := range []struct{ sheet, old, new, want string }{
		{offers, "2026-11-25", "05/11/2026", "row 2, column date (K2): \"05/11/2026\" could be"},
		{offers, "18:00:00+02:00", "18:00", "row 2, column available_from (O2)"},
		{offers, "Crème fraîche", "Crème\nfraîche", "row 2: this row has 7 cells"},
		{offers, "@ home", "at\nhome", "row 4: this row has 1 cells"},
		{offers, "Crème fraîche", "Crème, fraîche", "row 2: this row has 19 cells"},
		{offers, "Peas,8", "Peas,-8", "row 4, column kg (H4)"},
		{offers, "-19", "-190", "row 4, column temp_c (M4)"},
		{offers, "4.1", "9", "row 2, column temp_c (M2): safety.chilled_max"},
		{offers, "4.1,probe", "4.1,", "row 2, column temp_method"},
		{offers, "4.1,probe", "12,not measured", "row 2, column temp_method (N2): there is a temperature"},
		{offers, "use_by", "", "row 2, column date_kind"},
		{offers, "none", "none|milk", "row 3, column allergens"},
		{offers, "Cairo,,,Peas", "Giza,,,Peas", "row 4, column admin1 (D4): row 2 has the same id"},
		{offers, "of-2,org:cairo.shop", "of-2,The shop", "row 3, column donor_org"},
		{offers, "@ home", "call 01001234567", "row 3, column note (R3)"},
		{offers, "same_day,", "same_day,call 01001234567", "row 4, column note (R4)"},
		{offers, "21T08:00:00+02:00,,", "19T08:00:00+02:00,,", "row 3, column available_to"},
		{handovers, "1,0,,,9", "1,3,,,9", "row 4, column item_line (F4): row 3 has this line"},
		{handovers, "4,probe,driver", ",,driver", "row 2, column temp_c"},
		{distributions, "di-2", "di-1", "row 3, column distribution_id"},
		{distributions, "egp", "", "row 2, column currency"},
		{distributions, "egp", "pounds", "row 2, column currency"},
	} {
		if _, _, err := documents(t, strings.Replace(c.sheet, c.old, c.new, 1), table.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %q: %v, want %s", c.new, c.old, err, c.want)
		}
	}
}

func TestSmallCountsAreNotPrinted(t *testing.T) {
	got, _, err := documents(t, distributions, table.Options{})
	if !strings.Contains(got, `"people":{"total":100,"children":"<10"}`) || !strings.Contains(got, `{"amount":"1200.50","currency":"EGP"}`) {
		t.Errorf("%s (%v)", got, err)
	}
}

type program struct {
	*app.Rescue
	t *testing.T
}

func open(t *testing.T, now string) program {
	r := must(app.OpenRescue(t.Context(), app.RescueConfig{Data: t.TempDir(), Now: func() time.Time { return must(time.Parse(time.DateOnly, now)) }}))
	t.Cleanup(func() { r.Close() })
	return program{r, t}
}

func (p program) take(actor rescue.Actor, data string) (result *sheet.Result, err error) {
	f := must(sheet.Read("f", strings.NewReader(data), table.Options{}, nil))
	defer f.Close()
	err = p.Change(p.t.Context(), actor, func(d *rescue.Desk) (err error) { result, err = f.Import(d); return err })
	return result, err
}

func (p program) export(template *sheet.Template, format table.Format) string {
	var out bytes.Buffer
	if err := p.View(p.t.Context(), func(v *rescue.View) error { _, err := template.Export(&out, format, v, rescue.Query{}); return err }); err != nil {
		p.t.Fatal(err)
	}
	return out.String()
}

func TestLikelySlipsDrawAWarning(t *testing.T) {
	shelved := func(name string) string { return strings.Replace(bread, "=1+1", name, 1) }
	r := must(open(t, "2026-11-20").take(rescue.Operator, offerNames+shelved("UHT milk")+shelved("Milk")+creme+creme))
	if len(r.Warnings) != 2 || !strings.Contains(r.Warnings[0].Error(), `(I3): "Milk" is not safe`) || !strings.Contains(r.Warnings[1].Error(), "(G5): row 4 has the same item") {
		t.Errorf("the warnings are %v", r.Warnings)
	}
}

func TestAMistypedMemberDrawsOneWarning(t *testing.T) {
	p := open(t, "2026-11-20")
	if err := p.Change(t.Context(), rescue.Operator, func(d *rescue.Desk) error {
		_, err := d.PutOrganization(rescue.Organization{ID: "org:cairo.bakery"})
		return err
	}); err != nil {
		t.Fatal(err)
	}
	data := offerNames
	for i, donor := range []string{"bakery", "bakry", "bakry", "fishmonger"} {
		data += strings.Replace(bread, "of-2,org:cairo.shop", fmt.Sprintf("of-%d,org:cairo.%s", i, donor), 1)
	}
	r := must(p.take(rescue.Operator, data))
	if r.Added != 4 || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0].Error(), "(B3): org:cairo.bakry is not a member (did you mean org:cairo.bakery?)") {
		t.Errorf("%d were added, with the warnings %v", r.Added, r.Warnings)
	}
}

func TestExportsComeBack(t *testing.T) {
	first := open(t, "2026-12-01")
	for _, data := range []string{offers, handovers, distributions} {
		if r, err := first.take(rescue.Operator, data); err != nil || r.Added != 2 {
			t.Fatalf("%+v, %v", r, err)
		}
		if r, err := first.take(rescue.Operator, data); err != nil || r.Added != 0 || r.Repeated != 2 {
			t.Fatalf("the second time: %+v, %v", r, err)
		}
	}
	if got := first.export(sheet.Offers, table.CSV); !strings.Contains(got, ",'=1+1,") || !strings.Contains(got, ",'@ home,") || !strings.Contains(got, ",-19,") {
		t.Errorf("only text is to be guarded:\n%s", got)
	}
	for _, format := range []table.Format{table.CSV, table.XLSX} {
		second := open(t, "2026-12-01")
		for _, template := range sheet.Templates {
			data := first.export(template, format)
			if r, err := first.take(rescue.Operator, data); err != nil || r.Added != 0 {
				t.Errorf("%s as %s, into the same program: %+v, %v", template.Name, format, r, err)
			}
			if r, err := second.take(rescue.Operator, data); err != nil || r.Added != 2 {
				t.Errorf("%s as %s, into another: %+v, %v", template.Name, format, r, err)
			}
		}
		for _, template := range sheet.Templates {
			if got, want := second.export(template, table.CSV), first.export(template, table.CSV); got != want {
				t.Errorf("through %s:\n%s\nwant\n%s", format, got, want)
			}
		}
	}
}

func TestAllRowsOrNone(t *testing.T) {
	p := open(t, "2026-11-20")
	var many strings.Builder
	for i := range 600 {
		many.WriteString(strings.Replace(creme, "of-1", fmt.Sprint("of-n", i), 1))
	}
	_, err := p.take(rescue.Actor{Org: "org:cairo.shop"}, offerNames+strings.Replace(bread, "12.5", "lots", 1)+many.String()+strings.Replace(peas, "shop", "other", 1))
	problems, _ := errors.AsType[*table.Problems](err)
	if problems == nil || len(problems.List) != 2 || problems.List[0].Cell != "H2" || problems.List[1].Cell != "B603" {
		t.Fatalf("want the first and the last row: %v", err)
	}
	if got := p.export(sheet.Offers, table.CSV); strings.Contains(got, "of-n") {
		t.Errorf("some rows were kept")
	}
	if r, err := p.take(rescue.Operator, offerNames+many.String()); err != nil || r.Added != 600 || r.Expired != 0 {
		t.Fatalf("%+v, %v", r, err)
	}
	codes := map[string]bool{}
	if err := p.View(t.Context(), func(v *rescue.View) error {
		all, err := rescue.All[humanitarian.Offer](v, rescue.Query{States: []humanitarian.State{humanitarian.Offered}})
		for _, o := range all {
			codes[o.Code] = true
		}
		return err
	}); err != nil || len(codes) != 600 {
		t.Errorf("%d offers on the board have a code of their own (%v)", len(codes), err)
	}
	if _, err := p.take(rescue.Operator, offerNames+strings.NewReplacer("of-1", "of-n1", ",36,", ",37,").Replace(creme)); err == nil || !strings.Contains(err.Error(), "column offer_id (A2): a different offer") {
		t.Errorf("a changed row: %v", err)
	}
	if _, err := p.take(rescue.Operator, handovers); err == nil || !strings.Contains(err.Error(), "row 2, column offer_id") {
		t.Errorf("a handover without its offer: %v", err)
	}
}

// FuzzRead holds that a file is either refused with problems, or gives
// documents that can be written.
func FuzzRead(f *testing.F) {
	var book bytes.Buffer
	if err := table.Write(&book, table.XLSX, &sheet.Offers.Layout, slices.Values([][]string{strings.Split(creme, ",")})); err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{offers, handovers, distributions, book.String(), strings.NewReplacer(",", ";", "2026-11-25", "5 Nov 26", "T18", " 6").Replace(offers)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		_, _, err := documents(t, data, table.Options{Zone: time.UTC})
		if problems, ok := errors.AsType[*table.Problems](err); err != nil && (!ok || len(problems.List) == 0) {
			t.Fatalf("%T: %v", err, err)
		}
	})
}
