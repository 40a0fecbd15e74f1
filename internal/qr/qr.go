// Package qr draws a QR code for a terminal or a page.
package qr

import (
	"fmt"
	"image"
	"strings"

	"github.com/boombuler/barcode/qr"
)

// margin is the light border that scanners need, in modules.
const margin = 4

// A Code is a square of modules, with its margin.
type Code struct{ modules image.Image }

// New encodes a text.
func New(text string) (*Code, error) {
	modules, err := qr.Encode(text, qr.M, qr.Auto)
	if err != nil {
		return nil, err
	}
	return &Code{modules}, nil
}

// Size is the length of a side, in modules.
func (c *Code) Size() int { return c.modules.Bounds().Dx() + 2*margin }

func (c *Code) dark(x, y int) bool {
	at := image.Pt(x-margin, y-margin)
	if !at.In(c.modules.Bounds()) {
		return false
	}
	light, _, _, _ := c.modules.At(at.X, at.Y).RGBA()
	return light == 0
}

// Path is SVG path data for the dark modules, each one unit wide.
func (c *Code) Path() string {
	var path strings.Builder
	for y := range c.Size() {
		for x := range c.Size() {
			if c.dark(x, y) {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return path.String()
}

// Lines draws two modules to a character, as light text on a dark ground.
func (c *Code) Lines() (lines []string) {
	blocks := map[[2]bool]rune{{false, false}: '█', {false, true}: '▀', {true, false}: '▄', {true, true}: ' '}
	for y := 0; y < c.Size(); y += 2 {
		line := make([]rune, c.Size())
		for x := range line {
			line[x] = blocks[[2]bool{c.dark(x, y), c.dark(x, y+1)}]
		}
		lines = append(lines, string(line))
	}
	return lines
}
