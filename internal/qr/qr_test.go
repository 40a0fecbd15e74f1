package qr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/qr"
)

func TestBothDrawingsHaveTheSameModules(t *testing.T) {
	code, err := qr.New("https://192.168.1.20:7878/pair#K7MQ-4XRD")
	if err != nil {
		t.Fatal(err)
	}
	lines, path := code.Lines(), code.Path()
	// The margin, and the top of the square that marks a corner.
	if lines[1] != strings.Repeat("█", code.Size()) || !strings.HasPrefix(lines[2], "████ ▄▄▄▄▄ █") {
		t.Errorf("it begins\n%s", strings.Join(lines[:3], "\n"))
	}
	for y := range code.Size() {
		for x, block := range []rune(lines[y/2]) {
			if dark := strings.ContainsRune([]string{" ▄", " ▀"}[y%2], block); dark != strings.Contains(path, fmt.Sprintf("M%d %dh", x, y)) {
				t.Fatalf("they differ at %d, %d", x, y)
			}
		}
	}
}
