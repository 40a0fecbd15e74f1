package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/hardware"
)

func newDeviceCommand(e *env) *cobra.Command {
	var asJSON bool
	check := &cobra.Command{
		Use:   "check CONFIG",
		Short: "Test a wiring file against its device, without heating",
		Long: `Test a wiring file against its device, without heating.

It prints each finding, and the safety limits that have no input on this device.
The exit code is 1 if any test fails.`,
		Example: `  cookwala device check bench.json`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return e.checkDevice(cmd.Context(), args[0], asJSON) },
	}
	check.Flags().BoolVar(&asJSON, "json", false, "print {ok, findings, noInput}")
	return group("device", "Work with an appliance that is wired to this machine", check)
}

type deviceReport struct {
	OK       bool               `json:"ok"`
	Findings []hardware.Finding `json:"findings"`
	NoInput  []execution.Gap    `json:"noInput,omitzero"`
}

func inspectDevice(ctx context.Context, wiring *document.Document) (deviceReport, error) {
	if app.IsCore(wiring) { // which has inputs of its own for its limits
		findings, err := app.CheckCore(ctx, wiring)
		return reportOf(findings), err
	}
	appliance, err := app.OpenAppliance(wiring)
	if err != nil {
		return deviceReport{}, err
	}
	defer appliance.Close()

	report := reportOf(appliance.Check(ctx))
	if !report.OK {
		return report, nil
	}
	manifest, err := appliance.Manifest(ctx)
	if err != nil {
		return report, err
	}
	c, err := device.DecodeCapabilities(manifest)
	if err == nil {
		report.NoInput = execution.Gaps(c, execution.Conditions{Now: time.Now()})
	}
	return report, err
}

func reportOf(findings []hardware.Finding) deviceReport {
	return deviceReport{Findings: findings, OK: !slices.ContainsFunc(findings, func(f hardware.Finding) bool { return !f.OK })}
}

func (e *env) checkDevice(ctx context.Context, arg string, asJSON bool) error {
	wiring, err := e.open(arg)
	if err != nil {
		return err
	}
	report, err := inspectDevice(ctx, wiring)
	if err != nil {
		return err
	}
	if asJSON {
		err = e.printJSON(report)
	} else {
		_, err = io.WriteString(e.stdout, report.text())
	}
	if err == nil && !report.OK {
		return errRefused
	}
	return err
}

func (r deviceReport) text() string {
	var rows table
	for _, f := range r.Findings {
		verdict := "ok"
		if !f.OK {
			verdict = "FAILED"
		}
		rows.row("%s\t%s\t%s", verdict, document.Printable(f.What), document.Printable(f.Detail))
		if f.Remedy != "" {
			rows.row("\t\tTo pass: %s", document.Printable(f.Remedy))
		}
	}
	return rows.String() + gapsText(r.NoInput)
}

func gapsText(gaps []execution.Gap) (text string) {
	if gaps != nil {
		text = "Limits with no input on this device:\n"
	}
	for _, gap := range gaps {
		text += fmt.Sprintf("  %s\n", document.Printable(gap.String()))
	}
	return text
}

func (e *env) openAppliance(arg string) (hardware.Appliance, error) {
	wiring, err := e.open(arg)
	if err != nil {
		return nil, err
	}
	return app.OpenAppliance(wiring)
}
