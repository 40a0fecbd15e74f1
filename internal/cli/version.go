package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/version"
)

type build struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitzero"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func thisBuild() build {
	return build{version.String(), version.Commit(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
}

func (b build) String() string {
	text := b.Version + " " + b.Platform + " " + b.Go
	if b.Commit != "" {
		text += fmt.Sprintf(" commit %.12s", b.Commit)
	}
	return text
}

// versionFlag gives the root --version, without the -v that cobra would add.
func versionFlag(root *cobra.Command) {
	root.Version = thisBuild().String()
	root.Flags().Bool("version", false, "print the version")
	root.SetVersionTemplate("cookwala {{.Version}}\n")
}

func newVersionCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print which build this is",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if asJSON {
				return e.printJSON(thisBuild())
			}
			_, err := fmt.Fprintln(e.stdout, "cookwala", thisBuild())
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {version, commit, go, platform}")
	return cmd
}
