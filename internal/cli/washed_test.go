package cli

import (
	"testing"
)

func TestWashed(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	r := newRemoteRig(t)
	r.run(0, "washed", "on record as clean")
	r.run(0, "washed robot:kitchen-robot", "on record as clean")
	r.run(1, "washed toaster", "drives no device")
}
