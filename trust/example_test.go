package trust_test

import (
	"fmt"
	"log"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

func ExampleKeyring_Verify() {
	now := time.Now()
	signer, err := trust.GenerateKey(document.EdDSA, "did:web:example.org#k1", "", now)
	if err != nil {
		log.Fatal(err)
	}
	keys := trust.Keyring{signer.Record()}

	for _, issuer := range []string{"did:web:example.org", "did:web:example.net"} {
		recall, err := document.Of("recall.json", map[string]string{"kind": "Recall", "issuer": issuer})
		if err != nil {
			log.Fatal(err)
		}
		signed, err := signer.Sign(recall, now)
		if err != nil {
			log.Fatal(err)
		}
		actor, _ := trust.Signatory(signed)
		fmt.Println(actor, keys.Verify(signed, actor))
	}
	// Output:
	// did:web:example.org ok
	// did:web:example.net wrong_actor
}

func ExampleDisclose() {
	now := time.Now()
	signer, err := trust.GenerateKey(document.ES256, "", "person:a", now)
	if err != nil {
		log.Fatal(err)
	}
	doc, err := document.Parse("order.json", []byte(`{"diet": "vegan", "address": "1 Mill Lane"}`))
	if err != nil {
		log.Fatal(err)
	}
	if doc, err = trust.Conceal(doc, "/diet", "/address"); err != nil {
		log.Fatal(err)
	}
	mine, err := signer.Sign(doc, now)
	if err != nil {
		log.Fatal(err)
	}

	forTheCook, err := trust.Disclose(mine, "/diet")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(trust.Keyring{signer.Record()}.Verify(forTheCook, "person:a"))
	fmt.Println(string(forTheCook.At("/diet/value")), forTheCook.At("/address/value") == nil)
	// Output:
	// ok
	// "vegan" true
}

func ExampleKeyring_CurrentCertifications() {
	january := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	authority, err := trust.GenerateKey(document.EdDSA, "did:web:example.org#k1", "", january)
	if err != nil {
		log.Fatal(err)
	}
	var docs []*document.Document
	for _, issued := range []time.Time{january, january.AddDate(0, 5, 0)} {
		doc, err := document.Of("cert.json", trust.Certification{
			Cookwala: document.CoreVersion, Kind: "Certification", ID: issued.Month().String(), Scheme: "vegan",
			Subject:   trust.CertificationSubject{Kind: "product", GTIN: "12345678"},
			Authority: trust.CertificationAuthority{ID: "did:web:example.org"},
			Status:    trust.StatusValid, IssuedAt: document.TimestampOf(issued),
		})
		if err != nil {
			log.Fatal(err)
		}
		if doc, err = authority.Sign(doc, issued); err != nil {
			log.Fatal(err)
		}
		docs = append(docs, doc)
	}

	keys := trust.Keyring{authority.Record()}
	for _, v := range keys.CurrentCertifications(docs, "", january.AddDate(1, 0, 0)) {
		fmt.Println(v.Certification.ID, v.Reason)
	}
	// Output:
	// January superseded
	// June ok
}
