package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/remote"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/internal/conformance/vectors"
	"github.com/cookwala/cookwala/trust"
)

const reportsPath = "/v1/registry/reports"

func newRegistryReportCommand(e *env) *cobra.Command {
	return group("report", "Take a conformance report from self-declared, through verified, to certified",
		newReportPublishCommand(e), newReportShowCommand(e), newReportVerifyCommand(e), newReportCertifyCommand(e))
}

func newReportPublishCommand(e *env) *cobra.Command {
	var f registryFlags
	cmd := &cobra.Command{
		Use:   "publish FILE",
		Short: "As a maker, publish the report that cookwala conformance signed",
		Long: `As a maker, publish the report that cookwala conformance signed.

Its key has to be bound to the token's namespace, by cookwala registry prove --key.`,
		Args: cobra.ExactArgs(1),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			doc, err := e.open(args[0])
			if err != nil {
				return err
			}
			return e.sendReport(cmd.Context(), c, &f, reportsPath, document.Raw(doc.Bytes()))
		}),
	}
	f.registerWithToken(cmd)
	return cmd
}

func newReportShowCommand(e *env) *cobra.Command {
	var f registryFlags
	cmd := &cobra.Command{
		Use:   "show HASH",
		Short: "Show a report, and who has signed after its maker",
		Args:  cobra.ExactArgs(1),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			kept, _, err := fetchReport(cmd.Context(), c, args[0])
			if err != nil {
				return err
			}
			return e.showReport(&f, kept)
		}),
	}
	f.register(cmd)
	return cmd
}

func newReportVerifyCommand(e *env) *cobra.Command {
	var (
		f          registryFlags
		dir, rerun string
		now        nowFlag
	)
	cmd := &cobra.Command{
		Use:   "verify HASH {--vectors DIR | --rerun FILE}",
		Short: "As the operator, run a report's suites again, and have the registry countersign",
		Long: `As the operator, run a report's suites again. If the results agree, the registry countersigns.

--vectors puts the vectors to this program, so it does only for a report that this
program made of itself. For a device or another program, test that yourself, as
with cookwala conformance --endpoint URL --report FILE, and give --rerun FILE.`,
		Args: cobra.ExactArgs(1),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			_, declared, err := fetchReport(cmd.Context(), c, args[0])
			if err != nil {
				return err
			}
			var again *document.Document
			if rerun != "" {
				again, err = e.open(rerun)
			} else {
				again, err = rerunVectors(declared, dir, now.Time())
			}
			if err != nil {
				return err
			}
			return e.sendReport(cmd.Context(), c, &f, reportsPath+"/"+args[0]+"/verification", document.Raw(again.Bytes()))
		}),
	}
	f.registerWithToken(cmd)
	cmd.Flags().StringVar(&dir, "vectors", "", "run the vectors in this `folder`")
	cmd.Flags().StringVar(&rerun, "rerun", "", "the report `file` of your own run")
	cmd.Flags().Var(&now, "now", "date the run at this time")
	cmd.MarkFlagsOneRequired("vectors", "rerun")
	cmd.MarkFlagsMutuallyExclusive("vectors", "rerun")
	return cmd
}

func rerunVectors(declared *report.ConformanceReport, dir string, now time.Time) (*document.Document, error) {
	if declared.OverWire() || declared.Tool.Name != report.ThisTool().Name || declared.Subject.Name != report.ThisTool().Name {
		return nil, fmt.Errorf("the report is of %.120q, and --vectors would test only this program; test that one, and give your report with --rerun", declared.Subject.Name)
	}
	var suites []string
	for _, score := range declared.Suites {
		suites = append(suites, score.Suite)
	}
	run, err := vectors.Run(dir, suites...)
	if err != nil {
		return nil, err
	}
	if flaws := declared.Differences(run); flaws != nil {
		return nil, errors.New("the results do not agree with the maker's: " + flaws[0].Message)
	}
	again, _, err := run.Declare(declared.Claim, report.Subject{Name: declared.Subject.Name, Version: report.ThisTool().Version}, now)
	if err != nil {
		return nil, err
	}
	return document.Of("the rerun", again)
}

func newReportCertifyCommand(e *env) *cobra.Command {
	var (
		f   registryFlags
		key string
		now nowFlag
	)
	cmd := &cobra.Command{
		Use:   "certify HASH --key KEY",
		Short: "As an independent certifier, sign a verified report",
		Long: `As an independent certifier, sign a verified report.

The registry has to trust the key for certifications. That the hardware and the
safety case have been checked is your word.`,
		Args: cobra.ExactArgs(1),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			signer, err := trust.ReadSigner(key)
			if err != nil {
				return err
			}
			kept, _, err := fetchReport(cmd.Context(), c, args[0])
			if err != nil {
				return err
			}
			doc, err := registry.Countersign(kept.Declared, registry.Certified, signer, now.Time())
			if err != nil {
				return err
			}
			return e.sendReport(cmd.Context(), c, &f, reportsPath+"/"+args[0]+"/certification", document.Raw(doc.Bytes()))
		}),
	}
	f.register(cmd)
	cmd.Flags().StringVar(&key, "key", "", "the certifier's private key `file`")
	cmd.Flags().Var(&now, "now", "sign as of this time")
	_ = cmd.MarkFlagRequired("key") // it exists
	return cmd
}

// fetchReport checks the hash, so that a registry cannot have something else signed.
func fetchReport(ctx context.Context, c *remote.Client, hash string) (kept *registry.Report, declared *report.ConformanceReport, err error) {
	kept, declared = new(registry.Report), new(report.ConformanceReport)
	if err := c.Call(ctx, http.MethodGet, reportsPath+"/"+url.PathEscape(hash), nil, kept); err != nil {
		return nil, nil, err
	}
	doc, err := document.Parse("the report", kept.Declared)
	if err != nil || doc.Hash() != hash || doc.Decode(declared) != nil || declared.Kind != "ConformanceReport" {
		return nil, nil, fmt.Errorf("what %s sent is not the report with that hash; tell its operator", c)
	}
	return kept, declared, nil
}

func (e *env) sendReport(ctx context.Context, c *remote.Client, f *registryFlags, path string, doc document.Raw) error {
	kept := new(registry.Report)
	if err := c.Call(ctx, http.MethodPost, path, doc, kept); err != nil {
		return err
	}
	return e.showReport(f, kept)
}

func (e *env) showReport(f *registryFlags, kept *registry.Report) error {
	var rows table
	rows.printableRow("hash", kept.Hash)
	rows.printableRow("published by", kept.Namespace)
	for i, raw := range []document.Raw{kept.Declared, kept.Verified, kept.Certified} {
		var r report.ConformanceReport
		if json.Unmarshal(raw, &r) != nil {
			continue
		}
		if i == 0 {
			rows.printableRow("subject", r.Subject.Name+" "+r.Subject.Version)
			rows.printableRow("claim", string(r.Claim))
			for _, s := range r.Suites {
				rows.printableRow("  "+s.Suite, fmt.Sprintf("%d of %d passed", s.Passed, s.Total))
			}
		}
		rows.printableRow(r.Status, r.Date+", signed by "+r.Signature.Kid)
	}
	return f.tell(e, kept, "%sThe registry has it as %s.", rows, kept.Status)
}
