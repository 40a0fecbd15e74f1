package pantry

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
)

func TestJudgeProse(t *testing.T) {
	for _, tc := range []struct {
		prose, lot string
		want       lotVerdict
	}{
		{"Lot 1234", "1234", lotListed},
		{"Lot 1234", "12", lotOther},
		{"Lot 12", "1234", lotOther},
		{"Lots 12 34", "1234", lotOther},
		{"Lot 1234", "", lotUnsure},
		{"LOT#: ab-1234, AB-1235.", "Lot AB 1235", lotListed},
		{"Lot1234", "١٢٣٤", lotListed},
		{"Lot AB 1234", "ab1234", lotListed},
		{"Lot 1234, 12 oz, Best By 12/12/2026 or March 12, 2027, Plant 12", "12", lotOther},
		{"UPC 0 12345 67890 5 Lot 77", "12345", lotOther},
		{"Lot 123 Exp 1/2/26, 456 Exp 2/2/26", "456", lotListed},
		{"Lot codes 1274425 through 2140425", "1301425", lotListed},
		{"Lot codes 1274425 – 2140425", "2140426", lotOther},
		{"Lots 998 to 1005", "1001", lotListed},
		{"Lots 1000 to 1300", "12", lotOther},
		{"Lots A100 to 250", "A200", lotUnsure},
		{"Lots 1001-1005", "1003", lotUnsure},
		{"Lot 24117", "24117 08:15", lotUnsure},
		{"Lots beginning with 24A", "24A77", lotUnsure},
		{"Best by 03/12/2026", "L55", lotUnsure},
		{"Best by 03/12/2026", "03/12/2026", lotListed},
		{"None", "L55", lotUnsure},
		{"All lots", "", lotAny},
		{"All lot codes are being recalled.", "7", lotAny},
		{"All lots with a best by date before 05/01/2026", "7", lotUnsure},
	} {
		if got := (&recall{Notice: Notice{Source: fromFDA, Codes: tc.prose}}).judge(tc.lot, ""); got != tc.want {
			t.Errorf("%q in %q: got %d, want %d", tc.lot, tc.prose, got, tc.want)
		}
	}
}

func TestBarcodesIn(t *testing.T) {
	for text, want := range map[string]string{
		"16 oz UPC 0 12345 67890 5":                  "12345678905",
		"UPC: 0-12345-67890-5 12 jars a case":        "12345678905",
		"UPCs 012345678905 036000291452":             "12345678905 36000291452",
		"UPC #12345-67890":                           "1234567890",
		"tub, 4006381333931, keep cold":              "4006381333931",
		"UPC 96385074":                               "96385074",
		"call 800-555-0100, lot 012345678905":        "",
		"packed 2026-03-01 - 2026-03-09, Anytown CA": "",
	} {
		if got, _ := barcodesIn(text); strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// fdaFeed is made up, in the shape that openFDA publishes.
const fdaFeed = `{"meta": {"last_updated": "2026-03-04", "results": {"skip": 0, "limit": 4, "total": 4}}, "results": [
 {"status": "Ongoing", "classification": "Class I", "openfda": {}, "product_type": "Food", "event_id": "90001", "recall_number": "F-0101-2026",
  "recalling_firm": "Nutley Foods, Inc.", "reason_for_recall": "Potential Salmonella contamination.",
  "product_description": "Nutley Creamy Peanut Butter, 16 oz plastic jar, UPC 0 12345-67890 5. Ingredients: peanuts, sugar, salt",
  "code_info": "Lot codes: 1234, 55501; Best By 03/12/2027", "more_code_info": "Lot 77123"},
 {"status": "Terminated", "product_type": "Food", "recall_number": "F-0007-2015", "recalling_firm": "Old Mill",
  "product_description": "Old Mill flour and cornstarch, 5 lb", "code_info": "Lot 15001"},
 {"status": "Ongoing", "product_type": "Food", "recall_number": "", "event_id": "90002", "recalling_firm": "Sunny Farm",
  "product_description": "Baby spinach, UPC 36000 29145", "code_info": "All lots", "more_code_info": null},
 {"product_type": "Drugs", "recall_number": "D-1", "product_description": "Tablets"}]}`

func TestRecallsMatchByProductAndLot(t *testing.T) {
	k := newKitchen(t)
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	file, _ := archive.Create("food-enforcement-0001-of-0001.json")
	_, _ = file.Write([]byte("\ufeff" + fdaFeed))
	k.must(archive.Close())
	for _, data := range [][]byte{[]byte(fdaFeed), zipped.Bytes()} {
		report, err := k.AddRecalls(t.Context(), data)
		if err != nil || report.Read != 3 || report.Skipped != 1 || k.Overview().RecallsHeld != 3 {
			t.Fatalf("%+v, %v", report, err)
		}
	}
	k.reopen()
	for _, tc := range []struct{ name, brand, gtin, lot, want string }{
		{"peanut butter", "", "012345678905", "1234", "recalled"},
		{"زبدة فول سوداني", "", "0012345678905", "77123", "recalled"},
		{"peanut butter", "", "012345678905", "", "check_lot"},
		{"peanut butter", "", "012345678905", "12", ""},
		{"peanut butter", "nutley", "", "1234", "recalled"},
		{"peanut butter", "Nutley", "", "", "check_lot"},
		{"peanut butter", "Nutley", "4006381333931", "1234", "check_lot"},
		{"peanut butter", "Nutley", "4006381333931", "", ""},
		{"peanut butter", "Other", "", "1234", ""},
		{"peanut butter", "", "", "55501", "recalled"},
		{"peanut butter", "", "", "", "similar_recalled"},
		{"sugar", "Nutley", "", "", ""},
		{"flour", "Old Mill", "", "15001", "recalled"},
		{"flour", "Old Mill", "", "", ""},
		{"نشا", "Old Mill", "", "15001", "recalled"},
		{"spinach", "", "036000291452", "", "recalled"},
	} {
		id := k.add(tc.name, 100, "g", Change{Brand: &tc.brand, GTIN: &tc.gtin, Lot: &tc.lot})
		usable := slices.ContainsFunc(k.Stock().Usable(k.now), func(i Item) bool { return i.ID == id })
		if got := k.flags(id); got != tc.want || usable != (got == "" || got == "similar_recalled") {
			t.Errorf("%+v: got %q, usable %v", tc, got, usable)
		}
	}

	unsure := k.add("peanut butter", 1, "pcs", Change{Brand: new("Nutley")})
	k.change(unsure, Change{NotRecalled: "F-0101-2026"})
	k.wantFlags(unsure, "")
	k.change(unsure, Change{Lot: new("1234")})
	k.wantFlags(unsure, "recalled")
	k.must(k.ForgetRecalls(t.Context()))
	k.wantFlags(unsure, "")
}

func TestASignedRecallNamesProductsAndLots(t *testing.T) {
	k := newKitchen(t)
	listed, other := k.add("tahini", 1, "pcs", Change{GTIN: new("012345678905"), Lot: new("a-12")}), k.add("tahini", 1, "pcs", Change{GTIN: new("012345678905"), Lot: new("A123")})
	unknown, every := k.add("tahini", 1, "pcs", Change{GTIN: new("012345678905")}), k.add("dates", 1, "pcs", Change{GTIN: new("96385074")})
	k.signed = append(k.signed, document.Raw(`{"id": "recall-1", "targets": [{"ref": "soup"}, {"ref": "cw:gtin:00012345678905"}, {"ref": "cw:gtin:96385074"}],
		"x-hub-lots": {"cw:gtin:00012345678905": ["A12"]}}`))
	for id, want := range map[string]string{listed: "recalled", other: "", unknown: "check_lot", every: "recalled"} {
		k.wantFlags(id, want)
	}
}

func TestWhatIsNoFeedIsRefused(t *testing.T) {
	k := newKitchen(t)
	for file, want := range map[string]string{
		fdaFeed[:400]:                       "line 4",
		`{"error": {"code": "NOT_FOUND"}}`:  "neither",
		`[1]`:                               "/0",
		`{"results": [{"code_info": 12}]}`:  "/results/0/code_info",
		`{"results": [{"term": "milk"}]}`:   "food/enforcement",
		`{"kind": "Recall", "targets": []}`: "no target",
		"PK\x03\x04":                        "zip",
	} {
		if _, err := k.AddRecalls(t.Context(), []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", file, err, want)
		}
	}
}

func BenchmarkAWholeFeed(b *testing.B) {
	var feed bytes.Buffer
	for n := range 30_000 {
		fmt.Fprintf(&feed, `,{"recall_number": "F-%d", "recalling_firm": "Firm%d", "product_description": "Peanut butter, UPC 0 %05d 67890 5, %s", "code_info": %q}`,
			n, n%4000, n, strings.Repeat("packed in a jar with a label ", 8), "Lots "+strings.Repeat(fmt.Sprint(100000+n, ", "), 60))
	}
	file := []byte(`{"results": [` + feed.String()[1:] + `]}`)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		k := newKitchen(b)
		k.add("peanut butter", 1, "pcs", Change{Lot: new("100777")})
		if report, err := k.AddRecalls(b.Context(), file); err != nil || len(report.Affected) != 1 {
			b.Fatal(report.Read, err)
		}
	}
}
