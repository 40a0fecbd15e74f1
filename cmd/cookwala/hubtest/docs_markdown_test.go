package hubtest

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

const checkout = "../../.."

// A page is a Markdown file of the manual.
type page struct {
	path   string   // from the top of the checkout
	blocks []block  // its code
	prose  []string // its lines, with those of code left empty
}

type block struct {
	line     int // of its first line of code
	language string
	text     string
}

func manual(tb testing.TB) []page {
	tb.Helper()
	paths, err := fs.Glob(os.DirFS(checkout), "*.md")
	must(tb, err)
	must(tb, fs.WalkDir(os.DirFS(checkout), "docs", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".md") {
			paths = append(paths, path)
		}
		return err
	}))
	var pages []page
	for _, path := range paths {
		pages = append(pages, readPage(tb, path))
	}
	return pages
}

func readPage(tb testing.TB, path string) page {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join(checkout, path))
	must(tb, err)
	return parsePage(path, string(text))
}

var fence = regexp.MustCompile("^( *)(```+|~~~+) *(\\w*)")

func parsePage(path, text string) page {
	const margin = "    "
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	p := page{path: path, prose: make([]string, len(lines))}
	for i := 0; i < len(lines); i++ {
		if m := fence.FindStringSubmatch(lines[i]); m != nil {
			b := block{line: i + 2, language: m[3]}
			for i++; i < len(lines) && strings.TrimSpace(lines[i]) != m[2]; i++ {
				b.text += strings.TrimPrefix(lines[i], m[1]) + "\n"
			}
			p.blocks = append(p.blocks, b)
		} else if strings.HasPrefix(lines[i], margin) && i > 0 && lines[i-1] == "" {
			b := block{line: i + 1}
			for ; i < len(lines) && strings.HasPrefix(lines[i], margin); i++ {
				b.text += lines[i][len(margin):] + "\n"
			}
			i--
			p.blocks = append(p.blocks, b)
		} else {
			p.prose[i] = lines[i]
		}
	}
	return p
}

var commandLine = regexp.MustCompile(`(?m)^\s*(\w+=\S* )*(cookwala|go|curl|export|cd|\(cd|sudo|docker|git|pip|npm|\.ci/\w+|\S+\.sh)( |$)`)

// script returns the block's shell commands, each on the line that it has in the
// block. One that names no language is shell if a line starts as a command does.
func (b block) script() string {
	switch b.language {
	case "sh", "bash", "shell":
		return b.text
	case "console":
		var typed strings.Builder
		continued := false
		for line := range strings.Lines(b.text) {
			if command, prompted := strings.CutPrefix(line, "$ "); prompted || continued {
				typed.WriteString(command)
				continued = strings.HasSuffix(line, "\\\n")
			} else {
				typed.WriteString("\n")
			}
		}
		return typed.String()
	case "":
		if commandLine.MatchString(b.text) {
			return b.text
		}
	}
	return ""
}

var (
	codeSpan     = regexp.MustCompile("`([^`]+)`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: (\S+)`)
	heading      = regexp.MustCompile(`^#+ +(.*)`)
)

// anchors names the headings as GitHub does.
func (p page) anchors() []string {
	var names []string
	seen := map[string]int{}
	for _, line := range p.prose {
		m := heading.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		name := strings.Map(func(r rune) rune {
			switch {
			case r == ' ':
				return '-'
			case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
				return unicode.ToLower(r)
			}
			return -1
		}, markdownLink.ReplaceAllString(m[1], ""))
		if seen[name]++; seen[name] > 1 {
			name += "-" + strconv.Itoa(seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}

func TestDocsLinksResolve(t *testing.T) {
	count := 0
	for _, p := range manual(t) {
		for i, line := range p.prose {
			for _, m := range markdownLink.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
				to, err := url.Parse(m[1] + m[2])
				must(t, err)
				if to.Scheme != "" {
					continue
				}
				count++
				target := p.path
				if to.Path != "" {
					target = filepath.Join(filepath.Dir(p.path), to.Path)
				}
				if _, err := os.Stat(filepath.Join(checkout, target)); err != nil || !filepath.IsLocal(target) {
					t.Errorf("%s:%d: the checkout has no %s", p.path, i+1, target)
				} else if to.Fragment != "" && !slices.Contains(readPage(t, target).anchors(), to.Fragment) {
					t.Errorf("%s:%d: %s has no heading for #%s", p.path, i+1, target, to.Fragment)
				}
			}
		}
	}
	t.Logf("%d links", count)
}
