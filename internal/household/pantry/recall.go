package pantry

// A Match is a recall that is, or may be, about an item.
type Match struct {
	ID string `json:"id"`
}
