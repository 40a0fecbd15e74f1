package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/trust"
)

// signFlags are those of the commands that write a signed document.
type signFlags struct {
	key, output string
	now         nowFlag
}

func (f *signFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.key, "key", "", "sign with the private key in this `file`")
	cmd.Flags().StringVarP(&f.output, "output", "o", "-", "write to this `file`, or - for standard output")
	cmd.Flags().Var(&f.now, "now", nowUsage)
	_ = cmd.MarkFlagRequired("key") // it exists
}

func newSignCommand(e *env) *cobra.Command {
	var (
		f       signFlags
		conceal []string
		keep    string
	)
	cmd := &cobra.Command{
		Use:   "sign FILE --key KEY",
		Short: "Sign a document",
		Long: `Sign a document: set its "signature", and its "hash" if it has or needs one.
Everything else stays as it was written. FILE may be a bundled recipe or device.

With --conceal, the output has only a digest of that value. The copy saved by
--keep has the values too, and 'cookwala disclose' makes partial copies of it.`,
		Example: `  cookwala sign recall.json --key org.key -o recall.json
  cookwala sign order.json --key me.key --conceal /x-diet --keep mine.json -o public.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case (conceal == nil) != (keep == ""):
				return usageErrorf("--conceal and --keep FILE go together: without that file the values could never be disclosed")
			case keep == "-" || keep != "" && isSamePath(keep, f.output):
				return usageErrorf("--keep needs a file of its own")
			}
			signer, err := trust.ReadSigner(f.key)
			if err != nil {
				return err
			}
			doc, err := e.openDocument(args[0])
			if err != nil {
				return err
			}
			if doc, err = trust.Conceal(doc, conceal...); err != nil {
				return err
			}
			if doc, err = e.signChecked(signer, doc, &f); err != nil {
				return err
			}
			if report := conformance.Validate(doc); report.Kind != "" && !report.OK() {
				e.warnf("the signed document is not a valid %s; 'cookwala validate' says why", report.Kind)
			}
			if keep != "" {
				return e.writeConcealed(doc, keep, f.output)
			}
			return e.writeDocument(f.output, doc)
		},
	}
	f.register(cmd)
	cmd.Flags().StringArrayVar(&conceal, "conceal", nil, "put a digest in place of the value at this JSON `pointer`; repeatable")
	cmd.Flags().StringVar(&keep, "keep", "", "save the copy that has the concealed values as this new `file`, for your eyes alone")
	return cmd
}

func isSamePath(a, b string) bool {
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// signChecked refuses to make a signature that no verifier would accept.
func (e *env) signChecked(signer *trust.Signer, doc *document.Document, f *signFlags) (*document.Document, error) {
	signed, err := signer.Sign(doc, f.now.Time())
	if err != nil {
		return nil, err
	}
	actor, _ := trust.Signatory(signed)
	switch reason := (trust.Keyring{signer.Record()}).Verify(signed, actor); reason {
	case trust.OK:
	case trust.WrongActor:
		// A verifier can still be told whose key it is.
		e.warnf("the document speaks for %[1]s, but the key belongs to %[2]s; it verifies only where the key is trusted with --actor %[1]s", actor, signer.Record().Owner())
	default:
		return nil, fmt.Errorf("%s cannot sign at %s: %s; 'cookwala key show' has its dates", f.key, document.TimestampOf(f.now.Time()), reason.Explain())
	}
	return signed, nil
}

// writeConcealed saves the holder's copy before the output, which may replace
// the only other file that has the values.
func (e *env) writeConcealed(full *document.Document, keep, output string) error {
	public, err := trust.Disclose(full)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(keep, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return &document.Problem{File: keep, Severity: document.SeverityError, Message: "exists already, and may be the only copy of other values", Suggestion: "choose another name"}
	}
	if err != nil {
		return err
	}
	_, err = f.Write(full.Bytes())
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(keep))
	}
	return e.writeDocument(output, public)
}
