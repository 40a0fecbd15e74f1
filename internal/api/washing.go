package api

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/hub"
)

type soilList struct {
	Devices []hub.Soil `json:"devices"`
}

func (s *Server) washingRoutes() []route {
	return []route{{
		method: "GET", path: "/v1/soil", name: "getSoil", summary: "Read what each device's vessels and tools have touched since they were washed.",
		who: people, children: true, gives: soilList{}, serve: s.soil,
	}, {
		method: "DELETE", path: "/v1/soil", name: "washedAll", summary: "Say that the vessels and tools of every device that is not cooking have been washed.",
		who: people, gives: soilList{}, serve: s.washed,
	}, {
		method: "DELETE", path: "/v1/soil/{id}", name: "washed", summary: "Say that one device's vessels and tools have been washed.",
		who: people, gives: soilList{}, serve: s.washed,
	}}
}

func (s *Server) soil(w http.ResponseWriter, _ *call) error {
	return reply(w, http.StatusOK, cookwalaJSON, soilList{s.Hub.Soil()})
}

func (s *Server) washed(w http.ResponseWriter, c *call) error {
	if err := s.Hub.Washed(c.Context(), c.PathValue("id")); err != nil {
		return err
	}
	return s.soil(w, c)
}
