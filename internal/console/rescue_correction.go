package console

import (
	"fmt"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// amending starts a form about the record in the path, and returns it with its summary.
func (f *form) amending(r *rescue.View) (record *rescue.Record, summary string, err error) {
	if record, err = f.v.record(r); err != nil {
		return nil, "", err
	}
	orgs, err := directoryOf(r)
	if err != nil {
		return nil, "", err
	}
	f.Back = recordPath(record.Kind, record.ID)
	d, err := f.v.describe(record.Kind, record.Body, orgs)
	return record, d.Summary, err
}

func (f *form) reason(title string) *string {
	var reason string
	f.group(title)
	f.text("reason", f.v.T("Reason"), &reason, 280).required().hint(f.v.T("It stays in the trail. No names or phone numbers."))
	return &reason
}

func voidForm(f *form, r *rescue.View) error {
	v := f.v
	record, summary, err := f.amending(r)
	if err != nil {
		return err
	}
	f.Title, f.Lead = v.T("Void the record"), v.T("No figure will count it. This cannot be undone.")
	if record.Kind == rescue.KindRecall {
		f.Title, f.Lead, f.Back = v.T("Lift the recall"), v.T("Such food can be offered again. The offers that were withdrawn stay so."), "/rescue/trace"
	}
	f.Submit, f.Dangerous = f.Title, true
	reason := f.reason(summary)
	f.save = func(d *rescue.Desk) (string, error) {
		_, err := d.Void(record.Kind, record.ID, *reason)
		return "/rescue/records?done=saved&kind=" + rescue.KindCorrection, err
	}
	return nil
}

// correctionForm starts from the stored document, so what it does not ask about stays.
func correctionForm(f *form, r *rescue.View) error {
	v := f.v
	record, summary, err := f.amending(r)
	if err != nil {
		return err
	}
	f.Title, f.Lead, f.Submit = v.T("Correct the record"), summary, v.T("Save the correction")
	var corrected any
	switch record.Kind {
	case humanitarian.KindOffer:
		corrected, err = f.correctOffer(r, record.ID)
	case humanitarian.KindHandover:
		corrected, err = f.correctHandover(r, record.ID)
	case humanitarian.KindDistribution:
		corrected, err = f.correctDistribution(r, record.ID)
	default:
		err = errNotFound
	}
	reason := f.reason(v.T("Why is it corrected?"))
	f.save = func(d *rescue.Desk) (string, error) {
		doc, err := document.Of("", corrected)
		if err != nil {
			return "", rescue.Errorf(rescue.Invalid, "%v", err)
		}
		_, err = d.Correct(doc, *reason)
		return f.Back + "?done=saved", err
	}
	return err
}

func (f *form) correctOffer(r *rescue.View, id string) (*humanitarian.Offer, error) {
	o, err := rescue.Get[humanitarian.Offer](r, id)
	if err != nil {
		return nil, err
	}
	for i := range o.Items {
		f.group(f.v.T("Food %s", o.LineID(i)))
		f.foodFields(fmt.Sprintf("items/%d/", i), &o.Items[i])
		f.labelFields(fmt.Sprintf("items/%d/", i), &o.Items[i])
	}
	f.group(f.v.T("Pickup"))
	f.instant("window/from", f.v.T("Ready from"), &o.Window.From).required()
	f.instant("window/to", f.v.T("To be fetched by"), &o.Window.To).required()
	f.note(&o.Note)
	return o, nil
}

func (f *form) correctHandover(r *rescue.View, id string) (*humanitarian.Handover, error) {
	h, err := rescue.Get[humanitarian.Handover](r, id)
	if err != nil {
		return nil, err
	}
	o, err := r.Offer(h.Offer)
	if err != nil {
		return nil, err
	}
	for i := range h.Lines {
		f.group("").Item = o.Line(h.Lines[i].LineID)
		f.lineFields(&h.Lines[i], mostKg)
		for j, reading := range h.Readings {
			if celsius := &reading.TempC; reading.LineID == h.Lines[i].LineID && reading.Method != humanitarian.NotMeasured {
				if f.degrees(fmt.Sprintf("readings/%d/tempC", j), &celsius).required(); celsius != nil {
					h.Readings[j].TempC = *celsius
				}
			}
		}
	}
	f.group(f.v.T("The check"))
	f.instant("at", f.v.T("Date"), &h.At).required()
	f.note(&h.Note)
	h.Outcome = humanitarian.OutcomeOf(h.Lines)
	return h, nil
}

func (f *form) correctDistribution(r *rescue.View, id string) (*humanitarian.Distribution, error) {
	served, err := rescue.Get[humanitarian.Distribution](r, id)
	if err != nil {
		return nil, err
	}
	delivered, err := f.v.deliveredOffers(r)
	f.distributionFields(served, delivered)
	return served, err
}
