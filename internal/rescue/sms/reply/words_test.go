package reply

import (
	"regexp"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
)

// TestEveryPhraseIsOneSegment needs no last resort: codes, times, weights and
// findings arrive whole, at their widest.
func TestEveryPhraseIsOneSegment(t *testing.T) {
	rules := []string{"own." + strings.Repeat("x", 90)}
	for _, topic := range findingTopics {
		rules = append(rules, topic.part)
	}
	for _, p := range phrases {
		for _, language := range []string{"en", "ar"} {
			for _, rule := range rules {
				for _, words := range []string{"milk", strings.Repeat("long name ", 160), strings.Repeat("€", 99), strings.Repeat("جبن 🧀 ", 99)} {
					for _, command := range sms.Commands {
						f := Facts{Code: "A7K2C4D", Time: "25/11 08:00", Kg: 999999.999, Rejected: 999999.999, Meals: 1<<31 - 1, Finding: rule, Text: words}
						if strings.Contains(p.en, "{example}") {
							f.Example, f.Command = command.Example()+" "+words, command
						}
						if text := Say(p, f).fit(language); !sms.Fits(text) || strings.Contains(text, "{") {
							t.Fatalf("%q is not one segment", text)
						}
					}
				}
				if !strings.Contains(p.en, "{finding}") {
					break
				}
			}
		}
	}
}

func TestNothingIsLongerThanASegment(t *testing.T) {
	if text := Say(TooMuch, Facts{Code: strings.Repeat("A7", 16), Kg: 1e200}).In("ar"); !sms.Fits(text) {
		t.Errorf("%q is not one segment", text)
	}
}

func TestPhrasesAreComplete(t *testing.T) {
	for _, p := range phrases {
		if p != help && (sms.NeedsUCS2(fill(p, Facts{}, "en")) || LanguageOf(p.ar) != "ar") {
			t.Errorf("%q is not in its two languages", p.en)
		}
	}
	// A phone lays out a line by its first letter.
	startsLatin := regexp.MustCompile(`^\PL*[A-Za-z]`)
	for _, p := range phrases {
		if text := fill(p, Facts{Code: "A7K", Text: "milk"}, "ar"); p != help && startsLatin.MatchString(text) {
			t.Errorf("%q would be shown from left to right", text)
		}
	}
	for _, fault := range sms.Faults {
		if !strings.HasSuffix(Faults[fault].en, "{example}") || !strings.HasSuffix(Faults[fault].ar, "{example}") {
			t.Errorf("the fault %s has no example", fault)
		}
	}
	for _, state := range humanitarian.Offered.Values() {
		if Stands[state].en == "" {
			t.Errorf("the state %s has no words", state)
		}
	}
}

func TestHelpIsASCIIWithAnExampleOfEachCommand(t *testing.T) {
	shown := strings.Split(examples, "; ")
	if !regexp.MustCompile(`^[ -~]{1,159}$`).MatchString(examples) || len(shown) != len(sms.Commands) {
		t.Fatalf("the help is %q", examples)
	}
	for i, example := range shown {
		if m := sms.Parse(example); m.Mistake != nil || m.Findings("") != nil || !strings.HasPrefix(example, string(sms.Commands[i])) {
			t.Errorf("%q is no example of %s", example, sms.Commands[i])
		}
	}
}
