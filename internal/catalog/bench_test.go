package catalog_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/search"
	"github.com/cookwala/cookwala/internal/store/storetest"
	"github.com/cookwala/cookwala/recipe"
)

func eachSize(b *testing.B, run func(b *testing.B, recipes int)) {
	for _, recipes := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(recipes), func(b *testing.B) { run(b, recipes) })
	}
}

// reportPeak gives the most memory that the process has held, where Linux says that.
func reportPeak(b *testing.B) {
	status, _ := os.ReadFile("/proc/self/status")
	if found := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); found != nil {
		kB, _ := strconv.ParseFloat(string(found[1]), 64)
		b.ReportMetric(kB*1024/1e6, "peak-MB")
	}
}

func BenchmarkBuild(b *testing.B) {
	eachSize(b, func(b *testing.B, recipes int) {
		dir, p := b.TempDir(), publisher(b)
		catalogtest.WriteRecipes(b, dir, recipes)
		for b.Loop() {
			_, err := catalog.Build(b.Context(), p, dir, b.TempDir(), false)
			must(b, err)
		}
		reportPeak(b)
	})
}

// queries are words from recipes' names in both languages: whole, cut short or mistyped, some with a filter.
func queries(b *testing.B, recipes int) (all []search.Query) {
	random := rand.New(rand.NewPCG(1, 2))
	milk, _ := recipe.ParseAllergen("milk")
	for i := range 1000 {
		r, err := recipe.Decode(catalogtest.Recipe(b, random.IntN(recipes), 1))
		must(b, err)
		words := strings.Fields(r.Dish.Names[[]string{"en", "ar"}[i%2]])
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		words = words[:1+random.IntN(4)]
		if first := []rune(words[0]); len(first) > 3 && i%3 == 1 {
			words[0] = string(first[:3])
		} else if len(first) > 3 && i%3 == 2 {
			words[0] = string(slices.Delete(first, 2, 3))
		}
		q := search.Query{Words: strings.Join(words, " ")}
		if i%5 == 0 {
			q.FreeOf, q.Cuisines = milk, r.Dish.Cuisine
		}
		all = append(all, q)
	}
	return all
}

// BenchmarkServed has a catalog on SQLite.
func BenchmarkServed(b *testing.B) {
	eachSize(b, func(b *testing.B, recipes int) {
		db, p := storetest.Node(b, filepath.Join(b.TempDir(), "node.db")), publisher(b)
		s, dir := open(b, p, db), b.TempDir()
		catalogtest.WriteRecipes(b, dir, recipes)
		must(b, s.Seed(b.Context(), dir))
		_, err := s.Manifest(b.Context())
		must(b, err)

		b.Run("search", func(b *testing.B) {
			var took []time.Duration
			asked := queries(b, recipes)
			for b.Loop() {
				for _, q := range asked {
					began := time.Now()
					_, err := s.Search(b.Context(), q, "en", 0, 20)
					took = append(took, time.Since(began))
					must(b, err)
				}
			}
			slices.Sort(took)
			for _, percent := range []int{50, 99} {
				b.ReportMetric(took[len(took)*percent/100].Seconds()*1000, fmt.Sprintf("p%d-ms", percent))
			}
		})
		publish := func(name string, next func(i int) (n, revision int)) {
			b.Run(name, func(b *testing.B) {
				for i := range 20 * b.N {
					n, revision := next(i)
					_, err := s.Publish(b.Context(), catalogtest.Recipe(b, n, revision))
					must(b, err)
				}
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(20*b.N), "ms/publish")
			})
		}
		last := recipes
		publish("revise", func(i int) (int, int) { last++; return i, last })
		publish("add", func(int) (int, int) { last++; return last, 1 })
		b.Run("start", func(b *testing.B) {
			for b.Loop() {
				open(b, p, db)
			}
		})
	})
}
