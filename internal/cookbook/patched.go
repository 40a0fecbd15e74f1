package cookbook

import "github.com/cookwala/cookwala/document"

// Patch puts patched recipes, which are by the hashes of their originals, in place of any earlier ones.
// They are not listed or searched: one is found by its hash, or from its original, and only while that is on the shelf.
func (l *Library) Patch(recipes map[string]*document.Document) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(recipes)+len(l.patches) == 0 {
		return
	}
	for original, doc := range recipes {
		l.originals.Store(doc.Hash(), original)
	}
	l.patches, l.shelf = recipes, nil
}

// Original returns the hash of the recipe that one was patched from, or else its own.
// It outlasts the patch, since a recall of the original has to stop a run that is under way.
func (l *Library) Original(hash string) string {
	if original, patched := l.originals.Load(hash); patched {
		return original.(string) //nolint:errcheck,forcetypeassert // nothing else is stored
	}
	return hash
}

func (s *Shelf) addPatched(recipes map[string]*document.Document) {
	s.patched = map[*Entry]*Entry{}
	for _, e := range s.byName {
		if doc := recipes[e.Doc.Hash()]; doc != nil {
			s.patched[e] = newEntry(e.Name, doc)
			s.patched[e].From = e.From
		}
	}
	for original, e := range s.patched {
		s.byID[original.id] = append(s.byID[original.id], e)
	}
}

// Patched returns a recipe as its catalog has patched it, or else as it is.
func (s *Shelf) Patched(e *Entry) *Entry {
	if patched := s.patched[e]; patched != nil {
		return patched
	}
	return e
}

// PatchedIf returns the patched form of a recipe if that has the hash, or else the recipe.
func (s *Shelf) PatchedIf(e *Entry, hash string) *Entry {
	if patched := s.patched[e]; patched != nil && patched.Doc.Hash() == hash {
		return patched
	}
	return e
}
