package mirror

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/trust"
)

func isCertification(path string) bool { return strings.HasPrefix(path, layout.CertificationsPath+"/") }

// addCertifications relays the origin's list whole or keeps the last. One is signed
// by its authority, whose key a reader has and a mirror need not; so, as with
// recalls, it refuses only what it can tell is false.
func (m *Mirror) addCertifications(ctx context.Context, v *version) error {
	list, err := m.ask(ctx, layout.AllCertificationsPath)
	if err != nil || list == nil || layout.HashBytes(list) == v.Files[layout.AllCertificationsPath] {
		return err
	}
	var items []document.Raw
	if json.Unmarshal(list, &items) != nil {
		return fmt.Errorf("%s: the list of certifications is not a JSON array", m.origin)
	}
	files := map[string]string{}
	for _, item := range items {
		path, key, err := m.certification(ctx, item)
		if err != nil {
			return fmt.Errorf("%s: %w", m.origin, err)
		}
		files[path] = key
	}
	key := layout.HashBytes(list)
	if err := m.objects.Put(ctx, follow.Item{Hash: key, Bytes: list}); err != nil {
		return err
	}
	files[layout.AllCertificationsPath] = key
	maps.DeleteFunc(v.Files, func(path, _ string) bool { return isCertification(path) })
	maps.Copy(v.Files, files)
	return nil
}

// certification checks an item of the list, and keeps the file that it has to itself.
func (m *Mirror) certification(ctx context.Context, item document.Raw) (path, key string, err error) {
	var c trust.Certification
	doc, err := document.Parse("a certification", item)
	if err != nil {
		return "", "", err
	}
	if err := cmp.Or(conformance.ValidateAs(conformance.KindCertification, doc).Err(), doc.Decode(&c)); err != nil {
		return "", "", err
	}
	if reason := m.reader.Keys.Verify(doc, ""); reason == trust.BadSignature || reason == trust.HashMismatch {
		return "", "", fmt.Errorf("the certification %.80q has been edited (%s)", c.ID, reason)
	} else if !layout.IsCertificationID(c.ID) {
		return "", "", fmt.Errorf("the id of the certification %.80q cannot name a file", c.ID)
	}
	path, key = layout.CertificationPath(c.ID), layout.HashBytes(doc.Canonical())+".certification"
	if has, err := m.objects.Has(ctx, key); err != nil || has {
		return path, key, err
	}
	data, err := m.ask(ctx, layout.CertificationPath(url.PathEscape(c.ID)))
	if err != nil {
		return "", "", err
	}
	if own, err := document.Parse(c.ID, data); err != nil || !bytes.Equal(own.Canonical(), doc.Canonical()) {
		data = item // the one that has been checked
	}
	return path, key, m.objects.Put(ctx, follow.Item{Hash: key, Bytes: data})
}
