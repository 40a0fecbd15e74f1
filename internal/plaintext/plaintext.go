// Package plaintext turns the bytes of a file that somebody saved into text.
package plaintext

import (
	"bytes"
	"io"
	"mime"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

var declaredCharset = regexp.MustCompile(`(?i)<meta[^<>]+charset *= *["']?([\w-]+)|<\?xml[^<>]+encoding="([\w-]+)`)

// Decode returns data as UTF-8 with LF line endings, and the name of its
// encoding if that had to be guessed.
func Decode(data []byte, mediaType string) (text, guessed string) {
	name, certain := charsetOf(data, mediaType)
	if !certain {
		guessed = name
	}
	text = strings.TrimPrefix(strings.ToValidUTF8(convert(data, name), "\uFFFD"), "\uFEFF")
	// Unlike a Replacer, these copy only a text that they change, and only once.
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), guessed
}

// convert measures the text first. It can be three times the size of data, and a
// buffer that grows to that leaves as much again behind it.
func convert(data []byte, name string) string {
	if name == "utf-8" {
		return string(data)
	}
	encoding, _ := charset.Lookup(name)
	decodeTo := func(w io.Writer) int {
		size, _ := io.Copy(w, encoding.NewDecoder().Reader(bytes.NewReader(data))) // which replaces what it cannot read
		return int(size)
	}
	var text strings.Builder
	text.Grow(decodeTo(io.Discard))
	decodeTo(&text)
	return text.String()
}

// charsetOf believes the bytes before any label: a browser saves a page as UTF-8
// and leaves its meta tag as it was.
func charsetOf(data []byte, mediaType string) (name string, certain bool) {
	switch two := len(data) >= 2; {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), two && data[0] != 0 && data[1] == 0:
		return "utf-16le", true
	case bytes.HasPrefix(data, []byte("\xfe\xff")), two && data[0] == 0 && data[1] != 0:
		return "utf-16be", true
	case utf8.Valid(data):
		return "utf-8", true
	}
	_, params, _ := mime.ParseMediaType(mediaType)
	labels := []string{params["charset"]}
	if m := declaredCharset.FindSubmatch(data[:min(len(data), 64<<10)]); m != nil {
		labels = append(labels, string(m[1])+string(m[2]))
	}
	for _, label := range labels {
		if encoding, name := charset.Lookup(label); encoding != nil && !strings.HasPrefix(name, "utf-") {
			return name, true
		}
	}
	// Arabic has whole words of bytes that are no UTF-8, and French only single letters.
	var good, bad, adjacent int
	for wasBad := false; len(data) > 0; {
		r, size := utf8.DecodeRune(data)
		isBad := r == utf8.RuneError && size == 1
		switch {
		case isBad && wasBad:
			adjacent++
		case isBad:
			bad++
		case size > 1:
			good++
		}
		data, wasBad = data[size:], isBad
	}
	switch {
	case good > bad+adjacent:
		return "utf-8", false
	case adjacent > bad:
		return "windows-1256", false
	}
	return "windows-1252", false
}
