# What several fixtures need. Every page's shell reads this first.

# first PATTERN prints the first match in its input.
first() { grep -Eo -e "$1" | sed -n 1p; }

# key NAME [FLAG...] makes NAME.key and NAME.pub.json.
key() {
	name=$1
	shift
	cookwala key new -o "$name.key" "$@" >"$name.pub.json"
}

# home [FLAG...] starts a hub, and signs in as its owner.
home() {
	export COOKWALA_HUB_TOKEN=$(cookwala token create --household owner)
	cookwala hub "$@"
}

# Every page is read in the time zone where it is past six in the morning, so that the day lies ahead.
hour=$(date -u +%H)
export TZ=Etc/GMT$(printf %+d $(((${hour#0} + 5) % 24 - 11)))

# examples puts the checkout's examples here.
examples() { cp -R "$CHECKOUT/examples" .; }

# rescue_day fills the data folder with a day of food rescue.
rescue_day() {
	export COOKWALA_DATA=$PWD/day
	cookwala rescue demo --data day
}

# recipe_page prints a web page with a recipe in it.
recipe_page() {
	echo '<script type="application/ld+json">{"@type": "Recipe", "name": "Lentil soup", "recipeYield": "4",
		"recipeIngredient": ["200 g red lentils", "1 l water"],
		"recipeInstructions": ["Bring the water to a boil.", "Add the lentils and simmer for 20 minutes."]}</script>'
}
