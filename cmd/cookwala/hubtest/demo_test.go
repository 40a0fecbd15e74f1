package hubtest

import (
	"bufio"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestTheDemoServesItselfToWhoeverReadsItsOutput(t *testing.T) {
	program, err := build()
	must(t, err)
	cmd := exec.Command(program, "rescue", "demo", "--serve", "--port", "0", "--data", t.TempDir())
	cmd.Stderr = t.Output()
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	var printed string
	for lines := bufio.NewScanner(stdout); !address.MatchString(printed) && lines.Scan(); {
		printed += lines.Text() + "\n"
	}

	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar}
	defer client.CloseIdleConnections()
	resp, err := client.PostForm(address.FindString(printed)+"/rescue/sign-in", url.Values{"secret": {regexp.MustCompile(`cwr_\w+`).FindString(printed)}})
	must(t, err)
	defer resp.Body.Close()
	board, err := io.ReadAll(resp.Body)
	must(t, err)
	for _, want := range []string{"This is an example", "Example Food Bank", "Flatbread"} {
		if !strings.Contains(string(board), want) {
			t.Errorf("the board does not say %q:\n%s", want, board)
		}
	}
}
