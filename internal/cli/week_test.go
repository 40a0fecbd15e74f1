package cli

import (
	"testing"
	"time"
)

func TestWeekCommands(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	const token = "the-owners-own-long-secret"
	r := newRemoteRig(t, "--token", token)
	r.run(1, "week show", "Give a current token")
	t.Setenv("COOKWALA_HUB_TOKEN", token)
	r.run(1, "week show", "no plan yet")
	r.run(0, "week now", "^No recipe")
	r.run(0, "week shopping", "nothing to buy")
	r.run(1, "week plan --start soon", "start")

	day := time.Now().AddDate(0, 0, 2).Format(time.DateOnly)
	t.Log(r.run(0, "week plan --start "+day, "^"+day+" +dinner +beef-stir-fry +2 +adds variety", `^Cost of the food: unknown \(unpriced foods: \d+\)`))
	r.run(0, "week swap "+day+" dinner", "^"+day+" +dinner +[^b ]")
	r.run(0, "week swap "+day+" dinner flatbread", "flatbread +4 +your choice")
	r.run(1, "week swap "+day+" lunch", "no such meal")
	r.run(0, "week show --json", `"recipe": "flatbread"`)
	t.Log(r.run(0, "week shopping", "^dried yeast +4 g +"+day))
	r.run(0, "week shopping --csv", "food,amount,unit,needed_on", "^dried yeast,4,g,"+day)
	r.run(2, "week shopping --csv --json")

	r.run(1, "week plan --packs no-such-pack", "no-such-pack")
	r.run(0, "week plan --meals lunch --packs sodium-reduction --start "+day, "^"+day+" +lunch", "^Health packs: .*sodium-reduction")
	r.run(0, "week plan --waste-target 200 --start "+day, "^"+day+" +lunch", "sodium-reduction", "the target of 200 g")
}
