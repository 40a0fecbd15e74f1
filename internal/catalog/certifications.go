package catalog

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/denial"
)

// A CertificationFilter passes those that match all of its fields that are not empty.
type CertificationFilter struct {
	// Subject is the subject's ref, and Authority the authority's id.
	Subject, SubjectHash, Scheme, Authority string
}

// AddCertification publishes one that a trusted authority has signed, in place of an earlier one with its id.
func (s *Service) AddCertification(ctx context.Context, doc *document.Document) error {
	v, err := s.vetter()
	if err != nil {
		return err
	}
	c, err := v.certification(doc)
	if err != nil {
		return refusal(denial.Invalid, err)
	}
	if err = s.addCertification(ctx, c); errors.As(err, new(*document.Problem)) {
		return refusal(denial.Conflict, err)
	}
	return err
}

func (s *Service) addCertification(ctx context.Context, c *certification) error {
	return s.store.Write(ctx, func(ctx context.Context) error {
		if data, err := s.store.Certification(ctx, c.ID); err != nil {
			return err
		} else if data != nil {
			doc, err := document.Parse("a stored certification", data)
			if err != nil {
				return err
			}
			published, err := readCertification(doc)
			if err != nil {
				return err
			}
			if err := c.mayReplace(published); err != nil || doc.Hash() == c.doc.Hash() {
				return err
			}
		}
		return s.store.PutCertification(ctx, c.ID, CertificationFilter{c.Subject.Ref, c.Subject.Hash, c.Scheme, c.Authority.ID}, c.doc.Bytes())
	})
}

// Certification returns one as it was signed.
func (s *Service) Certification(ctx context.Context, id string) (data []byte, err error) {
	if layout.IsCertificationID(id) {
		data, err = s.store.Certification(ctx, id)
	}
	if data == nil && err == nil {
		return nil, denial.Errorf(denial.NotFound, "this catalog has no such certification")
	}
	return data, err
}

// Certifications lists them by id, whether or not they are in force: readers judge that.
func (s *Service) Certifications(ctx context.Context, f CertificationFilter) ([]document.Raw, error) {
	if text := strings.Join([]string{f.Subject, f.SubjectHash, f.Scheme, f.Authority}, " "); !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, denial.Errorf(denial.Invalid, "a filter has to be text in UTF-8")
	}
	stored, err := s.store.Certifications(ctx, f)
	docs := make([]document.Raw, len(stored))
	for i, data := range stored {
		docs[i] = data
	}
	return docs, err
}
