package plugtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/testsuite"
)

// FreeAddress is a port of the loopback that nobody had a moment ago.
func FreeAddress(t testing.TB) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

// TCP dials an address for a plug.
func TCP(address string) func() (net.Conn, error) {
	return func() (net.Conn, error) { return net.Dial("tcp", address) }
}

// Mosquitto runs a real one until the test ends or kill is called. It lets in the
// emulated devices and the user "hub", all with [Password].
func Mosquitto(t testing.TB) (address string, kill func()) {
	t.Helper()
	testsuite.Slow(t, "starts Mosquitto")
	program, err := exec.LookPath("mosquitto")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/mosquitto")
	}
	if err != nil {
		testsuite.Lacks(t, "Mosquitto: apt install mosquitto")
	}
	address, dir := FreeAddress(t), t.TempDir()
	host, port, _ := net.SplitHostPort(address)
	passwords, config := filepath.Join(dir, "passwords"), filepath.Join(dir, "mosquitto.conf")
	for path, text := range map[string]string{
		passwords: fmt.Sprintf("hub:%s\nplug:%[1]s\nhot-plate:%[1]s\n", Password),
		// Started by root, it would become a user who cannot read this folder.
		config: fmt.Sprintf("listener %s %s\npassword_file %s\nset_tcp_nodelay true\nuser root\n", port, host, passwords),
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.Command("mosquitto_passwd", "-U", passwords).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cmd := exec.Command(program, "-c", config)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it reports the kill
	})
	t.Cleanup(kill)
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			_ = conn.Close()
			return address, kill
		} else if time.Since(began) > 20*time.Second {
			t.Fatalf("Mosquitto does not answer: %v", err)
		}
	}
}
