package living

import (
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
)

// A Node is one of a behaviour tree's. What has been done is in the [Evening], so a tree is only data.
type Node struct {
	// Kind is sequence, parallel or fallback for one with children, and otherwise
	// chore, cook, wait, remind or checkpoint.
	Kind     string `json:"kind"`
	ID       string `json:"id,omitzero"`
	Children []Node `json:"children,omitzero"`
	Chore    Chore  `json:"chore,omitzero"`
	// Within is how long a chore stays open or a wait lasts, or how long before the food is ready a reminder comes.
	Within document.Duration `json:"within,omitzero"`
}

// Preparation is how long before the cooking an evening begins.
const Preparation = 10 * time.Minute

// The checkpoints.
const (
	Prepared = "prepared"
	Cooked   = "cooked"
	Served   = "served"
)

// Tree is the plan for a meal. A chore that nobody does is passed over when its
// time is up, so that a home with no robot, where nobody ticks things off, still eats.
func Tree(toPrepare time.Duration, before, during, after []Chore) Node {
	node := func(kind string, children ...Node) Node { return Node{Kind: kind, Children: children} }
	leaf := func(kind, id string, within time.Duration) Node {
		return Node{Kind: kind, ID: id, Within: document.DurationOf(within)}
	}
	chore := func(stage string, c Chore, within time.Duration) Node {
		n := leaf("chore", stage+"/"+string(c.Op), within)
		n.Chore = c
		return n
	}
	may := func(n Node) Node { return node("fallback", n, leaf("wait", n.ID+"/passed", 0)) }
	all := func(stage string, within time.Duration, chores ...Chore) Node {
		n := node("parallel")
		for _, c := range chores {
			n.Children = append(n.Children, may(chore(stage, c, within)))
		}
		return n
	}
	serve := Chore{Op: Serve}
	return node("sequence",
		all("before", toPrepare, append([]Chore{{Op: Prepare}}, before...)...), leaf("checkpoint", Prepared, 0),
		node("parallel", all("during", 30*time.Minute, during...), leaf("cook", "cook", 0), leaf("remind", "soon", 5*time.Minute)),
		leaf("checkpoint", Cooked, 0),
		node("parallel",
			node("fallback", chore("serve", serve, 10*time.Minute), node("sequence", leaf("remind", "waiting", 0), may(chore("serve-late", serve, 20*time.Minute)))),
			all("pack", 45*time.Minute, after...)),
		leaf("checkpoint", Served, 0), leaf("wait", "eating", 25*time.Minute),
		all("after", 30*time.Minute, Chore{Op: StoreRest}, Chore{Op: CleanDishes}),
	)
}

type status int

const (
	running status = iota
	success
	failure
)

// run is one tick of a node. Once a dish is cooked again, so is all that follows it.
func (k *tick) run(n *Node) status {
	switch n.Kind {
	case "sequence":
		return k.first(n.Children, success)
	case "fallback":
		return k.first(n.Children, failure)
	case "parallel":
		result := success
		for i := range n.Children {
			if s := k.run(&n.Children[i]); s == failure || s == running && result == success {
				result = s
			}
		}
		return result
	case "chore":
		return k.chore(n)
	case "cook":
		if k.Dish.Due = true; k.Dish.Try > 0 {
			k.try = fmt.Sprintf("@%d", k.Dish.Try)
		}
		return doneIf(k.Dish.State == Ready)
	}
	id := n.ID + k.try
	within, _ := n.Within.Value()
	at, marked := k.Marks[id]
	if !marked && n.Kind == "remind" && within > 0 && k.Dish.State != Ready && (k.Dish.State != Cooking || !k.reached(k.Dish.ETA.Add(-within))) {
		return running
	} else if !marked {
		at, k.Marks[id] = k.now, k.now
		k.mark(n, id)
	}
	return doneIf(n.Kind != "wait" || k.reached(at.Add(within)))
}

func doneIf(done bool) status {
	if done {
		return success
	}
	return running
}

// first runs children until one gives something other than goOn.
func (k *tick) first(children []Node, goOn status) status {
	for i := range children {
		if s := k.run(&children[i]); s != goOn {
			return s
		}
	}
	return goOn
}

var checkpoints = map[string]document.LangMap{
	Prepared: say("The kitchen is ready.", "المطبخ جاهز."), Cooked: say("The food is ready.", "الطعام جاهز."), Served: say("The meal has begun.", "بدأت الوجبة."),
}

func (k *tick) mark(n *Node, id string) {
	switch {
	case n.Kind == "checkpoint":
		k.Reached = n.ID
		k.act(Act{Do: Note, Ref: id, Words: checkpoints[n.ID]})
	case n.Kind == "remind" && k.Dish.State == Cooking:
		k.act(Act{Do: Remind, Ref: id, Words: say("The food is nearly ready.", "أوشك الطعام أن يجهز.")})
	case n.Kind == "remind" && n.ID != "soon":
		k.act(Act{Do: Remind, Ref: id, Words: say("The food is getting cold. After two hours out it has to be thrown away.", "الطعام يبرد. وبعد ساعتين خارج الثلاجة يجب التخلص منه.")})
	}
}

func (k *tick) chore(n *Node) status {
	if n.Chore.Op == StoreRest && k.Condemned {
		return success
	}
	within, _ := n.Within.Value()
	id, seen := n.ID+k.try, map[string]bool{}
	for i := range max(1, n.Chore.Count) {
		t := Task{ID: id, Op: n.Chore.Op, Priority: Goals, Lapses: k.now.Add(within)}
		if i > 0 {
			t.ID = fmt.Sprintf("%s#%d", id, i+1)
		}
		if t.Op == StoreRest {
			t.Priority = Food
		}
		posted := k.post(t, k.now)
		if seen[posted.Status] = true; posted.Status == Open {
			k.wake(posted.Lapses)
		}
	}
	// What is wanted while the dish cooks does not keep it waiting.
	if k.Dish.State == Ready && slices.Contains([]Op{SetTable, Dock}, n.Chore.Op) || !seen[Open] && !seen[Lapsed] {
		return success
	} else if seen[Open] {
		return running
	}
	return failure
}
