package cli

import (
	"regexp"
	"testing"
)

func TestAutonomyCommands(t *testing.T) {
	r := newPantryRig(t)
	device := regexp.MustCompile(`(?m)^(\S+) +CA2`).FindStringSubmatch(r.run(0, "autonomy", "CA2 +it has no credential; the household's cap"))[1]
	r.run(2, "autonomy cap high", "not a level")
	r.run(0, "autonomy cap ca1", "CA1 +the household's cap")
	r.run(0, "autonomy cap CA4 --json", `"cap": "CA4"`)
	r.run(1, "autonomy restore toaster", "no device")
	r.run(0, "autonomy restore "+device, "CA2")

	r.writes("maker.pub.json", r.run(0, "key new -o maker.key"))
	r.writes("robot.pub.json", r.run(0, "key new -o robot.key"))
	r.run(0, `credential issue --key maker.key --subject robot.pub.json --expires 90d --type autonomy --claim level=CA3 --claim missionTypes:=["home_meal"] -o a.sdjwt --claim device=`+device)
	r.run(1, "autonomy grant a.sdjwt", "key trust KEYS --for credentials")
	r.run(0, "key trust maker.pub.json --for credentials")
	r.run(0, "autonomy grant a.sdjwt", "CA3 +its credential")
	r.writes("empty.sdjwt", "")
	r.run(1, "autonomy grant empty.sdjwt", "empty")
}
