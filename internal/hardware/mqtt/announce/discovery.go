package announce

import "github.com/cookwala/cookwala/internal/hardware/mqtt/link"

// An entity is in the form of Home Assistant's MQTT discovery.
type entity struct {
	component, key string

	Name         string `json:"name"`
	UniqueID     string `json:"unique_id"`
	Availability string `json:"availability_topic"`
	StateTopic   string `json:"state_topic,omitzero"`
	Template     string `json:"value_template,omitzero"`
	CommandTopic string `json:"command_topic,omitzero"`
	DeviceClass  string `json:"device_class,omitzero"`
	StateClass   string `json:"state_class,omitzero"`
	Unit         string `json:"unit_of_measurement,omitzero"`
	Icon         string `json:"icon,omitzero"`
	Device       struct {
		Identifiers []string `json:"identifiers"`
		Name        string   `json:"name"`
	} `json:"device"`
}

func (id Topics) discovery() (messages []link.Message) {
	state, node := id.under("state"), "cookwala_"+string(id)
	for _, e := range []entity{
		{component: "sensor", key: "state", Name: "State", StateTopic: state, Template: "{{ value_json.state }}", Icon: "mdi:pot-steam"},
		{component: "sensor", key: "temperature", Name: "Temperature", StateTopic: state, Template: "{{ value_json.tempC }}", DeviceClass: "temperature", StateClass: "measurement", Unit: "°C"},
		{component: "binary_sensor", key: "needs_person", Name: "Needs a person", StateTopic: state, Template: "{{ 'ON' if value_json.needsPerson else 'OFF' }}", DeviceClass: "problem"},
		{component: "button", key: "stop", Name: "Stop", CommandTopic: id.Stop(), Icon: "mdi:stop"},
	} {
		e.UniqueID, e.Availability = node+"_"+e.key, id.under("availability")
		e.Device.Identifiers, e.Device.Name = []string{node}, "Cookwala "+string(id)
		messages = append(messages, link.Message{Topic: "homeassistant/" + e.component + "/" + node + "/" + e.key + "/config", Payload: encode(e), Retained: true})
	}
	return messages
}
