package api

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/trust"
)

func (s *Server) ledgerRoutes() []route {
	return []route{{
		method: "GET", path: "/v1/executions/{id}/ledger", name: "getLedger", summary: "Read an execution's signed events, for cookwala ledger verify.",
		who: readers, gives: ledger.Bundle{}, serve: s.ledger,
	}, {
		method: "DELETE", path: "/v1/executions/{id}/ledger/payloads", name: "erasePayloads", summary: "Erase what a hash-only ledger kept apart. It still verifies.",
		who: operators, status: http.StatusNoContent, serve: s.erasePayloads,
	}, {
		method: "GET", path: "/v1/keys", name: "listKeys", summary: "Read the public key that signs this hub's logs and ledgers.",
		gives: keyList{}, serve: s.keys,
	}}
}

func (s *Server) ledger(w http.ResponseWriter, c *call) error {
	bundle, err := s.Hub.Ledger(c.Context(), c.PathValue("id"))
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, bundle)
}

func (s *Server) erasePayloads(w http.ResponseWriter, c *call) error {
	if err := s.Hub.ErasePayloads(c.Context(), c.PathValue("id")); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

type keyList struct {
	Keys []trust.KeyRecord `json:"keys"`
}

func (s *Server) keys(w http.ResponseWriter, _ *call) error {
	return reply(w, http.StatusOK, cookwalaJSON, keyList{[]trust.KeyRecord{s.Hub.Sequencer.Signer.Record()}})
}
