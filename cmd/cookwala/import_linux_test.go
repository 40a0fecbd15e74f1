package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/sheet"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

// BenchmarkRescueImport times the program from start to exit, into a new data
// folder. Every row is a document of its own, which is the most work a row can be.
func BenchmarkRescueImport(b *testing.B) {
	program := filepath.Join(b.TempDir(), "cookwala")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	const before, after = "2026-01-01T00:00:00Z", "2027-06-01T00:00:00Z"
	for _, c := range []struct {
		name     string
		template *sheet.Template
		format   table.Format
		now      string
	}{
		{"past-offers", sheet.Offers, table.CSV, after},
		{"open-offers", sheet.Offers, table.CSV, before},
		{"handovers", sheet.Handovers, table.CSV, after},
		{"distributions", sheet.Distributions, table.CSV, after},
		{"past-offers-xlsx", sheet.Offers, table.XLSX, after},
	} {
		for _, rows := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(c.name, "/", rows), func(b *testing.B) {
				run := func(file, data string) *os.ProcessState {
					cmd := exec.Command(program, "rescue", "import", file, "--data", data, "--now", c.now)
					out, err := cmd.CombinedOutput()
					if err != nil || !bytes.Contains(out, fmt.Appendf(nil, "Added %d ", rows)) || !bytes.Contains(out, []byte(" 50%")) {
						b.Fatalf("%v: %.2000s", err, out)
					}
					return cmd.ProcessState
				}
				file := madeUpSheet(b, c.template, c.format, rows)
				var cpu time.Duration
				var peak int64
				for b.Loop() {
					data := b.TempDir()
					if c.template == sheet.Handovers {
						b.StopTimer()
						run(madeUpSheet(b, sheet.Offers, table.CSV, rows), data)
						b.StartTimer()
					}
					state := run(file, data)
					cpu, peak = cpu+state.UserTime()+state.SystemTime(), max(peak, state.SysUsage().(*syscall.Rusage).Maxrss)
				}
				b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
				b.ReportMetric(float64(peak)*1024/1e6, "peak-MB")
			})
		}
	}
}

// madeUpSheet spreads its rows over a year, with ids in no order, and gives each
// a text of its own so that nothing can be remembered from row to row.
func madeUpSheet(b *testing.B, t *sheet.Template, format table.Format, rows int) string {
	random := rand.New(rand.NewPCG(1, 2))
	layout := t.Layout
	layout.Columns = layout.Columns[:map[*sheet.Template]int{sheet.Offers: 18, sheet.Handovers: 12, sheet.Distributions: 20}[t]]
	path := filepath.Join(b.TempDir(), t.Name+"."+string(format))
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	if err := table.Write(file, format, &layout, func(yield func([]string) bool) {
		for i, n := range random.Perm(rows) {
			day := time.Date(2026, 1, 2+i*360/rows, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			line := map[*sheet.Template]string{
				sheet.Offers:        "of-%[1]d,org:shop.n%[3]d,EG,Cairo,Nasr City,Loading bay %[3]d,Yogurt cups %[1]d,%[3]d.5,chilled,use_by,2027-01-05,milk,4.1,probe,%[2]sT18:00:00+02:00,%[2]sT22:00:00+02:00,refrigerated_vehicle,Pallet %[1]d by the door",
				sheet.Handovers:     "ho-%[1]d,of-%[1]d,org:shop.n%[3]d,org:cairo.bank,%[2]sT19:40:00+02:00,1,%[3]d,0.5,packaging_damaged,4.4,probe,volunteer",
				sheet.Distributions: "di-%[1]d,org:kitchen.n%[3]d,EG,Cairo,Ain Shams,Kitchen %[1]d,%[2]s,hot_meals,410,410,150,220,40,96,61,21%[3]d.00,350.00,EGP,1260,0",
			}[t]
			if !yield(strings.Split(fmt.Sprintf(line, n, day, n%97+1), ",")) {
				return
			}
		}
	}); err != nil {
		b.Fatal(err)
	}
	return path
}
