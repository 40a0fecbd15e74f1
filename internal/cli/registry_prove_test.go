package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/catalog/registry"
)

const (
	askChallenge = "POST /v1/registry/challenges"
	askToken     = "POST /v1/registry/tokens"
	publishEntry = "POST /v1/registry/publish"
)

func (r *registryRig) challenge(namespace string, method registry.Method) (c registry.Challenge, answer string) {
	r.Helper()
	r.decode(r.ask(201, "", askChallenge, "", fmt.Sprintf(`{"namespace":%q,"method":%q}`, namespace, method)), &c)
	return c, `{"secret":"` + c.Secret + `"}`
}

func TestRegistryChallengesAndTokens(t *testing.T) {
	eachRegistry(t, func(r *registryRig) {
		c, answer := r.challenge("example.kitchen", registry.ByDNS)
		_, anothers := r.challenge("example.kitchen", registry.ByDNS)
		r.ask(422, "is not in the TXT records of kitchen.example", askToken, "", answer)
		r.txt.Store("kitchen.example", "cookwala-verify="+c.Token)
		r.ask(403, "will not do", askToken, "", `{"secret":"`+c.Token+`"}`)
		r.ask(403, "", askToken, "", strings.Replace(answer, "ey", "ez", 1))
		r.ask(422, "", askToken, "", anothers)
		var token registry.Token
		r.decode(r.ask(201, "", askToken, "", answer), &token)
		r.ask(410, "redeemed already", askToken, "", answer)

		r.ask(201, "", publishEntry, token.Token, entryOf("example.kitchen/a", "1.0.0", ""))
		for _, other := range []string{"example.kitchen.sub/a", "example.kitchens/a", "io.github.kitchen/a"} {
			r.ask(422, "namespace_unproven", publishEntry, token.Token, entryOf(other, "1.0.0", ""))
		}
		for _, file := range []string{"node/node.db", "node/node.db-wal"} {
			data, _ := os.ReadFile(r.path(file))
			if strings.Contains(string(data), token.Token) {
				r.Errorf("%s has the token", file)
			}
		}

		second := r.prove("example.kitchen", "--key", r.key("kitchen"))
		r.registry(1, "403", "revoke", "example.other", "--all", "--token", second)
		r.registry(0, "Revoked", "revoke", "example.kitchen", "--token", token.Token)
		r.ask(401, "", publishEntry, token.Token, entryOf("example.kitchen/a", "2.0.0", ""))
		r.ask(201, "", publishEntry, second, entryOf("example.kitchen/a", "2.0.0", ""))

		r.later.Store(int64(31 * 24 * time.Hour))
		r.ask(410, "expired", askToken, "", anothers)
		r.ask(401, "", publishEntry, second, entryOf("example.kitchen/a", "3.0.0", ""))
		byKey := []string{"prove", "example.kitchen", "--method", "signature", "--key"}
		r.registry(1, "no key that is bound", append(byKey, r.key("stranger"))...)
		third := r.registry(0, "", append(byKey, r.key("kitchen"))...)
		r.ask(201, `"method":"signature"`, publishEntry, third, entryOf("example.kitchen/a", "3.0.0", ""))
		r.registry(0, "", "revoke", "example.kitchen", "--all", "--token", registryOperator)
		r.ask(401, "", publishEntry, third, entryOf("example.kitchen/a", "4.0.0", ""))
		r.registry(1, "no key that is bound", append(byKey, r.key("kitchen"))...)

		r.prove("example.kitchen", "--key", r.key("kitchen"))
		r.later.Add(int64(366 * 24 * time.Hour))
		r.registry(1, "no key that is bound", append(byKey, r.key("kitchen"))...)
	})
}

func TestRegistryProvesNoCodeHostOrAddressByDomain(t *testing.T) {
	r := newRegistryRig(t).serve("")
	for _, namespace := range []string{"io.github", "io.github.sam", "io.gitlab.sam"} {
		r.registry(1, "code host", "prove", namespace)
		r.registry(1, "code host", "prove", namespace, "--method", "http_well_known")
	}
	r.registry(1, "not the name of a host", "prove", "1.0.0.127", "--method", "http_well_known")
	r.ask(400, "takes the methods", askChallenge, "", `{"namespace":"io.github.sam","method":"github_oidc"}`)

	r.registry(1, "401", "bind", "io.github.sam", r.key("sam"))
	r.registry(0, "", "bind", "io.github.sam", r.key("sam"), "--token", registryOperator)
	token := r.registry(0, "", "prove", "io.github.sam", "--method", "signature", "--key", r.key("sam"))
	r.ask(201, "", publishEntry, token, entryOf("io.github.sam/a", "1.0.0", ""))
}

func TestRegistryProveRefusesAChallengeThatIsPassedOn(t *testing.T) {
	r := newRegistryRig(t).serve("")
	target, _ := url.Parse(r.url)
	relay := httptest.NewServer(httputil.NewSingleHostReverseProxy(target))
	defer relay.Close()
	r.registry(1, "the challenge is for the registry "+r.url, "prove", "example.kitchen", "--registry", relay.URL)
}

func TestRegistryFetchesProofsOnlyFromAllowedAddresses(t *testing.T) {
	r := newRegistryRig(t)
	var (
		line, redirect atomic.Value
		reached        atomic.Int32
	)
	line.Store("")
	redirect.Store("")
	moved := r.site("127.0.0.2", func(w http.ResponseWriter, _ *http.Request) { reached.Add(1); fmt.Fprintln(w, line.Load()) })
	r.proofs.port = r.site("127.0.0.1", func(w http.ResponseWriter, req *http.Request) {
		if to := redirect.Load().(string); to != "" {
			http.Redirect(w, req, to, http.StatusFound)
		} else if reached.Add(1); req.URL.Path == registry.WellKnownPath {
			fmt.Fprintf(w, "\uFEFF%s\r\nprivate words\r\n", line.Load())
		}
	}).Port()
	r.hosts.Store("kitchen.example", "127.0.0.1")
	r.hosts.Store("wrong.example", "127.0.0.1")
	r.hosts.Store("moved.example", "127.0.0.2")
	try := func(status int, want string) {
		t.Helper()
		c, answer := r.challenge("example.kitchen", registry.ByWellKnown)
		line.Store(c.Token)
		r.lacks(r.ask(status, want, askToken, "", answer), "127.0.0", "private words")
	}

	r.serve("")
	try(422, "not a public one")
	r.proofs.allowed = []string{"127.0.0.1/32"}
	r.serve("")
	for to, want := range map[string]string{
		fmt.Sprintf("https://moved.example:%d/", moved.Port()): "not a public one", "https://" + moved.String(): "not a public one",
		fmt.Sprintf("http://kitchen.example:%d/", r.proofs.port): "away from HTTPS", "/again": "more than 3 times",
	} {
		redirect.Store(to)
		try(422, want)
	}
	_, answer := r.challenge("example.wrong", registry.ByWellKnown)
	if r.ask(422, "certificate", askToken, "", answer); reached.Load() != 0 {
		t.Fatal("a site that was refused has been reached")
	}
	redirect.Store("")
	try(201, "http_well_known")

	// The same through the command and its flags, with the redirect allowed.
	redirect.Store(fmt.Sprintf("https://moved.example:%d/", moved.Port()))
	ctx, stop := context.WithCancel(t.Context())
	said, stdout := io.Pipe()
	exit := make(chan int)
	go func() {
		code := Run(ctx, []string{
			"registry", "serve", "--port", "0", "--data", r.path("served"), "--resolver", r.proofs.resolver, "--proof-ca", r.proofs.ca,
			"--proof-port", fmt.Sprint(r.proofs.port), "--allow-private", "127.0.0.0/8",
		}, nil, stdout, io.Discard)
		stdout.Close()
		exit <- code
	}()
	defer func() { stop(); <-exit }()
	greeting, err := bufio.NewReader(said).ReadString('\n')
	r.check(err)
	prove := []string{"prove", "example.kitchen", "--method", "http_well_known", "--registry", strings.Fields(greeting)[4]}
	asked := r.registry(0, "https://kitchen.example/.well-known/cookwala-verify", prove...)
	r.registry(1, "put it there", prove...)
	line.Store(strings.Split(asked, "\n")[2])
	r.registry(0, "cwr_", prove...)
}
