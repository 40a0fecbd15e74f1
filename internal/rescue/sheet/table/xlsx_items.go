package table

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
)

// maxTexts is how many different texts a workbook may share among its cells.
// Each has an entry in memory, however short it is.
const maxTexts = 2_000_000

const sharedTexts = "xl/sharedstrings.xml"

// itemDepth is the depth of the elements that a part is streamed by, rows or
// texts, and 0 for a part that is read whole. The name is in lower case.
func itemDepth(name string) int {
	switch {
	case strings.HasPrefix(name, "xl/worksheets/sheet"):
		return 3
	case name == sharedTexts:
		return 2
	}
	return 0
}

// checkItems holds each row or text of a streamed part to the limit of a part
// that is read whole, because it is read whole itself.
func checkItems(part *zip.File) *Problem {
	name := strings.ToLower(part.Name)
	meter := itemMeter{itemDepth: itemDepth(name)}
	if meter.itemDepth == 0 || part.UncompressedSize64 <= maxPart {
		return nil
	}
	r, err := part.Open()
	if err != nil {
		return damaged(err)
	}
	defer r.Close()
	const remedy = "save the table as CSV"
	switch _, err := io.Copy(&meter, r); {
	case meter.size > maxPart:
		return &Problem{Message: fmt.Sprintf("a row or a text unpacks to more than the limit of %d MiB, at %.60q", maxPart>>20, part.Name), Remedy: remedy}
	case err != nil:
		return damaged(err)
	case name == sharedTexts && meter.items > maxTexts:
		return &Problem{Message: fmt.Sprintf("the workbook has more than the limit of %d different texts", maxTexts), Remedy: remedy}
	}
	return nil
}

// An itemMeter follows the nesting of the XML that is written to it. encoding/xml
// would double the time of an import, and itself holds a whole tag in memory.
type itemMeter struct {
	itemDepth, depth int
	items, size      int // size is in bytes, since the last tag that left no item open
	inTag            bool
	// opener is the byte after "<". closer is the one that is doubled before the
	// ">" of a comment or a CDATA section.
	opener, closer, quote byte
	last, lastButOne      byte
}

func (m *itemMeter) Write(text []byte) (int, error) {
	for i, b := range text {
		if m.size++; m.size > maxPart {
			return i, io.ErrShortWrite
		}
		switch {
		case !m.inTag:
			m.inTag, m.opener, m.closer = b == '<', 0, 0
		case m.opener == 0:
			m.opener = b
		case m.closer != 0:
			m.inTag = b != '>' || m.last != m.closer || m.lastButOne != m.closer
		case m.opener == '!' && b == '-':
			m.closer = '-'
		case m.opener == '!' && b == '[':
			m.closer = ']'
		case b == m.quote:
			m.quote = 0
		case m.quote != 0:
		case b == '"' || b == '\'':
			m.quote = b
		case b == '>':
			m.endTag()
		}
		m.last, m.lastButOne = b, m.last
	}
	return len(text), nil
}

func (m *itemMeter) endTag() {
	m.inTag = false
	switch m.opener {
	case '?', '!':
	case '/':
		m.depth--
	default:
		if m.depth+1 == m.itemDepth {
			m.items++
		}
		if m.last != '/' {
			m.depth++
		}
	}
	if m.depth < m.itemDepth {
		m.size = 0
	}
}
