package console

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// tokenCookie holds a token like any other. Only the console reads it, so it
// gives another site's page no way into the API.
const tokenCookie = "cookwala"

func (c *Console) sessionPages() []page {
	return []page{
		{pattern: "POST /sign-in", serve: c.signIn},
		{pattern: "POST /sign-out", serve: c.signOut},
		{pattern: "POST /display", serve: c.setDisplay},
	}
}

type signInView struct {
	Back       string
	WrongToken bool
	// Code and Name are as they were typed, and Fault is what is wrong with the code.
	Code, Name, Fault string
}

// signInPage stands in for any page that a stranger asks for.
func (*Console) signInPage(v *visit) error {
	view := signInView{Back: v.URL.RequestURI()}
	if v.Method != http.MethodGet {
		view = signInView{Back: v.FormValue("back"), WrongToken: v.URL.Path == "/sign-in"}
	}
	return v.showSignIn(view)
}

func (v *visit) showSignIn(view signInView) error {
	view.Name = cmp.Or(view.Name, deviceName(v.UserAgent()))
	return v.show("sign-in", v.T("Sign in"), view)
}

func (c *Console) signIn(v *visit) error {
	secret := strings.TrimSpace(v.PostFormValue("secret"))
	if !slices.Contains(viewers, c.Gate.Identify(v.Context(), secret).Role) {
		return errSignIn
	}
	v.setCookie(tokenCookie, secret)
	return v.goTo(v.FormValue("back"))
}

func (*Console) signOut(v *visit) error {
	v.setCookie(tokenCookie, "")
	return v.goTo("/")
}

var displayChoices = map[string][]string{"lang": {"en", "ar"}, "unit": {"C", "F"}, "theme": {"auto", "light", "dark"}}

func (*Console) setDisplay(v *visit) error {
	for name, choices := range displayChoices {
		if choice := v.PostFormValue(name); slices.Contains(choices, choice) {
			v.setCookie(name, choice)
		}
	}
	return v.goTo(v.FormValue("back"))
}

func (v *visit) theme() string {
	if theme := v.cookie("theme"); slices.Contains(displayChoices["theme"], theme) {
		return theme
	}
	return "auto"
}
