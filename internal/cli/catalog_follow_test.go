package cli

import (
	"testing"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/follow/followtest"
)

// following returns a hub that follows a.example, whose index has the first made-up recipe as "listed".
func following(t *testing.T) (*remoteRig, *followtest.Catalog) {
	if testing.Short() {
		t.Skip("not about concurrency")
	}
	r, c := newRemoteRig(t), followtest.New(t, "").Add("listed", catalogtest.Recipe(t, 1, 1)).Publish()
	r.check(c.Key.WriteFile("catalog.key"))
	catalogtest.Write(t, ".", "first.json", catalogtest.Recipe(t, 1, 1))
	r.run(0, "catalog follow --name a.example --keys catalog.key "+c.Serve(t), "1 of 1")
	return r, c
}

func TestACatalogThatOutgrowsTheKitchen(t *testing.T) {
	r, c := following(t)
	c.Add("later", catalogtest.Recipe(t, 2, 1)).Pad(follow.MostKept).Publish()
	r.run(0, "catalog sync", "1 of 2002", "2001 of its recipes are not copied")
	c.Add("listed", catalogtest.Recipe(t, 1, 2)).Publish()
	r.run(0, "catalog get later")
	r.run(0, "get listed --json", `"revision": ?2`)
	r.run(0, "catalog get listed --forget")
	r.run(0, "catalog sync", "1 of 2002")
	r.run(1, "get listed")
}

func TestFollowedRecipesByName(t *testing.T) {
	r, c := following(t)
	for _, name := range []string{"listed", catalogtest.ID(1), "cw:a.example:listed", c.Name + "#listed", c.Name + "/#listed"} {
		r.run(0, "dryrun --human-present "+name)
	}
	r.run(0, "cook --human-present --speed max listed")
	r.run(0, "plan --human-present cw:a.example:listed")
	r.run(1, "start "+c.Name+"#absent", "neither a file nor a recipe that the hub holds")
	r.run(0, "start --human-present "+c.Name+"#listed")

	// The revision is recalled, and then replaced.
	r.run(0, "recall issue cw:a.example:listed --key catalog.key --action block --reason allergen -o recall.json")
	r.run(0, "recall send recall.json")
	c.Add("listed", catalogtest.Recipe(t, 1, 2)).Publish()
	r.run(0, "catalog sync")
	r.run(1, "start --human-present first.json", string(execution.RecipeRecalled))
	r.run(0, "dryrun --human-present listed")
}

func TestRecallsReachLocalCommands(t *testing.T) {
	r, c := following(t)
	c.Remove("listed").Recall(c.Key, "cw:a.example:listed", followtest.Epoch).Recall(c.Key, "cw:b.example:flatbread", followtest.Epoch).Publish()
	r.run(0, "catalog sync", "0 of 0")
	r.run(1, "dryrun cw:a.example:listed", "has recalled this recipe")
	r.run(1, "get unheard-of", "no such file or recipe")
	// The second is not the catalog's own, and the recall counts all the same.
	for _, line := range []string{"dryrun first.json", "cook first.json", "plan first.json", "dryrun flatbread"} {
		r.run(1, line+" --human-present", "has issued recall")
	}
}

func TestStartingAnUnverifiedRecipe(t *testing.T) {
	r, _ := following(t)
	c := followtest.New(t, "").Add("unsigned", catalogtest.Recipe(t, 1, 2))
	c.Key = nil
	r.run(0, "catalog follow --unverified "+c.Publish().Serve(t))
	r.run(0, "dryrun --human-present unsigned", "is unverified")
	r.run(0, "start --human-present "+c.Name+"#unsigned", "^Unverified: ")
}
