package registry

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/trust"
)

// How far a report has come.
const (
	SelfDeclared = "self_declared"
	Verified     = "verified"
	Certified    = "certified"
)

const (
	mostReports = 1000
	// reproducesMember ties a later report to the maker's, by its hash.
	reproducesMember = "x-reproduces"
)

// A Report is a maker's ConformanceReport, with those that others have signed after it.
type Report struct {
	Seq  int64  `json:"-"`
	Hash string `json:"hash"`
	// Namespace is that of whoever published it.
	Namespace string       `json:"namespace"`
	Status    string       `json:"status" enum:"self_declared,verified,certified"`
	Declared  document.Raw `json:"declared"`
	Verified  document.Raw `json:"verified,omitzero"`
	Certified document.Raw `json:"certified,omitzero"`
}

// Declare publishes a maker's report, which a key bound to the caller's namespace has signed.
func (r *Registry) Declare(ctx context.Context, by Caller, doc *document.Document) (kept *Report, err error) {
	err = r.Store.Write(ctx, func(ctx context.Context) error {
		g, err := r.Grant(ctx, by)
		if err != nil {
			return err
		}
		keys, err := r.keysOf(ctx, g.Namespace, r.Now())
		if err != nil {
			return err
		} else if len(keys) == 0 {
			return denial.Errorf(denial.Unacceptable, "no key is bound to %s; bind the one that signed the report with cookwala registry prove --key", g.Namespace)
		}
		if _, err := believe(doc, keys, SelfDeclared); err != nil {
			return err
		}
		if kept, err = r.Report(ctx, doc.Hash()); err == nil && kept.Namespace != g.Namespace {
			return denial.Errorf(denial.Conflict, "%s has published this report already", kept.Namespace)
		} else if !denial.Is(err, denial.NotFound) {
			return err
		}
		if n, err := r.Store.CountReports(ctx, g.Namespace); err != nil {
			return err
		} else if n >= mostReports {
			return denial.Errorf(denial.Conflict, "%s has its limit of %d reports", g.Namespace, mostReports)
		}
		kept = &Report{Hash: doc.Hash(), Namespace: g.Namespace, Status: SelfDeclared, Declared: doc.Bytes()}
		return r.Store.PutReport(ctx, *kept)
	})
	return kept, err
}

func (r *Registry) keysOf(ctx context.Context, namespace string, at time.Time) (keys trust.Keyring, err error) {
	bound, err := r.Store.BoundKeys(ctx, namespace, at)
	for _, key := range bound {
		keys = append(keys, key.Record)
	}
	return keys, err
}

func believe(doc *document.Document, keys trust.Keyring, status string) (*report.ConformanceReport, error) {
	c := new(report.ConformanceReport)
	if doc.Decode(c) == nil && c.Status != "" && c.Status != status {
		return nil, denial.Errorf(denial.Unacceptable, "the report is %.40s, and this takes one that is %s", c.Status, status)
	}
	if problems := conformance.VerifyReport(doc, keys, nil); problems != nil {
		return nil, denial.Errorf(denial.Unacceptable, "the report cannot be believed: %s: %s", problems[0].Pointer, problems[0].Message)
	}
	return c, nil
}

// advance has step change a report whose results agree with those of again.
func (r *Registry) advance(ctx context.Context, hash string, again *report.ConformanceReport, step func(context.Context, *Report, *report.ConformanceReport) error) (kept *Report, err error) {
	err = r.Store.Write(ctx, func(ctx context.Context) error {
		if kept, err = r.Report(ctx, hash); err != nil {
			return err
		}
		declared := new(report.ConformanceReport)
		if err := json.Unmarshal(kept.Declared, declared); err != nil {
			return err
		}
		if differences := disagreements(declared, again); differences != nil {
			return denial.Errorf(denial.Unacceptable, "the results do not agree with the maker's: %s", strings.Join(differences, "; "))
		}
		if err := step(ctx, kept, declared); err != nil {
			return err
		}
		return r.Store.PutReport(ctx, *kept)
	})
	return kept, err
}

func disagreements(declared, again *report.ConformanceReport) (list []string) {
	differ := func(what string, a, b any) {
		if a != b {
			list = append(list, fmt.Sprintf("%s is %.80q, not %.80q", what, b, a))
		}
	}
	differ("the claim", declared.Claim, again.Claim)
	differ("the subject", declared.Subject.Name, again.Subject.Name)
	differ("its version", declared.Subject.Version, again.Subject.Version)
	differ("its capabilitiesHash", declared.Subject.CapabilitiesHash, again.Subject.CapabilitiesHash)
	differ("vectorsHash", declared.VectorsHash, again.VectorsHash)
	score := func(r *report.ConformanceReport, suite string) string {
		i := slices.IndexFunc(r.Suites, func(s report.Score) bool { return s.Suite == suite })
		if i < 0 {
			return "not run"
		}
		return fmt.Sprintf("%d of %d passed, %d failed", r.Suites[i].Passed, r.Suites[i].Total, len(r.Suites[i].Failed))
	}
	for _, s := range slices.Concat(declared.Suites, again.Suites) {
		differ(fmt.Sprintf("the suite %.80s", s.Suite), score(declared, s.Suite), score(again, s.Suite))
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// Countersign returns a maker's report with a later status, in the signer's name.
func Countersign(declared document.Raw, status string, signer *trust.Signer, now time.Time) (*document.Document, error) {
	doc, err := document.Parse("the report", declared)
	if err != nil {
		return nil, err
	}
	members := map[string]any{"status": status, "verifier": signer.Record().Owner(), "date": now.UTC().Format(time.DateOnly), reproducesMember: doc.Hash()}
	if doc, err = amend(doc, members); err != nil {
		return nil, err
	}
	return signer.Sign(doc, now)
}

// Verify countersigns a report whose results the operator has had again.
func (r *Registry) Verify(ctx context.Context, hash string, rerun *document.Document) (*Report, error) {
	again := new(report.ConformanceReport)
	if err := rerun.Decode(again); err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	if rerun.Hash() == hash && again.Signature.Sig != "" {
		if kept, err := r.Report(ctx, hash); err == nil && strings.Contains(string(kept.Declared), again.Signature.Sig) {
			return nil, denial.Errorf(denial.Unacceptable, "this is the maker's own report; run the suite yourself, and send that")
		}
	}
	return r.advance(ctx, hash, again, func(_ context.Context, kept *Report, _ *report.ConformanceReport) error {
		if kept.Verified != nil {
			return nil
		}
		doc, err := Countersign(kept.Declared, Verified, r.Signer, r.Now())
		if err == nil {
			kept.Status, kept.Verified = Verified, doc.Bytes()
		}
		return err
	})
}

// Certify adds a certifier's report to a verified one. Its signature is all the authority that it needs.
func (r *Registry) Certify(ctx context.Context, hash string, doc *document.Document) (*Report, error) {
	certifiers, err := r.certifiers()
	if err != nil {
		return nil, err
	} else if len(certifiers) == 0 {
		return nil, denial.Errorf(denial.Unacceptable, "this registry trusts no certifier; its operator adds one with cookwala key trust")
	}
	c, err := believe(doc, certifiers, Certified)
	if err != nil {
		return nil, err
	}
	if string(doc.At(document.Pointer(reproducesMember))) != `"`+hash+`"` {
		return nil, denial.Errorf(denial.Unacceptable, "the report has to name the maker's by its hash, in %s", reproducesMember)
	}
	key, _ := certifiers.Find(c.Signature.Kid)
	return r.advance(ctx, hash, c, func(ctx context.Context, kept *Report, declared *report.ConformanceReport) error {
		makers, err := r.keysOf(ctx, kept.Namespace, time.Unix(0, 0))
		if err != nil {
			return err
		}
		isKin := func(other trust.KeyRecord) bool { return other.SameKey(key) || other.Owner() == key.Owner() }
		home := NamespaceOf(key.Owner())
		switch {
		case kept.Status == SelfDeclared:
			return denial.Errorf(denial.Conflict, "the operator has to verify this report before it can be certified")
		case kept.Status == Certified && string(kept.Certified) != string(doc.Bytes()):
			return denial.Errorf(denial.Conflict, "this report is certified already")
		case slices.ContainsFunc(makers, isKin), isKin(r.Signer.Record()), key.Kid == declared.Signature.Kid, isWithin(home, kept.Namespace), isWithin(kept.Namespace, home):
			return denial.Errorf(denial.Unacceptable, "%s is the maker or this registry, and a certifier has to be independent of both", key.Owner())
		}
		kept.Status, kept.Certified = Certified, doc.Bytes()
		return nil
	})
}

func (r *Registry) certifiers() (trust.Keyring, error) {
	keys, err := r.Trusted()
	return keys.For(trust.ForCertifications), err
}

// Report returns the one whose maker's report has this hash.
func (r *Registry) Report(ctx context.Context, hash string) (_ *Report, err error) {
	var list []Report
	if sum, ok := strings.CutPrefix(hash, "sha256:"); ok && IsDigest(sum) {
		if list, err = r.Store.Reports(ctx, hash, 0, 1); err != nil {
			return nil, err
		}
	}
	if len(list) == 0 {
		return nil, denial.Errorf(denial.NotFound, "no report here has the hash %.80q", hash)
	}
	return &list[0], r.judge(list)
}

// Reports lists the newest first, and returns the cursor of the next page if there is one.
func (r *Registry) Reports(ctx context.Context, cursor int64, limit int) (list []Report, next int64, err error) {
	if list, err = r.Store.Reports(ctx, "", cursor, limit+1); err != nil {
		return nil, 0, err
	}
	if len(list) > limit {
		list, next = list[:limit], list[limit-1].Seq
	}
	return list, next, r.judge(list)
}

// judge sets each status. A certification counts only while its key is on the trust list.
func (r *Registry) judge(list []Report) error {
	certifiers, err := r.certifiers()
	for i := range list {
		kept := &list[i]
		if kept.Status = SelfDeclared; kept.Verified != nil {
			kept.Status = Verified
		}
		if doc, err := document.Parse("", kept.Certified); err == nil {
			if certifier, _ := trust.Signatory(doc); certifiers.Verify(doc, certifier) == trust.OK {
				kept.Status = Certified
				continue
			}
		}
		kept.Certified = nil
	}
	return err
}
