package console

// valueMembers names the members of facts' values, and of constraints'.
var valueMembers = map[string]string{
	"adults": msg("Adults"), "olderAdults": msg("Older people"), "teens": msg("Teenagers"), "children": msg("Children of 5 to 12"), "infants": msg("Children under 5"),
	"ageBands": msg("Ages"), "count": msg("How many people"), "iddsi": msg("Texture (IDDSI level)"), "needs": msg("Help needed"), "aids": msg("Help needed"),
	"weekday": msg("On working days"), "weekend": msg("On days off"), "adults_home_from": msg("Adults come home at"), "children_home_from": msg("Children come home at"),
	"dogs": msg("Dogs"), "cats": msg("Cats"), "birds": msg("Birds"), "rabbits": msg("Rabbits"), "others": msg("Other animals"),

	"allergens": msg("Allergens"), "otherFoods": msg("Other foods"), "severity": msg("How severe"), "intolerances": msg("Foods that disagree"), "diets": msg("Diets"),
	"avoidWithFood": msg("Foods that the leaflet rules out"), "pregnant": msg("Pregnant now"), "ingredients": msg("Foods"), "brands": msg("Brands"),
	"cuisines": msg("Cuisines"), "variety": msg("Variety"), "level": msg("Level"), "size": msg("Helpings"), "leftPct": msg("Left on the plates, per cent"),
	"fullyCooked": msg("Egg, meat and fish cooked through"), "keepAway": msg("Keep out of reach"),

	"meals": msg("Mealtimes"), "periods": msg("Hours"), "windows": msg("Hours"), "from": msg("From"), "to": msg("Until"), "days": msg("On which days"),
	"styles": msg("Ways of eating"), "languages": msg("Languages"), "looks": msg("On the plate"), "temperature": msg("Temperature"), "temperatures": msg("Temperature"),
	"places": msg("Where"), "tableware": msg("Tableware"), "purpose": msg("Occasion"), "purposes": msg("Occasion"), "portions": msg("Servings"),
	"containers": msg("Containers"), "labels": msg("On the label"), "extras": msg("On the side"),

	"tasks": msg("A robot's jobs"), "robotTasks": msg("A robot's jobs"), "operations": msg("Ways of cooking to rule out"), "unattendedHeat": msg("No heat while nobody is there"),
	"ranking": msg("After the owner, in order"), "noHeat": msg("May not start heat"), "cooking": msg("Cook only in these hours"), "quiet": msg("Quiet hours"),
	"maxMinutes": msg("Longest cook, in minutes"), "zone": msg("Place"), "zones": msg("Places"), "allowed": msg("Only here"), "forbidden": msg("Never here"),
	"busy": msg("Busy hours (all day, if none)"), "keepChildrenOutOf": msg("Keep children out of"), "required": msg("Someone has to be there"),

	"peakW": msg("Most watts at once"), "kWhPerDay": msg("Kilowatt-hours a day"), "m3PerDay": msg("Cubic metres of gas a day"),
	"gasM3PerDay": msg("Cubic metres of gas a day"), "cylinderPct": msg("Left in the cylinder, per cent"), "gasLow": msg("Gas is running low"),
	"capacityW": msg("Watts in a power cut"), "backupW": msg("Watts in a power cut"), "sources": msg("Heat sources"), "avoid": msg("Hours to avoid"),

	"pct": msg("Charge, per cent"), "healthPct": msg("Battery health, per cent"), "reservePct": msg("Kept in reserve, per cent"),
	"capacityPct": msg("Capacity against a usual battery, %"),
	"fullMinutes": msg("Minutes on a full charge"), "minutes": msg("Minutes"), "basis": msg("How that is known"), "faults": msg("Faults"), "counts": msg("Faults"),
	"degraded": msg("Cannot be relied on"), "problems": msg("What is wrong"), "equipment": msg("Equipment at hand"), "available": msg("Equipment at hand"),
	"unavailable": msg("Out of use"), "hob": msg("Hob"), "oven": msg("Oven"), "insurer": msg("Insurer"),

	"posture": msg("Room in the budget"), "cap": msg("The most to spend"), "period": msg("For each"), "amount": msg("Sum"), "currency": msg("Currency"),
	"perMealCap": msg("Most for a meal"), "perMeal": msg("Most for a meal"), "perOrderCap": msg("Most for an order"), "perOrder": msg("Most for an order"),
	"perDay": msg("Most for a day"), "perWeek": msg("Most for a week"), "perMonth": msg("Most for a month"),
	"window": msg("Deliveries are welcome"), "point": msg("Hand over at"), "robotReceives": msg("A robot takes them in"), "receivedBy": msg("Taken in by"), "prefer": msg("We would like"),
}

// valueChoices names what those members can be. A key with a member before it is for that one alone.
var valueChoices = map[string]string{
	"daily": msg("Every day"), "weekdays": msg("Monday to Friday"), "weekends": msg("Saturday and Sunday"), "monday": msg("Monday"), "tuesday": msg("Tuesday"),
	"wednesday": msg("Wednesday"), "thursday": msg("Thursday"), "friday": msg("Friday"), "saturday": msg("Saturday"), "sunday": msg("Sunday"),
	"day": msg("One day"), "week": msg("One week"), "month": msg("One month"), "true": msg("Yes"), "false": msg("No"),

	"infant": msg("Baby"), "toddler": msg("Aged 1 to 4"), "school_age": msg("Aged 5 to 12"), "teen": msg("Teenager"),
	"cut_small": msg("Food cut small"), "easy_grip": msg("Cutlery that is easy to hold"), "brought_to_seat": msg("Brought to their seat"),

	"halal": msg("Halal"), "kosher": msg("Kosher"), "vegetarian": msg("Vegetarian"), "vegan": msg("Vegan"), "pescatarian": msg("Fish but no meat"),
	"gluten_free": msg("No gluten"), "dairy_free": msg("No dairy"), "lactose_free": msg("No lactose"), "nut_free": msg("No nuts"),
	"no_pork": msg("No pork"), "no_beef": msg("No beef"), "no_alcohol": msg("No alcohol"),
	"routine": msg("The usual dishes"), "varied": msg("New dishes too"),
	"level.none": msg("No chilli"), "mild": msg("Mildly spicy"), "medium": msg("Fairly spicy"), "level.hot": msg("Spicy"), "very_hot": msg("Very spicy"),
	"small": msg("Small helpings"), "normal": msg("Ordinary"), "large": msg("Large helpings"), "hot": msg("Served hot"), "warm": msg("Served warm"), "cold": msg("Served cold"),

	"utensils": msg("With cutlery"), "by_hand": msg("By hand"), "bread_scoop": msg("Scooped with bread"), "chopsticks": msg("Chopsticks"),
	"shared_platter": msg("From one dish"), "individual": msg("A plate each"),
	"plain": msg("Plain"), "garnished": msg("Garnished"), "foods_apart": msg("Foods not touching"), "sauce_on_the_side": msg("Sauce on the side"),
	"table": msg("At the table"), "counter": msg("Counter"), "floor": msg("On the floor"), "rooms": msg("In our rooms"),
	"plate": msg("Plates"), "bowl": msg("Bowls"), "knife": msg("Knives"), "fork": msg("Forks"), "spoon": msg("Spoons"), "glass": msg("Glasses"), "napkin": msg("Napkins"),
	"dining": msg("A meal at home"), "breakfast": msg("Breakfast"), "packed_meal": msg("A packed meal"), "event": msg("A gathering"), "donation": msg("To give away"), "shipping": msg("To send off"),
	"reusable_box": msg("Boxes to use again"), "glass_jar": msg("Glass jars"), "insulated": msg("Insulated packs"), "paper": msg("Paper"), "wrap": msg("Film or foil"),
	"no_plastic": msg("No plastic"), "no_bags": msg("No bags"), "allergens": msg("Allergens"), "dates": msg("Use-by dates"), "dish_name": msg("The dish's name"),

	"cook": msg("Cooking meals"), "clean": msg("Cleaning"), "fetch": msg("Fetching things"), "open_door": msg("Answering the door"), "trash": msg("Taking out rubbish"),
	"serve": msg("Serving meals"), "deliver_to_rooms": msg("Carrying food to rooms"),
	"relaxed": msg("Relaxed"), "careful": msg("Careful"), "extra_slow": msg("Very slow and careful"),
	"kitchen": msg("Kitchen"), "pantry": msg("Larder"), "dining_room": msg("Dining room"), "living_room": msg("Living room"), "hallway": msg("Hallway"), "entrance": msg("Entrance"),
	"stairs": msg("Stairs"), "bedroom": msg("Bedroom"), "bathroom": msg("Bathroom"), "balcony": msg("Balcony"), "garden": msg("Garden"), "garage": msg("Garage"), "other": msg("Any other"),

	"sensor": msg("Sensors"), "heater": msg("Heaters"), "cooling": msg("Refrigeration"), "motor": msg("Motors"), "gripper": msg("Grippers"), "battery": msg("Battery"), "seal": msg("Seals"),
	"network": msg("The network"), "software": msg("Software"), "recall": msg("Recalled by its maker"),
	"vision": msg("Camera"), "temperature": msg("Temperature"), "weight": msg("Weight"), "touch": msg("Touch"), "hearing": msg("Hearing"), "smoke": msg("Smoke sensing"),
	"dim": msg("Too dim"), "glare": msg("Glare"), "estimated": msg("By estimate"),
	"hob": msg("Hob"), "oven": msg("Oven"), "microwave": msg("Microwave"), "grill": msg("Grill or barbecue"), "air_fryer": msg("Air fryer"), "pressure_cooker": msg("Pressure cooker"),
	"rice_cooker": msg("Rice cooker"), "slow_cooker": msg("Slow cooker"), "kettle": msg("Kettle"), "blender": msg("Blender"), "mixer": msg("Mixer"), "scale": msg("Kitchen scales"),
	"thermometer": msg("Thermometer"), "fridge": msg("Fridge"), "freezer": msg("Freezer"), "dishwasher": msg("Dishwasher"), "hood": msg("Cooker hood"), "window": msg("Window"),
	"robot_arm": msg("Robot arm"), "mobile_robot": msg("Robot that moves about"),
	"induction": msg("Induction hob or oven"), "electric": msg("Electricity"), "gas": msg("Gas"), "wood": msg("Wood"), "charcoal": msg("Charcoal"), "none": msg("There is none"),

	"tight": msg("Tight"), "moderate": msg("Moderate"), "open": msg("Generous"),
	"front_door": msg("Front door"), "back_door": msg("Back door"), "lobby": msg("Lobby"), "gate": msg("Gate"), "reception": msg("Reception"), "locker": msg("Parcel locker"),

	"robot": msg("A robot"), "other_robot": msg("Another robot"), "appliance": msg("Appliance"), "utensil": msg("A utensil"), "alarm": msg("An alarm"), "adult": msg("An adult"),
	"pet": msg("A pet"), "visitor": msg("A visitor"), "provider": msg("A shop or a service"), "power": msg("Electricity"),
	"escalatedTo.none": msg("Nobody was called"), "household": msg("Someone at home"), "maker_support": msg("The maker's support"), "emergency_services": msg("Emergency services"),
}

// addedFoods are those that the hub itself puts in a constraint, for pets and in pregnancy.
var addedFoods = map[string]string{
	"alcohol": msg("alcohol"), "avocado": msg("avocado"), "chives": msg("chives"), "chocolate": msg("chocolate"), "cocoa": msg("cocoa"), "coffee": msg("coffee"),
	"currants": msg("currants"), "garlic": msg("garlic"), "grapes": msg("grapes"), "leek": msg("leek"), "macadamia": msg("macadamia"), "onion": msg("onion"),
	"raisins": msg("raisins"), "scallion": msg("scallion"), "shallot": msg("shallot"), "sultanas": msg("sultanas"), "xylitol": msg("xylitol"),
	"liver": msg("liver"), "marlin": msg("marlin"), "shark": msg("shark"), "swordfish": msg("swordfish"), "unpasteurised milk": msg("unpasteurised milk"),
}
