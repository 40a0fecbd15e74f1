package gateway_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

func TestRegistering(t *testing.T) {
	w := newTown(t)
	for _, c := range []struct {
		number gateway.Number
		want   rescue.Code
	}{
		{gateway.Number{Phone: "02025550199", Org: orgs[bank]}, rescue.Invalid},
		{gateway.Number{Phone: "2025550199", Org: orgs[bank]}, rescue.Invalid},
		{gateway.Number{Phone: "+1202x5550199", Org: orgs[bank]}, rescue.Invalid},
		{gateway.Number{Phone: stranger, Org: orgs[bank], Language: "fr"}, rescue.Invalid},
		{gateway.Number{Phone: stranger, Org: stranger}, rescue.NotFound},
		{gateway.Number{Phone: shop, Org: orgs[bank]}, rescue.InUse},
	} {
		if _, err := w.Register(t.Context(), rescue.Operator, c.number); !rescue.Is(err, c.want) || strings.Contains(err.Error(), "555") {
			t.Errorf("%+v: %v", c.number, err)
		}
	}
	added, err := w.Register(t.Context(), rescue.Operator, gateway.Number{Phone: "\u202a٠٠١ (202) 555-0199", Org: orgs[bank], Language: "ar"})
	w.must(err)
	w.text(stranger, "CLAIM Z9Z ALL", "لا يوجد")

	member := rescue.Actor{Org: orgs[bank]}
	_, adding := w.Register(t.Context(), member, *added)
	_, listing := w.Numbers(t.Context(), member)
	for _, err := range []error{adding, listing, w.Remove(t.Context(), member, added.ID)} {
		if !rescue.Is(err, rescue.Forbidden) {
			t.Errorf("a member got %v", err)
		}
	}
	w.must(w.Remove(t.Context(), rescue.Operator, added.ID))
	if err := w.Remove(t.Context(), rescue.Operator, stranger); !rescue.Is(err, rescue.NotFound) {
		t.Errorf("a second removal: %v", err)
	}
}

// tables returns each table's rows as text.
func (w *town) tables() map[string][]string {
	db, err := sql.Open("sqlite", filepath.Join(w.dir, "rescue.db"))
	w.must(err)
	defer db.Close()
	read := func(query string) (all []string) {
		rows, err := db.QueryContext(w.Context(), query)
		w.must(err)
		defer rows.Close()
		columns, _ := rows.Columns()
		for rows.Next() {
			cells := make([]any, len(columns))
			for i := range cells {
				cells[i] = new(sql.NullString)
			}
			w.must(rows.Scan(cells...))
			row := ""
			for _, cell := range cells {
				row += " " + cell.(*sql.NullString).String
			}
			all = append(all, row[1:])
		}
		w.must(rows.Err())
		return all
	}
	tables := map[string][]string{}
	for _, name := range read(`SELECT name FROM sqlite_schema WHERE type = 'table'`) {
		tables[name] = read(`SELECT * FROM ` + name)
	}
	return tables
}

func (w *town) onDisk(text string) bool {
	files, _ := filepath.Glob(filepath.Join(w.dir, "*"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if w.must(err); bytes.Contains(data, []byte(text)) {
			return true
		}
	}
	return false
}

func TestNumbersStayInTheirTableAndRetentionEmptiesTheOthers(t *testing.T) {
	w := newTown(t)
	code := w.offer("5KG OKRA A")
	w.flush()
	w.text(bank, "CLAIM "+code+" ALL", "^CLAIMED")
	w.text(bank, "HAND "+code+" 4 REJ 1 "+bank[1:]+" T20 call "+bank[1:], "4kg accepted")
	w.text(bank, "DIST 20 MEALS 20 PEOPLE 4KG", "^DIST")
	w.text(shop, "OFFER 5KG OKRA "+shop+" A", "phone numbers")
	w.text(shop, "CANCEL "+shop[1:], "not a code")
	w.text(stranger, "OFFER 5KG OKRA A", "not registered")
	w.wait(time.Hour)
	w.flush()
	for name, rows := range w.tables() {
		if strings.Contains(fmt.Sprint(rows), "202555") != (name == "sms_numbers") || strings.HasPrefix(name, "sms_") && rows == nil {
			t.Errorf("%s has %q", name, rows)
		}
	}

	w.must(w.Remove(t.Context(), rescue.Operator, kitchen))
	if w.onDisk(kitchen[1:]) || w.onDisk(stranger[1:]) || !w.onDisk(shop[1:]) {
		t.Error("the disk does not have exactly the registered numbers")
	}
	w.amend(shop, func(o *rescue.Organization) { o.Disabled = true })
	w.wait(731 * 24 * time.Hour)
	w.must(w.program.Purge(t.Context()))
	for name, rows := range w.tables() {
		if want := map[string]int{"sms_numbers": 1}[name]; strings.HasPrefix(name, "sms_") && len(rows) != want {
			t.Errorf("%s keeps %q", name, rows)
		}
	}
	if w.onDisk(shop[1:]) || w.onDisk("okra") {
		t.Error("what has been purged is still on the disk")
	}
}
