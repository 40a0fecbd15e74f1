package document

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

const maxSize = 8 << 20

// load sets d.text to the clean form of data. When the encoding is broken,
// d.text is the part before the fault, so that the problem gets a position.
func (d *Document) load(data []byte) *Problem {
	const resave = "save the file as UTF-8"
	refuse := func(message, suggestion string) *Problem {
		return &Problem{File: d.name, Severity: SeverityError, Message: message, Suggestion: suggestion}
	}
	switch {
	case len(data) > maxSize:
		return refuse(fmt.Sprintf("the file is larger than the limit of %d MiB", maxSize>>20), "link to large content instead of embedding it")
	case isUTF32(data):
		return refuse("the file looks like UTF-32", resave)
	}

	if order := utf16Order(data); order != nil {
		text, ok := fromUTF16(data, order)
		d.text = clean(text)
		if !ok {
			return d.problemAt(len(d.text), "", "the UTF-16 text has half a character here", resave)
		}
		return nil
	}

	valid := validUTF8(data)
	d.text = clean(data[:valid])
	if valid < len(data) {
		message := fmt.Sprintf("byte 0x%02X is not UTF-8; the file looks like a legacy code page such as Windows-1252", data[valid])
		return d.problemAt(len(d.text), "", message, resave)
	}
	return nil
}

// clean returns a copy of text without a byte-order mark and with LF line
// endings. No value changes, since JSON forbids a bare CR inside a string.
func clean(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if bytes.IndexByte(text, '\r') < 0 {
		return bytes.Clone(text)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// validUTF8 returns the length of the longest prefix of data that is UTF-8.
func validUTF8(data []byte) int {
	if utf8.Valid(data) {
		return len(data)
	}
	for n := 0; ; {
		r, size := utf8.DecodeRune(data[n:])
		if r == utf8.RuneError && size <= 1 {
			return n
		}
		n += size
	}
}

func isUTF32(data []byte) bool {
	if len(data) < 4 {
		return false
	}
	opens := func(r uint32) bool { return r == '\uFEFF' || 0 < r && r < utf8.RuneSelf }
	return opens(binary.LittleEndian.Uint32(data)) || opens(binary.BigEndian.Uint32(data))
}

// utf16Order returns the byte order of data, or nil if it is not UTF-16. JSON
// opens with an ASCII character, whose zero byte serves when there is no mark.
func utf16Order(data []byte) binary.ByteOrder {
	if len(data) < 2 {
		return nil
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if r := order.Uint16(data); r == '\uFEFF' || 0 < r && r < utf8.RuneSelf {
			return order
		}
	}
	return nil
}

// fromUTF16 converts data up to the first broken character. The usual decoders
// put U+FFFD there and carry on, which would give two files one hash.
func fromUTF16(data []byte, order binary.ByteOrder) (text []byte, ok bool) {
	text = make([]byte, 0, len(data)/2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				return text, false
			}
			data = data[2:]
			if r = utf16.DecodeRune(r, rune(order.Uint16(data))); r == utf8.RuneError {
				return text, false
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text, len(data) == 0
}
