package vault

// A Record is one thing that can be erased by itself. Its kind and its id are
// sealed with its data, since either can be telling.
type Record struct {
	Kind, ID string
	// Data is nil in a change that erases the record.
	Data []byte
}
