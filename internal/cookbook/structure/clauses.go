package structure

import (
	"slices"
	"strings"
)

// A clause is a verb and the words that go with it.
type clause struct {
	// verb is empty if none was recognised. It stands at tokens[at].
	verb   string
	at     int
	tokens []token
	// leftOut is why the clause is not to be acted on.
	leftOut Kind
	// adds is set if it has taken in a clause that puts food into something.
	adds bool
}

var (
	joiners   = words("and then but or ثم أو لكن")
	sequels   = words("then ثم")
	choices   = words("or أو")
	adverbs   = words("then now next first finally meanwhile just also please to")
	until     = words("until till til when حتى إلى-أن لحين")
	negations = words("do-not don-t dont never avoid without not-to careful-not must-not should-not لا دون بدون عدم تجنب تجنبي احذر احذري")
	// A sentence that starts with a condition is optional as a whole.
	conditions = words("if optional optionally alternatively you-can you-may you-could or note to-store store leftovers يمكن يمكنك إذا اختياري ملاحظة")
	whims      = words("optional optionally if-you if-desired if-liked if-using if-needed if-necessary if-wanted you-can يمكن يمكنك اختياري إذا-رغبت إذا-لزم إن-رغبت")
	// openers start words that lead up to a verb: "In a large bowl, …".
	openers = words("in on into to for with using once when after while as at over off from meanwhile then now next first finally step " +
		"في على عند عندما بعد ثم أثناء بينما الآن أخيرا أولا لعمل لتحضير")
	objects     = words("the it them")
	linkers     = words("in on into onto over under with to from for through around across along up down off out all half both of at by until when once while as after before")
	adjusting   = words("down up off")
	determiners = words("the a an it them in with together each all everything for until well")
)

// clauses splits a sentence at its verbs. A word that may be a food, as in "add
// the sugar and cream", is a verb only if it is used like one.
func clauses(sentence []token, isFood func([]token) bool) []clause {
	if len(sentence) == 1 && sentence[0].word[0] <= '9' { // the step's number
		return nil
	}
	if conditions.starts(sentence) {
		return []clause{{tokens: sentence, leftOut: Optional}}
	}
	var all []clause
	open := func(c clause) { all = append(all, c) }
	mayBeVerb, describing := true, false
	for i, t := range sentence {
		rest := sentence[i:]
		joined := strings.HasPrefix(t.word, "و")
		var last clause
		if all != nil {
			last = all[len(all)-1]
		}
		if t.afterPause || sequels.starts(rest) {
			describing = false
		}
		verb := ""
		// The first verb may come after words that set the scene, with no comma.
		leading := len(all) == 1 && last.verb == "" && last.leftOut == "" && !describing &&
			(t.word[0] >= 0x80 || openers.starts(sentence) && (ovenware.in(before(sentence, i, 1)) || placeIn(before(sentence, i, 1)) != ""))
		if mayBeVerb || t.afterPause || joined || leading {
			verb = verbAt(rest)
		}
		noun := i > 0 && isFood(rest) && !determiners.starts(rest[1:]) || isFood(rest[min(1, len(rest)):]) && t.word == "brown" && i > 0
		if noun || describing && cueIn(rest[:1]) != "" || last.leftOut == Negated && !t.afterPause && !sequels.in(last.tokens) {
			verb = ""
		}
		switch {
		case negations.starts(rest) && last.leftOut != Negated:
			open(clause{leftOut: Negated})
		case verb != "" && choices.in(before(sentence, i, 1)):
			open(clause{leftOut: Optional})
		case verb != "":
			open(clause{verb: verb})
		case all == nil, last.leftOut == Negated && (t.afterPause || until.starts(rest)):
			open(clause{})
		case sequels.in(before(sentence, i, 1)) && !isFood(rest) && !openers.starts(rest) && !determiners.starts(rest) && !isAdverb(rest):
			open(clause{})
		case mayBeVerb && !describing && last.verb != "" && objects.starts(rest[1:]) && !isFood(rest) && !isAdverb(rest) && !joiners.starts(rest) && !linkers.starts(rest):
			open(clause{}) // it has an object, so it is a verb that we do not know
		}
		all[len(all)-1].tokens = append(all[len(all)-1].tokens, t)
		mayBeVerb = joiners.starts(rest) || (mayBeVerb || t.afterPause) && isAdverb(rest)
		describing = describing || until.starts(rest)
	}
	for i := 0; i < len(all); i++ {
		if all[i].leftOut == "" && whims.in(all[i].tokens) {
			all = setWhimApart(all, i)
		}
	}
	return gather(all)
}

func isAdverb(tokens []token) bool {
	return adverbs.starts(tokens) || strings.HasSuffix(tokens[0].word, "ly")
}

// setWhimApart leaves out a clause, or only its end where that stands apart:
// "bake for 20 minutes, longer if needed" is still to be baked.
func setWhimApart(all []clause, i int) []clause {
	tokens := all[i].tokens
	from := whims.index(tokens) - 1
	for from > 0 && !tokens[from].afterPause {
		from--
	}
	if all[i].verb == "serve" {
		from = max(from, 1)
	}
	if from <= 0 || from >= len(tokens) {
		all[i].leftOut = Optional
		return all
	}
	all[i].tokens = tokens[:from]
	return slices.Insert(all, i+1, clause{tokens: tokens[from:], leftOut: Optional})
}

func cooks(verb string) bool {
	return verb == verbCook || verb == verbBrown || (&Action{Op: opPrefix + verb}).Heats()
}

// gather joins the clauses that are one action: "add the onion, cover and cook".
func gather(all []clause) (gathered []clause) {
	var waiting *clause
	for i := range all {
		c := all[i]
		c.settleVerb()
		if c.leftOut != "" {
			gathered = append(gathered, c)
			continue
		}
		if waiting != nil {
			c.at, c.tokens = len(waiting.tokens), slices.Concat(waiting.tokens, c.tokens)
			c.adds = waiting.adds || slices.Contains([]string{verbAdd, verbPut, verbStir}, waiting.verb)
			if waiting = nil; c.adds && c.verb == verbTend {
				c.verb = verbAdd
			}
		}
		if next := slices.IndexFunc(all[i+1:], func(c clause) bool { return c.leftOut == "" }); next >= 0 && c.leadsTo(all[i+1+next]) {
			waiting = &c
			continue
		}
		gathered = append(gathered, c)
	}
	return gathered
}

func (c *clause) leadsTo(next clause) bool {
	next.settleVerb()
	switch {
	case next.verb == "" || c.verb != "" && (until.in(c.tokens) || timed(c.tokens)):
		return false
	case c.verb == "":
		return openers.starts(c.tokens) || isAdverb(c.tokens) || len(c.tokens) <= 2 && c.tokens[0].word[0] <= '9'
	case c.verb == verbTend:
		return true
	case c.verb == verbAdd, c.verb == verbPut, c.verb == verbStir:
		return cooks(next.verb) || slices.Contains([]string{verbTend, verbStir, verbLeave, "mix", "whisk", "blend", "knead", "marinate", "soak"}, next.verb)
	}
	return false
}

var units = words("second sec minute min hour hr overnight ثانية ثوان ثواني دقيقة دقيقتين دقائق ساعة ساعتين")

func timed(tokens []token) bool { return units.in(tokens) }

// settleVerb reads the verb again in the light of its own clause.
func (c *clause) settleVerb() {
	own := c.tokens
	if at := until.index(own); at > 0 {
		own = own[:at]
	}
	place := placeIn(own)
	switch c.verb {
	case verbLeave, verbBring:
		verb := firstSense(leftTo, c.tokens)
		switch {
		case place == Oven:
			c.verb = "bake"
		case verb == "boil" && firstSense(heatLevels, own) == "low":
			c.verb = "simmer"
		case verb != "":
			c.verb = verb
		case c.verb == verbBring:
			c.verb = "mix"
		}
	case "reduce":
		if theHeat.in(own[:min(len(own), 3)]) || place == Oven || firstSense(heatLevels, own) != "" {
			c.verb = verbTend
		}
	case verbTend:
		if first := own[0].word; place == Oven && (first == "set" || first == "turn") && !adjusting.in(own) {
			c.verb = "heat"
		}
	case verbPut, verbAdd:
		switch cold := firstSense(coldPlaces, own); {
		case cold != "":
			c.verb = cold
		case place == Oven && (timed(c.tokens) || until.in(c.tokens)):
			c.verb = "bake"
		case place == Grill && (timed(c.tokens) || until.in(c.tokens)):
			c.verb = "grill"
		case tableware.in(own):
			c.verb = "plate"
		}
	}
}

func placeIn(tokens []token) Place {
	if dutchOven.in(tokens) {
		return Pot
	}
	return firstSense(places, tokens)
}
