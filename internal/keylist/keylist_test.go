package keylist

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

var (
	june    = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	recalls = []trust.Purpose{trust.ForRecalls}
)

func newKey(t *testing.T, kid string) *trust.Signer {
	t.Helper()
	signer, err := trust.GenerateKey(document.EdDSA, kid, "", june)
	if err != nil {
		t.Fatal(err)
	}
	return signer
}

func TestChangesAtOnceAreAllKept(t *testing.T) {
	const n = 8
	dir := t.TempDir()
	var wg sync.WaitGroup
	for i := range n {
		keys := trust.Keyring{newKey(t, fmt.Sprint("did:web:a.example#", i)).Record()}
		wg.Go(func() {
			if _, err := Trust(dir, keys, recalls, ""); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if list, err := Load(dir); err != nil || len(list) != n {
		t.Errorf("%d keys, %v", len(list), err)
	}
}

func TestRecordCannotWidenItsOwnTrust(t *testing.T) {
	dir := t.TempDir()
	r := newKey(t, "").Until(june).Record().TrustedFor(trust.ForMandates)
	if _, err := Trust(dir, trust.Keyring{r}, recalls, "person:a"); err != nil {
		t.Fatal(err)
	}
	r.Actor, r.ValidTo = "person:b", ""
	list, err := Trust(dir, trust.Keyring{r}, recalls, "")
	if err != nil || len(list.For(trust.ForMandates)) != 0 || list[0].Owner() != "person:a" || list[0].ValidTo == "" {
		t.Errorf("got %+v, %v", list, err)
	}
}

func TestCompromiseReachesEveryNameAndStays(t *testing.T) {
	dir := t.TempDir()
	r := newKey(t, "did:web:a.example#k").Record()
	alias, third := r, r
	alias.Kid, alias.Actor, third.Kid = "did:web:b.example#k", "", "did:web:c.example#k"
	if _, err := Trust(dir, trust.Keyring{r, alias}, recalls, ""); err != nil {
		t.Fatal(err)
	}
	for _, v := range []Revocation{{r.Kid, june, trust.Compromised}, {alias.Kid, june.AddDate(1, 0, 0), "retired"}} {
		if _, err := v.InTrustList(dir); err != nil {
			t.Fatal(err)
		}
	}
	list, err := Load(dir)
	if err != nil || len(list) != 2 {
		t.Fatalf("%d keys, %v", len(list), err)
	}
	for _, got := range list {
		if got.RevocationReason != trust.Compromised || got.RevokedAt != document.TimestampOf(june) {
			t.Errorf("got %+v", got)
		}
	}
	if _, err := Trust(dir, trust.Keyring{third}, recalls, ""); err == nil {
		t.Error("the key came back under a third name")
	}
}

func TestRevokingThroughALinkKeepsAKeyPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file modes")
	}
	path, link := filepath.Join(t.TempDir(), "key"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(newKey(t, "did:web:a.example#k").WriteFile(path), os.Symlink(path, link)); err != nil {
		t.Fatal(err)
	}
	if _, err := (Revocation{"did:web:a.example", june, "retired"}).InFile(link); err != nil {
		t.Fatal(err)
	}
	if signer, err := trust.ReadSigner(path); err != nil || signer.Record().RevokedAt == "" {
		t.Errorf("got %v, %v", signer, err)
	}
}
