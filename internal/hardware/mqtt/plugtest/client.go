package plugtest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/mochi-mqtt/server/v2/packets"
)

const mqtt311 = 4

// A Hello is how a client introduces itself.
type Hello struct {
	ID, Username, Password string
	WillTopic, Will        string
	// Persistent asks the broker to keep messages while the client is away.
	Persistent bool
}

// A Client speaks MQTT 3.1.1, as small devices do and the hub's own library does not.
type Client struct {
	net.Conn
	in *bufio.Reader
}

// Connect returns once the broker has answered.
func Connect(conn net.Conn, h Hello) (*Client, error) {
	c := &Client{conn, bufio.NewReader(conn)}
	pk := &packets.Packet{FixedHeader: packets.FixedHeader{Type: packets.Connect}, Connect: packets.ConnectParams{
		ProtocolName: []byte("MQTT"), ClientIdentifier: h.ID, Clean: !h.Persistent,
		Username: []byte(h.Username), UsernameFlag: h.Username != "", Password: []byte(h.Password), PasswordFlag: h.Password != "",
		WillTopic: h.WillTopic, WillPayload: []byte(h.Will), WillFlag: h.WillTopic != "", WillRetain: h.WillTopic != "",
	}}
	if err := c.write(pk, pk.ConnectEncode); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	if _, ack, err := c.read(); err != nil || len(ack) != 2 || ack[1] != 0 {
		return nil, errors.Join(fmt.Errorf("the broker answers %v", ack), err, conn.Close())
	}
	return c, nil
}

func (c *Client) write(pk *packets.Packet, encode func(*bytes.Buffer) error) error {
	var out bytes.Buffer
	pk.ProtocolVersion = mqtt311
	if err := encode(&out); err != nil {
		return err
	}
	_, err := c.Write(out.Bytes())
	return err
}

func (c *Client) read() (header packets.FixedHeader, body []byte, err error) {
	first, err := c.in.ReadByte()
	if err != nil {
		return header, nil, err
	}
	if header.Remaining, _, err = packets.DecodeLength(c.in); err != nil {
		return header, nil, err
	}
	body = make([]byte, header.Remaining)
	_, err = io.ReadFull(c.in, body)
	err = errors.Join(err, header.Decode(first))
	return header, body, err
}

// Subscribe asks for QoS 1, which a broker may keep messages for. Next passes over its answer.
func (c *Client) Subscribe(filter string) error {
	pk := &packets.Packet{FixedHeader: packets.FixedHeader{Type: packets.Subscribe, Qos: 1}, PacketID: 1, Filters: packets.Subscriptions{{Filter: filter, Qos: 1}}}
	return c.write(pk, pk.SubscribeEncode)
}

// Publish is at QoS 0.
func (c *Client) Publish(topic, payload string, retain bool) error {
	pk := &packets.Packet{FixedHeader: packets.FixedHeader{Type: packets.Publish, Retain: retain}, TopicName: topic, Payload: []byte(payload)}
	return c.write(pk, pk.PublishEncode)
}

// Next waits for a message.
func (c *Client) Next() (topic, payload string, err error) {
	for {
		header, body, err := c.read()
		if err != nil {
			return "", "", err
		}
		if header.Type == packets.Publish {
			pk := packets.Packet{FixedHeader: header, ProtocolVersion: mqtt311}
			err = pk.PublishDecode(body)
			return pk.TopicName, string(pk.Payload), err
		}
	}
}
