package vectors

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market/signal"
)

func signalPolicy(input *document.Document) (any, error) {
	doc, err := document.Parse("signal", input.At("/signal"))
	if err != nil {
		return nil, err
	}
	breaches, err := signal.Standard().Check(doc)
	return object{"ok": breaches == nil, "reasons": signal.Reasons(breaches)}, err
}
