package house

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/vault"
)

// kindEnergy has a record for a day, with the day as its id.
const kindEnergy = "energy"

// A Meter counts what machines use, day by day. It is safe for concurrent use.
type Meter struct {
	vault vault.Keeper
	// writing is held while the disk is waited for, and mu never is.
	writing, mu sync.Mutex
	days        map[string]Use
	// booked are the estimates for runs that have not ended.
	booked map[string]booking
}

type booking struct {
	day string
	Use
}

// OpenMeter reads what has been counted.
func OpenMeter(v vault.Keeper) (*Meter, error) {
	m := &Meter{vault: v, days: map[string]Use{}, booked: map[string]booking{}}
	for _, r := range v.Records(kindEnergy) {
		var u Use
		if json.Unmarshal(r.Data, &u) != nil {
			return nil, errors.New("the household's record of energy cannot be read; use the cookwala that wrote it")
		}
		m.days[r.ID] = u
	}
	return m, nil
}

// Used counts a run that is under way at its estimate.
func (m *Meter) Used(day string) Use {
	m.mu.Lock()
	defer m.mu.Unlock()
	u := m.days[day]
	for _, b := range m.booked {
		if b.day == day {
			u = u.Plus(b.Use)
		}
	}
	return u
}

// Days returns all that is kept.
func (m *Meter) Days() map[string]Use {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.days)
}

// Book holds a run's estimate against a day. It waits for nothing.
func (m *Meter) Book(run, day string, estimate Use) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.booked[run] = booking{day, estimate}
}

// Settle replaces a run's booking with what it used, and forgets days that are
// over. Electricity is as measured, unless that is nil. A run that never began uses nothing.
func (m *Meter) Settle(ctx context.Context, run string, began bool, measuredKWh *float64, today string) error {
	m.writing.Lock()
	defer m.writing.Unlock()
	m.mu.Lock()
	b, booked := m.booked[run]
	if delete(m.booked, run); !booked || !began {
		m.mu.Unlock()
		return nil
	}
	// A simulated flame reports its heat in kWh too.
	if measuredKWh != nil && *measuredKWh >= 0 && b.GasM3 == 0 {
		b.KWh = *measuredKWh
	}
	total := m.days[b.day].Plus(b.Use)
	total.PeakW = 0
	m.days[b.day] = total
	data, err := json.Marshal(total)
	changes := []vault.Record{{Kind: kindEnergy, ID: b.day, Data: data}}
	for day := range m.days {
		if day < min(today, b.day) {
			delete(m.days, day)
			changes = append(changes, vault.Record{Kind: kindEnergy, ID: day})
		}
	}
	m.mu.Unlock()
	if err != nil {
		return err
	}
	return m.vault.Apply(ctx, changes...)
}

// Erase forgets everything, runs under way included.
func (m *Meter) Erase(ctx context.Context) error {
	m.writing.Lock()
	defer m.writing.Unlock()
	m.mu.Lock()
	clear(m.days)
	clear(m.booked)
	m.mu.Unlock()
	records := m.vault.Records(kindEnergy)
	if len(records) == 0 {
		return nil
	}
	for i := range records {
		records[i].Data = nil
	}
	return m.vault.Apply(ctx, records...)
}
