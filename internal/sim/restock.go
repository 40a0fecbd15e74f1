package sim

// Restock puts a lot in the pantry of a kitchen that is already at work, in
// place of any of that name.
func (k *Kitchen) Restock(stock Stock) { k.pantry[stock.Lot] = stock.weighOut(k.climate.roomC) }
