package cli

import (
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/alert/notify"
	"github.com/cookwala/cookwala/internal/console"
)

type notifyFlags struct {
	urls, contacts []string
	lang           string
	details        bool
}

func (f *notifyFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.urls, "notify", nil, "send alerts to this `URL`, as ntfy+https://… or webhook+https://…; can be repeated; COOKWALA_NOTIFY keeps it out of the process list")
	flags.StringArrayVar(&f.contacts, "emergency", nil, "send only emergencies to this `URL`, in the forms of --notify; can be repeated; or set COOKWALA_EMERGENCY; it is no emergency service")
	flags.StringVar(&f.lang, "notify-lang", "en", "the `language` of those messages, en or ar; a timer has its own")
	flags.BoolVar(&f.details, "notify-details", false, "let them name the dish, the timer and the safety event")
}

var tokenVariables = map[notify.Format]string{notify.Ntfy: "COOKWALA_NTFY_TOKEN", notify.Webhook: "COOKWALA_WEBHOOK_TOKEN"}

// emergencyContact has a token of its own, so that the home's never goes to another's server.
func (f *notifyFlags) emergencyContact() (contact []alert.Notifier, _ error) {
	const token = "COOKWALA_EMERGENCY_TOKEN"
	all, err := f.read("--emergency", f.contacts, "COOKWALA_EMERGENCY", map[notify.Format]string{notify.Ntfy: token, notify.Webhook: token})
	for _, n := range all {
		contact = append(contact, n)
	}
	return contact, err
}

func (f *notifyFlags) notifiers() ([]*notify.Notifier, error) {
	return f.read("--notify", f.urls, "COOKWALA_NOTIFY", tokenVariables)
}

// read names a wrong URL by its place, since the URL is a secret.
func (f *notifyFlags) read(source string, urls []string, otherwise string, tokens map[notify.Format]string) (all []*notify.Notifier, err error) {
	if f.lang != "en" && f.lang != "ar" {
		return nil, usageErrorf("--notify-lang is en or ar")
	}
	if urls == nil {
		source, urls = otherwise, strings.Fields(os.Getenv(otherwise))
	}
	tokenIsFor := map[string]notify.Address{}
	for i, text := range urls {
		address, err := notify.ParseAddress(text)
		if err != nil {
			return nil, usageErrorf("%s, address %d: %v", source, i+1, err)
		}
		n, variable := &notify.Notifier{Address: address, Word: console.Messages(f.lang, f.details)}, tokens[address.Format]
		if token := strings.TrimSpace(os.Getenv(variable)); token != "" && !address.HasPassword() {
			switch other, taken := tokenIsFor[variable]; {
			case strings.ContainsFunc(token, unicode.IsControl):
				return nil, usageErrorf("%s has to be one line", variable)
			case taken && !other.SameServer(address):
				return nil, usageErrorf("%s would go to two servers; unset it, and put USER:PASSWORD@ in the URL that needs it", variable)
			}
			n.Token, tokenIsFor[variable] = token, address
		}
		all = append(all, n)
	}
	return all, nil
}

// sendAlerts starts the notifiers, with links to the console at this address.
func sendAlerts(alerts *alert.Service, notifiers []*notify.Notifier, address string) {
	for _, n := range notifiers {
		n.Link = func(r alert.Record) string { return console.AlertLink(address, r) }
		alerts.SendThrough(n)
	}
}
