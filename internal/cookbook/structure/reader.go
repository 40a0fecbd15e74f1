package structure

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

// A reader goes through the written steps as a cook would, keeping track of what
// is on the worktop.
type reader struct {
	draft   *Draft
	larder  larder
	worktop worktop
	// focus is what the last clause made: the "it" or "them" of the next.
	focus []*lot
	// preheated has the actions that warmed an oven or a grill that is still empty.
	preheated map[Place]string
	heaterC   map[Place]*float64
	// waterOn is set while a pot of water that the recipe does not list is boiling.
	waterOn bool
	served  bool

	step *Step
	// starts has the offset in the step's text of each of its actions.
	starts []int
}

func newReader(r *recipe.Recipe, d *Draft) *reader {
	return &reader{draft: d, larder: larderOf(r), preheated: map[Place]string{}, heaterC: map[Place]*float64{}}
}

func (r *reader) read(step *Step, alternative bool) {
	r.step, r.starts = step, nil
	if alternative {
		step.Doubts = []Point{{Kind: Optional, Words: step.Text}}
		return
	}
	for _, sentence := range sentences(step.Text) {
		if len(sentence) > longestSentence {
			r.doubt(NoOperation, "", r.quote(sentence))
			continue
		}
		all := clauses(sentence, r.larder.startsWithFood)
		for i := 0; i < len(all) && r.draft.LastID <= mostActions; i++ {
			r.follow(&all[i], all[i+1:])
		}
	}
	// The actions share out the whole text, so that a warning stays with its step.
	for i := range step.Actions {
		start, end := r.starts[i], len(step.Text)
		if start == r.starts[0] {
			start = 0
		}
		if next := slices.IndexFunc(r.starts, func(s int) bool { return s > r.starts[i] }); next >= 0 {
			end = r.starts[next]
		}
		step.Actions[i].Words = trimmed(step.Text[start:end])
	}
}

func trimmed(text string) string {
	for {
		bare := strings.TrimRight(strings.TrimSpace(text), ",،;؛(")
		for _, joiner := range []string{" and", " then", " but", " or", " ثم", " أو"} {
			bare = strings.TrimSuffix(bare, joiner)
		}
		if bare == text {
			return text
		}
		text = bare
	}
}

func (r *reader) quote(tokens []token) string {
	return trimmed(r.step.Text[tokens[0].start:tokens[len(tokens)-1].end])
}

func (r *reader) doubt(kind Kind, action, words string) {
	r.step.Doubts = append(r.step.Doubts, Point{Kind: kind, Action: action, Words: words})
}

// follow acts on one clause.
func (r *reader) follow(c *clause, later []clause) {
	if r.served && slices.Contains([]string{"chill", "freeze", "heat", verbLeave}, c.verb) {
		c.leftOut = Optional // advice on what is left over
	}
	if c.leftOut != "" {
		r.doubt(c.leftOut, "", r.quote(c.tokens))
		return
	}
	r.step.Doubts = append(r.step.Doubts, r.unlisted(c)...)
	m := r.measure(c)
	if place := placeIn(c.tokens); place == Oven && m.tempC != nil {
		r.heaterC[Oven] = m.tempC
	}
	mentions := r.larder.mentions(c)
	// In "peel and chop the onion" the first verb has its object from the second.
	for object := c; singly(c.verb) && mentions == nil && len(object.tokens) <= 2 && len(later) > 0; later = later[1:] {
		object = &later[0]
		mentions = r.larder.mentions(object)
	}
	if c.verb == "boil" && placeIn(c.tokens) != "" && !sameVessel.in(c.tokens) && len(mentions) == 1 && mentions[0].isSpentWater() {
		mentions = nil // the listed water is in another pot
	}
	named, aimed := r.worktop.find(mentions, c.verb == "heat" || c.verb == "melt")

	switch place := placeIn(c.tokens); {
	case c.verb == "" || c.verb == verbTend && !m.ends():
		r.remark(c, m, named)
	case c.verb == verbReady, c.verb == "season" && len(named.lots) == 0 && ovenware.in(c.tokens) && !named.raw.has(recipe.KindMeat, recipe.KindFish):
		r.doubt(NoOperation, "", r.quote(c.tokens))
	case c.verb == verbRemove:
		r.remove(c, named)
	case c.verb == "heat" && (place == Oven || place == Grill) && named.empty():
		a := Action{Op: recipe.OpHeat, Where: place, TempC: m.tempC}
		r.preheated[place], r.heaterC[place] = r.add(c, a), m.tempC
	case singly(c.verb):
		r.prepare(c, m, named)
	default:
		r.work(c, m, r.loadFor(c, mentions, named, aimed))
	}
}

// singly is true of what is done to each food by itself.
func singly(verb string) bool {
	return slices.Contains([]string{"wash", "peel", "trim", "cut", "grate"}, verb)
}

func (r *reader) prepare(c *clause, m measures, named load) {
	if named.empty() {
		named.lots = r.focus
	}
	var loads []load
	for _, l := range named.lots {
		loads = append(loads, load{lots: []*lot{l}})
	}
	for _, f := range named.raw {
		if !f.is(recipe.KindLiquid) { // "rinse in cold water"
			loads = append(loads, load{raw: larder{f}})
		}
	}
	if loads == nil {
		loads = []load{{}}
	}
	var made []*lot
	for _, in := range loads {
		made = append(made, r.act(c, Action{Op: opPrefix + c.verb}, m, in))
	}
	r.focus = made
}

// remark handles words that are no action of their own. They may still say when
// the action before is done: "This takes 10 minutes."
func (r *reader) remark(c *clause, m measures, named load) {
	if n := len(r.step.Actions); n > 0 && len(named.raw) == 0 && m.ends() && r.step.Actions[n-1].Envelope() != nil && describes.starts(c.tokens) {
		if last := &r.step.Actions[n-1]; m.time == 0 || last.Time == "" {
			if last.Cue == CueByEye && last.Time == "" {
				last.Cue = ""
			}
			r.setEnd(last, m)
			return
		}
	}
	if c.verb == "" || len(named.raw) > 0 || m.tempC != nil && placeIn(c.tokens) != Oven {
		r.doubt(NoOperation, "", r.quote(c.tokens))
	}
}

var describes = words("it they this that the a an about around for until till when حتى لمدة يجب تأكد تأكدي يستغرق")

// remove takes food off the heat, and out of the way of what is added next.
func (r *reader) remove(c *clause, named load) {
	if lidOff.in(c.tokens) {
		return
	}
	lots := named.lots
	if len(lots) == 0 {
		lots = r.focus
	}
	offHeat := theHeat.in(c.tokens) || placeIn(c.tokens) == Oven
	for _, l := range lots {
		if !offHeat && l.cooking != "" && l.foods.wet() && len(named.lots) > 0 {
			r.doubt(Separated, "", r.quote(c.tokens))
			continue
		}
		l.cooking, l.hosts = "", l.hosts && offHeat
	}
	if r.focus = lots; len(named.raw) > 0 {
		r.doubt(NoOperation, "", r.quote(c.tokens))
	}
}

func (r *reader) work(c *clause, m measures, in load) {
	if c.verb == "boil" && in.empty() && !m.ends() {
		r.waterOn = true // the dry run adds the water to the step that uses it
		return
	}
	if c.verb == "season" && len(in.raw) == 0 && len(in.lots) < 2 {
		in.raw = r.larder.where(func(f *food) bool { return !f.used && (f.fitsAny(saltAndPepper)) })
	}
	name, guessed := r.operation(c, m, in)
	absorbs := name == "boil" && m.tempC == nil && (m.time > 0 || m.cue != "" && m.cue != cueBoiling) && !r.waterOn && in.foods().wouldBoilDry()
	if absorbs {
		name, guessed = "simmer", true
	}
	a := Action{Op: opPrefix + name}
	if a.onHob() {
		if a.Where = placeIn(c.tokens); a.Where == Oven || a.Where == Grill || len(in.lots) > 0 && in.lots[0].cooking != "" {
			a.Where = ""
		}
		a.Covered, r.waterOn = (absorbs || lidOn.in(c.tokens)) && !lidOff.in(c.tokens), r.waterOn && !a.inWater()
	}
	if a.medium() == recipe.MediumPanSurface {
		a.Heat = firstSense(heatLevels, c.tokens)
	}
	a.KeepLiquid = a.is("drain") && c.tokens[c.at].word != "drain" && liquidKept.in(c.tokens[c.at:min(c.at+3, len(c.tokens))])
	if heater := map[recipe.Medium]Place{recipe.MediumAir: Oven, recipe.MediumRadiant: Grill}[a.medium()]; heater != "" {
		m.tempC = cmp.Or(m.tempC, r.heaterC[heater])
		if r.heaterC[heater] = m.tempC; r.preheated[heater] != "" {
			a.From = []string{r.preheated[heater]}
			delete(r.preheated, heater)
		}
	}
	if a.is("deep_fry", "fry") && m.tempC == nil && len(in.lots) > 0 && in.lots[0].action.is("heat") {
		m.tempC = in.lots[0].action.TempC
	}
	made := r.act(c, a, m, in)
	if guessed {
		r.doubt(GuessedOperation, made.action.ID, r.quote(c.tokens))
	}
	r.focus, r.served = []*lot{made}, r.served || a.is("serve")
}

var saltAndPepper = sentences("salt. Black pepper")

func (f *food) fitsAny(names [][]token) bool {
	return f.is(recipe.KindSpice) && slices.ContainsFunc(names, func(name []token) bool {
		n, _ := f.fit(name)
		return n == len(name)
	})
}

// act adds an action, and puts its result on the worktop in place of what went in.
func (r *reader) act(c *clause, a Action, m measures, in load) *lot {
	var from []string
	for _, l := range in.lots {
		from = append(from, l.action.ID)
	}
	a.From = append(from, a.From...)
	for _, f := range in.raw {
		a.Ingredients, f.used = append(a.Ingredients, f.ref), true
	}
	if a.is("cut", "form") {
		a.Shape = firstSense(shapes[a.Op], c.tokens)
	}
	r.add(c, a)
	added := &r.step.Actions[len(r.step.Actions)-1]
	if m.tempC != nil && a.Envelope() != nil {
		added.TempC = m.tempC
	} else if m.tempC != nil && placeIn(c.tokens) != Oven {
		r.doubt(UnplacedFigure, added.ID, m.tempWords)
	}
	r.setEnd(added, m)

	made := in.become(added)
	r.worktop = append(slices.DeleteFunc(r.worktop, func(l *lot) bool { return slices.Contains(in.lots, l) }), made)
	return made
}

func (r *reader) add(c *clause, a Action) (id string) {
	a.ID = r.draft.newID()
	r.step.Actions, r.starts = append(r.step.Actions, a), append(r.starts, c.tokens[0].start)
	return a.ID
}

func (d *Draft) newID() string {
	d.LastID++
	return "n" + strconv.Itoa(d.LastID)
}
