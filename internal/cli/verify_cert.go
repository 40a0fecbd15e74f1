package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

type certVerdict struct {
	File       string                     `json:"file"`
	OK         bool                       `json:"ok"`
	Reason     trust.Reason               `json:"reason"`
	ID         string                     `json:"id,omitzero"`
	Scheme     string                     `json:"scheme,omitzero"`
	Authority  string                     `json:"authority,omitzero"`
	Subject    trust.CertificationSubject `json:"subject,omitzero"`
	ValidUntil document.Timestamp         `json:"validUntil,omitzero"`
}

// certFlags are those of the commands that judge certifications.
type certFlags struct {
	source  keySource
	subject string
	at      nowFlag
	asJSON  bool
}

func (f *certFlags) register(cmd *cobra.Command, jsonShape string) {
	f.source.register(cmd)
	cmd.Flags().Var(&f.at, "at", nowUsage)
	cmd.Flags().Var(&f.at, "now", "the same as --at")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print "+jsonShape+" {file, ok, reason, id, scheme, authority, subject, validUntil}")
}

// certJudge returns a function that judges documents as one set.
func (e *env) certJudge(f *certFlags) (func(...*document.Document) []certVerdict, error) {
	hash := f.subject
	if hash != "" && !strings.HasPrefix(hash, "sha256:") {
		doc, err := e.openDocument(f.subject)
		if err != nil {
			return nil, err
		}
		hash = doc.Hash()
	}
	keys, err := e.believedKeys(&f.source, trust.ForCertifications)
	if err != nil {
		return nil, err
	}
	return func(docs ...*document.Document) (verdicts []certVerdict) {
		for i, v := range keys.CurrentCertifications(docs, hash, f.at.Time()) {
			c := &v.Certification
			verdicts = append(verdicts, certVerdict{
				File: validUTF8(docs[i].Name()), OK: v.Reason == trust.OK, Reason: v.Reason,
				ID: c.ID, Scheme: c.Scheme, Authority: c.Authority.ID, Subject: c.Subject, ValidUntil: c.ValidUntil,
			})
		}
		return verdicts
	}, nil
}

func newVerifyCertCommand(e *env) *cobra.Command {
	var f certFlags
	cmd := &cobra.Command{
		Use:   "verify-cert FILE...",
		Short: "Check certifications, each on its own",
		Long: `Check each certification's signature, authority, status and dates.

One document cannot show that it was revoked later: 'cookwala current-certs'
weighs them together. The exit code is 2 if any fails, and otherwise 1 if a file
cannot be read.`,
		Example: "  cookwala verify-cert vegan.json --keys org.pub.json --subject chana-masala",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			judge, err := e.certJudge(&f)
			if err != nil {
				return err
			}
			var verdicts []certVerdict
			for _, arg := range args {
				doc, err := e.open(arg)
				if err != nil {
					e.report(err)
					continue
				}
				verdicts = append(verdicts, judge(doc)...)
			}
			if f.asJSON {
				err = e.printJSON(verdicts)
			} else {
				_, err = fmt.Fprint(e.stdout, certLines(verdicts))
			}
			switch {
			case err != nil:
				return err
			case slices.ContainsFunc(verdicts, func(v certVerdict) bool { return !v.OK }):
				return errNotCertified
			case len(verdicts) < len(args):
				return errRefused
			}
			return nil
		},
	}
	f.register(cmd, "an array of")
	cmd.Flags().StringVar(&f.subject, "subject", "", "require them to be about this `recipe`: a file, a bundled name or sha256:…")
	return cmd
}

func certLines(verdicts []certVerdict) string {
	var lines strings.Builder
	for _, v := range verdicts {
		detail := v.Reason.Explain()
		if v.OK {
			detail = fmt.Sprintf("%s, %s, by %s", v.ID, v.Scheme, v.Authority)
			if v.ValidUntil != "" {
				detail += ", until " + string(v.ValidUntil)
			}
		}
		fmt.Fprintln(&lines, document.Printable(fmt.Sprintf("%s: %s (%s)", v.File, v.Reason, detail)))
	}
	return lines.String()
}

func newCurrentCertsCommand(e *env) *cobra.Command {
	var (
		f                 certFlags
		paths             []string
		scheme, authority string
	)
	cmd := &cobra.Command{
		Use:   "current-certs [RECIPE]",
		Short: "Find the certifications that hold now",
		Long: `Find the certifications that hold now, of one recipe or of anything.

Of one authority's certifications of a subject under a scheme, the latest counts,
unless a revocation or suspension came after it. Those that do not count go to
standard error with the reason. The exit code is 1 if none holds.`,
		Example: "  cookwala current-certs chana-masala --certs certs/ --keys org.pub.json --scheme vegan",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				f.subject = args[0]
			}
			judge, err := e.certJudge(&f)
			if err != nil {
				return err
			}
			docs, err := e.openCertifications(paths)
			if err != nil {
				return err
			}
			var set struct {
				Current  []certVerdict `json:"current"`
				Rejected []certVerdict `json:"rejected"`
			}
			for _, v := range judge(docs...) {
				switch {
				case scheme != "" && v.Scheme != scheme, authority != "" && v.Authority != authority:
				case v.OK:
					set.Current = append(set.Current, v)
				default:
					set.Rejected = append(set.Rejected, v)
				}
			}
			if f.asJSON {
				err = e.printJSON(set)
			} else {
				fmt.Fprint(e.stderr, certLines(set.Rejected))
				_, err = fmt.Fprint(e.stdout, certLines(set.Current))
			}
			if err == nil && set.Current == nil {
				return fmt.Errorf("no such certification in %s is current", strings.Join(paths, ", "))
			}
			return err
		},
	}
	f.register(cmd, "{current, rejected}, each an array of")
	cmd.Flags().StringArrayVar(&paths, "certs", []string{"."}, "read this file, or the certifications in this `folder`; repeatable")
	cmd.Flags().StringVar(&scheme, "scheme", "", "list only those of this `scheme`")
	cmd.Flags().StringVar(&authority, "authority", "", "list only those of the authority with this `id`")
	return cmd
}

// openCertifications fails on any file that it cannot read, since that could be
// the revocation. Other documents in a folder are passed over.
func (e *env) openCertifications(paths []string) (docs []*document.Document, err error) {
	for _, path := range paths {
		files := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if files, err = jsonFilesIn(path); err != nil {
				return nil, err
			}
		}
		for _, file := range files {
			doc, err := e.open(file)
			if err != nil {
				return nil, err
			}
			for _, one := range elementsOf(doc) {
				if _, purpose := trust.Signatory(one); file == path || purpose == trust.ForCertifications {
					docs = append(docs, one)
				}
			}
		}
	}
	return docs, nil
}

func jsonFilesIn(dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.EqualFold(filepath.Ext(path), ".json") && entry.Name()[0] != '.' && !entry.IsDir() && !isSpecial(path) {
			files = append(files, path)
		}
	}
	return files, err
}

// elementsOf returns the documents of an array, or else doc alone.
func elementsOf(doc *document.Document) []*document.Document {
	var elements []document.Raw
	if doc.Decode(&elements) != nil {
		return []*document.Document{doc}
	}
	docs := make([]*document.Document, len(elements))
	for i, element := range elements {
		docs[i], _ = document.Parse(doc.Name(), element) // part of what has parsed
	}
	return docs
}
