//go:build js && wasm

// Command wasm is the dry run and the static site's pages, for browsers and
// Node. "go generate ./internal/site/module" builds it.
//
// When it has started, globalThis.cookwalaModule has these functions, for the
// loader to take. Documents are Uint8Arrays, and the rest strings. Each returns
// the JSON of engine.Answer.
//
//	dryRun(recipe, device, options)
//	stock(kitchen)                    once, before draw
//	draw(page, lang, form, upload)    upload may be null
package main

import (
	"errors"
	"syscall/js"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/site/engine"
)

func main() {
	var pages *engine.Pages
	js.Global().Set("cookwalaModule", map[string]any{
		"dryRun": export(func(args []js.Value) (any, error) {
			return engine.DryRun(bytesOf(args[0]), bytesOf(args[1]), []byte(args[2].String()), time.Now())
		}),
		"stock": export(func(args []js.Value) (_ any, err error) {
			var stock engine.Stock
			if err = json.Unmarshal(bytesOf(args[0]), &stock); err == nil {
				pages, err = engine.Open(stock, time.Now)
			}
			return true, err
		}),
		"draw": export(func(args []js.Value) (any, error) {
			if pages == nil {
				return nil, errors.New("the kitchen has not been stocked")
			}
			return pages.Draw(engine.Request{Page: args[0].String(), Lang: args[1].String(), Form: args[2].String(), Upload: bytesOf(args[3])})
		}),
	})
	select {}
}

func export(work func([]js.Value) (any, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		return engine.Answer(func() (any, error) { return work(args) })
	})
}

// mostCopied is over every limit on an input, so what is cut to it is still
// refused for its size. Running out of memory could not be recovered from.
const mostCopied = 9 << 20

func bytesOf(array js.Value) []byte {
	if array.IsNull() {
		return nil
	}
	data := make([]byte, min(array.Length(), mostCopied))
	js.CopyBytesToGo(data, array)
	return data
}
