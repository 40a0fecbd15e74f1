package registry

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
)

// The limits on an artifact, in bytes, packed or unpacked.
const (
	LargestArtifact = 64 << 20
	// LargestSent is that of one which goes along with its entry.
	LargestSent = 4 << 20
)

const mostRecipes = 2000

// ErrTooLarge is wrapped by the error for a collection that unpacks to more than its limit.
var ErrTooLarge = errors.New("the collection is over the limit")

// Recipes splits a collection, which is one recipe, an array, an object whose
// "recipes" is one, or a recipe to a line. It may be gzipped.
func Recipes(artifact []byte, limit int) (recipes []*document.Document, err error) {
	if bytes.HasPrefix(artifact, []byte{0x1f, 0x8b}) {
		if artifact, err = gunzip(artifact, limit+1); err != nil {
			return nil, fmt.Errorf("the collection cannot be unpacked: %w", err)
		}
	}
	if len(artifact) > limit {
		return nil, fmt.Errorf("%w of %d MiB", ErrTooLarge, limit>>20)
	}
	whole, wholeErr := document.Parse("the collection", artifact)
	if wholeErr == nil {
		artifact = whole.Bytes() // whichever way it was saved
	} else if bytes.HasPrefix(artifact, []byte{0xff, 0xfe}) || bytes.HasPrefix(artifact, []byte{0xfe, 0xff}) {
		return nil, fmt.Errorf("%w; a collection with a recipe to a line has to be saved as UTF-8, and this is UTF-16", wholeErr)
	}
	values, err := valuesOf(bytes.TrimPrefix(artifact, []byte("\uFEFF")))
	if err != nil {
		if len(values) == 0 && wholeErr != nil {
			err = wholeErr // which has the line and the remedy
		}
		return nil, fmt.Errorf("recipe %d cannot be read: %w; a collection is a recipe, an array of them, or one to a line", len(values)+1, err)
	}
	if len(values) == 0 || len(values) > mostRecipes {
		return nil, fmt.Errorf("a collection has from 1 to %d recipes", mostRecipes)
	}
	for i, value := range values {
		doc, err := document.Parse(fmt.Sprintf("recipe %d", i+1), value)
		if err != nil {
			return nil, err
		}
		recipes = append(recipes, doc)
	}
	return recipes, nil
}

func gunzip(data []byte, limit int) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, int64(limit)))
}

// valuesOf stops one past the most that a collection may have.
func valuesOf(text []byte) (values []document.Raw, err error) {
	var wrapper struct {
		Recipes document.Raw `json:"recipes"`
	}
	if json.Unmarshal(text, &wrapper) == nil && wrapper.Recipes.Kind() == '[' {
		text = wrapper.Recipes
	}
	in := jsontext.NewDecoder(bytes.NewBuffer(text))
	if in.PeekKind() == '[' {
		_, _ = in.ReadToken() // it was just seen
	}
	for len(values) <= mostRecipes {
		if in.PeekKind() == ']' {
			if _, err := in.ReadToken(); err != nil {
				return nil, err
			}
		}
		value, err := in.ReadValue()
		if err == io.EOF { //nolint:errorlint // a wrapped one is an end that came too soon
			break
		} else if err != nil {
			return values, err
		}
		values = append(values, value.Clone())
	}
	return values, nil
}
