package meal_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/cookbook"
)

var noon = time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// doc is a bundled document, or else the JSON given.
func doc(nameOrText string) *document.Document {
	if d, ok := cookbook.Recipe(nameOrText); ok {
		return d
	}
	if d, ok := cookbook.Device(nameOrText); ok {
		return d
	}
	return must(document.Parse("test", []byte(nameOrText)))
}

// stove is the bundled robot with more burners, and some number of arms.
func stove(burners, arms int) string {
	text := string(doc("kitchen-robot").Canonical())
	var more strings.Builder
	for i := 1; i < burners; i++ {
		fmt.Fprintf(&more, `{"id":"burner%d","class":"cw.eq.heat.hob","powerW":%d,"maxTempC":280},`, i, 1800+150*i)
	}
	text = strings.Replace(text, `"heat":[`, `"heat":[`+more.String(), 1)
	return strings.Replace(text, `"arms":2`, fmt.Sprintf(`"arms":%d`, arms), 1)
}

// request has one person.
func request(devices []string, dishes ...string) meal.Request {
	r := meal.Request{People: 1}
	for i, dish := range dishes {
		order := cook.Order{ID: fmt.Sprint("dish-", i), Recipe: doc(dish)}
		order.Now = noon
		r.Dishes = append(r.Dishes, order)
	}
	var manifests []*document.Document
	for _, device := range devices {
		manifests = append(manifests, doc(device))
	}
	r.Devices = must(meal.Devices(manifests...))
	return r
}

var robot = []string{"kitchen-robot"}

func accepted(t *testing.T, r meal.Request) *meal.Schedule {
	t.Helper()
	s := must(meal.Plan(r))
	if s.Refusal != nil {
		t.Fatalf("%s is refused: %+v", s.RefusedRecipe, s.Refusal)
	}
	return s
}

// recipeOf makes a recipe of steps on a, b and c, which are onions, and w, which is water.
func recipeOf(edges string, nodes ...string) string {
	var foods []string
	for _, food := range [][2]string{{"a", "onion"}, {"b", "onion"}, {"c", "onion"}, {"w", "water"}} {
		foods = append(foods, fmt.Sprintf(`{"ref":%q,"ingredientId":"cw.ing.%s","qty":{"value":600,"unit":"g"}}`, food[0], food[1]))
	}
	for i := range nodes {
		nodes[i] = fmt.Sprintf(`{"id":"n%d","output":"o%[1]d",%s}`, i+1, nodes[i])
	}
	return fmt.Sprintf(`{"id":"made-up","verification":{"level":"V1"},"yield":{"servings":2},"ingredients":[%s],"process":{"nodes":[%s],"edges":[%s]}}`,
		strings.Join(foods, ","), strings.Join(nodes, ","), edges)
}

func node(op string, minutes int, inputs ...string) string {
	text := fmt.Sprintf(`"op":"cw.op.%s","inputs":["%s"]`, op, strings.Join(inputs, `","`))
	if minutes > 0 {
		text += fmt.Sprintf(`,"until":{"minTime":"PT%dM"}`, minutes)
	}
	return text
}

// anyRecipe has branches that part and join, lots that several steps use, and lags.
func anyRecipe(r *rand.Rand) string {
	lots := []string{"a", "b", "c"}
	var nodes, edges []string
	for i := range 1 + r.IntN(9) {
		inputs := []string{lots[max(r.IntN(len(lots)), r.IntN(len(lots)))]}
		if r.IntN(3) == 0 {
			inputs = append(inputs, lots[r.IntN(len(lots))])
		}
		op, minutes := []string{"cut", "mix", "rest", "simmer", "simmer", "bake", "chill"}[r.IntN(7)], 1+r.IntN(12)
		if op == "cut" || op == "mix" {
			minutes = 0
		}
		nodes, lots = append(nodes, node(op, minutes, inputs...)), append(lots, fmt.Sprint("o", i+1))
		if i > 0 && r.IntN(5) == 0 {
			kind := []string{"finish_to_start", "start_to_start"}[r.IntN(2)]
			edges = append(edges, fmt.Sprintf(`{"from":"n%d","to":"n%d","type":%q,"lag":"PT%dM"}`, 1+r.IntN(i), i+1, kind, r.IntN(6)))
		}
	}
	return recipeOf(strings.Join(edges, ","), nodes...)
}

func anyRequest(seed uint64, mostDishes int) meal.Request {
	r, names := rand.New(rand.NewPCG(seed, 1)), cookbook.RecipeNames()
	var dishes, devices []string
	for range 1 + r.IntN(mostDishes) {
		if dishes = append(dishes, names[r.IntN(len(names))]); r.IntN(2) == 0 {
			dishes[len(dishes)-1] = anyRecipe(r)
		}
	}
	for range 1 + r.IntN(3) {
		devices = append(devices, []string{stove(1+r.IntN(4), 1+r.IntN(2)), "kitchen-robot", "multicooker", "probe-oven"}[r.IntN(4)])
	}
	m := request(devices, dishes...)
	m.People, m.ServeBy = r.IntN(3), noon.Add(24*time.Hour)
	if r.IntN(3) > 0 {
		m.PowerCapW = float64(2500 + r.IntN(5000))
	}
	return m
}
