// Package storetest runs one test on both databases.
//
// PostgreSQL is the server that COOKWALA_POSTGRES names, as a URL whose user may
// create databases. Without one its tests skip, and in CI they fail.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/testsuite"
)

// Each runs a test with the location of a new database of each sort.
func Each(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "test.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// EachNode is like Each, with the database open.
func EachNode(t *testing.T, test func(t *testing.T, s *store.Node)) {
	t.Helper()
	Each(t, func(t *testing.T, location string) { test(t, Node(t, location)) })
}

const again = "/again-on-postgres/"

// Again runs tests once more, with [Location] giving them PostgreSQL.
func Again(t *testing.T, tests ...func(*testing.T)) {
	t.Helper()
	for _, test := range tests {
		name := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
		t.Run(again[1:]+name[strings.LastIndexByte(name, '.')+1:], test)
	}
}

// Location returns the path of an SQLite file or, within [Again], an empty PostgreSQL database.
func Location(tb testing.TB, path string) string {
	tb.Helper()
	if strings.Contains(tb.Name(), again) {
		return Postgres(tb)
	}
	return path
}

// Node opens a node's database until the test ends.
func Node(tb testing.TB, location string) *store.Node {
	tb.Helper()
	s, err := store.OpenNode(tb.Context(), location)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = s.Close() }) // a test may have closed it
	return s
}

// Postgres returns the URL of an empty database, which is dropped when the test ends.
func Postgres(tb testing.TB) string {
	tb.Helper()
	server := os.Getenv("COOKWALA_POSTGRES")
	switch {
	case testing.Short():
		tb.Skip("uses PostgreSQL")
	case server == "":
		testsuite.Lacks(tb, "a PostgreSQL server: see CONTRIBUTING.md")
	}
	u, err := url.Parse(server)
	if err != nil || !store.IsPostgres(server) {
		tb.Fatal("COOKWALA_POSTGRES is not a postgres:// URL")
	}
	name := "cookwala_test_" + strings.ToLower(rand.Text())
	order := func(statement string) {
		ctx := context.WithoutCancel(tb.Context())
		conn, err := pgx.Connect(ctx, server)
		if err == nil {
			defer conn.Close(ctx)
			_, err = conn.Exec(ctx, statement)
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	order("CREATE DATABASE " + name)
	tb.Cleanup(func() { order("DROP DATABASE " + name + " WITH (FORCE)") })
	u.Path = "/" + name
	return u.String()
}
