package store

import (
	"path/filepath"
	"testing"

	"github.com/cookwala/cookwala/internal/denial"
)

func TestErasureIsNotReportedWhileAReaderHasTheOldPages(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "hub.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	reading, err := s.reader.Begin()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := all(t.Context(), reading, itself[string], `SELECT log FROM ledger_events`); err != nil {
		t.Fatal(err)
	}
	if err := s.ErasePayloads(t.Context(), "ex-1"); !denial.Is(err, denial.Unavailable) {
		t.Errorf("beside a reader: %v", err)
	}
	if err := reading.Rollback(); err != nil {
		t.Fatal(err)
	}
	if err := s.ErasePayloads(t.Context(), "ex-1"); err != nil {
		t.Errorf("after it: %v", err)
	}
}
