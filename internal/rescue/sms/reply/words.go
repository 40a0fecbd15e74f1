package reply

import (
	"strings"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms"
)

// phrases has every one, for the test that each fits a segment.
var phrases []Phrase

func words(en, ar string) Phrase {
	phrases = append(phrases, Phrase{en, ar})
	return Phrase{en, ar}
}

// The standard wants the help in ASCII, and the commands are the same in every language.
const examples = "OFFER 9KG MILK C T4 UB0511; FARM 50KG OKRA A; CLAIM A7K ALL; HAND A7K 9 T4; DIST 40 MEALS 40 PEOPLE 9KG; MENU D12 KCAL650; CANCEL A7K; HELP"

// The phrases. In Arabic a command has a line of its own, so that a phone does not reorder its words.
var (
	help = words(examples, examples)

	Listed       = words("OFFER {code} open until {time}", "العرض {code} متاح حتى {time}")
	ListedBut    = words("OFFER {code} open until {time}. Note: {finding}", "عرض {code} حتى {time}. تنبيه: {finding}")
	Claimed      = words("CLAIMED {code} pickup by {time} at {text}", "تم حجز {code}. الاستلام قبل {time} من {text}")
	Handed       = words("HAND {code} recorded: {kg}kg accepted", "سُجّل استلام {kg} كجم من {code}")
	HandedInPart = words("HAND {code} recorded: {kg}kg accepted, {rejected}kg rejected", "سُجّل {code}: قبول {kg} كجم ورفض {rejected} كجم")
	HandedBut    = words("HAND {code} recorded: {kg}kg accepted. Note: {finding}", "سُجّل استلام {code}. تنبيه: {finding}")
	TurnedAway   = words("DO NOT USE {code}: {finding}. {rejected}kg recorded as rejected", "لا تستخدم {code}: {finding}. سُجّل مرفوضًا")
	DoNotServe   = words("DO NOT SERVE {code}: {finding}. Your message is recorded. Call your coordinator", "لا تقدّم {code}: {finding}. سُجّل، أبلغ المنسق")
	Served       = words("DIST {code} recorded: {meals} meals. For nutrition send MENU {code} KCAL? SODIUM? FV?", "سُجّل التوزيع {code}. عدد الوجبات: {meals}")
	MenuNoted    = words("MENU {code} recorded", "سُجّلت قائمة {code}")
	MenuBut      = words("MENU {code} recorded. Note: {finding}", "سُجّلت قائمة {code}. تنبيه: {finding}")
	Withdrawn    = words("CANCELLED offer {code}", "أُلغي العرض {code}")
	Released     = words("CANCELLED your claim on {code}. Others can claim it now", "أُلغي حجزكم للعرض {code} وصار متاحًا لغيركم")

	NotRegistered  = words("This number is not registered for food rescue. Ask your coordinator to add it", "هذا الرقم غير مسجل لإنقاذ الطعام. اطلب من المنسق إضافته")
	notUnderstood  = words("Not understood. Start with OFFER, FARM, CLAIM, HAND, DIST, MENU or CANCEL. For examples send HELP", "لم نفهم الرسالة. للأمثلة أرسل\nHELP")
	tryThis        = words("Not recorded. Try: {example}", "لم يُسجّل. مثال:\n{example}")
	notACode       = words("Not recorded: that is not a code. Try: {example}", "الرمز غير صحيح. مثال:\n{example}")
	OutOfRange     = words("Not recorded: a number is out of range or the name is too long. Try: {example}", "رقم غير معقول أو اسم طويل. مثال:\n{example}")
	NoReading      = words("Not recorded yet. Measure the food, then send again with its degrees C in place of the ?: {example}", "قس الحرارة وضعها مكان ? ثم أرسل:\n{example}")
	NoWeight       = words("Not recorded: the weight must be more than 0", "لم يُسجّل: يجب أن يزيد الوزن على صفر")
	PersonalData   = words("Not recorded. Send it again with the food only: no names or phone numbers", "لم يُسجّل. أعد الإرسال دون أسماء أو أرقام هواتف")
	NoSite         = words("Not recorded: your organization has no site yet. Ask your coordinator to add it", "لم يُسجّل: لا موقع لجهتكم بعد. اطلب من المنسق إضافته")
	NotListed      = words("NOT LISTED: {finding}. Do not give this food out", "لم يُنشر العرض: {finding}. لا توزّع هذا الطعام")
	needsCold      = words("NOT LISTED, unsafe as A. Kept cold or hot? Use C, F or H: {text}", "لم يُنشر: لا يُحفظ بحرارة الغرفة. استخدم C أو F أو H: {text}")
	UnknownCode    = words("There is no {code}. Check the code and send again", "لا يوجد {code}. راجع الرمز وأعد الإرسال")
	NotYours       = words("Not recorded: {code} belongs to another organization. Check the code", "لم يُسجّل: {code} يخص جهة أخرى. راجع الرمز")
	OwnOffer       = words("{code} is your own offer. The receiver sends CLAIM and HAND. To withdraw it send CANCEL {code}", "هذا عرضكم. لسحبه أرسل\nCANCEL {code}")
	NotReceiver    = words("Your organization is not registered to receive food. Ask your coordinator", "جهتكم غير مسجلة لاستلام الطعام. راجع المنسق")
	TooEarly       = words("Sites with priority have {code} first. Claim again from {time}", "الأولوية في {code} لجهات أخرى. أعد الحجز من {time}")
	AlreadyYours   = words("{code} is already yours, pickup by {time}", "العرض {code} محجوز لكم. الاستلام قبل {time}")
	RestLeft       = words("That is taken, but {kg}kg is left. Send CLAIM {code} ALL", "حُجز العرض وبقي {kg} كجم. أرسل\nCLAIM {code} ALL")
	TooMuch        = words("Not recorded: {code} has only {kg}kg left. Check the weight and send again", "لم يُسجّل: المتبقي من {code} هو {kg} كجم فقط")
	NothingLeft    = words("All of {code} is already recorded. Your coordinator can correct it", "سُجّل {code} كله من قبل. للتصحيح راجع المنسق")
	WhichLine      = words("Send again with one food's code: {text}", "أعد الإرسال برمز الصنف:\n{text}")
	AskCoordinator = words("Only your coordinator can take back {code}", "إلغاء {code} من صلاحية المنسق وحده")

	NewOffer    = words("NEW {kg}kg {text}. By {time} send CLAIM {code} ALL", "{kg} كجم {text} حتى {time}\nCLAIM {code} ALL")
	ManyOffers  = words("More food is on offer than we can text this hour. See the board, or ask your coordinator", "العروض كثيرة هذه الساعة. راجع اللوحة أو اسأل المنسق")
	TakenNotice = words("{code} claimed: {kg}kg, pickup by {time}, for {text}", "حُجز {kg} كجم من {code} حتى {time}: {text}")
	OpenAgain   = words("The claim on {code} has ended. It is on offer again", "انتهى حجز {code} وصار متاحًا من جديد")
	CalledOff   = words("{code} is no longer available. Do not go to collect it", "العرض {code} لم يعد متاحًا. لا تذهب لاستلامه")
	Recalled    = words("RECALL {code} Do not serve or pass on: {text}", "سحب {code} لا تقدّم ولا توزّع: {text}")

	ShareToFetch = words("{code} is your share: {kg}kg. Fetch it by {time} at {text}", "حصتك {kg} كجم {code}. استلمها قبل {time}: {text}")
	ShareToCome  = words("{code} is your share: {kg}kg. It will be brought by {text}", "حصتك {kg} كجم {code}. تصلك مع {text}")
)

// Faults says how to mend each mistake.
var Faults = map[sms.Fault]Phrase{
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

// Stands says why an offer in a state cannot take a command.
var Stands = map[humanitarian.State]Phrase{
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
	Phrase
}{
	{sms.ChilledMax, Phrase{"chilled food is over 5C", "المبرد فوق 5 درجات"}},
	{sms.FrozenMax, Phrase{"frozen food is warmer than -18C", "المجمد غير بارد كفاية"}},
	{sms.HotHoldMin, Phrase{"hot food is under 60C", "الساخن دون 60 درجة"}},
	{"chilled", Phrase{"it is not cold enough", "غير بارد كفاية"}},
	{"hot_hold", Phrase{"it is not hot enough", "غير ساخن كفاية"}},
	{"use_by", Phrase{"it is past its use-by date", "انتهت صلاحيته"}},
	{"best_before", Phrase{"it is past its best-before date", "تجاوز تاريخ الجودة"}},
	{"recalled", Phrase{"it has been recalled", "صدر أمر بسحبه"}},
	{"allergen", Phrase{"its allergens are not known", "مسببات الحساسية مجهولة"}},
	{"_time", Phrase{"it has stood out too long", "تُرك وقتًا طويلًا"}},
	{"sodium", Phrase{"too much salt", "الملح زائد"}},
	{"energy", Phrase{"the kcal are outside the guide", "السعرات خارج الحدود"}},
	{"fruit_veg", Phrase{"too little fruit and veg", "الخضار والفاكهة قليلة"}},
	{"protein", Phrase{"too little protein", "البروتين قليل"}},
}

// Finding words the breach of a rule.
func Finding(rule string) Phrase {
	for _, topic := range findingTopics {
		if strings.Contains(rule, topic.part) {
			return topic.Phrase
		}
	}
	return Phrase{"it breaks rule " + Clip(rule, 32), "يخالف قواعد البرنامج"}
}
