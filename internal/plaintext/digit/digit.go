// Package digit reads the digits of any script. It is apart from plaintext, whose
// tables of encodings are too large for the WebAssembly module.
package digit

import "unicode"

// Plain returns the ASCII for a decimal digit of any script.
func Plain(r rune) rune {
	// Unicode keeps digits in runs of ten, from zero, and some runs adjoin.
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}
