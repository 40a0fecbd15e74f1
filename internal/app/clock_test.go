package app_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/app"
)

func TestAFileClockStandsStillWhileItsFileIsSpoiled(t *testing.T) {
	if testing.Short() {
		t.Skip("writes files")
	}
	h, path := &house{T: t}, filepath.Join(t.TempDir(), "now")
	write := func(text string) { h.must(os.WriteFile(path, []byte(text), 0o600)) }
	write("soon")
	if _, err := app.FileClock(path); err == nil {
		t.Error("a clock begins with no time")
	}
	write("2026-10-01T17:00:00Z")
	now, err := app.FileClock(path)
	h.must(err)
	for _, step := range [][2]string{{"", "17:00:00"}, {"\ufeff2026-10-01T18:30:00+02:00\r\n", "18:30:00"}, {"2026-10-01T1", "18:30:00"}} {
		if write(step[0]); now().Format(time.TimeOnly) != step[1] {
			t.Errorf("after %q it is %v", step[0], now())
		}
	}
}
