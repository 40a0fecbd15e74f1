package gateway

import (
	"cmp"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func totalKg(o *humanitarian.Offer) float64 {
	var total decimal.Decimal
	for _, item := range o.Items {
		total = total.Add(decimal.NewFromFloat(item.Kg))
	}
	return total.InexactFloat64()
}

// clock writes a time in the program's zone, with the day if it is not within the next 24 hours.
func clock(v *rescue.View, t time.Time) string {
	if t = t.In(v.Now.Location()); t.Sub(v.Now) >= 24*time.Hour {
		return t.Format("02/01 15:04")
	}
	return t.Format("15:04")
}

// instant reads a timestamp that has been vetted.
func instant(t document.Timestamp) time.Time {
	at, _ := t.Value()
	return at
}

func place(site humanitarian.Site) string { return cmp.Or(site.Name, site.Admin2, site.Admin1) }
