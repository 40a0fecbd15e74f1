package wish

// The words that the rules know. The Arabic is standard and Egyptian, with some
// of the Levant and the Gulf. Model-written, and not reviewed by a person.

var (
	// fillers ask for nothing by themselves.
	fillers = meanings(`a, an, the, some, something, anything, i, we, id, wed, us, me, want, need, would, like, id like, please, pls, plz, thanks, thank you,
		make, cook, prepare, plan, serve, served, ready, meal, food, for, and, with, of, on, in, it, must be, has to be, should be, can you, could you, lets have, total, in total, :, &,
		و, مع, في, من فضلك, لو سمحت, شكرا, أريد, نريد, عايز, عايزة, عاوز, عاوزة, عايزين, بدي, بدنا, أبغى, أبي, اعمل, اعملي, اطبخ, حضر, جهز, وجبة, أكل, أكلة, طعام, حاجة, شيء, يكون, جاهز, يوم`)

	meals = meanings(
		"breakfast = breakfast, فطور, الفطور, للفطور, فطار, الفطار, للفطار",
		"lunch = lunch, غداء, الغداء, للغداء, الغدا, للغدا",
		"dinner = dinner, supper, عشاء, العشاء, للعشاء")

	numbers = meanings(
		"1 = one, واحد, واحدة, الواحدة", "2 = two, اثنين, اثنان, اتنين, الثانية", "3 = three, ثلاثة, ثلاث, تلاتة, تلات, الثالثة",
		"4 = four, أربعة, أربع, الرابعة", "5 = five, خمسة, خمس, الخامسة", "6 = six, ستة, ست, السادسة", "7 = seven, سبعة, سبع, السابعة",
		"8 = eight, ثمانية, ثماني, تمانية, الثامنة", "9 = nine, تسعة, تسع, التاسعة", "10 = ten, عشرة, عشر, العاشرة",
		"11 = eleven, أحد عشر, حداشر, الحادية عشرة", "12 = twelve, a dozen, اثنا عشر, اثني عشر, اتناشر, الثانية عشرة",
		"15 = fifteen, خمسة عشر", "20 = twenty, عشرين, عشرون", "30 = thirty, ثلاثين, تلاتين", "40 = forty, أربعين", "50 = fifty, خمسين",
		"100 = a hundred, one hundred, مئة, مائة, مية", "200 = two hundred, مئتين, ميتين")

	beforeServings = meanings("for, serves, serve, feeds, to feed, we are, family of, for a family of, party of, for the, ل, لعدد, يكفي, إحنا, نحن")
	diners         = meanings(`people, persons, person, ppl, pax, guests, guest, servings, serving, portions, portion, of us, adults, adult, kids, kid, children, child,
		أشخاص, شخص, أفراد, فرد, أنفار, نفر, ضيوف, حصص, كبار, أطفال`)
	parties = meanings("1 = just me, just for me, only me, for myself, لشخص, لشخص واحد, شخص واحد, لفرد, لفرد واحد", "2 = for a couple, لشخصين, شخصين, شخصان, لفردين, فردين, لنفرين")
)

// The words of time.
var (
	// days count from today, or are the time package's weekdays.
	days = meanings(
		"0 = today, اليوم, النهاردة, النهارده", "1 = tomorrow, tmrw, tmr, بكرة, بكرا, الغد", "2 = day after tomorrow, بعد بكرة, بعد بكرا, بعد غد, بعد الغد",
		"Sunday = sunday, sun, الأحد, الحد", "Monday = monday, mon, الاثنين, الاتنين", "Tuesday = tuesday, tue, tues, الثلاثاء, التلات",
		"Wednesday = wednesday, الأربعاء, الأربع", "Thursday = thursday, thu, thurs, الخميس", "Friday = friday, fri, الجمعة", "Saturday = saturday, sat, السبت",
		"? = غدا, next week, weekend, yesterday, midnight")
	thisOrNext = meanings("this = this, on, يوم", "next = next")
	tonight    = meanings("pm = tonight, tonite, this evening, this afternoon, الليلة, هذا المساء", "am = this morning")
	halves     = meanings("am = morning, صباحا, صباح, الصبح, الصباح", "pm = evening, afternoon, night, at night, مساء, المساء, بالليل, ليلا, ظهرا, الظهر, الضهر, بعد الظهر, عصرا, العصر")
	meridiems  = meanings("am = am, ص", "pm = pm, م")
	noon       = meanings("noon, midday, at noon, by noon, 12 noon, at 12 noon")
	beforeHour = meanings("at, by, @, at about, at around, الساعة, عند الساعة, على الساعة, حوالي الساعة, بحلول الساعة")
	oClock     = meanings("o'clock, o clock")
	// Fractions are in minutes.
	fractionsBefore = meanings("30 = half past", "15 = quarter past, a quarter past", "-15 = quarter to, a quarter to")
	fractionsAfter  = meanings("30 = thirty, و نص, و نصف, و النصف", "15 = fifteen, و ربع, و الربع", "20 = و ثلث, و تلت", "-15 = إلا ربع, إلا ربعا", "-20 = إلا ثلث, إلا تلت")
	beforeSpan      = meanings("in, بعد, كمان")
	spanUnits       = meanings("hour, hours, hr, hrs, h, minute, minutes, min, mins, ساعة, ساعتين, ساعات, دقيقة, دقائق, دقايق, نصف, نص, ربع, half")
)

// The words of money.
var (
	bounds = meanings(
		`budget = under, below, less than, at most, max, maximum, up to, no more than, not more than, not over, within, budget, budget of, budget is, my budget is, max budget, limit, <, <=, ≤,
			أقل من, بأقل من, تحت, بحد أقصى, حد أقصى, الحد الأقصى, ميزانية, بميزانية, الميزانية, لا يزيد عن, لا يزيد على, لا يتجاوز, مش أكتر من, ما يزيدش عن`,
		"aim = about, around, roughly, approx, approximately, aim for, ideally, ~, حوالي, بحوالي, تقريبا, نحو, في حدود, بحدود")
	boundsAfter = meanings("budget = max, maximum, tops, at most, or less, budget, كحد أقصى, بالكتير, على الأكثر", "aim = or so, ish, تقريبا")
	prices      = meanings("for, :, ب")
	// currencies has a sign for what several countries use. Any other code is read if it is in capitals.
	currencies = meanings(
		"$ = $, dollars, dollar, bucks, دولار, دولارا, دولارات", "USD = usd, us$, us dollars, دولار أمريكي", "EUR = €, eur, euro, euros, يورو",
		"GBP = gbp, quid, pounds sterling, جنيه إسترليني", "EGP = egp, le, e£, egyptian pounds, جنيه مصري, جنيها مصريا, ج.م",
		"SAR = sar, saudi riyals, ريال سعودي", "AED = aed, درهم إماراتي", "MAD = درهم مغربي", "QAR = qar, ريال قطري", "KWD = kwd, دينار كويتي", "JOD = jod, دينار أردني",
		"CAD = cad, c$, ca$, canadian dollars", "AUD = aud, a$, au$, australian dollars", "INR = inr, ₹", "JPY = jpy, yen", "CHF = chf", "SEK = sek",
		"£ = £, pounds, pound, جنيه, جنيها, جنيهات", "? = ¥, kr, rs, riyals, dinars, dirhams, rupees, pesos, francs, lira, ريال, ريالا, دينار, درهم, ليرة")
)

// The words of restriction.
var (
	diets = meanings(
		"halal = halal, حلال", "kosher = kosher, كوشر, كوشير", "vegetarian = vegetarian, vegetarians, veggie, meatless, meat free, نباتي, نباتية, نباتيين",
		"vegan = vegan, vegans, plant based, فيجن, فيغان, نباتي صرف, نباتي صارم", "pescatarian = pescatarian, pescetarian",
		"gluten_free = gluten free, glutenfree", "dairy_free = dairy free, dairyfree", "lactose_free = lactose free", "nut_free = nut free, nutfree")
	// denials come before the foods that they rule out, and deniedAfter after.
	denials = meanings(`no, without, w/o, with no, avoid, avoiding, hold the, skip the, leave out, exclude, excluding, free of, free from, nothing with, neither,
		anything but, anything except, allergic to, allergy to, allergy, allergies, allergens, intolerant to, can't eat, cannot eat, can't have, cannot have, don't eat, doesn't eat,
		don't like, doesn't like, hate, hates, بدون, بلا, دون, من دون, من غير, بلاش, لا, ممنوع, خالي من, خال من, خالية من, حساسية من, حساسية, حساسية ضد, لا نأكل, لا آكل, لا يأكل`)
	deniedAfter = meanings("free, allergy, allergies, intolerant, intolerance")
	// doubts deny, limit or reverse in ways that the rules do not read.
	doubts = meanings(`not, non, never, none, nothing, nor, don't, doesn't, can't, cannot, won't, isn't, aren't, shouldn't, mustn't, except, unless, instead, minus, less, low, reduced,
		free, allergic, intolerant, intolerance, sensitive, coeliac, celiac, diabetic, pregnant, keto, paleo, diet, optional, over, above, more than, at least, after, before,
		غير, ليس, ليست, مش, مو, ما, مفيش, إلا, عدا, ماعدا, قليل, سكري, حامل, دايت, رجيم, صيامي, أكثر من, أكتر من, على الأقل, فوق, قبل, بعد`)
	conjunctions = meanings("and, or, nor, &, /, +, and/or, و, أو")
	articles     = meanings("any, :, أي")
	// sufferers say whose restriction it is, which changes nothing at a shared table.
	sufferers = meanings(`my, our, son, daughter, wife, husband, partner, kid, kids, child, guest, friend, mum, mom, dad, he, she, he's, she's, i'm, we're, am, is, are, has, have, severe, severely, very, but,
		ابني, بنتي, ابنتي, زوجتي, زوجي, مراتي, أنا, عندي, عنده, عندها, عندنا, لدي, لديه, لديها, لكن, بس`)
	unrestricted = meanings("no allergies, no restrictions, no dietary restrictions, لا توجد حساسية, مفيش حساسية")
	// notDishes are named for an allergy more often than for a meal.
	notDishes = meanings("gluten, dairy, lactose, nut, nuts, peanut, peanuts, sesame, soy, جلوتين, غلوتين, لاكتوز, ألبان, مكسرات, سمسم, فول سوداني")
	// ownLists follow a word that is about the foods after it: "allergy to", "free range".
	ownLists = meanings("to, of, from, range, :")
	// otherNames are those that the tables of foods lack.
	otherNames = meanings("nuts = مكسرات, المكسرات", "peanuts = سوداني, السوداني", "gluten = جلوتين, الجلوتين, غلوتين, الغلوتين", "lactose = لاكتوز, اللاكتوز",
		"soy = صويا, الصويا", "seafood = sea food, مأكولات بحرية, المأكولات البحرية", "pork = لحم خنزير, لحم الخنزير", "hazelnuts = بندق, البندق", "pistachios = فستق, الفستق", "cashews = كاجو, الكاجو")
)

// dishWords name or describe a dish, beside the names of foods.
var dishWords = meanings(`koshari, koshary, kushari, molokhia, mulukhiyah, ful, medames, falafel, taameya, shakshuka, shakshouka, mahshi, fattah, fatteh, kabsa, mandi, maqluba, mansaf,
	mujaddara, shawarma, kebab, kebabs, tagine, tabbouleh, fattoush, moussaka, biryani, pilaf, dal, dhal, chana, pakora, tikka, korma, ramen, sushi, pho, pad thai, teriyaki, dumplings,
	pizza, lasagna, lasagne, risotto, gnocchi, bolognese, carbonara, paella, tacos, burritos, fajitas, goulash, ratatouille, quiche, omelette, omelet, frittata, pancakes, waffles, porridge,
	toast, flatbread, sandwich, sandwiches, wraps, soup, stew, salad, casserole, pie, bake, sauce, fries, chips, mash, dessert, vegetables, vegetable, veggies, stir fry, barbecue, bbq,
	roast, roasted, grilled, fried, baked, steamed, boiled, poached, scrambled, stuffed, mashed, steel cut, quick, easy, simple, light, hearty, warm, hot, cold, spicy, cheap, nice, tasty, family,
	egyptian, lebanese, syrian, moroccan, turkish, greek, italian, french, spanish, swedish, indian, chinese, japanese, thai, korean, mexican, مصري, مصرية, لبناني, سوري, مغربي, تركي, إيطالي, هندي, صيني,
	كشري, ملوخية, فلافل, طعمية, شكشوكة, محشي, فتة, كبسة, مندي, مقلوبة, منسف, مجدرة, شاورما, كباب, كفتة, طاجن, تبولة, فتوش, مسقعة, برياني, بيتزا, حواوشي, ورق عنب, بشاميل, بالبشاميل, عجة, أومليت,
	شوربة, حساء, سلطة, يخنة, صينية, خضار, خضروات, مشويات, مشوي, مشوية, مقلي, مقلية, مسلوق, مسلوقة, محمر, محمرة, بالفرن, خفيف, خفيفة, سريع, سريعة, سهل, سهلة, حار, رخيص`)

// The replies that are about a question.
var (
	skipIt  = meanings("skip, skip it, ignore, ignore it, تجاهل, تخطى")
	theDish = meanings("dish, the dish, it is the dish, طبق, الطبق")
)
