package conformance

import "github.com/cookwala/cookwala/document"

// A scope holds the names that a document gives to things of one sort.
type scope struct {
	c      *checker
	sort   string // as in "no node is called"
	places map[string]path
	names  []string
}

func (c *checker) newScope(sort string) *scope {
	return &scope{c: c, sort: sort, places: map[string]path{}}
}

// declare adds the name given at p, which has to be new. An empty name was not
// given: whether it had to be is for the schema to say.
func (s *scope) declare(p path, name string) {
	if first, taken := s.places[name]; taken {
		s.c.errorf(p, "duplicate name %.80q, first used at %s", name, first.pointer()).advise("rename one of them")
	} else if name != "" {
		s.places[name] = p
		s.names = append(s.names, name)
	}
}

func (s *scope) has(name string) bool { return s.places[name] != nil }

// require reports an error unless the name used at p has been declared.
func (s *scope) require(p path, name string) { s.resolve(document.SeverityError, p, name) }

// expect is like require, for a use that has no bearing on the cooking.
func (s *scope) expect(p path, name string) { s.resolve(document.SeverityWarning, p, name) }

func (s *scope) resolve(severity document.Severity, p path, name string) {
	if !s.has(name) {
		s.c.report(severity, p, "no %s is called %.80q", s.sort, name).suggest(name, s.names)
	}
}

// requireAll requires each name in the array that is the given member of p.
func (s *scope) requireAll(p path, member string, names []string) {
	for i, name := range names {
		s.require(p.item(member, i), name)
	}
}
