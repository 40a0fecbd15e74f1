package gateway

import (
	"strings"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
)

// phrases has every one, for the test that each fits a segment.
var phrases []phrase

func words(en, ar string) phrase {
	phrases = append(phrases, phrase{en, ar})
	return phrase{en, ar}
}

// The standard wants the help in ASCII, and the commands are the same in every language.
const examples = "OFFER 9KG MILK C T4 UB0511; FARM 50KG OKRA A; CLAIM A7K ALL; HAND A7K 9 T4; DIST 40 MEALS 40 PEOPLE 9KG; MENU D12 KCAL650; CANCEL A7K; HELP"

// In Arabic a command has a line of its own, so that a phone does not reorder its words.
var (
	help = words(examples, examples)

	listed       = words("OFFER {code} open until {time}", "العرض {code} متاح حتى {time}")
	listedBut    = words("OFFER {code} open until {time}. Note: {finding}", "عرض {code} حتى {time}. تنبيه: {finding}")
	claimed      = words("CLAIMED {code} pickup by {time} at {text}", "تم حجز {code}. الاستلام قبل {time} من {text}")
	handed       = words("HAND {code} recorded: {kg}kg accepted", "سُجّل استلام {kg} كجم من {code}")
	handedInPart = words("HAND {code} recorded: {kg}kg accepted, {rejected}kg rejected", "سُجّل {code}: قبول {kg} كجم ورفض {rejected} كجم")
	handedBut    = words("HAND {code} recorded: {kg}kg accepted. Note: {finding}", "سُجّل استلام {code}. تنبيه: {finding}")
	turnedAway   = words("DO NOT USE {code}: {finding}. {rejected}kg recorded as rejected", "لا تستخدم {code}: {finding}. سُجّل مرفوضًا")
	doNotServe   = words("DO NOT SERVE {code}: {finding}. Your message is recorded. Call your coordinator", "لا تقدّم {code}: {finding}. سُجّل، أبلغ المنسق")
	served       = words("DIST {code} recorded: {meals} meals. For nutrition send MENU {code} KCAL? SODIUM? FV?", "سُجّل التوزيع {code}. عدد الوجبات: {meals}")
	menuNoted    = words("MENU {code} recorded", "سُجّلت قائمة {code}")
	menuBut      = words("MENU {code} recorded. Note: {finding}", "سُجّلت قائمة {code}. تنبيه: {finding}")
	withdrawn    = words("CANCELLED offer {code}", "أُلغي العرض {code}")
	released     = words("CANCELLED your claim on {code}. Others can claim it now", "أُلغي حجزكم للعرض {code} وصار متاحًا لغيركم")

	notRegistered  = words("This number is not registered for food rescue. Ask your coordinator to add it", "هذا الرقم غير مسجل لإنقاذ الطعام. اطلب من المنسق إضافته")
	notUnderstood  = words("Not understood. Start with OFFER, FARM, CLAIM, HAND, DIST, MENU or CANCEL. For examples send HELP", "لم نفهم الرسالة. للأمثلة أرسل\nHELP")
	tryThis        = words("Not recorded. Try: {example}", "لم يُسجّل. مثال:\n{example}")
	notACode       = words("Not recorded: that is not a code. Try: {example}", "الرمز غير صحيح. مثال:\n{example}")
	outOfRange     = words("Not recorded: a number is out of range or the name is too long. Try: {example}", "رقم غير معقول أو اسم طويل. مثال:\n{example}")
	noReading      = words("Not recorded yet. Measure the food, then send again with its degrees C in place of the ?: {example}", "قس الحرارة وضعها مكان ? ثم أرسل:\n{example}")
	noWeight       = words("Not recorded: the weight must be more than 0", "لم يُسجّل: يجب أن يزيد الوزن على صفر")
	personalData   = words("Not recorded. Send it again with the food only: no names or phone numbers", "لم يُسجّل. أعد الإرسال دون أسماء أو أرقام هواتف")
	noSite         = words("Not recorded: your organization has no site yet. Ask your coordinator to add it", "لم يُسجّل: لا موقع لجهتكم بعد. اطلب من المنسق إضافته")
	notListed      = words("NOT LISTED: {finding}. Do not give this food out", "لم يُنشر العرض: {finding}. لا توزّع هذا الطعام")
	needsCold      = words("NOT LISTED, unsafe as A. Kept cold or hot? Use C, F or H: {text}", "لم يُنشر: لا يُحفظ بحرارة الغرفة. استخدم C أو F أو H: {text}")
	unknownCode    = words("There is no {code}. Check the code and send again", "لا يوجد {code}. راجع الرمز وأعد الإرسال")
	notYours       = words("Not recorded: {code} belongs to another organization. Check the code", "لم يُسجّل: {code} يخص جهة أخرى. راجع الرمز")
	ownOffer       = words("{code} is your own offer. The receiver sends CLAIM and HAND. To withdraw it send CANCEL {code}", "هذا عرضكم. لسحبه أرسل\nCANCEL {code}")
	notReceiver    = words("Your organization is not registered to receive food. Ask your coordinator", "جهتكم غير مسجلة لاستلام الطعام. راجع المنسق")
	tooEarly       = words("Sites with priority have {code} first. Claim again from {time}", "الأولوية في {code} لجهات أخرى. أعد الحجز من {time}")
	alreadyYours   = words("{code} is already yours, pickup by {time}", "العرض {code} محجوز لكم. الاستلام قبل {time}")
	restLeft       = words("That is taken, but {kg}kg is left. Send CLAIM {code} ALL", "حُجز العرض وبقي {kg} كجم. أرسل\nCLAIM {code} ALL")
	tooMuch        = words("Not recorded: {code} has only {kg}kg left. Check the weight and send again", "لم يُسجّل: المتبقي من {code} هو {kg} كجم فقط")
	nothingLeft    = words("All of {code} is already recorded. Your coordinator can correct it", "سُجّل {code} كله من قبل. للتصحيح راجع المنسق")
	whichLine      = words("Send again with one food's code: {text}", "أعد الإرسال برمز الصنف:\n{text}")
	askCoordinator = words("Only your coordinator can take back {code}", "إلغاء {code} من صلاحية المنسق وحده")

	newOffer    = words("NEW {kg}kg {text}. By {time} send CLAIM {code} ALL", "{kg} كجم {text} حتى {time}\nCLAIM {code} ALL")
	manyOffers  = words("More food is on offer than we can text this hour. See the board, or ask your coordinator", "العروض كثيرة هذه الساعة. راجع اللوحة أو اسأل المنسق")
	takenNotice = words("{code} claimed: {kg}kg, pickup by {time}, for {text}", "حُجز {kg} كجم من {code} حتى {time}: {text}")
	openAgain   = words("The claim on {code} has ended. It is on offer again", "انتهى حجز {code} وصار متاحًا من جديد")
	calledOff   = words("{code} is no longer available. Do not go to collect it", "العرض {code} لم يعد متاحًا. لا تذهب لاستلامه")
	recalled    = words("RECALL {code} Do not serve or pass on: {text}", "سحب {code} لا تقدّم ولا توزّع: {text}")
)

var faults = map[sms.Fault]phrase{
	sms.NoCommand:      words("Not understood. Did you mean: {example}", "لم نفهم الرسالة. هل تقصد:\n{example}"),
	sms.TooLong:        words("Not recorded: too long. For examples send {example}", "الرسالة طويلة جدًا. للأمثلة أرسل\n{example}"),
	sms.BadForm:        words("Not recorded. Check the figures and send it like this: {example}", "لم يُسجّل. أرسل بهذه الصيغة:\n{example}"),
	sms.BadWeight:      words("Not recorded. The weight comes first, with KG. Try: {example}", "اكتب الوزن أولًا مع KG. مثال:\n{example}"),
	sms.NoItem:         words("Not recorded. Name the food. Try: {example}", "اذكر اسم الطعام. مثال:\n{example}"),
	sms.NoStorage:      words("Not recorded. Say how it is kept: A room, C chilled, F frozen, H hot. Try: {example}", "الحفظ: A عادي C مبرد F مجمد H ساخن\n{example}"),
	sms.BadDay:         words("Not recorded. Give one date, as day then month: UB2511 is use by 25 Nov. Try: {example}", "التاريخ يوم ثم شهر. مثال:\n{example}"),
	sms.BadTemperature: words("Not recorded. Give one temperature in C, as T4.5. Try: {example}", "اكتب حرارة واحدة بهذه الصيغة:\n{example}"),
	sms.NoReason:       words("Not recorded. After REJ give the kg and a reason: TEMP DATE PACK ALLERG QTY PEST. Try: {example}", "بعد REJ اكتب الوزن ثم السبب:\n{example}"),
}

// stands says why an offer in a state cannot take a command.
var stands = map[humanitarian.State]phrase{
	humanitarian.Offered:     words("Nobody has claimed {code} yet. First send CLAIM {code} ALL", "العرض غير محجوز. أرسل أولًا\nCLAIM {code} ALL"),
	humanitarian.Claimed:     words("{code} is already claimed", "العرض {code} محجوز من قبل"),
	humanitarian.Collected:   words("{code} has already been collected", "العرض {code} تم استلامه من قبل"),
	humanitarian.Delivered:   words("{code} has already been delivered", "العرض {code} تم تسليمه من قبل"),
	humanitarian.Distributed: words("{code} has already been served", "العرض {code} تم توزيعه من قبل"),
	humanitarian.Expired:     words("{code} has expired. If you have the food, tell your coordinator", "انتهت مدة {code}. إن كان الطعام معك فأبلغ المنسق"),
	humanitarian.Withdrawn:   words("{code} has been withdrawn", "سُحب العرض {code}"),
	humanitarian.Rejected:    words("{code} has been rejected", "رُفض العرض {code}"),
}

// findingTopics word a rule by a part of its id, so that they serve a program's
// own packs too. The first that matches counts.
var findingTopics = []struct {
	part string
	phrase
}{
	{sms.ChilledMax, phrase{"chilled food is over 5C", "المبرد فوق 5 درجات"}},
	{sms.FrozenMax, phrase{"frozen food is warmer than -18C", "المجمد غير بارد كفاية"}},
	{sms.HotHoldMin, phrase{"hot food is under 60C", "الساخن دون 60 درجة"}},
	{"chilled", phrase{"it is not cold enough", "غير بارد كفاية"}},
	{"hot_hold", phrase{"it is not hot enough", "غير ساخن كفاية"}},
	{"use_by", phrase{"it is past its use-by date", "انتهت صلاحيته"}},
	{"best_before", phrase{"it is past its best-before date", "تجاوز تاريخ الجودة"}},
	{"recalled", phrase{"it has been recalled", "صدر أمر بسحبه"}},
	{"allergen", phrase{"its allergens are not known", "مسببات الحساسية مجهولة"}},
	{"_time", phrase{"it has stood out too long", "تُرك وقتًا طويلًا"}},
	{"sodium", phrase{"too much salt", "الملح زائد"}},
	{"energy", phrase{"the kcal are outside the guide", "السعرات خارج الحدود"}},
	{"fruit_veg", phrase{"too little fruit and veg", "الخضار والفاكهة قليلة"}},
	{"protein", phrase{"too little protein", "البروتين قليل"}},
}

func findingWords(rule string) phrase {
	for _, topic := range findingTopics {
		if strings.Contains(rule, topic.part) {
			return topic.phrase
		}
	}
	return phrase{"it breaks rule " + clip(rule, 32), "يخالف قواعد البرنامج"}
}
