// Package version says which build of the program this is.
package version

import "runtime/debug"

// String returns the module's version, which the go command takes from the
// repository's tag or commit. A build without either is "(devel)".
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
