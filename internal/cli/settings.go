package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/settings"
)

// servers are the commands whose flags are settings. Each names a section of the config file.
var servers = []string{
	"hub", "catalog mirror", "catalog serve", "exchange serve", "ledger witness", "market serve", "registry serve", "rescue serve",
	"provider serve courier", "provider serve estimator", "provider serve grocer", "provider serve orchestrator", "provider serve planner",
}

// sharedSettings stand at the top of the file, for every command that has the flag.
var sharedSettings = []string{"data", "database", "household-key"}

// clientSection says how commands reach a hub.
const clientSection = "client"

var clientSettings = []string{"hub", "ca", "token"}

// neverSettings assert something, destroy something or make a single run of a
// server, so a person has to give them each time.
var neverSettings = []string{
	"human-present", "force", "yes", "new-key", "accept-unsigned-mandates", "now", "clock",
	"once", "output", "json", "help", "config",
}

// ownVariables are those that the code behind a server's flag reads by itself. The file yields to them.
var ownVariables = map[string]string{
	"notify": "COOKWALA_NOTIFY", "emergency": "COOKWALA_EMERGENCY",
	"kannel-secret-file": "COOKWALA_KANNEL_SECRET", "twilio-token-file": "COOKWALA_TWILIO_TOKEN", //nolint:gosec // names
}

// A settledFlag is one that the config file has a say in, outside a server's
// section. What it takes from there is a default: the flag does not count as given.
type settledFlag struct {
	pflag.Value
	take func(*settings.File)
}

func settleFlag(cmd *cobra.Command, name string, take func(*settings.File)) {
	flag := cmd.Flags().Lookup(name)
	flag.Value = settledFlag{flag.Value, take}
}

// shareFlag has one of sharedSettings fall back on the file, if neither the flag nor its variable is given.
func shareFlag(cmd *cobra.Command, name string, value *string) {
	flag := cmd.Flags().Lookup(name)
	settleFlag(cmd, name, func(file *settings.File) {
		if text := settingIn(file, "", name); text != "" && !flag.Changed && os.Getenv(variableOf(name)) == "" {
			*value = meaning(file, flag, text)
		}
	})
}

func settingIn(file *settings.File, section, name string) string {
	if entry, ok := file.Find(section, name); ok {
		return entry.Values[0]
	}
	return ""
}

func variableOf(words ...string) string {
	return "COOKWALA_" + strings.ToUpper(strings.NewReplacer(" ", "_", "-", "_").Replace(strings.Join(words, "_")))
}

// configFlag gives every command --config, and its settings before it runs.
func (e *env) configFlag(root *cobra.Command) {
	named := root.PersistentFlags().String("config", "", "read settings from this `file` (default: COOKWALA_CONFIG, or else config.yaml in your configuration folder)")
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		var takers []func(*settings.File)
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if settled, ok := flag.Value.(settledFlag); ok {
				takers = append(takers, settled.take)
			}
		})
		if len(takers) == 0 {
			return nil
		}
		name := strings.TrimPrefix(cmd.CommandPath(), root.Name()+" ")
		var err error
		if name == "stop" {
			e.settings = e.settingsForStop(*named)
		} else if e.settings, err = readSettings(*named); err != nil {
			return failure{err}
		}
		for _, take := range takers {
			take(e.settings)
		}
		// Given a file, a witness does not serve.
		if !slices.Contains(servers, name) || name == "ledger witness" && len(args) > 0 {
			return nil
		}
		return e.settleServer(cmd, name)
	}
}

// serverSettings are the flags that a server's section and variables can give.
func serverSettings(cmd *cobra.Command) (flags []*pflag.Flag) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && !slices.Contains(neverSettings, flag.Name) && !slices.Contains(sharedSettings, flag.Name) {
			flags = append(flags, flag)
		}
	})
	return flags
}

func (e *env) settleServer(cmd *cobra.Command, section string) error {
	e.warnOfStrayVariables(section, serverSettings(cmd))
	e.origins = map[string]string{}
	for _, flag := range serverSettings(cmd) {
		variable, own := variableOf(section, flag.Name), ownVariables[flag.Name]
		if flag.Name == "token" && section != "hub" {
			own = "COOKWALA_NODE_TOKEN"
		}
		entry, inFile := e.settings.Find(section, flag.Name)
		switch {
		case flag.Changed:
		case os.Getenv(variable) != "":
			if err := setFromVariable(flag, os.Getenv(variable)); err != nil {
				return failure{fmt.Errorf("%s %w", variable, err)}
			}
			e.origins[flag.Name] = variable
		case inFile && os.Getenv(own) == "":
			if err := setFromFile(flag, e.settings, entry); err != nil {
				return failure{err}
			}
			e.origins[flag.Name] = fmt.Sprintf("%s:%d", e.settings.Path, entry.Line)
		}
	}
	return nil
}

// setFromVariable takes one value or, for a flag that can be repeated, a JSON array of them.
func setFromVariable(flag *pflag.Flag, text string) error {
	values := []string{text}
	if isRepeatable(flag) && strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &values) != nil {
		return errors.New(`takes one value, or a list such as ["a", "b"]`)
	}
	for i, text := range values {
		if isPath(flag, text) {
			values[i] = datadir.FromHome(text)
		}
	}
	return setFlag(flag, values)
}

func setFromFile(flag *pflag.Flag, file *settings.File, entry settings.Entry) error {
	if entry.IsList && !isRepeatable(flag) {
		return file.Problem(entry, entry.Name+" takes one value, not a list", "")
	}
	values := make([]string, len(entry.Values))
	for i, text := range entry.Values {
		if isPath(flag, text) && strings.HasPrefix(text, "$") {
			return variableInPath(file, entry)
		}
		values[i] = meaning(file, flag, text)
	}
	if err := setFlag(flag, values); err != nil {
		return file.Problem(entry, entry.Name+" "+err.Error(), "")
	}
	return nil
}

func isRepeatable(flag *pflag.Flag) bool {
	_, ok := flag.Value.(pflag.SliceValue)
	return ok
}

var truths = map[string]string{"yes": "true", "on": "true", "no": "false", "off": "false"}

// truth puts YAML's other words for a switch as a flag takes them.
func truth(text string) string { return cmp.Or(truths[strings.ToLower(text)], text) }

// expectations stand in for the errors of the stock flags, which speak of strconv.
var expectations = map[string]string{
	"bool": "true or false", "int": "a whole number", "int64": "a whole number", "uint16": "a whole number from 0 to 65535",
	"float64": "a number", "duration": "a time such as 90s, 15m or 2h",
}

// setFlag returns an error that reads on from the setting's name.
func setFlag(flag *pflag.Flag, values []string) error {
	for _, text := range values {
		if flag.Value.Type() == "bool" {
			text = truth(text)
		}
		err := flag.Value.Set(text)
		if expected := expectations[flag.Value.Type()]; err != nil && expected != "" {
			return errors.New("takes " + expected)
		} else if err != nil {
			return fmt.Errorf("is wrong: %w", err)
		}
		flag.Changed = true
	}
	return nil
}

// isPath goes by the flag's help.
func isPath(flag *pflag.Flag, text string) bool {
	what, _ := pflag.UnquoteUsage(flag)
	return !strings.HasPrefix(text, "did:") && (what == "file" || what == "folder" || what == "sheet" || what == "manifest" && strings.ContainsAny(text, `./\`))
}

// meaning resolves text if it is a path.
func meaning(file *settings.File, flag *pflag.Flag, text string) string {
	if isPath(flag, text) {
		return file.Resolve(text)
	}
	return text
}

var flagMention = regexp.MustCompile(`(?:--|[\[ "])([a-z][a-z-]*)`)

// explainOrigins says where a flag came from that err speaks of and nobody typed.
func (e *env) explainOrigins(err error) error {
	text := err.Error()
	for _, m := range flagMention.FindAllStringSubmatch(text, -1) {
		// Cobra writes the flags of a group without their dashes.
		if origin, ok := e.origins[m[1]]; ok && (m[0][0] == '-' || strings.Contains(text, "flags in the group")) {
			err = fmt.Errorf("%w\n--%s is set by %s", err, m[1], origin)
			delete(e.origins, m[1])
		}
	}
	return err
}

// databaseSetting names what points the commands at a database, if anything does.
func (e *env) databaseSetting() string {
	if os.Getenv("COOKWALA_DATABASE") != "" {
		return "COOKWALA_DATABASE"
	} else if settingIn(e.settings, "", "database") != "" {
		return "the database in " + e.settings.Path
	}
	return ""
}
