package api

import "net/http"

// smsRoutes are there for the providers that the program has. They are public
// to the guards, because each provider proves itself in its own way.
func (s *Server) smsRoutes() (routes []route) {
	if kannel := s.Rescue.Providers.Kannel; kannel != nil {
		serve := func(w http.ResponseWriter, c *call) error { return kannel.Answer(w, c.Request, s.Rescue.SMS) }
		params := []param{
			{"query", "secret", "The secret shared with Kannel.", true},
			{"query", "id", "The message's id, if it stays the same when the carrier delivers again.", false},
		}
		routes = append(routes, route{
			method: "POST", path: "/sms/kannel", name: "postKannelMessage", summary: "Answer the text message in the body, for Kannel's post-url.",
			members: public, gives: "", media: "text/plain", serve: serve, params: params,
		}, route{
			method: "GET", path: "/sms/kannel", name: "getKannelMessage", summary: "Answer a text message, for Kannel's get-url.",
			members: public, gives: "", media: "text/plain", serve: serve,
			params: append([]param{{"query", "from", "Kannel's %p.", true}, {"query", "text", "Kannel's %b.", true}, {"query", "charset", "Kannel's %C.", false}}, params...),
		})
	}
	if twilio := s.Rescue.Providers.Twilio; twilio != nil {
		routes = append(routes, route{
			method: "POST", path: "/sms/twilio", name: "postTwilioMessage", summary: "Answer the form of Twilio's webhook with TwiML.",
			members: public, gives: "", media: "text/xml", params: []param{{"header", "X-Twilio-Signature", "Twilio's signature of the URL and the form.", true}},
			serve: func(w http.ResponseWriter, c *call) error {
				return twilio.Answer(w, c.Request, s.base(c), s.Rescue.SMS)
			},
		})
	}
	return routes
}
