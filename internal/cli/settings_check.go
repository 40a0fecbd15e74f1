package cli

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/settings"
)

// readSettings checks the whole file, so that a slip in the hub's section shows
// at the next command and not at the next restart. Beside an error it returns
// all that could be read.
func readSettings(named string) (*settings.File, error) {
	file, err := settings.Read(named)
	if err != nil || len(file.Entries) == 0 {
		return file, err
	}
	scratch := newRootCommand(new(env)) // whose flags can be set to try the values
	for _, entry := range file.Entries {
		if err := checkTopEntry(file, entry, scratch); err != nil {
			return file, err
		}
	}
	return file, nil
}

func checkTopEntry(file *settings.File, entry settings.Entry, root *cobra.Command) error {
	switch {
	case slices.Contains(sharedSettings, entry.Name):
		return checkText(file, entry)
	case entry.Name == "hub" && entry.Values != nil:
		return file.Problem(entry, "hub is the section for the flags of cookwala hub", "to say where a hub is, write client: {hub: URL}")
	case entry.Name != clientSection && !slices.Contains(servers, entry.Name):
		if isHubSetting(root, entry.Name) && !slices.Contains(clientSettings, entry.Name) {
			return file.Problem(entry, entry.Name+" belongs in a server's section", "indent it under hub:, or under the command that it is for")
		}
		return unknownSetting(file, entry, "", slices.Concat(sharedSettings, []string{clientSection}, servers))
	case entry.Values != nil:
		return file.Problem(entry, entry.Name+" is a section", "put its settings on the lines below, indented, each as name: value")
	case entry.Name == clientSection:
		return checkClientSection(file, entry.Section)
	}
	cmd, _, err := root.Find(strings.Fields(entry.Name))
	if err != nil {
		return err
	}
	return checkServerSection(file, entry, serverSettings(cmd))
}

func isHubSetting(root *cobra.Command, name string) bool {
	hub, _, err := root.Find([]string{"hub"})
	return err == nil && slices.ContainsFunc(serverSettings(hub), func(flag *pflag.Flag) bool { return flag.Name == name })
}

func checkClientSection(file *settings.File, entries []settings.Entry) error {
	for _, entry := range entries {
		if !slices.Contains(clientSettings, entry.Name) {
			return unknownSetting(file, entry, clientSection, clientSettings)
		} else if err := checkText(file, entry); err != nil {
			return err
		} else if entry.Name == "hub" && entry.Values != nil && !isHubAddress(entry.Values[0]) {
			return file.Problem(entry, "hub takes a URL such as "+defaultHubURL, "")
		}
	}
	return nil
}

func isHubAddress(text string) bool {
	_, err := client.New(text)
	return err == nil
}

func checkServerSection(file *settings.File, section settings.Entry, flags []*pflag.Flag) error {
	names := make([]string, len(flags))
	for i, flag := range flags {
		names[i] = flag.Name
	}
	for _, entry := range section.Section {
		i := slices.Index(names, entry.Name)
		if i < 0 {
			return unknownSetting(file, entry, section.Name, names)
		}
		if err := cmp.Or(checkSecret(file, entry), setFromFile(flags[i], file, entry)); err != nil {
			return err
		}
	}
	return nil
}

func checkText(file *settings.File, entry settings.Entry) error {
	if entry.IsList || entry.Section != nil {
		return file.Problem(entry, entry.Name+" takes one value", "")
	}
	if slices.Contains([]string{"data", "household-key", "ca"}, entry.Name) && entry.Values != nil && strings.HasPrefix(entry.Values[0], "$") {
		return variableInPath(file, entry)
	}
	return checkSecret(file, entry)
}

func variableInPath(file *settings.File, entry settings.Entry) error {
	return file.Problem(entry, entry.Name+" starts with $, and variables are not expanded here", "write the path in full, or start it with ~/ for your home")
}

var passwordInURL = regexp.MustCompile(`(?i)://[^/@]*:[^@]*@|[?&]\w*pass(word)?=`)

// checkSecret counts the address of a notification as one, since a topic's name is all that guards it.
func checkSecret(file *settings.File, entry settings.Entry) error {
	always := slices.Contains([]string{"token", "notify", "emergency"}, entry.Name)
	if always && (entry.Values == nil && !entry.IsList || slices.Contains(entry.Values, "")) {
		return file.Problem(entry, entry.Name+" has no value", "put one that starts with # in 'single quotes', or remove the line")
	}
	if file.Public && slices.ContainsFunc(entry.Values, func(text string) bool { return always || passwordInURL.MatchString(text) }) {
		return file.Problem(entry, entry.Name+" holds a secret, and every user of this machine can read the file", "run chmod o-r on it")
	}
	return nil
}

func unknownSetting(file *settings.File, entry settings.Entry, section string, known []string) error {
	name := strconv.Quote(document.Clip(entry.Name, 60))
	message, remedy := "unknown setting "+name, "the top level has "+strings.Join(sharedSettings, ", ")+", client, and a section for each command that serves, such as hub or rescue serve"
	if section == clientSection {
		message, remedy = message+" in client", "it has "+strings.Join(clientSettings, ", ")
	} else if section != "" {
		message, remedy = message+" in "+section, "cookwala "+section+" --help lists the flags"
	}
	switch nearest, isClose := document.Nearest(strings.TrimLeft(entry.Name, "-"), known); {
	case settings.LacksSpace(entry.Name):
		return file.SpaceProblem(entry)
	case slices.Contains(neverSettings, entry.Name):
		message, remedy = name+" is never a setting", "give --"+entry.Name+" on the command line, each time that you mean it"
	case slices.Contains(sharedSettings, entry.Name):
		message, remedy = name+" is shared by all commands", "move it to the top level, with no indent"
	case section == "" && slices.Contains(clientSettings, entry.Name):
		remedy = "write client: {" + entry.Name + ": …}"
	case isClose:
		remedy = "did you mean " + nearest + "?"
	}
	return file.Problem(entry, message, remedy)
}

// warnOfStrayVariables does not refuse them, since an orchestrator names variables after its services.
func (e *env) warnOfStrayVariables(section string, flags []*pflag.Flag) {
	names := slices.Clone(sharedSettings)
	for _, flag := range flags {
		names = append(names, flag.Name)
	}
	for _, pair := range slices.Sorted(slices.Values(os.Environ())) {
		variable, value, _ := strings.Cut(pair, "=")
		rest, ours := strings.CutPrefix(variable, variableOf(section)+"_")
		if !ours || value == "" {
			continue
		}
		name, remedy := strings.ToLower(strings.ReplaceAll(rest, "_", "-")), ""
		switch nearest, isClose := document.Nearest(name, names); {
		case name == "config":
			remedy = "; did you mean " + settings.Variable + "?"
		case slices.Contains(neverSettings, name):
			remedy = "; give --" + name + " on the command line"
		case !isClose:
		case slices.Contains(sharedSettings, nearest):
			remedy = "; did you mean " + variableOf(nearest) + "?"
		case variableOf(section, nearest) == variable:
			continue
		default:
			remedy = "; did you mean " + variableOf(section, nearest) + "?"
		}
		e.warnf("%s is not a setting, and is ignored%s", variable, remedy)
	}
}
