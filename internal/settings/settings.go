// Package settings reads the config file. It knows the file's shape and where
// each value stands; what the names mean is for the command line to say.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/plaintext"
)

// Variable names the config file. With [os.DevNull] in it, none is read.
const Variable = "COOKWALA_CONFIG"

// MostBytes is the size of the largest config file.
const MostBytes = 64 << 10

// A File is a config file, or the lack of one.
type File struct {
	Path string
	// Public is true if every user of the machine may read it.
	Public  bool
	Entries []Entry
}

// An Entry is a name with a value, a list of values, or the entries of a section.
// One with nothing after its colon has none of them.
type Entry struct {
	Name         string
	Line, Column int
	Values       []string
	IsList       bool
	Section      []Entry
}

// Usual is where the config file is looked for, or "" for a user with no home.
func Usual() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "cookwala", "config.yaml")
}

// Read reads the file named, or else that of [Variable], or else the usual one,
// which need not exist. Beside an error it returns all that it could read.
func Read(named string) (*File, error) {
	f := &File{Path: named}
	if named == "" {
		f.Path = datadir.FromHome(os.Getenv(Variable))
	}
	if usual := Usual(); f.Path == "" && usual != "" {
		misnamed := strings.TrimSuffix(usual, "yaml") + "yml"
		// Sudo can leave a service's user with a home that it may not look into.
		if _, err := os.Stat(usual); err == nil {
			f.Path = usual
		} else if _, err := os.Stat(misnamed); err == nil {
			f.Path = misnamed
			return f, f.Problem(Entry{}, "a config file of this name is not read", "rename it to config.yaml")
		}
	}
	if f.Path == "" || f.Path == os.DevNull {
		return new(File), nil
	}
	data, err := f.bytes()
	if err != nil {
		return f, err
	}
	return f, f.parse(data)
}

func (f *File) bytes() ([]byte, error) {
	info, err := os.Stat(f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, f.Problem(Entry{}, "no such config file", "check --config and "+Variable)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // a pipe could keep us waiting for ever
		return nil, f.Problem(Entry{}, "this is not an ordinary file", "name a YAML file")
	}
	f.Public = runtime.GOOS != "windows" && info.Mode().Perm()&0o004 != 0
	r, err := os.Open(f.Path)
	if err != nil {
		return nil, fmt.Errorf("the config file cannot be read: %w", err)
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, MostBytes+1))
	if len(data) > MostBytes {
		return nil, f.Problem(Entry{}, fmt.Sprintf("a config file has at most %d KiB", MostBytes>>10), "")
	}
	return data, err
}

var syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)

func (f *File) parse(data []byte) error {
	text, guessed := plaintext.Decode(data, "")
	text = strings.ReplaceAll(text, "\u00a0", " ")
	lines := strings.SplitAfter(text, "\n")
	if guessed != "" {
		// A wrong guess would name another folder, and so start an empty hub.
		for i, line := range lines {
			if value, _, _ := strings.Cut(line, "#"); strings.ContainsFunc(value, func(r rune) bool { return r > '~' }) {
				f.salvage(lines[:i])
				return f.Problem(Entry{Line: i + 1, Column: 1}, "this line's encoding is unknown", "save the file as UTF-8")
			}
		}
	}
	var top, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&top)
	if errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		f.salvage(lines)
		return cmp.Or(f.missingSpace(text), f.syntaxProblem(err))
	}
	if root := top.Content[0]; root.Kind == yaml.MappingNode {
		f.Entries, err = f.entries(root, true)
	} else if !isNull(root) {
		err = f.Problem(at(root), "expected settings, one a line", "write them as data: /srv/cookwala, with a space after the colon")
	}
	if err != nil {
		return err
	}
	for {
		switch err := decoder.Decode(&second); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return f.syntaxProblem(err)
		case !isNull(second.Content[0]):
			return f.Problem(at(&second), "a second document begins here", "remove the ---")
		}
	}
}

// salvageBytes bounds what salvage parses in all, since a stop waits for it. It
// covers the first 150 lines of 40 characters.
const salvageBytes = 512 << 10

// salvage takes the entries of the longest leading part that parses. The line
// that the parser blames is no guide: it can be above the fault, or missing.
func (f *File) salvage(lines []string) {
	text := []byte(strings.Join(lines, ""))
	var ends []int
	end, cost := 0, 0
	for _, line := range lines {
		end += len(line)
		if content := strings.TrimSpace(line); content == "" || content[0] == '#' {
			continue
		}
		if cost += end; cost > salvageBytes {
			break
		}
		ends = append(ends, end)
	}
	for _, end := range slices.Backward(ends) {
		var top yaml.Node
		if yaml.Unmarshal(text[:end], &top) == nil && len(top.Content) > 0 && top.Content[0].Kind == yaml.MappingNode {
			f.Entries, _ = f.entries(top.Content[0], true) // the syntax is the fault to report
			return
		}
	}
}

// unspaced is a name with its value hard against the colon, which a URL and a drive letter are not.
var unspaced = regexp.MustCompile(`(?m)^( *)([a-z][a-z-]+:)([^\s/]|/[^/])`)

// LacksSpace reports whether text, which YAML takes for one word, was meant as name: value.
func LacksSpace(text string) bool { return unspaced.MatchString(text) }

// SpaceProblem is for text that [LacksSpace]. It does not repeat the text, which may be a secret.
func (f *File) SpaceProblem(place Entry) error {
	return f.Problem(place, "this name runs into its value", "put a space after the colon")
}

// missingSpace explains a syntax error that spaces after colons would mend, and is nil for any other.
func (f *File) missingSpace(text string) error {
	m := unspaced.FindStringSubmatchIndex(text)
	if m != nil && yaml.Unmarshal([]byte(unspaced.ReplaceAllString(text, "$1$2 $3")), new(yaml.Node)) == nil {
		return f.SpaceProblem(Entry{Line: 1 + strings.Count(text[:m[0]], "\n"), Column: 1 + m[3] - m[2]})
	}
	return nil
}

func (f *File) syntaxProblem(err error) error {
	place, message := Entry{Line: 1, Column: 1}, err.Error()
	if m := syntaxError.FindStringSubmatch(message); m != nil {
		message = m[2]
		if line, err := strconv.Atoi(m[1]); err == nil {
			place.Line = line
		}
	}
	return f.Problem(place, "this is not YAML: "+message, "indent with spaces and not tabs, and put a value with : # or \\ in 'single quotes'")
}

// entries goes on past a fault, and returns the first.
func (f *File) entries(mapping *yaml.Node, top bool) (entries []Entry, first error) {
	seen := map[string]int{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		entry, err := f.entry(key, mapping.Content[i+1], top)
		if line, twice := seen[entry.Name]; twice {
			err = f.Problem(entry, fmt.Sprintf("%s is on line %d too", document.Clip(entry.Name, 60), line), "keep one")
		} else {
			entries, seen[entry.Name] = append(entries, entry), key.Line
		}
		if first == nil {
			first = err
		}
	}
	return entries, first
}

func (f *File) entry(key, value *yaml.Node, top bool) (entry Entry, err error) {
	entry = at(key)
	entry.Name = key.Value
	items := []*yaml.Node{value}
	switch {
	case isNull(value):
		return entry, nil
	case value.Kind == yaml.MappingNode && top:
		entry.Section, err = f.entries(value, false)
		return entry, err
	case top && value.Line > key.Line && value.Style == 0 && LacksSpace(value.Value):
		return entry, f.SpaceProblem(at(value))
	case value.Kind == yaml.SequenceNode:
		entry.IsList, items = true, value.Content
	}
	for _, item := range items {
		if item.Kind == yaml.AliasNode {
			item = item.Alias
		}
		if item.Kind != yaml.ScalarNode || isNull(item) {
			entry.Values = nil
			return entry, f.Problem(entry, document.Clip(entry.Name, 60)+" takes a value or a list of values", "a section is named as its command is typed, such as rescue serve:")
		}
		entry.Values = append(entry.Values, item.Value)
	}
	return entry, nil
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func at(n *yaml.Node) Entry { return Entry{Line: n.Line, Column: n.Column} }

// Problem is a fault at an entry's place.
func (f *File) Problem(at Entry, message, suggestion string) error {
	return &document.Problem{File: f.Path, Line: at.Line, Column: at.Column, Severity: document.SeverityError, Message: message, Suggestion: suggestion}
}

// Find returns an entry that has values. The top level is the section "".
func (f *File) Find(section, name string) (Entry, bool) {
	entries := f.Entries
	if section != "" {
		entries = find(entries, section).Section
	}
	entry := find(entries, name)
	return entry, len(entry.Values) > 0
}

func find(entries []Entry, name string) Entry {
	for _, entry := range entries {
		if entry.Name == name {
			return entry
		}
	}
	return Entry{}
}

// Resolve makes a path of the file mean the same from every working folder.
func (f *File) Resolve(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	if expanded := datadir.FromHome(path); expanded != path {
		return expanded
	}
	return filepath.Join(filepath.Dir(f.Path), path)
}
