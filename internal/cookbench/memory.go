package cookbench

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

// memory stands in for a hub's database and its vault.
type memory struct {
	logs    map[string][]holder.Row
	records []vault.Record
}

func (m *memory) AppendMission(_ context.Context, id string, rows []holder.Row) error {
	m.logs[id] = append(m.logs[id], rows...)
	return nil
}

func (m *memory) MissionRows(_ context.Context, id string) ([]holder.Row, error) {
	return m.logs[id], nil
}

func (m *memory) ForgetMissions(context.Context) error {
	clear(m.logs)
	return nil
}

func (m *memory) Records(kind string) []vault.Record {
	return slices.DeleteFunc(slices.Clone(m.records), func(r vault.Record) bool { return r.Kind != kind })
}

func (m *memory) Apply(_ context.Context, records ...vault.Record) error {
	for _, r := range records {
		m.records = slices.DeleteFunc(m.records, func(old vault.Record) bool { return old.Kind == r.Kind && old.ID == r.ID })
		if r.Data != nil {
			m.records = append(m.records, r)
		}
	}
	return nil
}
