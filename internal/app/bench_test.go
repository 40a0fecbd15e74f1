package app

import (
	"testing"

	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
)

func bundledOrders() (orders []cook.Order) {
	for _, name := range cookbook.RecipeNames() {
		orders = append(orders, order(name))
	}
	return orders
}

// BenchmarkAdmit takes the bundled recipes in turn.
func BenchmarkAdmit(b *testing.B) {
	orders := bundledOrders()
	for i := 0; b.Loop(); i++ {
		if job, err := cook.Admit(orders[i%len(orders)]); err != nil || job.Plan.Refusal != nil {
			b.Fatal(job, err)
		}
	}
}

func BenchmarkCampaign(b *testing.B) {
	const runs = 200
	c := newCampaign(b, runs, bundledOrders()...)
	c.Workers = 1
	for b.Loop() {
		if report, err := c.Run(b.Context()); err != nil || report.Unsafe > 0 {
			b.Fatal(report, err)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*runs), "ms/run")
}

// BenchmarkSearch is of as many recipes as a household may have.
func BenchmarkSearch(b *testing.B) {
	dir := b.TempDir()
	catalogtest.WriteRecipes(b, dir, cookbook.MostOwn)
	shelf, _, err := cookbook.ReadShelf(dir, conformance.KindRecipe)
	if err != nil {
		b.Fatal(err)
	}
	index, queries := shelf.Index(), []string{"chicken", "onion oil", "toma", "بصل"}
	for i := 0; b.Loop(); i++ {
		if words := queries[i%len(queries)]; index.Search(cookbook.Query{Words: words}) == nil {
			b.Fatalf("%s finds nothing", words)
		}
	}
}
