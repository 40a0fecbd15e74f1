package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/ledger/witness"
	"github.com/cookwala/cookwala/trust"
)

func TestWitnessServesUntilInterrupted(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, noon := t.TempDir(), time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)
	hub, err := trust.GenerateKey(document.EdDSA, "", "", noon)
	check(err)
	notary, err := trust.GenerateKey(document.ES256, "", "", noon)
	check(err)
	check(notary.WriteFile(filepath.Join(dir, "notary.key")))
	record, err := document.Marshal(hub.Record())
	check(err)
	check(os.WriteFile(filepath.Join(dir, "hub.json"), record, 0o600))

	sequencer := ledger.Sequencer{Signer: hub}
	event, head, err := sequencer.Append(ledger.Head{Log: "run-1"}, ledger.Entry{At: noon, Type: "created"})
	check(err)
	checkpoint, err := sequencer.Checkpoint(head, noon)
	check(err)
	b := &ledger.Bundle{Events: []document.Raw{event.Event}, Checkpoints: []document.Raw{checkpoint}}

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		defer stdout.Close()
		exit <- Run(ctx, []string{
			"ledger", "witness", "--port", "0", "--data", dir, "--now", string(document.TimestampOf(noon)),
			"--key", filepath.Join(dir, "notary.key"), "--keys", filepath.Join(dir, "hub.json"),
		}, nil, stdout, t.Output())
	}()
	address, err := bufio.NewReader(printed).ReadString('\n')
	check(err)

	b.Checkpoints[0], err = witness.Ask(ctx, nil, strings.TrimSpace(address), b)
	check(err)
	if got := b.Verify(trust.Keyring{hub.Record(), notary.Record()}); got.Witnessed != 1 {
		t.Errorf("got %+v", got)
	}
	interrupt()
	if code := <-exit; code != exitOK {
		t.Errorf("exit code %d", code)
	}
}
