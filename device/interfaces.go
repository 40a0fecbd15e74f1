package device

import "github.com/cookwala/cookwala/document"

// Interfaces says where a device can be reached. The addresses are data: only
// peers that the operator configured are ever contacted.
type Interfaces struct {
	CookwalaHTTP  string              `json:"cookwalaHttp,omitzero"`
	MQTT          *MQTT               `json:"mqtt,omitzero"`
	Matter        *Matter             `json:"matter,omitzero"`
	ROS2          *ROS2               `json:"ros2,omitzero"`
	A2A           string              `json:"a2a,omitzero"`
	MCP           string              `json:"mcp,omitzero"`
	HomeAssistant string              `json:"homeAssistant,omitzero"`
	VendorCloud   string              `json:"vendorCloud,omitzero"`
	Extensions    document.Extensions `json:",embed"`
}

// MQTT locates a device on a broker.
type MQTT struct {
	TopicPrefix string              `json:"topicPrefix,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// Matter locates a device on a Matter fabric.
type Matter struct {
	NodeID     string              `json:"nodeId,omitzero"`
	Endpoints  []MatterEndpoint    `json:"endpoints,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A MatterEndpoint is one function of a Matter node.
type MatterEndpoint struct {
	Endpoint   *int                `json:"endpoint,omitzero"`
	DeviceType string              `json:"deviceType,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// ROS2 locates a device in a ROS 2 graph.
type ROS2 struct {
	Namespace    string              `json:"namespace,omitzero"`
	ActionServer string              `json:"actionServer,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}
