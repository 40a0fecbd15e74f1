package catalog_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/search"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
	"github.com/cookwala/cookwala/trust"
)

func open(tb testing.TB, p *catalog.Publisher, db *store.Node) *catalog.Service {
	tb.Helper()
	s, err := catalog.Open(tb.Context(), p, db)
	must(tb, err)
	return s
}

func served(t *testing.T, s *catalog.Service) (*layout.Manifest, copyOf) {
	t.Helper()
	data, err := s.Manifest(t.Context())
	must(t, err)
	m := new(decode[layout.Manifest](t, data))
	return m, download(t, m, func(path string) []byte {
		lang, page, _ := layout.ParsePagePath(path)
		data, err := s.Page(t.Context(), lang, page)
		must(t, err)
		return data
	})
}

func wantDenial(t *testing.T, err error, code denial.Code) {
	t.Helper()
	if !denial.Is(err, code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

func TestReplicasServeOneCatalog(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		ctx, p, dir := t.Context(), publisher(t), t.TempDir()
		a, b := open(t, p, storetest.Node(t, location)), open(t, p, storetest.Node(t, location))
		catalogtest.WriteRecipes(t, dir, 4)
		publish := func(s *catalog.Service, n, revision int) error {
			_, err := s.Publish(ctx, catalogtest.Recipe(t, n, revision))
			return err
		}
		copies := map[string]copyOf{}
		for _, change := range []func() error{
			func() error { return nil },
			func() error { return a.Seed(ctx, dir) },
			func() error { return publish(b, 0, 3) },
			func() error { return publish(a, 0, 2) },
			func() error { return b.Withdraw(ctx, catalogtest.ID(1), layout.Rights) },
			func() error { return a.AddRecall(ctx, block(t, p.Signer, 2, catalogtest.Recipe(t, 2, 1).Hash())) },
			func() error { return publish(b, 2, 2) },
			func() error { return b.AddRecall(ctx, block(t, p.Signer, 3, "")) },
			func() error { return publish(a, 3, 2) },
			func() error { return b.Seed(ctx, dir) },
		} {
			must(t, change())
			m, held := served(t, a)
			if other, _ := served(t, b); other.Signature.Sig != m.Signature.Sig {
				t.Fatalf("the replicas have the versions %s and %s", m.Version, other.Version)
			}
			copies[m.Version] = held
			for version, held := range copies {
				changes, err := b.Changes(ctx, version)
				must(t, err)
				wantChangesToLead(t, held, changes, m)
			}
		}

		late := open(t, p, storetest.Node(t, location))
		m, _ := served(t, late)
		feed, err := late.Recalls(ctx, noon)
		if copies[m.Version] == nil || len(copies) != 8 || m.Counts.Recipes != 2 || err != nil || layout.HashBytes(feed) != m.Recalls {
			t.Errorf("%d versions, the last %+v, with the recalls %s", len(copies), m, feed)
		}
		for _, tc := range []struct {
			n, revision int
			want        denial.Code
		}{{0, 0, ""}, {0, 2, ""}, {0, 4, denial.NotFound}, {1, 0, denial.Gone}, {1, 1, denial.Gone}, {2, 0, ""}, {2, 1, denial.Gone}, {3, 0, denial.Gone}, {9, 0, denial.NotFound}} {
			if _, err := late.Recipe(ctx, catalogtest.ID(tc.n), tc.revision); (err != nil || tc.want != "") && !denial.Is(err, tc.want) {
				t.Errorf("%+v: %v", tc, err)
			}
		}
		var dump bytes.Buffer
		must(t, late.Dump(ctx, m.Version, func() io.Writer { return &dump }))
		for _, s := range []*catalog.Service{a, b, late} {
			if found, err := s.Search(ctx, search.Query{}, "ar", 0, 1); err != nil || found.Total != 2 || found.Next != "1" || bytes.Count(gunzip(t, dump.Bytes()), []byte("\n")) != 2 {
				t.Errorf("%+v, %v", found, err)
			}
		}

		french := *p
		french.Languages = []string{"fr"}
		open(t, &french, storetest.Node(t, location))
		if m, held := served(t, a); !slices.Equal(m.Languages, french.Languages) || len(held["fr"]) != 2 {
			t.Errorf("after a change of languages: %+v", m)
		}
	})
}

func TestConcurrentPublishesOfOneRevisionHaveOneWinner(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		p := publisher(t)
		replicas := []*catalog.Service{open(t, p, storetest.Node(t, location)), open(t, p, storetest.Node(t, location))}
		var (
			racers  sync.WaitGroup
			winners atomic.Int32
		)
		for i := range 6 {
			own, rival := catalogtest.Recipe(t, 1+i, 1), edit(t, catalogtest.Recipe(t, 0, 1), "/license", fmt.Sprintf(`"L%d"`, i))
			racers.Go(func() {
				if _, err := replicas[i%2].Publish(t.Context(), own, rival); err == nil {
					winners.Add(1)
				} else {
					wantDenial(t, err, denial.Conflict)
				}
			})
		}
		racers.Wait()
		if m, _ := served(t, replicas[0]); winners.Load() != 1 || m.Counts.Recipes != 2 {
			t.Errorf("%d winners, and %d recipes", winners.Load(), m.Counts.Recipes)
		}
	})
}

func TestIntake(t *testing.T) {
	storetest.EachNode(t, func(t *testing.T, db *store.Node) {
		ctx, issuer, stranger := t.Context(), catalogtest.Key(t), catalogtest.Key(t)
		s := open(t, publisher(t, issuer.Record().TrustedFor(trust.ForRecalls, trust.ForCertifications)), db)

		must(t, s.AddRecall(ctx, block(t, issuer, 0, "")))
		must(t, s.AddRecall(ctx, block(t, issuer, 0, "")))
		wantDenial(t, s.AddRecall(ctx, block(t, issuer, 0, layout.HashBytes(nil))), denial.Conflict)
		wantDenial(t, s.AddRecall(ctx, block(t, stranger, 0, "")), denial.Forbidden)
		relayed, err := s.Signer.Sign(block(t, issuer, 1, ""), noon)
		must(t, err)
		wantDenial(t, s.AddRecall(ctx, relayed), denial.Forbidden)
		if feed, err := s.Recalls(ctx, noon.Add(time.Millisecond)); string(feed) != "[]" {
			t.Errorf("got %s, %v", feed, err)
		}

		valid := certify(t, issuer, "c1", trust.StatusValid, noon)
		must(t, s.AddCertification(ctx, valid))
		must(t, s.AddCertification(ctx, certify(t, issuer, "c1", trust.StatusRevoked, noon.Add(time.Hour))))
		wantDenial(t, s.AddCertification(ctx, valid), denial.Conflict)
		wantDenial(t, s.AddCertification(ctx, certify(t, s.Signer, "c1", trust.StatusValid, noon.Add(2*time.Hour))), denial.Conflict)
		wantDenial(t, s.AddCertification(ctx, certify(t, stranger, "c2", trust.StatusValid, noon)), denial.Forbidden)
		for filter, want := range map[catalog.CertificationFilter]int{
			{}: 1, {Scheme: "halal"}: 0, {Authority: "x"}: 0, {Subject: "x"}: 0, {SubjectHash: "x"}: 0,
			{Scheme: "vegan", Subject: catalogtest.ID(0), SubjectHash: catalogtest.Recipe(t, 0, 1).Hash(), Authority: issuer.Record().Owner()}: 1,
		} {
			if got, err := s.Certifications(ctx, filter); err != nil || len(got) != want {
				t.Errorf("%+v: %d, %v", filter, len(got), err)
			}
		}

		report, err := document.Of("", execution.IncidentReport{
			Core: document.CoreVersion, Kind: execution.KindIncidentReport, ID: "report-1", Date: "2026-10-04", Category: "cw.incident.boilover", Severity: document.HarmLow, Outcome: "near_miss",
		})
		must(t, err)
		must(t, s.ReportIncident(ctx, report))
		must(t, s.ReportIncident(ctx, report))
		wantDenial(t, s.ReportIncident(ctx, edit(t, report, "/description", `"write to mona@home.example"`)), denial.Invalid)
		again, _ := db.AddIncident(ctx, report.Hash(), "", report.Canonical(), 1)
		more, _ := db.AddIncident(ctx, "other", "", []byte("{}"), 1)
		if kept, err := db.Incidents(ctx, 0, 9); len(kept) != 1 || !again || more {
			t.Errorf("%d reports, %v; at the limit a repeat gives %v, and another %v", len(kept), err, again, more)
		}
	})
}
