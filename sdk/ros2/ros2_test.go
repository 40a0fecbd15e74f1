// Package ros2_test checks cookwala_msgs with ROS 2's own parsers.
package ros2_test

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/testsuite"
)

const fields = `ExecuteNode goal: string node_json, string envelope_json, string target_json
ExecuteNode result: bool envelope_ok, string verified_by, string summary_json, string deviation_json
ExecuteNode feedback: float32 progress, float32 medium_temp_c, bool target_reached
ExecuteRecipe goal: string recipe_ref, string recipe_hash, float32 servings, string idempotency_key, string request_json
ExecuteRecipe result: string state, string refusal_reason, string log_json
ExecuteRecipe feedback: uint32 seq, string state, string node, string op, float32 progress, string verified_by, float32 medium_temp_c, string human_needed
`

func TestROSReadsEveryField(t *testing.T) {
	// Debian's modules are for Debian's Python, which need not be the first on PATH.
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.CommandContext(t.Context(), python, "-c", "import em, rosidl_adapter, rosidl_parser").Run() != nil {
			continue
		}
		var complaints strings.Builder
		parser := exec.CommandContext(t.Context(), python, "testdata/fields.py", "cookwala_msgs")
		parser.Stderr = &complaints
		if got, err := parser.Output(); err != nil || string(got) != fields {
			t.Fatalf("%v\n%s\nread:\n%s\nwant:\n%s", err, &complaints, got, fields)
		}
		return
	}
	testsuite.Lacks(t, "Debian's python3-rosidl and python3-empy, which .ci/ros2 installs")
}

func TestThePackageBuildsEveryAction(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join("cookwala_msgs", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var manifest struct {
		Name    string `xml:"name"`
		Version string `xml:"version"`
		Group   string `xml:"member_of_group"`
	}
	if err := xml.Unmarshal(read("package.xml"), &manifest); err != nil {
		t.Fatal(err)
	}
	if manifest.Name != "cookwala_msgs" || manifest.Version != document.CoreVersion || manifest.Group != "rosidl_interface_packages" {
		t.Errorf("package.xml has %+v", manifest)
	}
	actions, err := os.ReadDir("cookwala_msgs/action")
	if err != nil {
		t.Fatal(err)
	}
	for _, action := range actions {
		if !strings.Contains(string(read("CMakeLists.txt")), `"action/`+action.Name()+`"`) {
			t.Errorf("CMakeLists.txt leaves out %s", action.Name())
		}
	}
}
