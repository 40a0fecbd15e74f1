package mission

import (
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// Document returns the Mission as it now is, with its summaries. It shares its
// lists with p, and so is only to be read.
func (p *Projection) Document() *Mission {
	m := p.Mission
	m.Summaries = m.summaries()
	return &m
}

// summaries are made of counts and the standard's own words. A provider's text
// never reaches them, since a model that reads one may take it for ours.
func (m *Mission) summaries() map[string]document.LangMap {
	all := map[string]document.LangMap{"intent": m.Intent.Summary}
	say := func(section string, present bool, en, ar string, args ...any) {
		if present {
			all[section] = document.LangMap{"en": fmt.Sprintf(en, args...), "ar": fmt.Sprintf(ar, args...)}
		}
	}
	list := func(section string, n, some int, en, ar string) { say(section, n > 0, en, ar, n, some) }
	say("header", true, "Type: %s. Begun at %s. State: %s.", "النوع: %s. بدأت في %s. الحالة: %s.", m.Header.Type, m.Header.CreatedAt, m.State)
	say("mandate", true, "Tasks allowed: %d. Parties that may be asked: %d.", "المهام المسموحة: %d. الأطراف التي يجوز سؤالها: %d.", len(m.Mandate.Tasks), len(m.Mandate.MayAddParties))
	if c := m.Context; c != nil {
		say("context", true, "Facets: %d.", "الحقائق: %d.", len(c.Facets))
	}
	say("credentials", m.Credentials != nil, "Credentials that can be shown: %d.", "الشهادات التي يمكن إظهارها: %d.", len(m.Credentials))
	say("roles", m.Roles != nil, "Roles given: %d.", "الأدوار المسندة: %d.", len(m.Roles))
	if r := m.Routing; r != nil {
		say("routing", true, "Topology: %s. Roles to fill: %d. Calls made: %d, of which %d brought nothing.",
			"طريقة التوجيه: %s. الأدوار المطلوبة: %d. الاتصالات: %d، منها %d بلا نتيجة.", r.Topology, len(r.Providers), len(m.Views), len(m.Misses))
	}
	list("requirements", len(m.Requirements), count(m.Requirements, (*Requirement).IsMet), "Requirements: %d. Met: %d.", "المتطلبات: %d. المستوفى منها: %d.")
	if r := m.Readiness; r != nil {
		met := count(m.Requirements, func(q *Requirement) bool { return q.IsMet() && slices.Contains(r.Requires, q.ID) })
		list("readiness", len(r.Requires), met, "Needed before cooking: %d. Met: %d.", "المطلوب قبل الطهي: %d. المستوفى منه: %d.")
	}
	list("decisionRights", len(m.DecisionRights), count(m.DecisionRights, func(r *Right) bool { return r.Decider == ByHousehold || r.Decider == ByNamedHuman }),
		"Classes of decision: %d. Always for a person: %d.", "أنواع القرارات: %d. ما يقرره شخص دائمًا: %d.")
	list("escalation", len(m.Escalation), count(m.Escalation, func(r *Rung) bool { return IsPerson(r.To) }), "Rungs: %d. People of the home: %d.", "الدرجات: %d. من أهل البيت: %d.")
	list("budgets", len(m.Budgets), count(m.Budgets, func(b *Budget) bool { return b.Status != nil && b.Status.State != "ok" }),
		"Budgets: %d. Near or at the limit: %d.", "الميزانيات: %d. ما قارب حده أو بلغه: %d.")
	say("meters", m.Meters != nil, "Readings: %d.", "القراءات: %d.", len(m.Meters))
	list("contributions", len(m.Contributions), count(m.Contributions, func(c *Contribution) bool { return c.Reached(Accepted) != nil }),
		"Contributions: %d. Accepted: %d.", "المساهمات: %d. المقبول منها: %d.")
	list("assessments", len(m.Assessments), count(m.Assessments, func(a *Assessment) bool { return a.RespondsTo != "" }),
		"Assessments: %d. Made in reply to another: %d.", "التقديرات: %d. ما جاء ردًا على غيره: %d.")
	say("reconcileRules", m.ReconcileRules != nil, "Rules for joining assessments: %d.", "قواعد التوفيق بين التقديرات: %d.", len(m.ReconcileRules))
	list("reconciliations", len(m.Reconciliations), count(m.Reconciliations, func(r *Reconciliation) bool { return r.Rounds != nil }),
		"Topics settled: %d. After a rebuttal: %d.", "المسائل المحسومة: %d. ما حُسم بعد مراجعة: %d.")
	list("decisions", len(m.Decisions), count(m.Decisions, func(d *Decision) bool { return d.Basis == Human }), "Decisions: %d. By a person: %d.", "القرارات: %d. ما قرره شخص: %d.")
	say("degradations", m.Degradations != nil, "Things working less well: %d.", "ما يعمل بكفاءة أقل: %d.", len(m.Degradations))
	say("adaptations", m.Adaptations != nil, "Changes made for them: %d.", "التعديلات بسببه: %d.", len(m.Adaptations))
	if p := m.Plan; p != nil {
		say("plan", true, "Recipes: %d. Chores: %d.", "الوصفات: %d. الأعمال المصاحبة: %d.", len(p.Recipes), len(p.Chores))
	}
	if x := m.Execution; x != nil {
		say("execution", true, "Notes: %d.", "الملاحظات: %d.", len(x.Log))
	}
	if o := m.Outcome; o != nil {
		say("outcome", true, "Result: %s. Requirements dropped: %d.", "النتيجة: %s. المتطلبات المتروكة: %d.", o.Result, len(o.RequirementsDropped))
	}
	if c := m.Closure; c != nil {
		say("closure", true, "Participants: %d. Signed their entry: %d. Estimates scored: %d.", "المشاركون: %d. من وقّع على قيده: %d. التقديرات المقيّمة: %d.",
			len(c.Participants), count(c.Participants, func(p *Participant) bool { return p.Signature != nil }), len(c.Calibration))
	}
	if l := m.EventLog; l != nil {
		say("eventLog", true, "Built from %d signed events.", "مبنية على أحداث موقعة عددها %d.", l.HeadSeq+1)
	}
	return all
}

func count[T any](list []T, is func(*T) bool) (n int) {
	for i := range list {
		if is(&list[i]) {
			n++
		}
	}
	return n
}
