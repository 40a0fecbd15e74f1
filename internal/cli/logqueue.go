package cli

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// A logQueue takes lines for a writer that may stall, such as a pipe that nobody
// reads. A server then loses log lines, and says how many, rather than hanging.
type logQueue struct {
	lines   chan []byte
	dropped atomic.Int64
	done    chan struct{}
}

func newLogQueue(w io.Writer) *logQueue {
	q := &logQueue{lines: make(chan []byte, 1024), done: make(chan struct{})}
	go func() {
		defer close(q.done)
		for line := <-q.lines; line != nil; line = <-q.lines {
			_, _ = w.Write(line)
			if n := q.dropped.Swap(0); n > 0 {
				fmt.Fprintf(w, `{"level":"WARN","msg":"log lines were dropped","count":%d}`+"\n", n)
			}
		}
	}()
	return q
}

func (q *logQueue) Write(line []byte) (int, error) {
	select {
	case q.lines <- bytes.Clone(line):
	default:
		q.dropped.Add(1)
	}
	return len(line), nil
}

// Close gives the writer a second to take what is queued.
func (q *logQueue) Close() {
	patience := time.After(time.Second)
	select {
	case q.lines <- nil:
	case <-patience:
		return
	}
	select {
	case <-q.done:
	case <-patience:
	}
}
