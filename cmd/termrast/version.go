package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// release is set by the linker in a release build.
var release string

// version is the release's, or what the go command knew of the source: a tag, a commit, or "(devel)".
func version() string {
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return fmt.Sprintf("%s, %s %s/%s", cmp.Or(release, built, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
