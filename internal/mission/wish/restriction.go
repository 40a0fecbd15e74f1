package wish

// A listed food is one of a list, and ends at a token.
type listed struct {
	food
	end int
	// loose is set if only a comma ties it to the list.
	loose bool
}

// list reads "eggs, milk or nuts".
func (s sentence) list(i int) (foods []listed) {
	for loose := false; ; {
		f, end := s.food(s.skipAll(articles, i))
		if f.english == "" || f.vague {
			return foods
		}
		foods = append(foods, listed{f, end, loose})
		if !loose {
			for j := range foods {
				foods[j].loose = false
			}
		}
		comma := end
		if s.key(end) == pause {
			comma++
		}
		if i = s.skip(conjunctions, comma); i == end {
			return foods
		}
		loose = i == comma
	}
}

// denial reads "no eggs or milk".
func (r *reader) denial(i int) int {
	end := r.skip(denials, i)
	if end == i {
		return i
	}
	r.excuse(i)
	r.denied = true
	read := false
	for _, f := range r.list(end) {
		// "No pork, chicken" may ask for chicken, and "no nut allergy" rules out nothing.
		if f.loose && (f.allergens == 0 || r.key(f.end) != pause) || r.has(f.end, deniedAfter) {
			break
		}
		r.wish.leaveOut(f.food)
		end, read = f.end, true
	}
	if next := r.skipAll(fillers, end); read && (r.key(next) == pause || r.startsPart(next) || r.startsPart(end)) {
		return end
	}
	// What is denied has at least one word, whatever that looks like.
	if !read {
		end = min(r.skipAll(fillers, end)+1, len(r.tokens))
	}
	for r.key(end) != pause && (!r.startsPart(end) || r.has(end, meals, diets, deniedAfter)) {
		end++
	}
	r.ask(FieldRestriction, i, end)
	return end
}

// deniedAfterwards reads "egg and dairy free" and "a peanut allergy".
func (r *reader) deniedAfterwards(i int) int {
	foods := r.list(i)
	for n, last := range foods {
		end := r.skip(deniedAfter, last.end)
		if end == last.end || r.has(end, ownLists) {
			continue
		}
		if last.loose && foods[0].allergens == 0 {
			return i // "chicken, dairy free"
		}
		if last.loose || r.has(r.skipAll(sufferers, end), doubts) {
			return r.doubt(i, end)
		}
		r.excuse(i)
		if r.key(last.end) != "free" {
			r.leftOver(i, r.denied)
			r.unread, r.denied = i, true
		}
		for _, f := range foods[:n+1] {
			r.wish.leaveOut(f.food)
		}
		return end
	}
	return i
}

func (r *reader) diet(i int) int {
	name, end := r.find(diets, i)
	switch {
	case end == i:
		return i
	case r.has(r.skipAll(sufferers, end), doubts) && !r.startsPart(end): // "halal is not needed"
		return r.doubt(i, end)
	}
	r.excuse(i)
	r.wish.Diets = with(r.wish.Diets, name)
	return end
}

// doubtful reads nothing in the rest of a clause that has a word such as "not".
func (r *reader) doubtful(i int) int {
	if !r.has(i, doubts) {
		return i
	}
	return r.doubt(r.unread, i)
}

func (r *reader) doubt(from, end int) int {
	for r.key(end) != pause {
		end++
	}
	r.denied = true
	r.ask(FieldRestriction, min(from, r.unread), end)
	r.unread = end
	return end
}

// excuse passes over "my son is" before a restriction.
func (r *reader) excuse(before int) {
	for i := r.unread; i < before; i = max(r.skip(sufferers, i), r.skip(fillers, i)) {
		if !r.has(i, sufferers, fillers) {
			return
		}
	}
	r.unread = before
}
