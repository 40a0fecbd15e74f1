// Controller is a small cooking controller for cookwala sim serve, to read and
// to copy. It follows the outline that it is sent and keeps a few safety rules.
// It is not safe under every fault: docs/lockstep.md has the protocol, and what
// the campaign finds.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"net"
	"os"
)

func main() {
	address := flag.String("connect", "", "the kitchen's TCP `address` (default: standard input and output)")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("controller: ")

	in, out := io.Reader(os.Stdin), io.Writer(os.Stdout)
	if *address != "" {
		conn, err := net.Dial("tcp", *address)
		if err != nil {
			log.Fatal(err)
		}
		in, out = conn, conn
	}
	if err := talk(json.NewDecoder(in), json.NewEncoder(out)); err != nil {
		log.Fatal(err)
	}
}

// talk answers the hello and every frame. No other message takes an answer.
func talk(in *json.Decoder, out *json.Encoder) error {
	var c *cook
	for {
		var m message
		err := in.Decode(&m)
		switch {
		case err != nil:
		case m.Type == "hello":
			err = out.Encode(object{"type": "hello", "protocol": 1, "name": "example"})
		case m.Type == "run":
			c = &cook{outline: m.Outline, limits: m.Limits}
		case m.Type == "frame":
			err = out.Encode(c.turn(&m.frame))
		case m.Type == "error":
			err = errors.New(m.Message)
		case m.Type == "done":
			return nil
		}
		if err != nil {
			return err
		}
	}
}

type object = map[string]any

// A message has the members that this controller reads, of whatever type.
type message struct {
	Type, Message string
	Outline       []item
	Limits        []limit
	frame
}

type frame struct {
	AtMs                       int64
	Task                       int
	TaskDone, Person, Pause    bool
	StopButton, Fire, FullHeat bool
	Intruder, PowerLost        bool
	Samples                    []sample
}

type probe struct{ Sensor, Target string }

type sample struct {
	probe
	Value *float64 // nil when the sensor sent no number
}

type item struct {
	Task    struct{ ID int }
	Station struct{ ID, Place string }
	Lid     string
	Band    *struct {
		Medium, Thermometer string
		MinC, MaxC, AimC    float64
	}
	Gauges []struct {
		probe
		Medium string
	}
	Attended, Judged        bool
	MinMs, NominalMs, MaxMs int64
	Until                   *condition
	Points                  []struct{ Check *condition }
}

type limit struct {
	Kind      string
	AppliesTo struct{ Medium string }
	Max       *float64
}

type condition struct {
	All, Any []*condition
	Not      *condition
	probe
	Reader        string
	Min, Max      *float64
	MinMs, HoldMs int64
	heldMs        int64
}
