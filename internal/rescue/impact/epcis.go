package impact

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// These are GS1 EPCIS 2.0's, with the words of its Core Business Vocabulary.
type (
	objectEvent struct {
		Type         string          `json:"type"`
		ID           string          `json:"eventID"`
		Time         string          `json:"eventTime"`
		Offset       string          `json:"eventTimeZoneOffset"`
		Action       string          `json:"action"`
		Step         string          `json:"bizStep"`
		Disposition  string          `json:"disposition"`
		Quantities   []quantity      `json:"quantityList"`
		ReadPoint    *readPoint      `json:"readPoint,omitzero"`
		Sources      []party         `json:"sourceList"`
		Destinations []party         `json:"destinationList"`
		Sensors      []sensorElement `json:"sensorElementList,omitzero"`
	}
	quantity struct {
		Class string  `json:"epcClass"`
		Kg    float64 `json:"quantity"`
		Unit  string  `json:"uom"`
	}
	readPoint struct {
		ID string `json:"id"`
	}
	party struct {
		Type        string `json:"type"`
		Source      string `json:"source,omitzero"`
		Destination string `json:"destination,omitzero"`
	}
	sensorElement struct {
		Reports []sensorReport `json:"sensorReport"`
	}
	sensorReport struct {
		Type  string  `json:"type"`
		Time  string  `json:"time"`
		Value float64 `json:"value"`
		Unit  string  `json:"uom"`
	}
)

const (
	epcisHead = `{"@context":["https://ref.gs1.org/standards/epcis/2.0.0/epcis-context.jsonld"],` +
		`"type":"EPCISDocument","schemaVersion":"2.0","creationDate":"%s","epcisBody":{"eventList":[`
	// digitalLink makes a URI of a GS1 key. Nothing is fetched from it.
	digitalLink = "https://id.gs1.org/"
)

// WriteEPCIS writes the handovers of a period as one EPCIS document. Each line
// is an event for what was accepted and another for what was not, because an
// event's readings and disposition hold for all that is in it.
func WriteEPCIS(w io.Writer, records Records, period h.Period, now time.Time) error {
	if err := checkPeriod(period); err != nil {
		return err
	}
	products, err := productsOf(records)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // which keeps its first error for Flush
	fmt.Fprintf(out, epcisHead, document.TimestampOf(now))
	separator := "\n"
	err = records(func(doc any) error {
		ho, ok := doc.(*h.Handover)
		if !ok || !within(period, h.Day(ho.At)) {
			return nil
		}
		for _, event := range events(ho, products) {
			data, err := json.Marshal(event)
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%s%s", separator, data)
			separator = ",\n"
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Fprint(out, "\n]}}\n")
	return out.Flush()
}

type offerLine struct{ offer, line string }

// productsOf finds the lines that have a barcode.
func productsOf(records Records) (map[offerLine]string, error) {
	products := map[offerLine]string{}
	return products, records(func(doc any) error {
		o, ok := doc.(*h.Offer)
		if !ok {
			return nil
		}
		for i, item := range o.Items {
			if item.GTIN == "" {
				continue
			}
			class := digitalLink + "01/" + strings.Repeat("0", 14-len(item.GTIN)) + item.GTIN
			if item.Lot != "" {
				class += "/10/" + url.PathEscape(item.Lot)
			}
			products[offerLine{o.ID, o.LineID(i)}] = class
		}
		return nil
	})
}

func events(ho *h.Handover, products map[offerLine]string) (list []objectEvent) {
	at := instant(ho.At)
	for _, line := range ho.Lines {
		event := objectEvent{
			Type: "ObjectEvent", Time: at.Format(time.RFC3339Nano), Offset: at.Format("-07:00"), Action: "OBSERVE",
			Sources:      []party{{Type: "possessing_party", Source: partyURI(ho.From)}},
			Destinations: []party{{Type: "possessing_party", Destination: partyURI(ho.To)}},
			Sensors:      sensors(ho.Readings, line.LineID),
		}
		if ho.Site != nil && ho.Site.GLN != "" {
			event.ReadPoint = &readPoint{digitalLink + "414/" + ho.Site.GLN}
		}
		class := cmp.Or(products[offerLine{ho.Offer, line.LineID}], "urn:cookwala:offer:"+ho.Offer+":"+line.LineID)
		add := func(kg float64, outcome, step, disposition string) {
			if kg > 0 {
				event.ID = "urn:cookwala:handover:" + ho.ID + ":" + line.LineID + ":" + outcome
				event.Step, event.Disposition, event.Quantities = step, disposition, []quantity{{class, kg, "KGM"}}
				list = append(list, event)
			}
		}
		add(line.KgAccepted, "accepted", "accepting", "in_progress")
		add(line.KgRejected, "rejected", "inspecting", rejectedAs(line.Reason))
	}
	return list
}

func rejectedAs(reason h.Reason) string {
	switch reason {
	case h.PastUseBy:
		return "expired"
	case h.PackagingDamaged:
		return "damaged"
	case h.TempOutOfRange, h.AllergenUnlabelled, h.Contaminated:
		return "non_conformant"
	}
	return "returned"
}

func partyURI(org string) string {
	if gln, ok := strings.CutPrefix(org, "gln:"); ok {
		return digitalLink + "417/" + gln
	}
	return org
}

func sensors(readings []h.Reading, lineID string) []sensorElement {
	var reports []sensorReport
	for _, r := range readings {
		if r.LineID == lineID && r.Method != h.NotMeasured {
			reports = append(reports, sensorReport{"Temperature", instant(r.At).Format(time.RFC3339Nano), r.TempC, "CEL"})
		}
	}
	if reports == nil {
		return nil
	}
	return []sensorElement{{reports}}
}
