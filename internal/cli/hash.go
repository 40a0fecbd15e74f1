package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
)

type fileHash struct {
	File      string `json:"file"`
	Hash      string `json:"hash"`
	Canonical string `json:"canonical,omitzero"`
}

func newHashCommand(e *env) *cobra.Command {
	var asJSON, canonical bool
	cmd := &cobra.Command{
		Use:   "hash FILE...",
		Short: "Print the hash that identifies a document",
		Long: `Print the hash that identifies a document.

The hash covers the canonical JSON (RFC 8785) without the top-level "hash" and
"signature" members, so layout, key order and encoding do not change it. With
several files, each hash is followed by its file's name. A FILE may also be
the name of a bundled recipe or device, or - for standard input.`,
		Example: `  cookwala hash soup.cookwala.json
  cookwala hash --canonical soup.cookwala.json | sha256sum`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if canonical && !asJSON && len(args) > 1 {
				return usageErrorf("--canonical takes one file, unless you add --json")
			}
			hashes := e.hashFiles(args, canonical)

			var err error
			switch {
			case asJSON:
				err = e.printJSON(hashes)
			case canonical && len(hashes) == 1:
				err = e.printCanonical(hashes[0].Canonical)
			default:
				err = e.printHashes(hashes, len(args) > 1)
			}
			if err == nil && len(hashes) < len(args) {
				return errRefused
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of {file, hash}")
	cmd.Flags().BoolVar(&canonical, "canonical", false, "print the bytes that are hashed")
	return cmd
}

// hashFiles hashes the files that can be read and reports the others.
func (e *env) hashFiles(args []string, canonical bool) []fileHash {
	var hashes []fileHash
	for _, arg := range args {
		doc, err := e.openDocument(arg)
		if err != nil {
			e.report(err)
			continue
		}
		h := fileHash{File: document.Printable(arg), Hash: doc.Hash()}
		if canonical {
			h.Canonical = string(doc.Content())
		}
		hashes = append(hashes, h)
	}
	return hashes
}

func (e *env) printHashes(hashes []fileHash, withNames bool) error {
	for _, h := range hashes {
		line := h.Hash
		if withNames {
			line += "  " + h.File
		}
		if _, err := fmt.Fprintln(e.stdout, line); err != nil {
			return err
		}
	}
	return nil
}

// printCanonical gives a pipe the exact bytes, with no newline to spoil their digest.
func (e *env) printCanonical(text string) error {
	if e.stdoutIsTerminal() {
		text = document.Printable(text) + "\n"
	}
	_, err := fmt.Fprint(e.stdout, text)
	return err
}
