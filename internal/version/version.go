// Package version says which build of the program this is.
package version

import (
	"cmp"
	"runtime/debug"
)

// The release build sets these with the linker's -X.
var release, commit string

// String returns the release's version, or else the module's, which the go
// command takes from the repository's tag or commit. A build with none is "(devel)".
func String() string {
	return cmp.Or(release, buildInfo().Main.Version, "(devel)")
}

// Commit returns the commit that was built, or "" if that is unknown.
func Commit() string {
	for _, setting := range buildInfo().Settings {
		if setting.Key == "vcs.revision" {
			return cmp.Or(commit, setting.Value)
		}
	}
	return commit
}

func buildInfo() *debug.BuildInfo {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info
	}
	return new(debug.BuildInfo)
}
