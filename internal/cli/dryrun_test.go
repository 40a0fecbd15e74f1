package cli

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
)

// A script cannot hold UTF-16, so this stands beside dryrun.txtar.
func TestDryRunReadsUTF16(t *testing.T) {
	const text = "\uFEFF{\"process\": {\"nodes\": [{\"id\": \"n1\", \"op\": \"cw.op.legacy_step\"}]}}\r\n"
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		var stdin, output bytes.Buffer
		if err := binary.Write(&stdin, order, utf16.Encode([]rune(text))); err != nil {
			t.Fatal(err)
		}
		code := Run(t.Context(), []string{"dryrun", "-", "--human-present", "--now", "2026-10-05T00:00:00Z"}, &stdin, &output, &output)
		if code != exitOK || !strings.Contains(output.String(), `"by": "human"`) {
			t.Errorf("%v: exit code %d and %s", order, code, &output)
		}
	}
}
