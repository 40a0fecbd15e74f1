package pantry

import (
	"fmt"
	"testing"
	"time"
)

// The notices are made up, and model-written in the ways that real ones read.
func TestUntidyNotices(t *testing.T) {
	type pack struct{ name, brand, gtin, lot, expires, want string }
	k := newKitchen(t)
	for _, tc := range []struct {
		firm, product, codes string
		packs                []pack
	}{
		{
			"The J.M. Nutley Company", "JIFFO 16 OUNCE CREAMY PEANUT BUTTER, UPC 3600029145", "Lot code numbers 1274425 - 2140425, with the first seven digits ending in 425",
			[]pack{
				{"peanut butter", "Jiffo", "036000291452", "1301425", "", "recalled"},
				{"peanut butter", "Jiffo", "", "1301425 08:15", "", "check_lot"},
				{"peanut butter", "", "", "", "", "similar_recalled"},
				{"butter", "", "", "", "", ""},
				{"peanut butter", "Skipper", "", "", "", ""},
			},
		},
		{
			"Valley Greens LLC", "Fresh Valley Baby Spinach 5 oz. clamshell UPC 0-12345-67890-5; Fresh Valley Spring Mix 5 oz UPC 0 36000 29145 2", "Best if Used By: 03/14/26, 03/15/26",
			[]pack{
				{"spinach", "", "012345678905", "", "2026-03-14", "recalled"},
				{"spinach", "", "012345678905", "", "2026-03-20", "check_lot"},
				{"salad", "", "036000291452", "K77", "", "check_lot"},
				{"سبانخ", "", "", "", "", "similar_recalled"},
				{"spinach", "Fresh Valley", "4006381333931", "", "", ""},
			},
		},
		{
			"Hill Dairy", "Hill's Whole Milk, 1 gallon, UPC 012345678905", "Lot 4471 and Best By dates MAR 18 2026 through MAR 25 2026 of any other line",
			[]pack{{"milk", "Hills", "", "4471", "", "recalled"}, {"milk", "Hill’s", "", "4471", "", "recalled"}},
		},
		{
			"Oak Mills", "Oak Mills All Purpose Flour 5 lb bag. Sesame Tahini 16oz jar", "Flour: Lot #s 23A114, 23A115 & 23A116.Tahini: Lot#T-0923/T-0924",
			[]pack{
				{"flour", "Oak Mills", "", "23A115", "", "recalled"},
				{"flour", "Oak Mills", "", "23A116", "", "recalled"},
				{"flour", "Oak Mills", "", "23A117", "", ""},
				{"flour", "Oak Mill", "", "23a114", "", "recalled"},
				{"flour", "Oak Mills", "", "23A1l5", "", "check_lot"},
				{"tahini", "Oak Mills", "", "T-0924", "", "recalled"},
				{"tahini", "Oak Mills", "", "T0923", "", "recalled"},
				{"flour", "", "", "23A117", "", ""},
			},
		},
		{
			"Rose Farms", "Large Grade A shell eggs, 12 count carton, sold as Sunups, Coburn and Food Tiger brands", "Plant number P-1065, Julian date range of 011 through 102",
			[]pack{
				{"eggs", "Coburn", "", "P-1065 050", "", "check_lot"},
				{"eggs", "Coburn", "", "050", "", "recalled"},
				{"eggs", "", "", "", "", "similar_recalled"},
			},
		},
		{
			"Sweet Co", "Milk chocolate bar with almonds and sea salt, 3 oz. Contains milk, soy. UPC 012345678905", "Lots: 0012345, 0012346",
			[]pack{
				{"chocolate", "", "012345678905", "12345", "", "check_lot"},
				{"chocolate", "", "012345678905", "L0012345", "", "check_lot"},
				{"milk", "", "", "", "", ""},
				{"salt", "", "", "", "", ""},
				{"almonds", "", "", "", "", ""},
			},
		},
		{
			"Bean Co", "Bean Co chickpeas 15 oz can UPC 012345678905", "All lots except 7781 and 7782",
			[]pack{{"chickpeas", "", "012345678905", "7781", "", "check_lot"}, {"chickpeas", "", "012345678905", "9000", "", "check_lot"}},
		},
		{
			"Bean Co", "Bean Co lentils 1 lb UPC 012345678905", "Lot 5501. Lot 5502 is not affected by this recall.",
			[]pack{{"lentils", "", "012345678905", "5502", "", "check_lot"}},
		},
		{
			"Bean Co", "Bean Co rice 2 lb UPC 012345678905", "Best By 12 2026; product distributed 2025",
			[]pack{{"rice", "", "012345678905", "R8841", "", "check_lot"}},
		},
		{
			"Bean Co", "Bean Co rice 2 lb UPC 012345678905", "Sell by 031426 and 031526",
			[]pack{{"rice", "", "012345678905", "R8841", "", "check_lot"}},
		},
		{
			"Bean Co", "Bean Co oats UPC 012345678905", "Item # 44012, 44013; no lot codes on the package",
			[]pack{{"oats", "", "012345678905", "R8841", "", "check_lot"}},
		},
		{
			"Bean Co", "Bean Co oats UPC 012345678905", "Lot codes 24101-24109, 24200 thru 24210, 24300-05",
			[]pack{
				{"oats", "", "012345678905", "24105", "", "check_lot"},
				{"oats", "", "012345678905", "24205", "", "recalled"},
				{"oats", "", "012345678905", "24303", "", "check_lot"},
				{"oats", "", "012345678905", "24150", "", ""},
				{"oats", "", "012345678905", "24205A", "", "check_lot"},
			},
		},
		{
			"Bean Co", "Bean Co oats UPC 012345678905", "Lots 1001 - 1009 - 2001; LOT L2301 to L2309; A1,A2,B7",
			[]pack{{"oats", "", "012345678905", "2305", "", "check_lot"}, {"oats", "", "012345678905", "B7", "", "recalled"}, {"oats", "", "012345678905", "B8", "", ""}},
		},
		{
			"Trader Moe's", "Trader Moe's Organic Basil 2.5oz", "All lots within expiry",
			[]pack{{"fresh basil", "Trader Moes", "", "", "", "check_lot"}, {"basil leaves", "trader moe's", "", "", "", "check_lot"}},
		},
		{
			"Acme", "Acme Shredded Cheddar 8 oz UPC 012345678905, Acme Shredded Mozzarella 8 oz, and other sizes", "Lot 88123",
			[]pack{{"mozzarella", "Acme", "036000291452", "88123", "", "check_lot"}, {"cheddar cheese", "Acme", "", "88123", "", "check_lot"}},
		},
		{
			"Bean Co", "Bean Co oats UPC 0\u00a012345\u201167890  5", "Lots\t5001\u00a0\u2014\n5009",
			[]pack{{"oats", "", "012345678905", "5004", "", "recalled"}},
		},
		{
			"Onion Bros", "Yellow onions, 3 lb mesh bag", "No codes",
			[]pack{{"onions", "", "", "", "", "similar_recalled"}, {"onions", "", "", "77", "", "similar_recalled"}},
		},
	} {
		_, err := k.AddRecalls(t.Context(), fmt.Appendf(nil, `{"results": [{"recall_number": "F-1-2026", "status": "Ongoing", "report_date": "%s", "recalling_firm": %q, "product_description": %q, "code_info": %q}]}`,
			k.now.Format("20060102"), tc.firm, tc.product, tc.codes))
		k.must(err)
		for _, p := range tc.packs {
			id := k.add(p.name, 100, "g", Change{Brand: &p.brand, GTIN: &p.gtin, Lot: &p.lot, Expires: new(Date(p.expires))})
			if got := k.flags(id); got != p.want {
				t.Errorf("%q: %q: got %q", tc.codes, p, got)
			}
		}
	}
}

func TestANameAloneWarnsOfALateRecallAndHoldsNothingBack(t *testing.T) {
	const result = `{"recall_number": "F-1", "status": "Ongoing", "report_date": "20260301", "product_description": "Hill Dairy whole milk, 1 gal"}`
	for _, file := range []string{result, " [" + result + "]"} {
		k := newKitchen(t)
		milk := k.add("milk", 1, "l", Change{})
		if report, err := k.AddRecalls(t.Context(), []byte(file)); err != nil || len(report.Affected) != 1 {
			t.Fatalf("%+v, %v", report, err)
		}
		k.wantFlags(milk, "similar_recalled")
		if len(k.Stock().Usable(k.now)) != 1 {
			t.Error("a name alone has taken the milk out of use")
		}
		k.wait(similarDays * 24 * time.Hour)
		k.wantFlags(milk, "")
	}
}
