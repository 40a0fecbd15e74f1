package hubtest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // Twilio's choice
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cookwala/cookwala/internal/testsuite"
)

const (
	shopPhone = "+12025550101"
	bankPhone = "+12025550102" // which reads Arabic
	smsSecret = "0123456789abcdef0123456789abcdef"
)

// A textProgram is a data folder with two members and their phones.
type textProgram struct {
	*testing.T
	program, dir string
}

func newTextProgram(t *testing.T) *textProgram {
	program, err := build()
	must(t, err)
	p := &textProgram{t, program, t.TempDir()}
	for _, args := range []string{
		"org add org:test.shop --role donor --country EG --admin1 Giza", "org add org:test.bank --role food_bank --country EG --admin1 Giza",
		"number add org:test.shop " + shopPhone, "number add org:test.bank " + bankPhone + " --lang ar",
	} {
		p.rescue(strings.Fields(args)...)
	}
	return p
}

func (p *textProgram) rescue(args ...string) []byte {
	p.Helper()
	cmd := exec.Command(p.program, slices.Concat([]string{"rescue"}, args, []string{"--data", p.dir})...)
	cmd.Stderr = p.Output()
	out, err := cmd.Output()
	must(p, err)
	return out
}

func (p *textProgram) serve(port, variable string, args ...string) *process {
	p.Helper()
	cmd := exec.Command(p.program, append(args, "--data", p.dir, "--port", port, "--verbose")...)
	cmd.Env = append(os.Environ(), "COOKWALA_HUB_TOKEN=", "COOKWALA_KANNEL_SECRET=", "COOKWALA_TWILIO_TOKEN=", variable)
	server := peer(p.T, cmd, "listening")
	p.Cleanup(func() {
		if log := server.stderr.from(0); bytes.Contains(log, []byte("202555")) || bytes.Contains(log, []byte(smsSecret)) {
			p.Errorf("the log has a number or the secret:\n%s", log)
		}
	})
	return server
}

// peer starts a program, and waits for its log to say that it is ready.
func peer(t *testing.T, cmd *exec.Cmd, ready string) *process {
	t.Helper()
	p := launch(t, cmd)
	p.await(ready, func() bool { return closed(p.gone) || bytes.Contains(p.stderr.from(0), []byte(ready)) })
	if closed(p.gone) {
		t.Fatalf("%s has ended:\n%s", cmd.Path, p.stderr.from(0))
	}
	return p
}

func freePorts(t *testing.T, n int) (ports []string) {
	for range n {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer l.Close()
		ports = append(ports, fmt.Sprint(l.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// A carrier is fakesmsc, with every phone behind it.
type carrier struct {
	*process
	keys io.Writer
	// heard marks the messages that have been waited for.
	heard map[int]bool
}

var (
	ucs2       = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	gotMessage = regexp.MustCompile(`Got message \d+: <\S+ (\S+) (text|ucs-2) (.*)>`)
)

func (c *carrier) text(from, text string) {
	line := "text " + text
	if strings.ContainsFunc(text, func(r rune) bool { return r > 127 }) {
		coded, _ := ucs2.NewEncoder().String(text)
		line = "ucs2 " + url.QueryEscape(coded)
	}
	_, err := fmt.Fprintf(c.keys, "%s 5000 %s\n", from, line)
	must(c, err)
}

// hears waits for a new message to a phone, and returns what the pattern's last group matched.
func (c *carrier) hears(phone, pattern string) (group string) {
	c.Helper()
	want := regexp.MustCompile(pattern)
	c.await(pattern, func() bool {
		for i, m := range gotMessage.FindAllStringSubmatch(string(c.stderr.from(0)), -1) {
			if m[2] == "ucs-2" {
				coded, _ := url.QueryUnescape(m[3])
				m[3], _ = ucs2.NewDecoder().String(coded)
			}
			if found := want.FindStringSubmatch(m[3]); found != nil && m[1] == phone && !c.heard[i] {
				c.heard[i], group = true, found[len(found)-1]
				return true
			}
		}
		return false
	})
	return group
}

func TestKannelCarriesADayToAnImpactReport(t *testing.T) {
	const bearerbox, smsbox, fakesmsc = "/usr/sbin/bearerbox", "/usr/sbin/smsbox", "/usr/lib/kannel/test/fakesmsc"
	testsuite.Slow(t, "starts Kannel")
	if _, err := os.Stat(fakesmsc); err != nil {
		testsuite.Lacks(t, "Debian's kannel and kannel-extras")
	}
	manual, err := os.ReadFile("../../../docs/sms.md")
	must(t, err)
	quote := func(pattern string) string { return string(regexp.MustCompile(pattern).FindSubmatch(manual)[1]) }
	config, command := quote("(?s)```ini\n(.*?)```"), quote(`cookwala (rescue serve --kannel.*)`)

	for name, config := range map[string]string{"post-url": config, "get-url": strings.Replace(config, quote(`(post-url = .*)`), quote(`(get-url = .*)`), 1)} {
		t.Run(name, func(t *testing.T) {
			p, ports := newTextProgram(t), freePorts(t, 5)
			secretFile, configFile := filepath.Join(t.TempDir(), "secret"), filepath.Join(t.TempDir(), "kannel.conf")
			must(t, os.WriteFile(secretFile, []byte(smsSecret+"\n"), 0o600))
			local := strings.NewReplacer("SECRET", smsSecret, "13000", ports[0], "13001", ports[1], "13010", ports[2], "13013", ports[3], "7879", ports[4])
			args := strings.Fields(local.Replace(command))
			args[slices.Index(args, "kannel.secret")] = secretFile
			server := p.serve(ports[4], "COOKWALA_KANNEL_SECRET=", args...)
			must(t, os.WriteFile(configFile, []byte(local.Replace(config)), 0o600))

			peer(t, exec.Command(bearerbox, configFile), "MAIN: Start-up done")
			peer(t, exec.Command(smsbox, configFile), "Connected to bearerbox")
			cmd := exec.Command(fakesmsc, "-H", "127.0.0.1", "-r", ports[2])
			keys, err := cmd.StdinPipe()
			must(t, err)
			c := &carrier{peer(t, cmd, "fakesmsc starting"), keys, map[int]bool{}}

			c.text(shopPhone, "offer 36kg yogurt c t4,5")
			c.hears(shopPhone, `Try: OFFER 36KG YOGURT C T4.5$`)
			// The second byte of ي is a line feed, which Kannel can take for a space.
			const offer = "OFFER ٣٦KG زبادي C T4.5"
			c.text(shopPhone, offer)
			code := c.hears(shopPhone, `^OFFER (\w+) open until`)
			c.text(shopPhone, offer)
			c.hears(shopPhone, "^OFFER "+code+" open until")
			c.text(bankPhone, c.hears(bankPhone, `^36 كجم زبادي .*\n(CLAIM \w+ ALL)$`))
			c.hears(bankPhone, "^تم حجز "+code)
			c.hears(shopPhone, "^"+code+" claimed: 36kg")
			c.text(bankPhone, "HAND "+code+" 30 REJ 6 PACK T4.4")
			c.hears(bankPhone, "قبول 30 كجم ورفض 6 كجم")
			c.text(bankPhone, "DIST 120 MEALS 110 PEOPLE 30KG")
			c.hears(bankPhone, "D1")
			server.kill()

			var summary struct {
				Measures  map[string]struct{ Value any }
				Documents map[string]int
			}
			must(t, json.Unmarshal(p.rescue("impact", "--json"), &summary))
			for measure, want := range map[string]float64{"kgRescued": 30, "kgRejected": 6, "mealsServed": 120, "peopleReached": 110, "claimRate": 1} {
				if got := summary.Measures[measure].Value; got != want {
					t.Errorf("%s is %v, want %v", measure, got, want)
				}
			}
			if !maps.Equal(summary.Documents, map[string]int{"offers": 1, "claims": 1, "handovers": 1, "distributions": 1}) {
				t.Errorf("the documents are %v", summary.Documents)
			}
		})
	}
}

func TestTwilioOnAHub(t *testing.T) {
	const account, public = "AC00000000000000000000000000000000", "https://rescue.example"
	var sent transcript
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(&sent, "%s to %s: %q\n", r.PostFormValue("From"), r.PostFormValue("To"), r.PostFormValue("Body"))
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"code":21610,"message":"%s has unsubscribed"}`, r.PostFormValue("To"))
	}))
	defer mock.Close()
	p, port := newTextProgram(t), freePorts(t, 1)[0]
	p.rescue("settings", "--sms", "+12025550100")
	server := p.serve(port, "COOKWALA_TWILIO_TOKEN="+smsSecret, "hub", "--rescue", "--url", public, "--twilio-account", account, "--twilio-api", mock.URL)

	post := func(path, token string) (int, string) {
		form := url.Values{"From": {shopPhone}, "MessageSid": {"SM1"}, "Body": {"FARM 50KG OKRA A"}}
		mac := hmac.New(sha1.New, []byte(token))
		fmt.Fprint(mac, public+path)
		for _, name := range slices.Sorted(maps.Keys(form)) {
			fmt.Fprint(mac, name+form.Get(name))
		}
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://127.0.0.1:"+port+path, strings.NewReader(form.Encode()))
		must(t, err)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("X-Twilio-Signature", base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		response, err := server.transport.RoundTrip(request)
		must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must(t, err)
		return response.StatusCode, string(body)
	}
	if status, body := post("/sms/twilio", "another token"); status != http.StatusForbidden {
		t.Errorf("a wrong signature gets %d %s", status, body)
	}
	if status, body := post("/sms/kannel", smsSecret); status != http.StatusNotFound {
		t.Errorf("a provider that was not set up gets %d %s", status, body)
	}
	_, first := post("/sms/twilio", smsSecret)
	if _, again := post("/sms/twilio", smsSecret); again != first || !strings.Contains(first, "<Response><Message>OFFER ") {
		t.Fatalf("the replies are %s and %s", first, again)
	}
	server.await("the failure to be logged", func() bool { return bytes.Contains(server.stderr.from(0), []byte("21610")) })
	if got := string(sent.from(0)); !strings.HasPrefix(got, "+12025550100 to "+bankPhone+`: "50 كجم okra`) || strings.Count(got, "\n") != 1 {
		t.Errorf("sent %s", got)
	}
	if list := p.rescue("number", "list", "--json"); !bytes.Contains(list, []byte(`"failed": 1`)) {
		t.Errorf("the numbers are %s", list)
	}
}
