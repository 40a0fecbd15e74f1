package wording

// After an amount, these go on about the food before the comma: "2 eggs, 1 beaten".
var sameFood = phrases("each|ea|apiece|total|in|for|or|per|plus|to|beaten|separated|chopped|sliced|diced|grated|halved|melted|reserved|drained|" +
	"thick|long|لكل")

// SplitIngredients divides a list that is written on one line, at each comma that
// an amount and a food follow.
func SplitIngredients(text string) (lines []string) {
	const longestList = 16 << 10
	if len(text) > longestList {
		return []string{text}
	}
	s, start, depth := split(text), 0, 0
	for i, t := range s.tokens {
		switch t.text {
		case "(":
			depth++
		case ")":
			depth = max(depth-1, 0)
		case ",":
			if depth == 0 && i > start && s.startsIngredient(i+1) {
				lines, start = append(lines, s.written(start, i)), i+1
			}
		}
	}
	if lines == nil {
		return []string{text}
	}
	return append(lines, s.written(start, len(s.tokens)))
}

func (s *sentence) startsIngredient(i int) bool {
	r, next := s.quantity(i)
	return next > i && !r.isLength() && !roughly.has(s, i) && s.at(next).kind == word && !sameFood.has(s, next)
}
