package cli

import (
	"cmp"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/link"
)

const mqttPasswordVariable = "COOKWALA_MQTT_PASSWORD"

// mqttID is what Home Assistant allows in a topic of discovery.
var mqttID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

type mqttFlags struct{ app.MQTTConfig }

func (f *mqttFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.URL, "mqtt", "", "publish events and Home Assistant discovery at this `URL`, as mqtt://USER@HOST or mqtts://…; the password is "+mqttPasswordVariable)
	flags.StringVar(&f.CAFile, "mqtt-ca", "", "a PEM `file` of the authorities to trust for mqtts://")
	flags.StringVar(&f.Listen, "mqtt-listen", "", "publish them on the hub's own broker at this `address`, such as :1883, for the user "+app.MQTTUser+" with that password")
	flags.StringVar(&f.ID, "mqtt-id", "", "the hub's `name` in its topics (default \"kitchen\")")
}

func (f *mqttFlags) given() bool { return f.URL != "" || f.Listen != "" }

func (f *mqttFlags) check() error {
	named := f.ID != ""
	f.ID, f.Password = cmp.Or(f.ID, "kitchen"), os.Getenv(mqttPasswordVariable)
	switch {
	case f.URL != "" && f.Listen != "":
		return usageErrorf("--mqtt is another broker and --mqtt-listen the hub's own; give one")
	case f.CAFile != "" && f.URL == "", named && !f.given():
		return usageErrorf("--mqtt-ca goes with --mqtt, and --mqtt-id with that or --mqtt-listen")
	case !mqttID.MatchString(f.ID):
		return usageErrorf("--mqtt-id is 1 to 64 letters, digits, _ and -")
	case f.Listen != "" && f.Password == "":
		return usageErrorf("the hub's broker lets nobody in without a password; set %s", mqttPasswordVariable)
	case f.URL != "":
		if _, err := link.At(f.URL, f.CAFile); err != nil {
			return usageErrorf("--mqtt: %v", err)
		}
	}
	return nil
}
