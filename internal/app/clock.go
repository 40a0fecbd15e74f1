package app

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/plaintext"
)

// FileClock returns a clock that reads the present from a file, so that several
// processes can share a simulated time. While the file is being written, or is
// gone or spoiled, the clock stays where it was.
func FileClock(path string) (func() time.Time, error) {
	last, err := readInstant(path)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	return func() time.Time {
		mu.Lock()
		defer mu.Unlock()
		if now, err := readInstant(path); err == nil {
			last = now
		}
		return last
	}, nil
}

func readInstant(path string) (time.Time, error) {
	text, err := plaintext.ReadFile(path, 1)
	if err != nil {
		return time.Time{}, err
	}
	at, err := time.Parse(time.RFC3339, strings.TrimSpace(text))
	if err != nil {
		return at, fmt.Errorf("%s does not hold an instant; write one in it, such as 2026-10-01T17:00:00Z", path)
	}
	return at, nil
}
