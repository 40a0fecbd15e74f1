// Package promisetest states what a release promises as facts, one to a line,
// and holds them to the records in the repository's api folder.
package promisetest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// Facts is a set of lines.
type Facts map[string]bool

// Add states one.
func (f Facts) Add(format string, args ...any) { f[fmt.Sprintf(format, args...)] = true }

// Read returns the facts of a record, which has none if there is no file.
func Read(path string) (Facts, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := Facts{}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" {
			f[line] = true
		}
	}
	return f, nil
}

// Write makes the file hold just these facts, sorted.
func (f Facts) Write(path string) error {
	return os.WriteFile(path, []byte(strings.Join(slices.Sorted(maps.Keys(f)), "\n")+"\n"), 0o644)
}

// required ends the fact of something that a caller has to send, or can count on getting.
const required = " required"

// Compare returns what would break a program that was written against the
// record, and what has only been added since. Both are sorted.
func Compare(recorded, now Facts) (broken, added []string) {
	subjects, sent := map[string]bool{}, recorded.typesSent()
	for line := range recorded {
		subjects[subjectOf(line)] = true
		// It harms nobody to ask for less, or to give more.
		eased := isAsked(line) && now[strings.TrimSuffix(line, required)] || strings.Contains(line, " gives ") && now[line+required]
		if !now[line] && !eased {
			broken = append(broken, "gone: "+line)
		}
	}
	for line := range now {
		switch {
		case recorded[line]:
		case (isAsked(line) || sent[typeOf(line)]) && strings.HasSuffix(line, required) && subjects[holderOf(line)]:
			broken = append(broken, "newly required: "+line)
		default:
			added = append(added, line)
		}
	}
	slices.Sort(broken)
	slices.Sort(added)
	return broken, added
}

func isAsked(line string) bool { return strings.Contains(line, " takes ") }

// typeOf names the type that a fact is about, or is empty.
func typeOf(line string) string {
	rest, ok := strings.CutPrefix(line, "type ")
	if !ok {
		return ""
	}
	name, _, _ := strings.Cut(rest, " ")
	return name
}

// typesSent are those that some request holds, however deep.
func (f Facts) typesSent() map[string]bool {
	holds := map[string][]string{} // with requests under ""
	for line := range f {
		if holder := typeOf(line); holder != "" || isAsked(line) {
			if name := line[len(subjectOf(line)):]; f["type"+strings.TrimSuffix(name, required)] {
				holds[holder] = append(holds[holder], strings.Fields(name)[0])
			}
		}
	}
	sent := map[string]bool{}
	for queue := holds[""]; len(queue) > 0; queue = queue[1:] {
		if !sent[queue[0]] {
			sent[queue[0]], queue = true, append(queue, holds[queue[0]]...)
		}
	}
	return sent
}

// subjectOf is a fact up to the end of its JSON path, or all of it if it has none.
func subjectOf(line string) string {
	before, after, ok := strings.Cut(line, " $")
	if !ok {
		return line
	}
	path, _, _ := strings.Cut(after, " ")
	return before + " $" + path
}

// holderOf is the object that has a member, or else the route or command that takes something.
func holderOf(line string) string {
	subject := subjectOf(line)
	if path, dot := strings.Index(subject, " $"), strings.LastIndexByte(subject, '.'); path >= 0 && dot > path {
		return subject[:dot]
	}
	taker, _, _ := strings.Cut(line, " takes ")
	return taker
}
