package personal

import "testing"

func TestFind(t *testing.T) {
	for want, texts := range map[string][]string{
		"an email address":       {"mail a.b+c@home.example", "ａ＠home.example", "a\u200b@home.example", "a [at] home.example"},
		"a phone or card number": {"call +20 100 555 0199", "(555) 010-0199", "0100 555 01 99", "555.010.0199", "٠١٠٠٥٥٥٠١٩٩", "4111 1111 1111 1111", "010.0555.0199", "0100/555/0199", "0100–555–0199", "०१००५५५०१९९"},
		"an account":             {"household:h-42", "did:web:home.example", "ask @somebody", "customer no. 4471"},
		"a network address":      {"from 192.0.2.7", "00:00:5e:00:53:af"},
		"a place":                {"30.04442, 31.23571"},
		"a time of day":          {"at 19:32 the oil smoked", "2026-10-01T19:32:00Z", "about 7.30pm", "الساعة ٧:٣٠"},
		"a street address":       {"12 Example Street", "apt 4", "١٢ شارع المثال"},
		"a name":                 {"Mrs. Example was burnt", "my name is so-and-so", "My daughter Example touched it", "اسمي فلان"},
		"": {
			"Oil reached 201 °C after 12:30 of frying; readings were 180 190 205 210.",
			"Firmware 2.10.3.7 on 2026-10-01, report 2026-10-01-0042, at 1013.25 hPa and 2000 W.",
			"sha256:2ea6fab93cc673fc6784f9bc9fe401d2387bb7779dc537df97286b73807c8841",
			"Open 09.00/12.00/15.00 on 01.11.2026–05.11.2026",
			"550e8400-e29b-41d4-a716-446655440000",
			"My daughter touched the pan. It had simmered 20 min @180C in a 1:2 mix, 5 pieces a lane.",
			"ارتفعت حرارة الزيت إلى ٢٠١ درجة",
		},
	} {
		for _, text := range texts {
			if got := Find(text); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestFindInSaysWhereAndNeverRepeatsIt(t *testing.T) {
	type object = map[string]any
	for want, value := range map[string]any{
		"/notes/1": object{"id": "inc-17900000001", "notes": []any{"none", "a@home.example"}},
		"/x/…":     object{"x": object{"a@home.example": 1.0}},
		"/id":      object{"id": "inc-2026-09-28T19:42:07Z"},
	} {
		if pointer, what := FindIn(value); pointer != want || what == "" {
			t.Errorf("got %q at %q, want something at %q", what, pointer, want)
		}
	}
}
