//go:build unix

package hubtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/cookwala/cookwala/internal/testsuite"
)

// An ownPostgres is a server that no other test uses, on a socket in its own folder.
type ownPostgres struct {
	testing.TB
	bin, dir, url string
	as            *syscall.Credential
	server        *process
}

func newOwnPostgres(tb testing.TB) *ownPostgres {
	tb.Helper()
	testsuite.Slow(tb, "starts PostgreSQL")
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is sound
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if found == nil {
		testsuite.Lacks(tb, "PostgreSQL's initdb, on PATH or under /usr/lib/postgresql")
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1])
	must(tb, err)
	dir, err := os.MkdirTemp("/tmp", "cookwala-postgres") //nolint:usetesting // another user has to reach it, and a socket's path has to be short
	must(tb, err)
	tb.Cleanup(func() { os.RemoveAll(dir) })
	db := &ownPostgres{TB: tb, bin: filepath.Dir(initdb), dir: dir, url: "postgres:///postgres?user=postgres&port=5432&host=" + dir}
	if os.Getuid() == 0 { // as whom it will not run
		u, err := user.Lookup("postgres")
		if err != nil {
			u, err = user.Lookup("nobody")
		}
		must(tb, err)
		uid, badUID := strconv.Atoi(u.Uid)
		gid, badGID := strconv.Atoi(u.Gid)
		must(tb, errors.Join(badUID, badGID, os.Chown(dir, uid, gid)))
		db.as = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	if out, err := db.command("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, out)
	}
	db.start()
	return db
}

func (db *ownPostgres) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(db.bin, name), args...)
	cmd.Dir, cmd.SysProcAttr = db.dir, &syscall.SysProcAttr{Credential: db.as}
	return cmd
}

// start leaves out fsync, which only a crash of the whole machine would show.
func (db *ownPostgres) start() {
	db.Helper()
	db.server = launch(db, db.command("postgres", "-D", "data", "-k", db.dir, "-p", "5432", "-c", "listen_addresses=", "-c", "fsync=off", "-c", "shared_buffers=8MB"))
	db.Cleanup(db.crash) // before the kill, which would leave its children and its shared memory
	db.server.await("PostgreSQL", func() bool {
		conn, err := pgx.Connect(db.Context(), db.url)
		return err == nil && conn.Close(db.Context()) == nil
	})
}

// crash ends the server at once, so that it has to recover from its log.
func (db *ownPostgres) crash() {
	_ = db.server.cmd.Process.Signal(syscall.SIGQUIT) // it may have ended already
	<-db.server.gone
}

func TestReplicasRecoverFromARestartOfTheDatabase(t *testing.T) {
	db := newOwnPostgres(t)
	d := deploy(t, db.url)
	replicas := []*process{d.replica("12:00"), d.replica("12:00"), d.replica("12:00")}
	deal := func(p *process, offer string) {
		p.deal(201, offering(offer))
		p.deal(201, claiming(offer, "bank", 1))
	}
	for i, p := range replicas {
		deal(p, fmt.Sprint("of-before-", i))
	}
	d.awaitMessages(replicas[0], 3, 0)

	db.crash()
	for i, p := range replicas {
		for _, request := range []deed{{path: "/healthz"}, {path: "/offers/of-before-0"}, offering(fmt.Sprint("of-after-", i))} {
			p.deal(503, request)
		}
	}
	db.start()
	for i, p := range replicas {
		p.deal(200, deed{path: "/healthz"})
		p.deal(200, deed{path: fmt.Sprint("/offers/of-before-", i)}, `"state":"claimed"`)
		deal(p, fmt.Sprint("of-after-", i))
	}
	d.awaitMessages(replicas[0], 6, 1) // the last one before the crash may not have been marked as sent
}
