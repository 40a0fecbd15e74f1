package api

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/catalog/vocab"
)

type vocabulary = vocab.Vocabulary

func (*Server) operations(w http.ResponseWriter, _ *call) error {
	return reply(w, http.StatusOK, cookwalaJSON, vocab.Operations())
}
