package cli

import "github.com/spf13/cobra"

// Commands returns the tree of commands and flags, to be looked at and not run.
func Commands() *cobra.Command {
	root := newRootCommand(new(env))
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	return root
}
