package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/plaintext"
	"github.com/cookwala/cookwala/internal/rescue/sms/kannel"
	"github.com/cookwala/cookwala/internal/rescue/sms/twilio"
)

// smsFlags name a server's SMS providers. No flag takes a secret, which would
// show in the process list.
type smsFlags struct {
	kannelFile, kannelSend               string
	twilioFile, twilioAccount, twilioAPI string
}

func (f *smsFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.kannelFile, "kannel-secret-file", "", "take texts at /sms/kannel with the secret in this `file`, or in COOKWALA_KANNEL_SECRET")
	flags.StringVar(&f.kannelSend, "kannel-send", "", "send notices through Kannel's sendsms at this `URL`")
	flags.StringVar(&f.twilioFile, "twilio-token-file", "", "take texts at /sms/twilio with the auth token in this `file`, or in COOKWALA_TWILIO_TOKEN")
	flags.StringVar(&f.twilioAccount, "twilio-account", "", "send notices through the Twilio account with this `SID`")
	flags.StringVar(&f.twilioAPI, "twilio-api", twilio.API, "the `URL` of that account's region")
	cmd.MarkFlagsMutuallyExclusive("kannel-send", "twilio-account")
}

func (f *smsFlags) given() bool { return *f != smsFlags{twilioAPI: twilio.API} }

var (
	// Kannel takes a % in a URL for one of its own codes.
	secretForm  = regexp.MustCompile(`^[\w.~-]{16,200}$`)
	oneWord     = regexp.MustCompile(`^[!-~]+$`)
	accountForm = regexp.MustCompile(`^AC[0-9a-fA-F]{32}$`)
)

func (f *smsFlags) providers() (p app.SMSProviders, _ error) {
	secret, err := secretFrom(f.kannelFile, "COOKWALA_KANNEL_SECRET")
	if err != nil {
		return p, err
	}
	token, err := secretFrom(f.twilioFile, "COOKWALA_TWILIO_TOKEN")
	if err != nil {
		return p, err
	}
	sendURL, sendOK := webURL(f.kannelSend)
	api, apiOK := webURL(f.twilioAPI)
	switch {
	case secret != "" && !secretForm.MatchString(secret):
		return p, usageErrorf("Kannel's secret must be 16 to 200 letters, digits or . _ ~ -; make one with: openssl rand -hex 16")
	case f.kannelSend != "" && secret == "":
		return p, usageErrorf("--kannel-send needs the secret, from --kannel-secret-file or COOKWALA_KANNEL_SECRET")
	case f.kannelSend != "" && !sendOK:
		return p, usageErrorf("--kannel-send takes a URL such as http://127.0.0.1:13013/cgi-bin/sendsms")
	case f.twilioAccount != "" && token == "":
		return p, usageErrorf("--twilio-account needs the auth token, from --twilio-token-file or COOKWALA_TWILIO_TOKEN")
	case f.twilioAccount != "" && !accountForm.MatchString(f.twilioAccount):
		return p, usageErrorf("--twilio-account takes the account's SID: AC and 32 hexadecimal digits")
	case !apiOK || api.Scheme != "https" && !access.IsLoopback(api.Host):
		return p, usageErrorf("--twilio-api takes an https URL")
	}
	if secret != "" {
		p.Kannel = &kannel.Provider{Secret: secret}
	}
	if f.kannelSend != "" {
		p.Kannel.SendURL = sendURL
	}
	if token != "" {
		p.Twilio = &twilio.Provider{Token: token}
	}
	if f.twilioAccount != "" {
		p.Twilio.Account, p.Twilio.API = f.twilioAccount, api
	}
	return p, nil
}

// secretFrom reads a file if one is named, and otherwise the environment.
func secretFrom(file, variable string) (string, error) {
	if file == "" {
		return strings.TrimSpace(os.Getenv(variable)), nil
	}
	text, err := plaintext.ReadFile(file, 4)
	secret := strings.TrimSpace(text)
	if err == nil && !oneWord.MatchString(secret) {
		return "", fmt.Errorf("%s should hold the secret and nothing else", file)
	}
	return secret, err
}
