package follow_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/follow/followtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/trust"
)

func edited(tb testing.TB, data []byte, pointer, value string) *document.Document {
	tb.Helper()
	doc, err := document.Parse("", data)
	if err == nil {
		doc, err = doc.Edit(map[string]document.Raw{pointer: document.Raw(value)})
	}
	if err != nil {
		tb.Fatal(err)
	}
	return doc
}

func TestOneChangeFetchesNoPage(t *testing.T) {
	k := newKitchen(t)
	c := k.follows(twoRecipes(t).Pad(follow.MostKept), follow.Wish{})
	k.has(soup, 0)
	_, err := k.Get(t.Context(), "cw:a.example:"+soup)
	k.must(err)
	k.has(soup, 1)
	k.has(stew, 0)
	_, err = k.Get(t.Context(), "cw:b.example:"+soup)
	k.refused(err, "no followed catalog lists")

	c.Asked()
	k.must(k.sync())
	if asked := c.Asked(); len(asked) != 2 || asked[1].ETag == "" {
		t.Errorf("with nothing new, it asked for %+v", asked)
	}
	c.Add(soup, catalogtest.Recipe(t, 1, 2)).Publish()
	k.must(k.sync())
	k.fetched(c, layout.RecallsPath, layout.ManifestPath, layout.ChangesPath("v1"), layout.RecipePath(soup))
	k.has(soup, 2)

	// These move every entry after them to another place.
	chance := rand.New(rand.NewPCG(1, 1))
	for round := range 3 {
		for i := range 300 * round {
			c.List(fmt.Sprintf("%c%d-%d", 'a'+chance.IntN(26), round, i), layout.HashBytes(nil))
		}
		c.Remove(fmt.Sprintf("pad-%06d", round)).List("zz-last", layout.HashBytes([]byte{byte(round)})).Publish()
		k.must(k.sync())
		k.fetched(c, layout.RecallsPath, layout.ManifestPath, layout.ChangesPath(fmt.Sprint("v", c.Sequence-1)))
	}

	// False changes cost only the page.
	c.List("zz-last", layout.HashBytes(nil)).Publish().Put(layout.ChangesPath("v5"), []byte(`{"removed":[{"id":"`+soup+`"}]}`))
	k.must(k.sync())
	k.fetched(c, layout.RecallsPath, layout.ManifestPath, layout.ChangesPath("v5"), layout.PagePath("en", 5))
	k.has(soup, 2)

	k.must(errors.Join(k.Forget(t.Context(), soup), k.sync()))
	k.has(soup, 0)
}

func TestAFalseMirrorIsCaught(t *testing.T) {
	k := newKitchen(t)
	c := twoRecipes(t).Publish()
	stale := c.Copy(relay)
	k.follows(c, follow.Wish{Mirrors: []string{relay}})
	other := k.follows(followtest.New(t, "https://b.example"), follow.Wish{})
	twin := edited(t, c.File(layout.ManifestPath), "/version", `"twin"`)
	c.Add(soup, catalogtest.Recipe(t, 1, 2)).Recall(c.Key, "cw:a.example:"+stew, followtest.Epoch).Publish().Fail(down)

	edit := func(path, pointer, value string, signer *trust.Signer) func(*followtest.Site) {
		return func(m *followtest.Site) {
			doc := edited(t, m.File(path), pointer, value)
			if signer != nil {
				doc, _ = signer.Sign(doc, followtest.Epoch)
			}
			m.Put(path, doc.Bytes())
			m.Put(layout.ChangesPath("v2"), nil)
		}
	}
	put := func(path string, data []byte) func(*followtest.Site) {
		return func(m *followtest.Site) { m.Put(path, data) }
	}
	twin, _ = c.Key.Sign(twin, followtest.Epoch)
	for _, lie := range []struct {
		tell  func(*followtest.Site)
		words string
	}{
		{edit(layout.ManifestPath, "/version", `"x"`, nil), "bad_signature"},
		{edit(layout.ManifestPath, "/version", `"x"`, other.Key), "unknown_key"}, // though that key is trusted
		{put(layout.ManifestPath, edited(t, c.File(layout.ManifestPath), "/signature", "null").Bytes()), "not signed"},
		{put(layout.ManifestPath, stale.File(layout.ManifestPath)), "rolled back"},
		{put(layout.ManifestPath, twin.Bytes()), "is no later"},
		{put(layout.ManifestPath, []byte{}), "empty"},
		{edit(layout.PagePath("en", 0), "/items/0/title", `"x"`, nil), "does not match the manifest"},
		{edit(layout.RecipePath(soup), "/revision", "9", nil), "does not match the index"},
		{edit(layout.RecipePath(soup), "/signature", "7", nil), "the recipe " + soup},
		{put(layout.RecipePath(soup), nil), "404"},
	} {
		m := c.Copy(relay)
		lie.tell(m)
		k.sites[relay] = m
		k.refused(k.sync(), lie.words)
		if s := k.status(); !s.Failed || len(s.Faults) != 2 || !strings.Contains(s.Faults[1], lie.words) || s.Version != "v2" {
			t.Errorf("%s: %+v", lie.words, s)
		}
		k.has(soup, 1)
		k.hasRecalls(1) // whatever is wrong with the rest
	}

	k.sites[relay], k.now = c.Copy(relay), k.now.Add(72*time.Hour)
	k.must(k.sync())
	k.has(soup, 2)
	if s := k.status(); s.Failed || s.From != relay || !s.Old {
		t.Errorf("a mirror cannot vouch for the present: %+v", s)
	}
	c.Fail(nil)
	if k.must(k.sync()); k.status().Age() != 0 || k.status().Faults != nil {
		t.Errorf("got %+v", k.status())
	}
}

func TestRecalls(t *testing.T) {
	k := newKitchen(t)
	c, agency := k.follows(twoRecipes(t), follow.Wish{}), catalogtest.Key(t)
	c.Recall(c.Key, soup, followtest.Epoch).Publish()
	for _, feed := range [][]byte{[]byte("[]"), bytes.Replace(c.File(layout.RecallsPath), []byte("block_and_stop_running"), []byte("warn"), 1)} {
		m := c.Copy(relay)
		m.Put(layout.RecallsPath, feed)
		k.refused(k.sync(m), "a recall may be hidden")
	}
	k.hasRecalls(0)
	k.must(k.sync())
	k.hasRecalls(1)

	c.Recall(c.Key, stew, followtest.Epoch.AddDate(-1, 0, 0)).Recall(agency, "tomato-soup", followtest.Epoch).Publish()
	k.must(k.sync())
	if k.hasRecalls(2); k.status().Uncounted != 1 {
		t.Errorf("got %+v", k.status())
	}
	_, err := keylist.Trust(k.dir, trust.Keyring{agency.Record()}, []trust.Purpose{trust.ForRecalls}, "")
	k.must(errors.Join(err, k.sync(), k.db.UnfollowCatalog(t.Context(), origin)))
	k.hasRecalls(3)
	k.has(soup, 0)
}

func TestWhatIsRememberedAfterUnfollowing(t *testing.T) {
	k := newKitchen(t)
	c := twoRecipes(t).Publish()
	stale := c.Copy(relay)
	k.follows(c, follow.Wish{})
	k.must(k.db.UnfollowCatalog(t.Context(), origin))
	k.refused(k.wish(follow.Wish{URL: "https://A.example:443/", Unverified: true}), "can never become unverified")
	k.must(k.wish(follow.Wish{URL: origin}))
	k.refused(k.sync(stale), "rolled back")
	k.must(k.sync())
	k.has(soup, 1)
}

func TestKeysChangeThroughTheTrustList(t *testing.T) {
	k := newKitchen(t)
	c := twoRecipes(t)
	c.Sequence = 1 << 20 // as a thief might
	k.follows(c, follow.Wish{})
	stolen := c.Key.Record()
	_, err := keylist.Revocation{Name: stolen.Kid, At: k.now, Reason: trust.Compromised}.InTrustList(k.dir)
	k.must(err)
	k.refused(k.sync(), "key_revoked")
	if k.has(soup, 0); k.status().Verified {
		t.Error("it is still shown as verified")
	}

	c.Key, err = trust.GenerateKey(document.EdDSA, "did:web:a.example#2", stolen.Owner(), time.Unix(0, 0))
	k.must(err)
	k.refused(k.wish(follow.Wish{URL: "https://b.example", Keys: c.Keys()}), "claims to be of")
	c.Sequence = 5
	c.Publish()
	k.refused(k.sync(), "unknown_key")
	k.must(errors.Join(k.Trust(c.Keys()), k.sync()))
	k.has(soup, 1)
}

func TestAnUnsignedCatalog(t *testing.T) {
	k := newKitchen(t)
	own, _ := cookbook.Recipe("tomato-soup")
	c := followtest.New(t, origin).Add(soup, catalogtest.Recipe(t, 1, 7)).Add("short-name", catalogtest.Recipe(t, 2, 1)).
		Add("tomato-soup", edited(t, own.Bytes(), "/revision", "99")).Add("broken", edited(t, own.Bytes(), "/yield", "1")).
		List("absent", layout.HashBytes(nil)).List("../up", layout.HashBytes(nil))
	c.Key = nil
	if keys, err := follow.OfferedKeys(t.Context(), c.Publish()); err != nil || keys != nil || !errors.Is(k.wish(follow.Wish{URL: origin}), follow.ErrNeedsKey) {
		t.Errorf("got %v, %v", keys, err)
	}
	c.List("a-page", layout.HashBytes(c.File(layout.PagePath("en", 0))))
	k.follows(c, follow.Wish{Priority: new(100)})
	if s := k.status(); s.Verified || s.Held != 3 || len(s.LeftOut) != 4 {
		t.Errorf("got %+v", s)
	}
	if e := k.entry("short-name"); e != k.entry(stew) || e != k.entry(origin+"#short-name") || !e.Unverified() || !slices.Contains(k.library.IDs(stew, e.Doc.Hash()), "short-name") {
		t.Errorf("got %+v", e)
	}

	// It gives way to the bundled, the verified and the household's own.
	k.follows(followtest.New(t, "https://b.example").Add(soup, catalogtest.Recipe(t, 1, 2)), follow.Wish{})
	k.must(k.library.Save(t.Context(), catalogtest.Recipe(t, 2, 3)))
	for name, revision := range map[string]int{"tomato-soup": 1, "cw:a.example:tomato-soup": 99, soup: 2, "cw:a.example:" + soup: 7, stew: 3} {
		k.has(name, revision)
	}
	k.follows(followtest.New(t, "https://c.example").Add(soup, catalogtest.Recipe(t, 1, 3)), follow.Wish{Priority: new(1)})
	k.has(soup, 3)

	// What was read unsigned is not passed off as signed.
	k.must(k.wish(follow.Wish{URL: origin, Keys: trust.Keyring{catalogtest.Key(t).Record()}}))
	k.refused(k.sync(), "unsigned")
	k.has("short-name", 0)
}

func TestAMirrorsKeysAreNotTaken(t *testing.T) {
	c := twoRecipes(t).Publish()
	c.Put(layout.DiscoveryPath, edited(t, c.File(layout.DiscoveryPath), "/federation", `{"relays": true}`).Bytes())
	if keys, err := follow.OfferedKeys(t.Context(), c); err == nil {
		t.Errorf("got %v", keys)
	}
}

func TestBundles(t *testing.T) {
	k, c := newKitchen(t), twoRecipes(t)
	bundle := func() follow.Source {
		var data bytes.Buffer
		_, _, err := follow.WriteBundle(t.Context(), &data, c.Publish(), c.Keys())
		path := filepath.Join(t.TempDir(), "catalog.zip")
		k.must(errors.Join(err, os.WriteFile(path, data.Bytes(), 0o600)))
		source, file, err := follow.OpenBundle(path)
		k.must(err)
		t.Cleanup(func() { k.must(file.Close()) })
		return source
	}
	first := bundle()
	c.Add(soup, catalogtest.Recipe(t, 1, 2)).Add("broken", edited(t, catalogtest.Recipe(t, 3, 1).Bytes(), "/yield", "1")).Remove(stew).Recall(c.Key, stew, followtest.Epoch)
	second := bundle()
	_, err := k.Identify(t.Context(), first)
	k.refused(err, "0 followed catalogs")
	k.must(errors.Join(k.wish(follow.Wish{URL: origin, Keys: c.Keys()}), k.sync(first)))
	k.has(stew, 1)
	k.must(k.sync(second))
	k.refused(k.sync(first), "rolled back")
	k.has(soup, 2)
	k.has(stew, 0)
	if k.hasRecalls(1); k.status().Age() != 58*time.Minute {
		t.Errorf("got %+v", k.status())
	}
}

func TestReportsWaitForTheirCatalog(t *testing.T) {
	k, recorded := newKitchen(t), 0
	c := k.follows(twoRecipes(t), follow.Wish{})
	k.Leaving = func(context.Context, string, []byte) error { recorded++; return nil }
	report := func(name string, waiting int) {
		t.Helper()
		k.must(k.db.Commit(t.Context(), &hub.Change{Incident: &hub.Filed{Hash: name, Date: "2026-10-04", JSON: []byte(name)}}))
		if got := k.status().Waiting; got != waiting {
			t.Errorf("after %s, %d are waiting", name, got)
		}
	}
	report("before the consent", 0)
	k.must(k.db.ConsentToReports(t.Context(), origin, true))
	report("first", 1)
	report("first", 1)
	c.Fail(down)
	k.refused(k.SendReports(t.Context(), origin), "502")
	c.Fail(nil)
	k.must(errors.Join(k.SendReports(t.Context(), origin), k.SendReports(t.Context(), origin)))
	if sent := c.Asked(); len(sent) != 2 || recorded != 2 || sent[0].Key != sent[1].Key || len(sent[0].Key) < 8 || string(sent[1].Body) != "first" {
		t.Errorf("sent %+v", sent)
	}
	report("invalid", 1)
	c.Fail(&peer.Refusal{Status: http.StatusBadRequest})
	k.refused(k.SendReports(t.Context(), origin), "not sent again")
	report("cleared", 1)
	k.must(k.db.DeleteIncidents(t.Context()))
	report("withdrawn", 1)
	k.must(k.db.ConsentToReports(t.Context(), origin, false))
	report("after the consent", 0)
}

func TestPolling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newKitchen(t)
		c := k.follows(twoRecipes(t), follow.Wish{})
		p := follow.Poller{Service: k.Service, Schedule: follow.Schedule{Every: time.Hour, Chance: func() float64 { return 0.5 }}, Log: slog.New(slog.DiscardHandler)}
		k.must(p.Review(t.Context()))
		asksAfter := func(wait time.Duration) {
			t.Helper()
			time.Sleep(wait - time.Millisecond)
			early := c.Asked()
			time.Sleep(time.Millisecond)
			if synctest.Wait(); early != nil || c.Asked() == nil {
				t.Errorf("it did not ask after %v", wait)
			}
		}
		if synctest.Wait(); c.Asked() == nil {
			t.Error("it did not ask at the start")
		}
		c.Fail(down)
		for _, seconds := range []float64{57 * 60, 22.5, 45} {
			asksAfter(time.Duration(seconds * float64(time.Second)))
		}
		c.Fail(&peer.Refusal{Status: http.StatusServiceUnavailable, RetryAfter: 20 * time.Minute})
		asksAfter(90 * time.Second)
		c.Fail(&peer.Refusal{Status: http.StatusTooManyRequests, RetryAfter: 24 * time.Hour})
		asksAfter(20 * time.Minute)
		c.Fail(nil)
		asksAfter(time.Hour)
		asksAfter(57 * time.Minute)
		k.must(errors.Join(k.db.UnfollowCatalog(t.Context(), origin), p.Review(t.Context())))
		p.Finish()
	})
}
