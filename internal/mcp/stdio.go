package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Stdio returns a transport of one message to a line. The SDK's own ends the
// session at a line that it cannot read, which would take stop_run with it, and
// drops the answers that are due when the input ends.
func Stdio(in io.Reader, out io.Writer) sdk.Transport {
	return &lines{in: in, out: out, messages: make(chan jsonrpc.Message), closed: make(chan struct{}), due: map[jsonrpc.ID]bool{}}
}

type lines struct {
	in       io.Reader
	messages chan jsonrpc.Message
	// ended is why messages was closed.
	ended     error
	closed    chan struct{}
	closeOnce sync.Once
	answers   sync.WaitGroup

	mu  sync.Mutex
	out io.Writer
	// due has the calls that are counted in answers.
	due map[jsonrpc.ID]bool
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	go func() {
		l.ended = l.scan()
		answered := make(chan struct{})
		go func() { l.answers.Wait(); close(answered) }()
		select {
		case <-answered:
		case <-l.closed:
		case <-time.After(longestWait + retryFor):
		}
		close(l.messages)
	}()
	return l, nil
}

func (l *lines) scan() error {
	reader := bufio.NewReaderSize(l.in, LargestMessage+1)
	for {
		line, err := reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			l.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message is over the limit of %d MiB", LargestMessage>>20))
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = reader.ReadSlice('\n')
			}
		} else if message := l.decode(line); message != nil {
			select {
			case l.messages <- message:
			case <-l.closed:
				return io.EOF
			}
		}
		if err != nil {
			return err
		}
	}
}

// decode returns nil for a line that holds no message.
func (l *lines) decode(line []byte) jsonrpc.Message {
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
		return nil
	}
	message, err := jsonrpc.DecodeMessage(bytes.Clone(line))
	if err != nil {
		l.refuse(jsonrpc.CodeParseError, "a line has to hold one JSON-RPC 2.0 message")
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && !l.due[call.ID] {
		l.due[call.ID] = true
		l.answers.Add(1)
	}
	return message
}

// refuse answers a line whose id is unknown. If nobody is reading, the next real answer finds that out.
func (l *lines) refuse(code int, why string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, why)
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, more := <-l.messages:
		if !more {
			return nil, l.ended
		}
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		_, err = l.out.Write(append(data, '\n'))
	}
	if answer, ok := message.(*jsonrpc.Response); ok && l.due[answer.ID] {
		delete(l.due, answer.ID)
		l.answers.Done()
	}
	return err
}

func (l *lines) Close() error {
	l.closeOnce.Do(func() { close(l.closed) })
	return nil
}

func (*lines) SessionID() string { return "" }
