package workbench

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/big"
	"strings"
)

// ErrBadCode is for a code that does not give the build that it was made from.
var ErrBadCode = errors.New("the code is damaged, or was made with other presets or parts")

// Code holds the whole build in letters, digits, hyphens and dots: the preset,
// a number for each kind of part with a bit for each part, and a checksum. That
// is taken of the manifest too, so a code cannot come to mean another device
// when a preset or the list of parts changes.
func (b Build) Code() (string, error) {
	manifest, err := b.Manifest()
	if err != nil {
		return "", err
	}
	code := b.Preset()
	for kind := range kinds {
		var bits big.Int
		for i, part := range b.bench.Of(kind) {
			if b.Has(part.ID) {
				bits.SetBit(&bits, i, 1)
			}
		}
		code += "." + bits.Text(36)
	}
	sum := sha256.Sum256([]byte(code + manifest.Hash()))
	return fmt.Sprintf("%s.%x", code, sum[:4]), nil
}

// longestCode is several times what any build needs.
const longestCode = 512

// Decode accepts only the very text that Code gives.
func (b *Bench) Decode(code string) (Build, error) {
	fields := strings.Split(code, ".")
	if len(code) > longestCode || len(fields) != int(kinds)+2 {
		return Build{}, ErrBadCode
	}
	var ids []string
	for kind := range kinds {
		bits, ok := new(big.Int).SetString(fields[1+kind], 36)
		if !ok {
			return Build{}, ErrBadCode
		}
		for i, part := range b.Of(kind) {
			if bits.Bit(i) == 1 {
				ids = append(ids, part.ID)
			}
		}
	}
	build, err := b.Build(fields[0], ids...)
	if err != nil {
		return Build{}, ErrBadCode
	}
	if again, err := build.Code(); err != nil || again != code {
		return Build{}, ErrBadCode
	}
	return build, nil
}
