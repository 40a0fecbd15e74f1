package account

import (
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

var say = mission.Say

func or(w Words, otherwise string) Words {
	if w["en"] != "" {
		return w
	}
	return say("%s", "%s", otherwise)
}

func list(all []Words) Words {
	var en, ar []string
	for _, w := range all {
		en, ar = append(en, w["en"]), append(ar, w["ar"])
	}
	return Words{"en": strings.Join(en, ", "), "ar": strings.Join(ar, "، ")}
}

func read(raw document.Raw, v any) bool { return json.Unmarshal(raw, v) == nil }

// A glossary has English and Arabic for the standard's words.
type glossary map[string][2]string

// term leaves a word that it does not know as it is.
func term(g glossary, word string) Words {
	if w, known := g[word]; known {
		return Words{"en": w[0], "ar": w[1]}
	}
	return or(nil, word)
}

// State is a few words for one.
func State(s mission.State) Words { return term(states, string(s)) }

// Result is a few words for an outcome's.
func Result(result string) Words { return term(results, result) }

var (
	states = glossary{
		"draft": {"Just begun", "بدأت للتو"}, "open": {"Being planned", "قيد التخطيط"}, "enriching": {"Being planned", "قيد التخطيط"},
		"ready": {"All is arranged", "تم ترتيب كل شيء"}, "committed": {"About to begin", "على وشك البدء"}, "executing": {"Under way", "قيد التنفيذ"},
		"paused": {"Paused", "متوقفة مؤقتًا"}, "degraded": {"Under way, with a difficulty", "قيد التنفيذ مع صعوبة"}, "closing": {"Settling up", "قيد التسوية"},
		"closed": {"Done", "انتهت"}, "cancelled": {"Cancelled", "أُلغيت"}, "failed": {"Failed", "تعذّرت"},
	}
	results = glossary{
		"success": {"Cooked as asked", "طُهيت كما طُلبت"}, "success_degraded": {"Cooked, with changes", "طُهيت مع تغييرات"}, "partial": {"Partly done", "تمت جزئيًا"},
		"failed": {"It could not be done", "تعذّر إتمامها"}, "aborted_safety": {"Stopped for safety", "أُوقفت حفاظًا على السلامة"},
		"aborted_by_human": {"Stopped by a person", "أوقفها شخص"}, "cancelled": {"Called off", "صُرف النظر عنها"},
	}
	waits = glossary{
		"answer": {"Waiting for an answer.", "في انتظار جواب."}, "delivery": {"Waiting for the delivery.", "في انتظار التوصيل."},
		"provider": {"Waiting for a provider.", "في انتظار أحد المزوّدين."}, "cooking": {"Waiting for the cooking to end.", "في انتظار انتهاء الطهي."},
		"kitchen":    {"Waiting for the kitchen, which is busy or has nobody checked in.", "في انتظار المطبخ، فهو مشغول أو لم يسجل أحد حضوره."},
		"run_answer": {"The kitchen is asking a person. Answer on the run's page, or with cookwala resume.", "المطبخ يسأل شخصًا. أجب في صفحة الطهي أو بالأمر cookwala resume."},
		"chores":     {"Waiting for the tasks to be done, or for the meal to end.", "في انتظار إتمام الأعمال أو انتهاء الوجبة."},
		"fault":      {"The hub has met a fault, and will try again. Its log says what.", "واجه المركز عطلًا وسيحاول مجددًا. التفاصيل في سجله."},
	}
	bases = glossary{
		"decision_right": {"within its rights", "ضمن صلاحياته"}, "quorum": {"by a vote", "بالتصويت"}, "fallback_rule": {"by the fallback plan", "وفق الخطة البديلة"},
		"default_on_timeout": {"as nobody answered", "لعدم ورود جواب"}, "safety_kernel": {"for safety", "حفاظًا على السلامة"},
	}
	roles = glossary{
		wire.Planner: {"planner", "مخطِّط"}, wire.Estimator: {"estimator", "مقدِّر"}, wire.Grocer: {"grocer", "بقال"},
		wire.Courier: {"courier", "موصِّل"}, wire.Orchestrator: {"orchestrator", "منسِّق"},
	}
	tasks = glossary{
		"plan": {"for dishes", "اقتراح أطباق"}, "estimate": {"for an estimate", "تقدير"}, "quote": {"for prices", "عرض أسعار"}, "carry": {"for delivery times", "مواعيد التوصيل"},
		"commit": {"to take the order", "قبول الطلب"}, "cancel": {"to cancel", "الإلغاء"}, "settle": {"to settle a claim", "تسوية مطالبة"},
	}
	topics  = glossary{wire.Duration: {"the cooking time", "مدة الطهي"}, wire.RobotEnergy: {"the robot's battery use", "استهلاك بطارية الروبوت"}}
	budgets = glossary{
		"cost": {"Money", "المال"}, "time": {"Time", "الوقت"}, "energy": {"Energy", "الطاقة"}, "robot_battery": {"Robot's battery", "بطارية الروبوت"}, "retries": {"Retries", "إعادة المحاولة"},
	}
	complaints = glossary{"late": {"it was late", "بسبب التأخير"}, "unsafe": {"it was unsafe", "لعدم السلامة"}, "other": {"a complaint", "شكوى"}}
	failures   = glossary{
		"timeout": {"no answer in time", "لا رد في الوقت"}, "unavailable": {"it is not available", "غير متاح"}, "out_of_stock": {"out of stock", "نفد المخزون"},
		"capability_mismatch": {"it cannot do this", "لا يقدر على ذلك"}, "policy_denied": {"against a rule", "مخالف لقاعدة"}, "safety_denied": {"not safe", "غير آمن"},
		"budget_exceeded": {"over the budget", "فوق الميزانية"}, "invalid_input": {"a message could not be used", "رسالة غير صالحة"},
		"insufficient_context": {"too little to go on", "المعلومات غير كافية"}, "conflict": {"a conflict", "تعارض"}, "internal_error": {"a fault", "عطل"},
		"rate_limited": {"too many calls", "طلبات كثيرة"}, "subscription_inactive": {"no subscription", "لا اشتراك"}, "custom": {"another reason", "سبب آخر"},
	}
	steps = map[mission.Status][2]string{
		mission.Accepted: {"The offer of %s was accepted.", "قُبل عرض %s."}, mission.Rejected: {"The offer of %s was turned down.", "رُفض عرض %s."},
		mission.Promised: {"%s took the order.", "قبل %s الطلب."}, mission.InProgress: {"%s is at work on the order.", "بدأ %s تنفيذ الطلب."},
		mission.Fulfilled: {"%s has done its part.", "أتم %s ما عليه."}, mission.PartlyFulfilled: {"%s has done some of its part.", "أتم %s بعض ما عليه."},
		mission.Unfulfilled: {"%s has not done its part.", "لم يُتم %s ما عليه."}, mission.Withdrawn: {"The offer of %s was withdrawn.", "سُحب عرض %s."},
		mission.Superseded: {"The order with %s was let go.", "صُرف النظر عن الطلب لدى %s."}, mission.Compensated: {"%s cancelled the order.", "ألغى %s الطلب."},
	}

	ownWork = [2]string{"its own part in the Mission", "دوره في المهمة"}
	// shown has the members of views, and the types of constraint.
	shown = glossary{
		"meal": {"which meal it is", "نوع الوجبة"}, "dish": {"the dish asked for", "الطبق المطلوب"}, "servings": {"the servings", "عدد الحصص"},
		"minutes": {"the time there is", "الوقت المتاح"}, "budget": {"the budget", "الميزانية"}, "stock": {"what is in the pantry", "ما في المخزن"},
		"topic": {"what to estimate", "المطلوب تقديره"}, "steps": {"the steps of cooking", "خطوات الطهي"}, "respondsTo": {"that another disagrees", "أن غيره يخالفه"},
		"request": {"the shopping list with any allergens and the area", "قائمة المشتريات مع مسببات الحساسية والمنطقة"},
		"collect": {"that a courier collects", "أن موصِّلًا سيستلم"}, "from": {"the grocer", "البقال"}, "window": {"when to deliver", "موعد التوصيل"},
		"area": {"the area", "المنطقة"}, "packs": {"how many packs", "عدد العبوات"}, "take": {"what was ordered", "ما طُلب"}, "total": {"its price", "سعره"},
		"pickup": {"the grocer's reference", "رقم الطلب لدى البقال"}, "deliverTo": {"your address", "عنوانك"}, "claim": {"the claim", "المطالبة"}, "text": {"your complaint", "شكواك"},
		"ref": ownWork, "idempotencyKey": ownWork, "offer": ownWork, "slot": ownWork, "entry": ownWork, "events": ownWork, "scores": ownWork,
		"id": ownWork, "provider": ownWork, "about": ownWork, "reason": ownWork,

		"access_point": {"where to hand things over", "مكان التسليم"}, "allergen_block": {"allergens to keep out", "مسببات الحساسية"},
		"avoid_ingredient": {"foods to leave out", "الأطعمة المستبعدة"}, "diet_rule": {"diets", "الأنظمة الغذائية"}, "budget_cap": {"the most to spend", "أقصى إنفاق"},
		"cuisine_preference": {"cuisines", "المطابخ المفضلة"}, "delivery_window": {"when to deliver", "موعد التوصيل"}, "serve_window": {"when to serve", "موعد التقديم"},
		"equipment_available": {"the equipment", "الأدوات"}, "heat_sources": {"the sources of heat", "مصادر الحرارة"}, "spice_level": {"how much chilli", "مقدار الشطة"},
		"labeling_required": {"what labels have to say", "المطلوب على الملصق"}, "packaging_preference": {"how to pack", "طريقة التغليف"},
		"robot_runtime_minutes": {"how long the robot can work", "مدة عمل الروبوت"}, "texture_level": {"how soft food must be", "طراوة الطعام"},
		"portion_count": {"how much to cook", "كمية الطعام"}, "caution_level": {"how carefully to move", "درجة الحذر في الحركة"}, "quiet_hours": {"quiet hours", "ساعات الهدوء"},
		"no_movement_zone": {"where a robot must not move", "ما لا يدخله الروبوت"}, "pet_safe_storage": {"foods to shut away", "ما يُحفظ بعيدًا"},
		"child_safe_zones": {"places that are not for children", "الأماكن الممنوعة على الأطفال"}, "serving_form": {"how to serve", "طريقة التقديم"},
		"presence_required": {"whether someone has to be there", "لزوم وجود أحد"}, "device_fault_summary": {"how many faults there have been", "عدد الأعطال"},
	}
)
