package recipe

import (
	"strings"
	"testing"
)

func TestFoodClasses(t *testing.T) {
	for class, names := range map[FoodClass]string{
		ClassPoultry: `chicken chicken_whole Chicken_Thighs turkey_ground duck_breast chicken.thigh chicken_uncooked chicken_par_boiled
			chicken_partially_cooked chicken_bones_for_stock low_fat_turkey turkey_fat_free chicken_yogurt_marinated chicken_milk_fed
			chicken_cheese_sausage chicken_sausage_roasted_garlic raw_chicken_sauce drumsticks buffalo_wings`,
		ClassGroundMeat: `beef_ground minced_lamb pork_sausages lamb_kofta beef_hamburger meatballs low_fat_beef_mince`,
		ClassEggDish:    `egg eggs egg_chicken_large chicken_egg egg_chicken_whole egg_chicken_raw egg_large_chicken egg_yolk_duck quail_eggs egg_free_range`,
		ClassWholeMeat:  `beef_steak lamb_shoulder goat_leg pork_thigh`,
		ClassFish:       `salmon_fillet prawns crab_meat`,
		ClassLeftovers:  `leftover_rice chicken_roasted_leftover`,
		"": `chicken_stock stock_chicken beef_broth duck_fat fish_sauce egg_noodles eggplant egg_free_mayonnaise beef_tomato
			goat_cheese milk_goat_whole chicken_cooked canned_tuna egg_pasteurised cumin_ground garlic_minced oyster_mushroom`,
	} {
		for name := range strings.FieldsSeq(names) {
			if food, known := LookupFood("cw.ing." + name); food.Class != class || !known {
				t.Errorf("%s: class %q, known %v; want %q", name, food.Class, known, class)
			}
		}
	}
}

func TestFoodKinds(t *testing.T) {
	for id, want := range map[string]FoodKind{
		"cw.ing.chicken_stock": KindLiquid, "cw.ing.olive_oil": KindFat, "cw.ing.rice_flour": KindFlour, "cw.ing.ginger_ground": KindSpice,
		"cw.ing.black_pepper": KindSpice, "cw.ing.pepper_red": KindVegetableFruit, "cw.ing.tomatoes": KindVegetableFruit,
		"cw.ing.butter_beans": KindLegume, "x-chicken.salt": KindSpice, "water": KindLiquid,
	} {
		if food, _ := LookupFood(id); food.Kind != want {
			t.Errorf("%s is %s, want %s", id, food.Kind, want)
		}
	}
}

func TestUnknownFood(t *testing.T) {
	for _, id := range []string{"", "cw.ing.", "cw.ing.ortolan", "cw.ing.دجاج"} {
		if food, known := LookupFood(id); known || food.Class != "" || food.DensityGPerMl <= 0 {
			t.Errorf("%q: got %+v, %v", id, food, known)
		}
	}
}

// Whatever else an id says, leftovers keep their class, and an allergen's name
// reads the same in any case.
func FuzzFoodNames(f *testing.F) {
	for _, seed := range []string{"cw.ing.egg_chicken_large", "Tree Nuts", "x-a.low_fat", ".", "s_ies_oes", "بيض"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if food, known := LookupFood("cw.ing." + name + "_leftover"); !known || food.Class != ClassLeftovers || !(food.DensityGPerMl > 0) {
			t.Errorf("%q left over is %+v", name, food)
		}
		lower, _ := ParseAllergen(strings.ToLower(name))
		if set, known := ParseAllergen(name); set != lower || known != (set != 0) {
			t.Errorf("%q is %v, and in lower case %v", name, set, lower)
		}
	})
}
