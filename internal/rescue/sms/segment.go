package sms

import (
	"strings"
	"unicode/utf16"
)

// The alphabet of 3GPP TS 23.038. A character of the extension takes two places.
const (
	gsmBasic = "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?" +
		"¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
	gsmExtension = "\f^{}\\[~]|€"
)

// Measure returns the places that text takes and those that one segment has:
// 160 in the GSM alphabet, or 70 if any character needs UCS-2.
func Measure(text string) (length, room int) {
	for _, r := range text {
		switch {
		case strings.ContainsRune(gsmBasic, r):
			length++
		case strings.ContainsRune(gsmExtension, r):
			length += 2
		default:
			return len(utf16.Encode([]rune(text))), 70
		}
	}
	return length, 160
}

// Fits reports whether text travels as one segment.
func Fits(text string) bool {
	length, room := Measure(text)
	return length <= room
}

// NeedsUCS2 reports whether text has a character outside the GSM alphabet.
func NeedsUCS2(text string) bool {
	_, room := Measure(text)
	return room != 160
}
