package logexport

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// largestTaskList holds about half a million tasks.
const largestTaskList = 64 << 20

// A taskList is a data set's meta/tasks.jsonl. Other programs write it too, so
// lines are only ever added.
type taskList struct {
	path        string
	text        []byte
	byWords     map[string]int
	taken       map[int]bool
	next, added int
}

type taskLine struct {
	Index *int    `json:"task_index"`
	Task  *string `json:"task"`
}

func readTasks(path string) (*taskList, error) {
	list := &taskList{path: path, byWords: map[string]int{}, taken: map[int]bool{}}
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return list, nil
	} else if err == nil {
		defer f.Close()
		list.text, err = io.ReadAll(io.LimitReader(f, largestTaskList+1))
	}
	const remedy = "repair it, or export to a new folder"
	switch {
	case err != nil:
		return nil, fileProblem(path, "cannot be read: "+cause(err), remedy)
	case len(list.text) > largestTaskList:
		return nil, fileProblem(path, fmt.Sprintf("this is over the limit of %d MiB", largestTaskList>>20), "export to a new folder")
	}

	number := 0
	refuse := func(message string) error {
		return &document.Problem{File: path, Line: number, Column: 1, Severity: document.SeverityError, Message: message, Suggestion: remedy}
	}
	for line := range bytes.Lines(bytes.TrimPrefix(list.text, []byte("\ufeff"))) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var t taskLine
		if json.Unmarshal(line, &t) != nil || t.Index == nil || t.Task == nil || *t.Index < 0 || *t.Index > math.MaxInt32/2 {
			return nil, refuse(`expected a line of UTF-8 such as {"task_index": 0, "task": "Chop the onion."}`)
		}
		if list.taken[*t.Index] {
			return nil, refuse(fmt.Sprintf("an earlier line has the index %d too", *t.Index))
		}
		list.note(*t.Index, *t.Task)
	}
	return list, nil
}

func (l *taskList) note(index int, words string) {
	if _, known := l.byWords[words]; !known {
		l.byWords[words] = index
	}
	l.taken[index], l.next = true, max(l.next, index+1)
}

// index returns that of the task with these words, which is added if it is new.
func (l *taskList) index(words string) int {
	if index, known := l.byWords[words]; known {
		return index
	}
	index := l.next
	l.note(index, words)
	if len(l.text) > 0 && !bytes.HasSuffix(l.text, []byte("\n")) {
		l.text = append(l.text, '\n')
	}
	line, _ := json.Marshal(taskLine{&index, &words}) // the words were read from JSON
	l.text = append(append(l.text, line...), '\n')
	l.added++
	return index
}
