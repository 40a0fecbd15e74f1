package document_test

import (
	"fmt"

	"github.com/cookwala/cookwala/document"
)

func Example() {
	doc, err := document.Parse("tea.json", []byte(`{
  "servings": 0.0,
  "id": "tea"
}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s\n", doc.Canonical())
	fmt.Println(doc.Problem(document.Pointer("servings"), "must be at least 1"))
	// Output:
	// {"id":"tea","servings":0}
	// tea.json:2:3: /servings: must be at least 1
}
