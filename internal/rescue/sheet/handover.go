package sheet

import (
	"strconv"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

func readHandover(rows []*table.Row) *entry {
	h := &humanitarian.Handover{
		Profile: humanitarian.Profile, Kind: humanitarian.KindHandover,
		ID:    id(rows[0], "handover_id"),
		Offer: shared(rows, "offer_id", id),
		From:  shared(rows, "from_org", id),
		To:    shared(rows, "to_org", id),
		At:    shared(rows, "at", timestamp),
		Leg:   shared(rows, "x_leg", func(row *table.Row, column string) int { n, _ := row.Count(column); return n }),
		CheckedBy: shared(rows, "checked_by", func(row *table.Row, column string) humanitarian.Checker {
			return table.Choice(row, column, humanitarian.Checker("").Values())
		}),
		Audiences: gathered(rows, "x_audiences", humanitarian.Everyone.Values()),
		Note:      shared(rows, "x_note", (*table.Row).Text),
	}
	e := &entry{doc: h, rows: rows}
	rowOf := map[string]*table.Row{}
	for _, row := range rows {
		line := humanitarian.HandoverLine{LineID: lineID(row, "item_line"), Reason: table.Choice(row, "reason", humanitarian.OtherReason.Values())}
		line.KgAccepted, _ = row.Number("kg_accepted")
		line.KgRejected, _ = row.Number("kg_rejected")
		if earlier := rowOf[line.LineID]; earlier != nil {
			repeatedLine(row, "item_line", earlier, max(line.KgAccepted, line.KgRejected))
		} else {
			h.Lines, e.lines, rowOf[line.LineID] = append(h.Lines, line), append(e.lines, row), row
		}
		e.addReading(&h.Readings, row, h.At, line.LineID)
	}
	if h.Readings == nil && !e.failed() {
		rows[0].Fail("temp_c", "a handover needs a temperature", "write one for at least one of its lines")
	}
	h.Outcome = humanitarian.OutcomeOf(h.Lines)
	return e
}

func handoverRows(h *humanitarian.Handover) (rows [][]string) {
	leg := ""
	if h.Leg > 1 {
		leg = strconv.Itoa(h.Leg)
	}
	for i, line := range h.Lines {
		accepted, rejected, reason := number(line.KgAccepted), number(line.KgRejected), string(line.Reason)
		for _, reading := range readingCells(h.Readings, line.LineID, i == 0) {
			rows = append(rows, []string{
				h.ID, h.Offer, h.From, h.To, moment(h.At), line.LineID, accepted, rejected, reason, reading[0], reading[1], string(h.CheckedBy),
				leg, reading[2], list(h.Audiences), h.Note,
			})
			accepted, rejected, reason = "0", "0", ""
		}
	}
	return rows
}
