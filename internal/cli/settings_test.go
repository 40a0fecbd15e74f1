package cli

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/settings"
)

// newSettingsRig is an empty working folder, with no hub.
func newSettingsRig(t *testing.T) *remoteRig {
	if testing.Short() {
		t.Skip("nothing here is concurrent")
	}
	t.Chdir(t.TempDir())
	t.Setenv("COOKWALA_DATA", "")
	return &remoteRig{T: t}
}

// configure writes the config file, in a folder of its own, for its owner alone.
func (r *remoteRig) configure(text string) string {
	path := filepath.Join("etc", "config.yaml")
	r.check(os.MkdirAll("etc", 0o700))
	r.check(os.WriteFile(path, []byte(text), 0o600))
	r.check(os.Chmod(path, 0o600))
	r.Setenv(settings.Variable, path)
	return path
}

// settled returns what a command line's flags hold when it would run.
func (r *remoteRig) settled(line string, names ...string) string {
	r.Helper()
	root := newRootCommand(&env{stderr: r.Output()})
	cmd, _, err := root.Find(strings.Fields(line))
	r.check(err)
	var values []string
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for _, name := range names {
			values = append(values, filepath.ToSlash(cmd.Flags().Lookup(name).Value.String()))
		}
		return nil
	}
	root.SetArgs(strings.Fields(line))
	r.check(root.Execute())
	return strings.Join(values, " ")
}

func (r *remoteRig) wantSettled(line, names, want string) {
	r.Helper()
	if got := r.settled(line, strings.Fields(names)...); got != want {
		r.Errorf("%s has %s as %q, want %q", line, names, got, want)
	}
}

func TestSettingsComeFromFlagThenVariableThenFile(t *testing.T) {
	r := newSettingsRig(t)
	r.wantSettled("hub", "port lan", "7878 false")
	r.configure(`data: kitchen
database: postgres://db.example/rescue
hub: {port: 80, lan: Yes, limits: [a.json, b.json], device: multicooker, notify: ntfy+https://ntfy.example/a}
market serve: {sheet: prices.csv, currency: EGP, token: filed}
ledger witness: {port: 81}
rescue serve:
`)
	r.wantSettled("hub", "port lan limits device data database", "80 true [etc/a.json,etc/b.json] [multicooker] etc/kitchen ")
	r.wantSettled("market serve", "sheet token database port", "etc/prices.csv filed postgres://db.example/rescue 7883")
	r.wantSettled("ledger witness", "port", "81")
	r.wantSettled("ledger witness run.json", "port", "0")
	r.wantSettled("rescue demo", "data", "")
	r.wantSettled("mandate check m.json --keys k.json --action cook", "data", "etc/kitchen")

	for name, value := range map[string]string{
		"HUB_PORT": "81", "HUB_LAN": "false", "HUB_LIMITS": `["c.json", "d.json"]`, "DATA": "variable", "NOTIFY": "own", "NODE_TOKEN": "own",
		"HUB_ACCEPT_UNSIGNED_MANDATES": "true", "MARKET_SERVE_NEW_KEY": "true", "START_HUMAN_PRESENT": "true", "HUMAN_PRESENT": "true",
	} {
		t.Setenv("COOKWALA_"+name, value)
	}
	r.wantSettled("hub", "port lan limits data notify accept-unsigned-mandates", "81 false [c.json,d.json] variable [] false")
	r.wantSettled("market serve", "token new-key", " false")
	r.wantSettled("start x", "human-present", "false")
	r.wantSettled("hub --port 82 --limits e.json --data flag", "port limits data", "82 [e.json] flag")

	t.Setenv("COOKWALA_HUB_PORT", "http")
	r.run(1, "hub", "COOKWALA_HUB_PORT takes a whole number from 0 to 65535")
}

func TestAVariableThatIsNoSettingDrawsAWarning(t *testing.T) {
	r := newSettingsRig(t)
	for _, name := range []string{"LIMIT", "DATA", "CLOCK", "SERVICE_HOST", "TOKEN"} {
		t.Setenv("COOKWALA_HUB_"+name, "sesame")
	}
	t.Setenv("COOKWALA_RESCUE_SERVE_PROT", "sesame")
	var stderr strings.Builder
	// The rate ends it before it serves.
	Run(r.Context(), []string{"hub", "--port", "0", "--rate", "-1"}, nil, &stderr, &stderr)
	for _, want := range []string{
		`COOKWALA_HUB_LIMIT .*did you mean COOKWALA_HUB_LIMITS\?`, `COOKWALA_HUB_DATA .*did you mean COOKWALA_DATA\?`,
		`COOKWALA_HUB_CLOCK .*give --clock`, `COOKWALA_HUB_SERVICE_HOST is not a setting`, `--rate cannot be negative`,
	} {
		if !regexp.MustCompile(want).MatchString(stderr.String()) {
			t.Errorf("no %q in\n%s", want, &stderr)
		}
	}
	if unwanted := regexp.MustCompile(`sesame|TOKEN|RESCUE`).FindString(stderr.String()); unwanted != "" {
		t.Errorf("%q is in\n%s", unwanted, &stderr)
	}
}

func TestAPathInAVariableCanStartFromHome(t *testing.T) {
	r := newSettingsRig(t)
	r.configure("hub: {port: 1}")
	for name, value := range map[string]string{
		"HOME": "etc", "USERPROFILE": "etc", settings.Variable: "~/config.yaml", "COOKWALA_DATA": "~/k", "COOKWALA_HUB_LIMITS": "~/a.json", "COOKWALA_HUB_TOKEN": "~/t",
	} {
		t.Setenv(name, value)
	}
	r.wantSettled("hub", "port data limits token", "1 etc/k [etc/a.json] ~/t")
}

func TestHelpSaysThatTheFileCanNameTheDataFolder(t *testing.T) {
	newSettingsRig(t).run(0, "token list --help", `--data folder .*config file`)
}

func TestTheConfigFileIsFound(t *testing.T) {
	r := newSettingsRig(t)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	r.check(os.MkdirAll(filepath.Dir(settings.Usual()), 0o700))
	r.check(os.WriteFile(settings.Usual(), []byte("hub: {port: 1}"), 0o600))
	r.check(os.WriteFile("named.yaml", []byte("hub: {port: 3}"), 0o600))
	r.wantSettled("hub", "port", "7878")
	t.Setenv(settings.Variable, "")
	r.wantSettled("hub", "port", "1")
	r.check(os.Rename(settings.Usual(), filepath.Join(filepath.Dir(settings.Usual()), "config.yml")))
	r.run(1, "token list --data data", `config\.yml: .*rename it to config\.yaml`)
	r.configure("hub: {port: 2}")
	r.wantSettled("hub", "port", "2")
	r.wantSettled("--config named.yaml hub", "port", "3")
	r.run(1, "token list --config none.yaml", "^none.yaml: no such config file")
	r.run(1, "token list --config etc", "^etc: this is not an ordinary file")
	r.run(0, "version --config none.yaml", `^cookwala \S+ \w+/\w+ go1`)
	r.run(0, "version --json", `"platform": "\w+/\w+"`)
	r.run(0, "--version", `^cookwala \S+ \w+/\w+ go1`)
}

func TestTheConfigFileReadsAsPeopleSaveIt(t *testing.T) {
	r := newSettingsRig(t)
	const text = "# café\ndata: مطبخ\nhub:\n  port: 80\n"
	wide := func(order binary.AppendByteOrder) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	for _, saved := range []string{
		text, "\ufeff" + text, "---\n" + text + "---\n", wide(binary.LittleEndian), wide(binary.BigEndian),
		strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), strings.ReplaceAll(text, " ", "\u00a0"),
		strings.Replace(text, "é", "", 1) + strings.Repeat("#", settings.MostBytes-len(text)+len("é")),
		`{"data": "مطبخ", "hub": {"port": "80"}}`,
	} {
		r.configure(saved)
		r.wantSettled("hub", "data port", "etc/مطبخ 80")
	}
	r.configure("# caf\xe9\nhub: {port: 80}")
	r.wantSettled("hub", "port", "80")
}

var faultyConfigs = map[string]string{
	"dta: x":                            `1:1: unknown setting "dta" \(did you mean data\?`,
	"hub:\n  prot: 80":                  `2:3: unknown setting "prot" in hub`,
	"hub:\n  port: eighty":              `2:3: port takes a whole number from 0 to 65535`,
	"hub:\n  port: [1, 2]":              `2:3: port takes one value`,
	"hub:\n  speed: fast":               `2:3: speed is wrong`,
	"hub:\n\tport: 80":                  `2:1: this is not YAML`,
	"hub:\n  data: x":                   `2:3: "data" is shared`,
	"hub: http://hub.example":           `1:1: .*client: \{hub: URL\}`,
	"human-present: true":               `1:1: "human-present" is never a setting`,
	"catalog serve: {new-key: true}":    `1:17: "new-key" is never a setting`,
	"rescue:\n  serve:\n    port: 1":    `2:3: .*such as rescue serve:`,
	"restore: {force: true}":            `1:1: unknown setting "restore"`,
	"client: {hub: hub.example}":        `1:10: hub takes a URL`,
	"client: {ca: [a, b]}":              `1:10: ca takes one value`,
	"data: a\ndata: b":                  `2:1: data is on line 1 too`,
	"data: a\n---\ndata: b":             `2:1: a second document`,
	"hub:\n  port:8080":                 `2:3: .*put a space after the colon`,
	"hub:\n  port:8080\n  speed: 1":     `2:3: .*put a space after the colon`,
	"hub:\n  speed: 1\n  port:8080":     `3:3: .*put a space after the colon`,
	"hub: {port:8080}":                  `1:7: .*put a space after the colon`,
	"hub:\nport: 8080":                  `2:1: .*indent it under hub:`,
	"hub:\n  token: #abc":               `2:3: token has no value .*quotes`,
	"hub: {emergency: ''}":              `1:7: emergency has no value`,
	"client:\n  token:":                 `2:3: token has no value`,
	"data: $HOME/k":                     `1:1: .*~/`,
	"client:\n  ca: ${HOME}/ca.pem":     `2:3: .*~/`,
	"hub:\n  limits: [a, $HOME/b]":      `2:3: .*~/`,
	"data=a":                            `1:1: expected settings`,
	"\ndata: caf\xe9":                   `2:1: this line's encoding is unknown`,
	"data: &a [*a]":                     `1:1: data takes a value`,
	strings.Repeat("#", 64<<10) + "\n ": ` a config file has at most 64 KiB`,
}

func TestAFaultInTheConfigFileHasItsPlace(t *testing.T) {
	r := newSettingsRig(t)
	t.Setenv("COOKWALA_DATA", "data")
	for text, want := range faultyConfigs {
		r.run(1, "token list", "^"+regexp.QuoteMeta(r.configure(text))+":"+want)
	}
	r.configure("\nhub: {port: 0, rate: -1}")
	r.run(2, "hub", "--rate cannot be negative", `^--rate is set by etc.config.yaml:2$`)
	r.configure("hub: {port: 0, rescue: true}\ndatabase: postgres://db.example/rescue")
	r.run(2, "hub", "would use the database in etc.config.yaml")
}

func TestASecretIsRefusedInAFileThatAllCanRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no such modes")
	}
	r := newSettingsRig(t)
	t.Setenv("COOKWALA_DATA", "data")
	for _, text := range []string{
		"hub: {token: sesame}", "client: {token: sesame}", "hub: {notify: [ntfy+https://ntfy.example/sesame]}",
		"database: postgres://me:sesame@db.example/x", "database: postgres://db.example/x?password=sesame",
	} {
		path := r.configure(text)
		r.check(os.Chmod(path, 0o640))
		r.wantSettled("hub", "port", "7878")
		r.check(os.Chmod(path, 0o644))
		r.run(1, "token list", `\Aetc/config.yaml:1:\d+: \w+ holds a secret, and every user of this machine can read the file \(run chmod o-r on it\)\n\z`)
	}
}

func TestCommandsReachTheHubOfTheirSettings(t *testing.T) {
	newSettingsRig(t)
	const token = "a-token-that-is-long-enough"
	r := newRemoteRig(t, "--token", token)
	port := r.url[strings.LastIndex(r.url, ":")+1:]
	t.Setenv("COOKWALA_HUB", "")
	r.configure("client: {hub: '" + r.url + "', token: " + token + "}")
	r.run(0, "status")
	r.run(1, "status --hub "+strings.Replace(r.url, "http:", "HTTP:", 1), "Give a current token") // to us, another hub
	r.configure("hub: {port: " + port + "}\nclient: {token: " + token + "}")
	r.run(0, "status")

	t.Setenv("COOKWALA_HUB_PORT", port)
	for text, want := range faultyConfigs {
		r.configure(text)
		r.run(0, "stop", want, "^Sending the stop to "+r.url, "^Nothing is running")
	}
	r.configure("client: {ca: missing.pem, token: two words}")
	r.run(1, "status", "missing.pem")
	r.run(0, "stop", "^Nothing is running")
	r.run(0, "stop --config none.yaml", "no such config file", "^Nothing is running")

	r.configure("unknown: 1\nclient: {hub: '" + r.url + "'}")
	t.Setenv("COOKWALA_HUB_PORT", "")
	r.run(0, "stop", "unknown setting", "^Sending the stop to "+r.url)
}

// A new switch of a server is a setting unless neverSettings has it, so somebody has to decide.
func TestEverySwitchThatIsASettingIsMeantToBe(t *testing.T) {
	meant := []string{"hash-only", "lan", "notify-details", "pair", "rescue", "simulate", "simulated-history", "verbose"}
	root := newRootCommand(new(env))
	for _, name := range servers {
		cmd, rest, err := root.Find(strings.Fields(name))
		if err != nil || len(rest) > 0 {
			t.Fatalf("there is no command %s", name)
		}
		for _, flag := range serverSettings(cmd) {
			if flag.Value.Type() == "bool" && !slices.Contains(meant, flag.Name) {
				t.Errorf("%s --%s can come from a file: add it here, or to neverSettings", name, flag.Name)
			}
		}
	}
}
