package notify

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// A Format is how a receiver wants its messages.
type Format string

// The formats.
const (
	Ntfy    Format = "ntfy"
	Webhook Format = "webhook"
)

// An Address is where messages go. Whoever knows a topic can read it, so the URL
// is kept from every error, and is not exported.
type Address struct {
	Format Format
	url    *url.URL
}

var topicPath = regexp.MustCompile(`/[-_A-Za-z0-9]{1,64}$`)

// ParseAddress reads a URL that may begin with "ntfy+" or "webhook+". Without
// either it is a webhook, unless its host's name begins with "ntfy.".
func ParseAddress(text string) (Address, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil {
		u = new(url.URL)
	}
	a := Address{Format: Webhook, url: u}
	if format, scheme, given := strings.Cut(u.Scheme, "+"); given {
		a.Format, u.Scheme = Format(format), scheme
	} else if strings.HasPrefix(strings.ToLower(u.Host), "ntfy.") {
		a.Format = Ntfy
	}
	if a.Format == Ntfy {
		u.Path = strings.TrimSuffix(u.Path, "/")
	}
	switch {
	case a.Format != Ntfy && a.Format != Webhook, u.Scheme != "http" && u.Scheme != "https", u.Hostname() == "":
		return Address{}, errors.New("it is not a URL such as ntfy+https://ntfy.sh/TOPIC or webhook+https://HOST/PATH")
	case a.Format == Ntfy && !topicPath.MatchString(u.Path):
		return Address{}, errors.New("it has to end in an ntfy topic: up to 64 letters, digits, - and _")
	}
	return a, nil
}

// HasPassword reports whether the URL brings its own credentials, and so gets no token.
func (a Address) HasPassword() bool { return a.url.User != nil }

// SameServer reports whether a token that is meant for one may be shown to the other.
func (a Address) SameServer(b Address) bool {
	return a.url.Scheme == b.url.Scheme && strings.EqualFold(a.url.Host, b.url.Host)
}
