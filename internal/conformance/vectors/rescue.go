package vectors

import "github.com/cookwala/cookwala/internal/rescue/sms"

func smsParse(in struct {
	Text string `json:"text"`
}) (any, error) {
	return sms.Parse(in.Text), nil
}
