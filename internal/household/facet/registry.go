package facet

import (
	"reflect"
	"slices"
)

// How a type may be known, and what it may be used for.
type traits uint

const (
	said traits = 1 << iota // the first four are in the order of SourceKind.Values
	seen
	told
	guessed
	safety
	restricts
)

// A kind of row for each travel rule. A row's type parameter is the shape of its value.

func stays(name, label string, p Privacy, has traits) *Type {
	t := &Type{ID: name, Label: label, Privacy: p, Travel: Never, ForSafety: has&safety != 0, Restricts: has&restricts != 0}
	for i, kind := range Declared.Values() {
		if has&(1<<i) != 0 {
			t.Sources = append(t.Sources, kind)
		}
	}
	return t
}

func shared(name, label string, p Privacy, has traits, to ...ConstraintType) *Type {
	t := stays(name, label, p, has)
	t.Travel, t.DerivesTo = Consented, to
	return t
}

func derives[V any](name, label string, p Privacy, has traits, to ...ConstraintType) *Type {
	t := shaped[V](stays(name, label, p, has))
	t.Travel, t.DerivesTo = Derived, to
	return t
}

func shaped[V any](t *Type) *Type {
	t.shape = reflect.TypeFor[V]()
	return t
}

func family(f Family, types ...*Type) []*Type {
	for _, t := range types {
		t.ID, t.Family = prefix+string(f)+"."+t.ID, f
	}
	return types
}

var registry = slices.Concat(
	family("self",
		shared("identity", "Make and model", Household, said|told|safety),
		shared("firmware", "Software version", Household, told|safety),
		shared("extensions", "Add-ons fitted", Household, said|told|safety),
		shared("licenses", "Licences held", Household, told),
		shared("subscriptions", "Paid services", Household, told),
		shared("warranty", "Warranty cover", Household, said|told),
		shaped[Insurance](shared("insurance", "Who insures the device", Sensitive, said)),
		shared("recalls", "Recalls of this device", Public, told|safety, DeviceFaultSummary),
		derives[Battery]("battery", "Charge left", Household, told|seen|safety, RobotRuntime),
		derives[Faults]("health", "Faults in this device", Household, told|seen|safety, DeviceFaultSummary),
		shared("maintenance", "Servicing done", Household, said|told|safety),
		derives[Senses]("sensor_quality", "Weak sensors", Household, told|seen|safety, CautionLevel, PresenceRequired),
		stays("hygiene", "How clean it is", Household, seen|told|safety),
		stays("account_standing", "Unpaid accounts", Sensitive, told),
		derives[OutOfUse]("capability_limits", "What it cannot use just now", Household, told|seen|safety, EquipmentAvailable, CautionLevel),
	),
	family("mandate",
		derives[Tasks]("allowed_tasks", "Jobs that a robot may do", Household, said|safety|restricts, ServingForm),
		derives[Bounds]("allowed_zones", "Where a robot may go", Secret, said|safety|restricts, NoMovementZone),
		derives[HardNOs]("hard_nos", "Never in this kitchen", Household, said|safety|restricts, AvoidIngredient, CautionLevel),
		stays("may_ask_owner", "When it may ask us", Household, said|safety),
		derives[Caution]("caution_level", "How careful to be", Household, said|safety|restricts, CautionLevel),
		shaped[Authority](stays("authority", "Whose word counts", Secret, said|safety|restricts)),
		stays("maker_guidance", "The maker's advice for a crisis", Household, told|safety),
		stays("emergency_powers", "What it may do in an emergency", Household, said|safety),
		derives[Hours]("time_windows", "When a robot may work", Household, said|safety|restricts, QuietHours, ServeWindow),
	),
	family("household.people",
		derives[Headcount]("composition", "Who lives here", Secret, said|safety|restricts, PortionCount),
		derives[Children]("children", "Children's ages", Secret, said|seen|safety|restricts, ChildSafeZones, PresenceRequired),
		derives[Care]("older_adults", "Older people's needs", Secret, said|safety|restricts, TextureLevel, ServingForm),
		derives[Care]("disability", "Help with eating", Secret, said|safety|restricts, ServingForm, TextureLevel),
		derives[Schedule]("schedule", "When people come home", Secret, said|seen|safety, NoMovementZone, ServeWindow),
		derives[Busy]("workers", "Where people are at work", Secret, said|seen|safety, NoMovementZone),
		derives[Guests]("guests", "Guests expected", Secret, said|safety, PortionCount),
		stays("pet_handlers", "Who sees to the pets", Household, said|safety),
	),
	family("household.pets",
		derives[Animals]("animals", "Our pets", Household, said|seen|safety|restricts, PetSafeStorage),
		stays("behaviour", "What the pets get up to", Household, said|seen|safety),
		derives[Foods]("toxic_foods_rule", "Foods to keep from pets", Household, said|safety|restricts, PetSafeStorage),
	),
	family("household.culture",
		derives[Diets]("religious_practice", "Food laws that we keep", Sensitive, said|restricts, DietRule, ServeWindow),
		derives[Pauses]("prayer_windows", "Times of prayer", Sensitive, said, ServeWindow, QuietHours),
		derives[Pauses]("fasting", "Hours of fasting", Sensitive, said, ServeWindow),
		derives[EatingStyle]("eating_style", "How we eat", Household, said, ServingForm),
		stays("rituals", "Customs at the table", Sensitive, said),
		stays("modesty_norms", "Who may serve whom", Sensitive, said),
		derives[Languages]("language", "Languages spoken", Household, said, ServingForm),
		derives[Foods]("offensive_items", "Foods that would offend", Sensitive, said|restricts, AvoidIngredient),
		derives[Openness]("openness", "The usual or something new", Household, said, CuisinePreference),
	),
	family("household.tastes",
		derives[Cuisines]("cuisines", "Cuisines that we like", Household, said|guessed, CuisinePreference),
		derives[Spice]("spice", "How spicy", Household, said|guessed, SpiceLevel),
		derives[Foods]("dislikes", "Foods that we dislike", Household, said|guessed, AvoidIngredient),
		derives[Presentation]("presentation", "How food should look", Household, said, ServingForm),
		derives[Warmth]("temperature", "How hot to serve", Household, said, ServingForm),
		derives[Mealtimes]("timing", "When we eat", Household, said|seen, ServeWindow),
		stays("reheat_habits", "What we do with leftovers", Household, said|seen),
		stays("drinks", "What we drink", Household, said|seen),
		derives[Foods]("extras", "Always on the table", Household, said, ServingForm),
		stays("snacks", "Where the snacks are", Household, said|seen),
		derives[Appetite]("portions", "Size of helpings", Household, said|seen, PortionCount),
	),
	family("household.health",
		derives[Allergies]("allergies", "Food allergies", Sensitive, said|safety|restricts, AllergenBlock, LabelingRequired),
		derives[Intolerances]("intolerances", "Food intolerances", Sensitive, said|safety|restricts, AvoidIngredient),
		derives[Diets]("diets", "Diets that we follow", Sensitive, said|safety|restricts, DietRule),
		stays("conditions", "Illnesses", Secret, said),
		derives[Medications]("medications", "Foods that clash with a medicine", Secret, said|restricts, AvoidIngredient, ServeWindow),
		derives[Swallowing]("swallowing", "Trouble swallowing", Sensitive, said|safety|restricts, TextureLevel),
		derives[Pregnancy]("pregnancy", "Someone is pregnant", Secret, said|safety|restricts, AvoidIngredient, DietRule),
		stays("clinician_targets", "Targets from a doctor", Secret, said|safety),
	),
	family("household.behavior",
		derives[Waste]("waste", "Food left uneaten", Household, said|seen, PortionCount),
		stays("finish_signals", "How to tell that we have finished", Household, said|seen),
		stays("pace", "How long meals last", Household, seen),
		stays("dishes_return", "Who clears the table", Household, said|seen),
		stays("disruption", "Commotion to watch for", Secret, said|seen|safety),
		stays("feedback", "Changes that we asked for", Household, said),
		derives[Pauses]("owner_cooks", "When we cook for ourselves", Household, said|seen, ServeWindow),
	),
	family("household.economics",
		derives[Posture]("budget_posture", "What a meal may cost", Sensitive, said, BudgetCap),
		derives[Budget]("budget_period", "Food budget", Sensitive, said, BudgetCap),
		stays("discounts", "Looking for bargains", Household, said),
	),
	family("space",
		stays("layout", "Floor plan", Secret, said|seen|safety),
		stays("tool_positions", "Where the tools are kept", Household, said|seen|safety),
		derives[Appliances]("appliances", "Hob, oven and the rest", Household, said|seen|told|safety, HeatSources, EquipmentAvailable),
		derives[AtHand]("fridge_contents", "Cold storage in use", Household, said|seen|safety, EquipmentAvailable),
		derives[Faults]("fridge_notes", "Faults in the fridge", Household, seen|safety, DeviceFaultSummary),
		stays("leftover_space", "Room for leftovers", Household, said|seen|safety),
		stays("distances", "How far between rooms", Secret, said|seen|safety),
		derives[Places]("seating", "Where we sit", Secret, said|safety, ServingForm),
		derives[AtHand]("garden", "A garden to pick from", Household, said|seen|safety, EquipmentAvailable),
		derives[Door]("access_points", "The way in", Secret, said|safety, AccessPoint),
		derives[Locks]("child_locks", "Rooms locked to children", Household, said|seen|safety|restricts, ChildSafeZones),
	),
	family("space.environment",
		derives[AtHand]("ventilation", "Hood and windows", Household, said|seen|safety, EquipmentAvailable),
		stays("climate", "Warmth and damp indoors", Household, seen|safety),
		stays("floor_level", "Which storey", Secret, said|safety),
		derives[Busy]("foot_traffic", "Where it gets crowded", Secret, said|seen|safety, NoMovementZone),
		derives[Lighting]("lighting", "Poor light", Household, said|seen|safety, CautionLevel, PresenceRequired),
		derives[Busy]("construction", "Building work", Secret, said|seen|safety|restricts, NoMovementZone),
		derives[Power]("power", "What the wiring can carry", Household, said|seen|safety|restricts, HeatSources),
		stays("connectivity", "Wireless signal", Household, seen|safety),
		derives[Pauses]("noise_limits", "When to be quiet", Household, said|safety|restricts, QuietHours),
		stays("fire_safety", "Alarms and extinguishers", Household, said|seen|told|safety),
		stays("water", "Tap water", Household, said|seen|safety),
	),
	family("devices",
		derives[AtHand]("other_robots", "Robots besides this one", Household, said|told|safety, EquipmentAvailable),
		derives[Busy]("cleaning_robots", "Where the floor is being cleaned", Household, said|told|safety, NoMovementZone),
		derives[Appliances]("smart_appliances", "Connected appliances", Household, said|told|safety, EquipmentAvailable, HeatSources),
		derives[Faults]("status", "Faults showing now", Household, told|seen|safety, DeviceFaultSummary),
		derives[Faults]("issues", "Faults that keep coming back", Household, said|seen|told|safety, DeviceFaultSummary),
		derives[Faults]("recalls", "Recalls of other devices", Public, told|safety, DeviceFaultSummary),
		stays("alarm_history", "Alarms that went off", Household, told|seen|safety),
		stays("ownership", "Whose devices they are", Household, said|safety),
		derives[Busy]("interference", "Where robots get in each other's way", Household, said|seen|safety, NoMovementZone),
	),
	family("resources",
		derives[Power]("power_quota", "Electricity allowed", Household, said|safety|restricts, HeatSources),
		derives[Gas]("gas_quota", "Gas allowed", Household, said|seen|safety|restricts, HeatSources),
		stays("water_limits", "Water allowed", Household, said|safety),
		derives[Pauses]("tariffs", "When energy is dear", Household, said|told, HeatSources, ServeWindow),
		derives[Backup]("backup_power", "Power in a cut", Household, said|safety, HeatSources),
		derives[Pauses]("outages", "When the power goes off", Household, said|seen|safety, HeatSources),
		derives[Hours]("cooking_time_rules", "When and how long to cook", Household, said|safety|restricts, QuietHours, ServeWindow),
		derives[Busy]("kitchen_sharing", "When others have the kitchen", Secret, said|safety|restricts, NoMovementZone, ServeWindow),
	),
	family("commerce",
		stays("shopping_mode", "How we shop", Household, said),
		stays("ordering_method", "How we order", Household, said),
		stays("cadence", "How often we shop", Household, said|seen),
		stays("preferred_providers", "Shops that we like", Household, said),
		derives[Exclusions]("exclusions", "What not to buy", Household, said, AvoidIngredient),
		stays("bundled_services", "Package deals", Household, said|told),
		stays("delivery_subscriptions", "Delivery passes", Household, said|told),
		derives[Payment]("payment_authority", "What an order may cost", Sensitive, said, BudgetCap),
		derives[Receiving]("receiving_rules", "Taking deliveries", Secret, said|safety, DeliveryWindow, AccessPoint),
		derives[Packaging]("packaging", "How to pack our shopping", Household, said, PackagingPreference),
	),
	family("service",
		derives[Occasion]("purpose", "What the food is for", Household, said|safety, ServingForm, PortionCount),
		derives[Headcount]("diners", "Who is eating", Household, said|safety, PortionCount),
		derives[Places]("serving_mode", "Where to serve", Household, said|safety, ServingForm),
		stays("reminders", "When to call us", Household, said),
		derives[Tableware]("table_setting", "Laying the table", Household, said, ServingForm),
		derives[Containers]("containers", "What to pack food in", Household, said|safety, ServingForm, PackagingPreference),
		derives[Labels]("labeling", "What labels must say", Household, said|safety, LabelingRequired),
		derives[Warmth]("delivery_temperature", "How hot food should arrive", Household, said|safety, ServingForm),
	),
	family("history",
		stays("incidents", "Mishaps", Secret, said|seen|safety),
		stays("conflicts", "Disagreements with a robot", Secret, said|seen),
		shared("escalations", "Calls to support", Household, said|told),
		shared("overrides", "Times that it was overruled", Household, told|seen|safety),
		stays("give_ups", "Jobs that it gave up", Household, seen|safety),
		shared("task_stats", "How often jobs succeed", Household, seen|safety),
		stays("near_misses", "Close calls", Secret, seen|safety),
		shared("recall_handling", "What was done about recalls", Household, said|told|safety),
		stays("lessons", "What we have learnt", Household, said),
	),
)

// The types that rules single out.
const (
	TypeBudgetPosture  = prefix + "household.economics.budget_posture"
	TypeComposition    = prefix + "household.people.composition"
	TypeDiners         = prefix + "service.diners"
	TypeDislikes       = prefix + "household.tastes.dislikes"
	TypeIncidents      = prefix + "history.incidents"
	TypeKitchenSharing = prefix + "resources.kitchen_sharing"
	TypeNoiseLimits    = prefix + "space.environment.noise_limits"
	TypeOffensive      = prefix + "household.culture.offensive_items"
	TypeOlderAdults    = prefix + "household.people.older_adults"
	TypePetFoods       = prefix + "household.pets.toxic_foods_rule"
)
