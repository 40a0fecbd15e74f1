package recipe

import "strings"

// A rank settles which word of a name decides what the food is.
type rank int

const (
	rankNone rank = iota
	rankPlant
	rankProduct
	rankFlesh
)

type foodEntry struct {
	Food
	rank rank
}

var (
	cutWords    = strings.Fields("breast thigh wing leg drumstick piece bone carcass fillet steak liver marinated")
	minceWords  = strings.Fields("ground mince minced burger hamburger patty sausage meatball kofta merguez")
	sliceWords  = strings.Fields("steak chop fillet filet cutlet escalope schnitzel breast rasher bacon")
	jointWords  = strings.Fields("roast joint shoulder leg brisket loin belly rump")
	cookedWords = strings.Fields("cooked precooked canned tinned boiled roasted pasteurized pasteurised")
	undoneWords = strings.Fields("raw par half part partly partially semi under un not")
	// Beside "fat", these describe meat and not dripping.
	leanWords = strings.Fields("low reduced full free trimmed on")

	// Any animal can be the origin of these, and only some of productsOf.
	originWords = strings.Fields("stock broth bouillon fat dripping sauce powder seasoning gelatin substitute")
	dairyWords  = strings.Fields("milk cheese yogurt yoghurt butter ghee mozzarella")
	productsOf  = map[string][]string{
		"egg": {"noodle", "pasta"}, "beef": {"tomato"},
		"goat": dairyWords, "buffalo": dairyWords, "camel": dairyWords,
	}
)

// foods is keyed by singular names of one or two words.
var foods = func() map[string]foodEntry {
	table := map[string]foodEntry{}
	add := func(r rank, kind FoodKind, class FoodClass, water, density, pieceG float64, names string) {
		for name := range strings.SplitSeq(names, ",") {
			table[strings.TrimSpace(name)] = foodEntry{Food{Kind: kind, Class: class, Water: water, DensityGPerMl: density, PieceG: pieceG}, r}
		}
	}
	// rank, kind, class, water share, g/ml, grams a piece
	add(rankFlesh, KindMeat, ClassPoultry, 0.7, 1.05, 150, "chicken, hen, turkey, duck, goose, quail, pigeon, squab, poultry, poussin, capon, pheasant, fowl, partridge, buffalo wing")
	// With no animal named, these cuts are taken for the one that needs most heat.
	add(rankProduct, KindMeat, ClassPoultry, 0.7, 1.05, 100, "drumstick, wing, thigh")
	add(rankFlesh, KindMeat, ClassWholeMeat, 0.66, 1.05, 200, "beef, veal, lamb, mutton, goat, pork, bacon, venison, rabbit, camel, bison, buffalo, meat, oxtail, brisket")
	add(rankFlesh, KindMince, ClassGroundMeat, 0.6, 1, 60, "sausage, burger, hamburger, meatball, kofta, merguez, adana")
	add(rankFlesh, KindFish, ClassFish, 0.78, 1.05, 150, "fish, cod, salmon, tuna, trout, bass, bream, tilapia, haddock, hake, halibut, mackerel, sardine, snapper, mullet")
	add(rankFlesh, KindFish, ClassFish, 0.8, 1.05, 15, "shrimp, prawn, crab, lobster, mussel, clam, oyster, scallop, squid, octopus")
	add(rankFlesh, KindEgg, ClassEggDish, 0.75, 1.03, 50, "egg, yolk")

	add(rankPlant, KindLiquid, "", 1, 1, 0, "water, ice, tea, coffee")
	add(rankProduct, KindLiquid, "", 0.96, 1, 0, "stock, broth, bouillon, dashi, vinegar, juice, wine, beer, extract, brine, soup")
	add(rankProduct, KindLiquid, "", 0.87, 1.03, 0, "milk, buttermilk, yogurt, yoghurt, kefir, passata, puree, sauce, salsa, tomato crushed, crushed tomato, tomato canned, canned tomato")
	add(rankProduct, KindLiquid, "", 0.62, 1.05, 0, "cream, creme, paste, ketchup, mustard, miso, labneh, harissa, tamarind")
	add(rankProduct, KindFat, "", 0, 0.92, 0, "oil, ghee, lard, fat, dripping, shortening, butter, margarine, tahini, mayonnaise, chocolate")
	add(rankProduct, KindSugar, "", 0, 0.85, 0, "sugar, jaggery")
	add(rankProduct, KindSugar, "", 0.22, 1.38, 0, "honey, syrup, molass, molasse, jam")
	add(rankProduct, KindFlour, "", 0.12, 0.55, 0, "flour, semolina, starch, cornstarch, cornmeal, meal, besan, breadcrumb, crumb, panko, masa")
	add(rankProduct, KindSpice, "", 0, 1.2, 0, "salt, baking soda")
	add(rankProduct, KindSpice, "", 0.08, 0.5, 0, "powder, seed, spice, seasoning, masala, yeast, gelatin, cocoa, black pepper, pepper black, white pepper, peppercorn, bay")
	add(rankPlant, KindSpice, "", 0.08, 0.5, 0, "cumin, paprika, turmeric, cinnamon, cardamom, clove, allspice, nutmeg, saffron, sumac, zaatar, cayenne, anise, caraway, fenugreek, vanilla, oregano, sesame, ajwain, asafoetida")
	add(rankProduct, KindPasta, "", 0.11, 0.6, 1, "pasta, noodle, macaroni, spaghetti, penne, fusilli, linguine, tagliatelle, lasagna, orzo")
	add(rankProduct, KindPasta, "", 0.11, 0.45, 0.01, "vermicelli, couscous")
	add(rankProduct, KindOther, "", 0.36, 0.3, 40, "bread, pita, tortilla, dough, pastry, wrapper, bun, cracker")
	add(rankProduct, KindOther, "", 0.5, 1.05, 15, "cheese, feta, paneer, halloumi, parmesan, mozzarella, cheddar, ricotta, tofu, tempeh")

	add(rankPlant, KindGrain, "", 0.12, 0.85, 0.025, "rice, oat, barley, bulgur, quinoa, millet, wheat, freekeh, polenta, buckwheat, rye")
	add(rankPlant, KindLegume, "", 0.11, 0.8, 0.04, "lentil, dal, mung, split pea")
	add(rankPlant, KindLegume, "", 0.11, 0.8, 0.4, "chickpea, bean, fava, soybean, cowpea, butter bean")
	add(rankPlant, KindOther, "", 0.04, 0.6, 1.2, "nut, almond, walnut, pistachio, cashew, hazelnut, pecan, peanut, coconut, raisin, date")
	add(rankPlant, KindHerb, "", 0.88, 0.25, 0.5, "parsley, coriander, cilantro, dill, mint, basil, thyme, rosemary, sage, tarragon, chive, herb, spinach, lettuce, kale, chard, molokhia, leaf, leave, zest")
	add(rankPlant, KindVegetableFirm, "", 0.87, 0.6, 120, "onion, carrot, potato, turnip, beet, beetroot, parsnip, leek, fennel, cabbage, cauliflower, broccoli, pumpkin, squash, yam, corn, apple, pear, vegetable")
	add(rankPlant, KindVegetableFirm, "", 0.9, 0.6, 25, "shallot, celery, radish, scallion, spring onion, asparagus, green bean, bean green, okra")
	add(rankPlant, KindVegetableFirm, "", 0.62, 0.6, 4, "garlic, ginger, pea, olive, caper")
	add(rankPlant, KindVegetableFruit, "", 0.92, 0.65, 120, "tomato, pepper, capsicum, cucumber, zucchini, courgette, eggplant, egg plant, aubergine, lemon, lime, orange, banana, mango, peach, avocado, pineapple, fruit")
	add(rankPlant, KindVegetableFruit, "", 0.88, 0.6, 10, "chili, chilli, chily, jalapeno, mushroom, oyster mushroom, mushroom oyster, berry, strawberry, blueberry, raspberry, lingonberry, grape, cherry, apricot, fig")
	return table
}()
