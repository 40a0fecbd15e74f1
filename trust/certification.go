package trust

import "github.com/cookwala/cookwala/document"

// A Certification is an authority's signed word that a subject meets a scheme.
type Certification struct {
	Cookwala         string                  `json:"cookwala" is:"version"`
	Kind             string                  `json:"kind" const:"Certification"`
	ID               string                  `json:"id" maxLength:"200"`
	Scheme           string                  `json:"scheme" is:"scheme"`
	Standard         string                  `json:"standard,omitzero" maxLength:"200"`
	Subject          CertificationSubject    `json:"subject"`
	Authority        CertificationAuthority  `json:"authority"`
	Status           CertificationStatus     `json:"status"`
	IssuedAt         document.Timestamp      `json:"issuedAt"`
	ValidFrom        document.Timestamp      `json:"validFrom,omitzero"`
	ValidUntil       document.Timestamp      `json:"validUntil,omitzero"`
	RevokedAt        document.Timestamp      `json:"revokedAt,omitzero"`
	RevocationReason string                  `json:"revocationReason,omitzero" maxLength:"300"`
	Supersedes       string                  `json:"supersedes,omitzero" maxLength:"200"`
	CertificateID    string                  `json:"certificateId,omitzero" maxLength:"120"`
	Scope            string                  `json:"scope,omitzero" maxLength:"4000"`
	Conditions       string                  `json:"conditions,omitzero" maxLength:"4000"`
	Evidence         []CertificationEvidence `json:"evidence,omitzero"`
	Hash             string                  `json:"hash" is:"hash"`
	Signature        document.Signature      `json:"signature"`
	Extensions       document.Extensions     `json:",embed"`
}

// A CertificationStatus says whether an authority stands by a certification.
type CertificationStatus string

// The statuses of a certification.
const (
	StatusValid     CertificationStatus = "valid"
	StatusSuspended CertificationStatus = "suspended"
	StatusRevoked   CertificationStatus = "revoked"
)

// Values lists the statuses.
func (CertificationStatus) Values() []CertificationStatus {
	return []CertificationStatus{StatusValid, StatusSuspended, StatusRevoked}
}

// A CertificationSubject is what is certified. A recipe or a meal is named by
// its hash, so its next revision is not certified.
type CertificationSubject struct {
	Kind       string              `json:"kind" enum:"ingredient,lot,product,recipe,meal,kitchen"`
	Ref        string              `json:"ref,omitzero" maxLength:"300"`
	Hash       string              `json:"hash,omitzero" is:"hash" requiredIf:"kind=recipe,kind=meal"`
	Revision   int                 `json:"revision,omitzero" minimum:"1"`
	GTIN       string              `json:"gtin,omitzero" is:"gtin"`
	Lot        string              `json:"lot,omitzero" maxLength:"120"`
	Name       document.LangMap    `json:"name,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A CertificationAuthority is the body that certifies.
type CertificationAuthority struct {
	ID            string              `json:"id" maxLength:"300"`
	Name          string              `json:"name,omitzero" maxLength:"200"`
	Accreditation string              `json:"accreditation,omitzero" maxLength:"300"`
	Extensions    document.Extensions `json:",embed"`
}

// CertificationEvidence points a person to a record kept elsewhere. It proves
// nothing and is never fetched.
type CertificationEvidence struct {
	Kind       string              `json:"kind" enum:"certificate_url,verifiable_credential,transparency_log,chain_anchor,registry_entry,document"`
	URL        string              `json:"url,omitzero" format:"uri"`
	Hash       string              `json:"hash,omitzero" is:"hash"`
	LogID      string              `json:"logId,omitzero" maxLength:"200"`
	EntryID    string              `json:"entryId,omitzero" maxLength:"200"`
	Chain      string              `json:"chain,omitzero" maxLength:"60"`
	TxID       string              `json:"txId,omitzero" maxLength:"200"`
	Note       string              `json:"note,omitzero" maxLength:"4000"`
	Extensions document.Extensions `json:",embed"`
}
