package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// A recordFile is one document among some paths, or why there is none.
type recordFile struct {
	doc     *document.Document
	problem *document.Problem
	// named is false for what was come across in a folder.
	named bool
}

// recordFiles reads the documents at some paths, one at a time and afresh on
// each pass. The elements of an array count as documents.
func (e *env) recordFiles(paths []string) iter.Seq[recordFile] {
	stdin := sync.OnceValues(func() (*document.Document, error) { return e.open("-") })
	return func(yield func(recordFile) bool) {
		for _, arg := range paths {
			for path, err := range jsonFiles(arg) {
				var doc *document.Document
				if path == "-" {
					doc, err = stdin()
				} else if err == nil {
					doc, err = e.open(path)
				}
				if err != nil && path != arg && e.isOutput(path) {
					continue
				}
				if !yieldRecords(path, doc, err, path == arg, yield) {
					return
				}
			}
		}
	}
}

// isOutput reports whether the shell has just emptied path, to take our result.
func (e *env) isOutput(path string) bool {
	out, ok := e.stdout.(*os.File)
	if !ok {
		return false
	}
	a, errOut := out.Stat()
	b, errPath := os.Stat(path)
	return errOut == nil && errPath == nil && os.SameFile(a, b)
}

func yieldRecords(path string, doc *document.Document, err error, named bool, yield func(recordFile) bool) bool {
	if err != nil {
		problem, ok := errors.AsType[*document.Problem](err)
		if !ok {
			problem = &document.Problem{File: path, Severity: document.SeverityError, Message: validUTF8(err.Error())}
		}
		problem.File = validUTF8(problem.File)
		return yield(recordFile{problem: problem})
	}
	var elements []document.Raw
	if name := validUTF8(doc.Name()); name != doc.Name() {
		doc, err = document.Parse(name, doc.Bytes())
		return yieldRecords(name, doc, err, named, yield)
	} else if !bytes.HasPrefix(bytes.TrimSpace(doc.Bytes()), []byte("[")) || doc.Decode(&elements) != nil {
		return yield(recordFile{doc: doc, named: named})
	}
	for i, element := range elements {
		name := fmt.Sprintf("%s[%d]", doc.Name(), i)
		if doc, err := document.Parse(name, element); !yieldRecords(name, doc, err, named, yield) {
			return false
		}
	}
	return true
}

// jsonFiles lists the .json files of a folder that are not hidden, or else arg itself.
func jsonFiles(arg string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if info, err := os.Stat(arg); arg == "-" || err != nil || !info.IsDir() {
			yield(arg, nil)
			return
		}
		root := filepath.Clean(arg) + string(filepath.Separator) // to enter a symbolic link
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && path != root && strings.HasPrefix(entry.Name(), ".") {
				if entry.IsDir() {
					return fs.SkipDir
				}
				return nil
			}
			wanted := err != nil || strings.EqualFold(filepath.Ext(path), ".json") && (entry.Type().IsRegular() || !isSpecial(path))
			if wanted && !yield(path, err) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

// A packFlag is the values of --pack.
type packFlag []string

// everyPack stands for the bundled packs together.
const everyPack = "all"

func (f *packFlag) register(cmd *cobra.Command, standard string) {
	cmd.Flags().StringArrayVar((*[]string)(f), "pack", nil,
		"a rule `pack`: a file, an id, id@version, or all for the bundled ones; repeatable (default "+standard+")")
}

// load returns the packs named, among the files given, the stored and the bundled.
func (f packFlag) load(e *env, stored []*humanitarian.RulePack) (*pack.Set, error) {
	var (
		refs  []string
		own   []*humanitarian.RulePack
		files = map[string]*document.Document{}
	)
	for _, arg := range f {
		if !isPackFile(arg) {
			refs = append(refs, packRefs(arg)...)
			continue
		}
		doc, p, err := e.openPack(arg)
		if err != nil {
			return nil, err
		}
		if first := files[p.Ref()]; first != nil && first.Hash() != doc.Hash() {
			return nil, new(doc.Problem("/version", fmt.Sprintf("%s is a different pack, and is %s too; give one of them another version", first.Name(), p.Ref())))
		}
		files[p.Ref()], own, refs = doc, append(own, p), append(refs, p.Ref())
	}
	return pack.Load(refs, slices.Concat(own, stored)...)
}

func isPackFile(arg string) bool {
	info, err := os.Stat(arg)
	return err == nil && !info.IsDir() || arg == "-" || strings.ContainsAny(arg, `/\`) || strings.EqualFold(filepath.Ext(arg), ".json")
}

// packRefs reads names as a document's rulePack member lists them.
func packRefs(arg string) (refs []string) {
	for ref := range strings.SplitSeq(arg, ",") {
		if ref = strings.TrimSpace(ref); ref == everyPack {
			refs = append(refs, pack.Every().Refs()...)
		} else {
			refs = append(refs, ref)
		}
	}
	return refs
}

// openPack prints the warnings on a pack, and every reason for refusing it.
func (e *env) openPack(path string) (*document.Document, *humanitarian.RulePack, error) {
	doc, err := e.open(path)
	if err != nil {
		return nil, nil, err
	}
	p, problems, err := pack.Read(doc)
	for _, problem := range problems {
		if problem.Severity == document.SeverityWarning {
			e.warnf("%s", problem.Error())
		} else {
			e.report(&problem)
			err = errRefused
		}
	}
	return doc, p, err
}
