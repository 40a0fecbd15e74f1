package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger/witness"
	"github.com/cookwala/cookwala/trust"
)

type witnessFlags struct {
	keys              keySource
	key, output, bind string
	port              uint16
	now               nowFlag
}

func newLedgerWitnessCommand(e *env) *cobra.Command {
	var f witnessFlags
	cmd := &cobra.Command{
		Use:   "witness {FILE | --port N} --key FILE",
		Short: "Countersign another's ledger, or serve as a witness",
		Long: `Countersign another's ledger, or serve as a witness.

The witness verifies the ledger and signs its last checkpoint. It remembers that
in the data folder, and from then on refuses any history of that log which does
not extend it, keeping the evidence. Always give it the same folder.

With a file, it prints the ledger with the countersignature added. With --port,
it takes ledgers by POST and answers with the countersigned checkpoint.`,
		Example: `  cookwala ledger witness run.json --key witness.key --keys hub.json -o run.json
  cookwala ledger witness --port 7880 --key witness.key --keys hub.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			serving := cmd.Flags().Changed("port")
			switch {
			case serving == (len(args) == 1):
				return usageErrorf("give either a file to countersign or a --port to serve on")
			case serving && cmd.Flags().Changed("output"), !serving && cmd.Flags().Changed("bind"):
				return usageErrorf("--output goes with a file, and --bind with --port")
			case f.key == "":
				return usageErrorf("give the witness's private key with --key")
			}
			w, err := e.openWitness(&f)
			switch {
			case err != nil:
				return err
			case serving:
				return e.serveWitness(cmd.Context(), w, net.JoinHostPort(f.bind, strconv.Itoa(int(f.port))))
			}
			return e.witnessFile(w, args[0], f.output)
		},
	}
	f.keys.register(cmd)
	cmd.Flags().StringVar(&f.key, "key", "", "the `file` of the witness's private key")
	cmd.Flags().StringVarP(&f.output, "output", "o", "-", "write the countersigned ledger to this `file`")
	cmd.Flags().Uint16Var(&f.port, "port", 0, "serve on this `port`; 0 picks a free one")
	cmd.Flags().StringVar(&f.bind, "bind", "127.0.0.1", "the `address` to serve on")
	cmd.Flags().Var(&f.now, "now", nowUsage)
	return cmd
}

func (e *env) openWitness(f *witnessFlags) (*witness.Witness, error) {
	signer, err := trust.ReadSigner(f.key)
	if err != nil {
		return nil, err
	}
	keys, err := e.believedKeys(&f.keys, trust.ForLedgers)
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		return nil, errors.New("the witness trusts no sequencer, so it would refuse every ledger (give their keys with --keys)")
	}
	return &witness.Witness{Signer: signer, Keys: keys, Dir: filepath.Join(f.keys.dir, "witness"), Now: f.now.Time}, nil
}

func (e *env) witnessFile(w *witness.Witness, file, output string) error {
	doc, b, err := e.openLedger(file)
	if err != nil {
		return err
	}
	checkpoint, err := w.Countersign(b)
	refusal, refused := errors.AsType[*witness.Refusal](err)
	switch {
	case refused && refusal.UnknownKey != "":
		return fmt.Errorf("%s: %w\n%s", doc.Name(), err, howToTrust(b, refusal.UnknownKey))
	case refused && refusal.Evidence != "":
		return fmt.Errorf("%s: %w\nThe evidence is in %s", doc.Name(), err, refusal.Evidence)
	case err != nil:
		return fmt.Errorf("%s: %w", doc.Name(), err)
	}

	last := document.Pointer("checkpoints", len(b.Checkpoints)-1)
	if doc.At(last) == nil {
		last = "/checkpoint"
	}
	if doc, err = doc.Edit(map[string]document.Raw{last: checkpoint}); err != nil {
		return err
	}
	return e.writeDocument(output, doc)
}

func (e *env) serveWitness(ctx context.Context, w *witness.Witness, address string) error {
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%w (choose another --port or --bind)", err)
	}
	fmt.Fprintf(e.stdout, "http://%s\n", l.Addr())
	fmt.Fprintf(e.stderr, "Witnessing as %s; what is signed is kept in %s\n", document.Printable(w.Signer.Record().Owner()), w.Dir)
	return w.Serve(ctx, l, slog.New(slog.NewTextHandler(e.stderr, nil)))
}
