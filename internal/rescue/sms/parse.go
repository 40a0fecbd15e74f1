package sms

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Parse reads a message. Every text has a result.
func Parse(text string) Message {
	if len(text) > utf8.UTFMax*MaxLength || utf8.RuneCountInString(text) > MaxLength {
		return Message{Error: Usage, Mistake: &Mistake{TooLong, Help, Help.Example()}}
	}
	tokens := split(text)
	m, fault := parse(tokens)
	if fault != "" {
		command, example := mend(tokens)
		m.Mistake = &Mistake{fault, command, example}
	}
	return m
}

func parse(tokens []token) (m Message, fault Fault) {
	if len(tokens) == 0 {
		return Message{Error: Empty}, NoCommand
	}
	m = Message{OK: true, Command: Command(tokens[0].word)}
	switch rest := tokens[1:]; m.Command {
	case Help:
	case Offer:
		fault = m.readOffer(rest)
	case Farm:
		m.Command, m.Origin = Offer, humanitarian.FromFarm
		fault = m.readOffer(rest)
	case Claim:
		fault = m.readClaim(rest)
	case Hand:
		fault = m.readHand(rest)
	case Dist:
		fault = m.readDist(rest)
	case Menu:
		fault = m.readMenu(rest)
	case Cancel:
		if m.ID = at(rest, 0); len(rest) != 1 {
			fault = BadForm
		}
	default:
		return Message{Error: UnknownCommand}, NoCommand
	}
	switch {
	case fault == BadDay:
		return Message{Error: BadDate}, fault
	case fault != "":
		return Message{Error: Usage}, fault
	case m.Command == Offer && dropsDate(tokens, m.Item):
		return m, BadDay
	case m.Command == Offer && m.dropsReading(tokens):
		return m, BadTemperature
	case m.Command == Hand && m.dropsFigure(tokens):
		return m, BadForm
	}
	return m, ""
}

// dropsReading reports whether an offer's only temperature may be the 9 of
// "MILK C 9", which the grammar takes for part of the food's name.
func (m *Message) dropsReading(tokens []token) bool {
	i := slices.IndexFunc(tokens, func(t token) bool { return storages[t.word] != "" })
	after := at(tokens, i+1)
	return m.TempC == nil && m.Storage != humanitarian.Ambient && bareNumber.MatchString(after) && !strings.HasPrefix(m.Item, after+" ")
}

// dropsFigure reports whether a handover has more numbers than weights, as in
// "30 6 PACK T4". Without a reading it is asked for again in any case.
func (m *Message) dropsFigure(tokens []token) bool {
	spare := -1
	if m.KgRejected != nil {
		spare--
	}
	for _, t := range tokens[2:] {
		if n := amount(t.word); n != "" && len(n) <= len("1000000") { // a phone number is no weight
			spare++
		}
	}
	return m.TempC != nil && spare > 0
}

var storages = map[string]humanitarian.Storage{
	"A": humanitarian.Ambient, "C": humanitarian.Chilled, "F": humanitarian.Frozen, "H": humanitarian.HotHeld,
}

func (m *Message) readOffer(tokens []token) (fault Fault) {
	kg, tokens, ok := weight(tokens)
	if !ok {
		return BadWeight
	}
	m.Kg = kg
	var (
		item []string
		// In "MILK 9 C" the letter may be a unit, and the number the only reading.
		spacedReading bool
	)
	for i, t := range tokens {
		c, isReading := temperature(t.word)
		prefix, day, isMark := mark(t.word)
		afterNumber := t.word == "C" && bareNumber.MatchString(at(tokens, i-1))
		switch {
		case isMark && !day.exists() && len(tokens) > 1:
			return BadDay
		case isMark && prefix == "HV":
			m.Harvested = day
		case isMark:
			m.DateMark = &DateMark{markKinds[prefix], day}
		case garbledReading(tokens[i:]), isReading && m.TempC != nil, afterNumber && m.Storage != "":
			fault = BadTemperature
		case isReading:
			m.TempC, m.Readings = &c, []float64{c}
		case storages[t.word] != "" && m.Storage == "":
			m.Storage, spacedReading = storages[t.word], afterNumber
		default:
			item = append(item, t.text)
		}
	}
	m.Item = strings.Join(item, " ")
	m.FoodClasses = classesOf(m.Item)
	switch {
	case fault != "", spacedReading && m.TempC == nil:
		return BadTemperature
	case item == nil:
		return NoItem
	case m.Storage == "":
		return NoStorage
	}
	return ""
}

func (m *Message) readClaim(tokens []token) Fault {
	if len(tokens) < 2 {
		return BadForm
	}
	m.Offer, tokens = tokens[0].word, tokens[1:]
	if m.All = len(tokens) == 1 && tokens[0].word == "ALL"; m.All {
		return ""
	}
	kg, rest, ok := weight(tokens)
	if !ok {
		kg, ok = number(tokens[0].word)
		rest = tokens[1:]
	}
	if m.Kg = kg; !ok || len(rest) > 0 {
		return BadForm
	}
	return ""
}

// reasons are the words for why food is turned away.
var reasons = map[string]humanitarian.Reason{
	"TEMP": humanitarian.TempOutOfRange, "DATE": humanitarian.PastUseBy, "PACK": humanitarian.PackagingDamaged,
	"ALLERG": humanitarian.AllergenUnlabelled, "QTY": humanitarian.QuantityMismatch, "PEST": humanitarian.Contaminated,
	"SPACE": humanitarian.NoCapacity, "TRANSPORT": humanitarian.NoTransport, "LATE": humanitarian.ArrivedLate,
}

func (m *Message) readHand(tokens []token) Fault {
	var ok bool
	if m.KgAccepted, ok = number(at(tokens, 1)); !ok {
		return BadForm
	}
	m.Offer = tokens[0].word
	for i := 2; i < len(tokens); i++ {
		word := tokens[i].word
		c, isReading := temperature(word)
		switch {
		case word == "REJ" && m.KgRejected == nil:
			if m.KgRejected, ok = number(at(tokens, i+1)); !ok {
				return NoReason
			}
			if i += 2; at(tokens, i) == "KG" {
				i++
			}
			m.ReasonCode = at(tokens, i)
			if m.ReasonCode == "" || temperatureLook.MatchString(m.ReasonCode) {
				return NoReason
			}
			if m.Reason = reasons[m.ReasonCode]; m.Reason == "" {
				m.Reason = humanitarian.OtherReason
			}
		case strings.HasPrefix(word, "REJ"): // a second one, REJ6 or REJECTED: its weight would be lost
			return NoReason
		case garbledReading(tokens[i:]), word == "C" && i > 2 && bareNumber.MatchString(at(tokens, i-1)):
			return BadTemperature
		case isReading:
			m.TempC, m.Readings = &c, append(m.Readings, c)
		}
	}
	return ""
}

func (m *Message) readDist(tokens []token) Fault {
	meals, mealsOK := integer(at(tokens, 0))
	people, peopleOK := integer(at(tokens, 2))
	if !mealsOK || !peopleOK || at(tokens, 1) != "MEALS" || at(tokens, 3) != "PEOPLE" {
		return BadForm
	}
	kg, rest, ok := weight(tokens[4:])
	if !ok || len(rest) > 0 {
		return BadForm
	}
	m.Meals, m.People, m.Kg = meals, people, kg
	return ""
}

var nutrientWords = []string{"KCAL", "SODIUM", "FV", "PROTEIN"}

func (m *Message) readMenu(tokens []token) Fault {
	if len(tokens) < 2 {
		return BadForm
	}
	n := new(humanitarian.Nutrients)
	m.Distribution, m.PerMeal = tokens[0].word, n
	figures := []**float64{&n.EnergyKcal, &n.SodiumMg, &n.FruitVegG, &n.ProteinG}
	for _, t := range tokens[1:] {
		i := slices.IndexFunc(nutrientWords, func(name string) bool { return strings.HasPrefix(t.word, name) })
		if i < 0 {
			return BadForm
		}
		var ok bool
		if *figures[i], ok = number(t.word[len(nutrientWords[i]):]); !ok {
			return BadForm
		}
	}
	return ""
}
