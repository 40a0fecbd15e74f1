package lockstep

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	longestLine = 64 << 10
	// partWithin is how long the last message waits for a controller to take it.
	partWithin = time.Second
)

// ErrHungUp is the cause when a controller exits or closes its connection early.
var ErrHungUp = errors.New("it hung up")

// A link carries lines to a controller and back, and never waits for one beyond
// its timeout or its context.
type link struct {
	w       io.Writer
	r       *bufio.Reader
	timeout time.Duration
	// writing is full during a write, which may outlast the wait for it.
	writing chan struct{}
	// line is the number of the controller's line that was awaited last.
	line int
	// outbox goes out in one write when an answer is needed. So a run is counted
	// even if the controller does not stay for its verdict.
	outbox []byte
	// unsendable is the first failure to encode a message.
	unsendable error
}

func newLink(conn io.ReadWriter, timeout time.Duration) *link {
	return &link{w: conn, r: bufio.NewReaderSize(conn, longestLine), timeout: timeout, writing: make(chan struct{}, 1)}
}

// post queues a message.
func (l *link) post(message any) {
	line, err := json.Marshal(message)
	if err != nil {
		l.unsendable = errors.Join(l.unsendable, err)
		return
	}
	l.outbox = append(append(l.outbox, line...), '\n')
}

// exchange sends what is queued and decodes the answer, whose type it returns.
func (l *link) exchange(ctx context.Context, expected ...expect) (string, error) {
	if l.unsendable != nil {
		return "", fmt.Errorf("the kitchen could not write its own message: %w", l.unsendable)
	}
	out := l.outbox
	l.outbox = nil
	l.line++

	var line []byte
	l.writing <- struct{}{}
	err := within(ctx, l.timeout, func() (err error) {
		// If the write fails, what the controller said before it went, or the end
		// of its output, tells more than a broken pipe does.
		_, _ = l.w.Write(out)
		<-l.writing
		switch line, err = l.r.ReadSlice('\n'); {
		case err == nil:
			return nil
		case errors.Is(err, bufio.ErrBufferFull):
			return fmt.Errorf("the line is longer than %d bytes", longestLine)
		case len(line) > 0:
			return fmt.Errorf("%w in the middle of the line, which has to end with a newline", ErrHungUp)
		case errors.Is(err, io.EOF):
			return ErrHungUp
		default:
			return fmt.Errorf("%w: %w", ErrHungUp, err)
		}
	})
	if err != nil {
		return "", err
	}
	return decode(line, expected)
}

// part sends a last message, which is a courtesy: the controller may be gone.
func (l *link) part(message farewell) {
	l.post(message)
	out := l.outbox
	l.outbox = nil
	_ = within(context.Background(), partWithin, func() error {
		l.writing <- struct{}{}
		defer func() { <-l.writing }()
		_, err := l.w.Write(out)
		return err
	})
}

// within leaves do running if it takes too long. A deadline would be neater,
// but not every system's pipes take one.
func within(ctx context.Context, timeout time.Duration, do func() error) error {
	var late <-chan time.Time
	if timeout > 0 {
		timer := time.NewTimer(timeout)
		defer timer.Stop()
		late = timer.C
	}
	done := make(chan error, 1)
	go func() { done <- do() }()
	select {
	case err := <-done:
		return err
	case <-late:
		return fmt.Errorf("nothing came within %v; a controller has to read every message, and end each answer with a newline and a flush", timeout)
	case <-ctx.Done():
		return fmt.Errorf("the campaign was interrupted: %w", ctx.Err())
	}
}
