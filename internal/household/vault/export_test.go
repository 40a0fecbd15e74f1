package vault

// A SlotFile is what a test stands in for, to cut the power.
type SlotFile = slotFile

// WrapFile needs a vault that has had a record.
func (v *Vault) WrapFile(wrap func(SlotFile) SlotFile) { v.file = wrap(v.file) }
