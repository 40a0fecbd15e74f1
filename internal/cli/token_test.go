package cli

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// newToken returns the id and the secret of a token.
func (r *remoteRig) newToken(args string) (id, secret string) {
	r.Helper()
	var made struct {
		ID     string `json:"id"`
		Secret string `json:"secret"`
	}
	r.check(json.Unmarshal([]byte(r.run(0, "token create --json "+args)), &made))
	return made.ID, made.Secret
}

// newFolderRig is a working folder with no hub.
func newFolderRig(t *testing.T) *remoteRig {
	t.Chdir(t.TempDir())
	t.Setenv("COOKWALA_DATA", "data")
	return &remoteRig{T: t}
}

// filesIn returns the contents of every file under dir, by path.
func (r *remoteRig) filesIn(dir string) map[string][]byte {
	r.Helper()
	files := map[string][]byte{}
	r.check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

func (r *remoteRig) wantAbsent(path string) {
	r.Helper()
	if _, err := os.Lstat(path); err == nil {
		r.Errorf("%s exists", path)
	}
}

func TestTokensBesideARunningHub(t *testing.T) {
	r := newRemoteRig(t, "--speed", "max")
	r.run(0, "status")
	printed := r.run(0, "token create --role cook --name phone\x1b[2J", "first token")
	cook, alone := strings.CutSuffix(printed, "\n")
	if !alone || strings.ContainsAny(cook, " \n") {
		t.Fatalf("the secret is not alone in %q", printed)
	}
	r.run(1, "status", "unauthorized")
	r.run(0, "start steel-cut-oats --follow --token "+cook)

	viewerID, viewer := r.newToken("--role viewer --expires 1h")
	r.run(0, "status --token "+viewer)
	r.run(1, "start steel-cut-oats --token "+viewer, "forbidden")
	_, lapsed := r.newToken("--role viewer --expires 1h --now 2020-01-01T00:00:00Z")
	r.run(1, "status --token "+lapsed, "unauthorized")

	r.run(0, "token revoke "+viewerID, "^Revoked "+viewerID)
	r.run(1, "status --token "+viewer, "unauthorized")
	r.run(0, "status --token "+cook)
	shown := r.run(0, "token list", ` cook +- +live .* never +- +phone`, viewerID+` +viewer +- +revoked`, ` expired .* 2020-01-01T01:00:00Z`)
	if strings.Contains(shown, "\x1b") {
		t.Error("a name reached the terminal as it was")
	}
	shown += r.run(0, "token list --json", `"state": "expired"`, `"revokedAt"`)

	shown += r.run(0, "token revoke "+cook, "No live token is left")
	r.run(1, "status --token "+cook, "unauthorized")
	r.run(1, "status", "unauthorized")

	places := r.filesIn("data")
	places["the output"] = []byte(shown)
	for place, data := range places {
		for _, secret := range []string{cook, viewer, lapsed} {
			if bytes.Contains(data, []byte(secret[strings.LastIndex(secret, "_"):])) {
				t.Errorf("a secret is in %s", place)
			}
		}
	}
}

func TestTokensHaveHouseholdRoles(t *testing.T) {
	r := newFolderRig(t)
	r.run(0, "token create --json --household owner", `"role": "operator",\s+"member": "owner"`)
	r.run(0, "token create --household child")
	r.run(0, "token list", ` operator +owner +live`, ` cook +child +live`)
}

func TestTokenMistakesMakeNothing(t *testing.T) {
	r := newFolderRig(t)
	r.run(1, "token list", "not a hub's data folder")
	r.run(1, "token revoke abcdefgh", "not a hub's data folder")
	r.run(2, "token")
	r.run(2, "token create", "role")
	r.run(2, "token create --role admin", "not a role")
	r.run(2, "token create --role agent", "needs the actor")
	r.run(2, "token create --role cook --actor person:me", "only an agent's")
	r.run(2, "token create --role cook --name \xff", "UTF-8")
	for _, when := range []string{"", "soon", "0s", "-1h", "2001-01-01T00:00:00Z"} {
		r.run(2, "token create --role cook --expires="+when, "--expires takes")
	}
	r.run(2, "token create --household Child", "not a household role")
	r.run(2, "token create --household child --role operator", "always the owner's")
	r.run(2, "token create --household owner --role viewer", "always an operator's")
	r.run(2, "token create --household guest --role agent --actor agent:a", "only a person")
	r.wantAbsent("data")

	r.run(0, "token create --role agent --actor agent:a --expires 30d --now 2026-01-01T00:00:00Z --json", "No hub has run on data", `"expiresAt": "2026-01-31T00:00:00Z"`)
	r.run(1, "token revoke abcdefgh", `no token "abcdefgh"`)
}
