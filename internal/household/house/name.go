package house

import "github.com/cookwala/cookwala/internal/cookbook/spelling"

// InEnglish returns the English name of a food, or of a sort of food such as
// meat, if the table that the rules go by has it.
func InEnglish(name string) (string, bool) {
	if r := rows()[keyOf(spelling.Words(name))]; r != nil {
		return r.name, true
	}
	return "", false
}
