package api

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

// A MissionProvider names one, and accepts its terms if it has their hash.
type MissionProvider struct {
	remote.Contact
	Terms string `json:"terms,omitzero" is:"hash"`
}

// HubCredentials are what others have said of a hub.
type HubCredentials struct {
	// Hub is the DID that a credential has to be about.
	Hub         string                   `json:"hub"`
	Credentials []*credential.Credential `json:"credentials"`
}

type newCredential struct {
	// Credential is an SD-JWT.
	Credential string `json:"credential" minLength:"1"`
}

func (s *Server) missionPartyRoutes() []route {
	const providers, credentials = missionsPath + "/providers", missionsPath + "/credentials"
	m, owner := s.Household.Missions, []access.Member{access.Owner}
	return []route{{
		method: "GET", path: providers, name: "listMissionProviders", summary: "List those that a Mission may ask, with their terms and reputations.",
		home: adults, gives: []holder.Provider{}, serve: readAtHome(func(*call) ([]holder.Provider, error) { return m.Providers() }),
	}, {
		method: "POST", path: providers, name: "addMissionProvider", summary: "Read a provider's terms (200), or accept them by their hash and add it (201).",
		home: owner, takes: MissionProvider{}, gives: holder.Provider{}, otherStatus: http.StatusCreated, serve: s.addMissionProvider,
	}, {
		method: "DELETE", path: providers + "/{name}", name: "removeMissionProvider", summary: "End all calls to a provider.",
		home: owner, status: http.StatusNoContent,
		serve: deleteAtHome(func(c *call, _ string) error { return m.RemoveProvider(c.Context(), c.PathValue("name")) }),
	}, {
		method: "GET", path: credentials, name: "listHubCredentials", summary: "Read the hub's DID, and what its credentials say.",
		home: adults, gives: HubCredentials{},
		serve: readAtHome(func(*call) (HubCredentials, error) {
			all, err := m.Credentials()
			return HubCredentials{m.Signer.Record().Owner(), all}, err
		}),
	}, {
		method: "POST", path: credentials, name: "addHubCredential", summary: "Keep a credential about the hub, in place of any of its type.",
		home: owner, takes: newCredential{}, gives: credential.Credential{},
		serve: inMarket(func(c *call, in newCredential) (*credential.Credential, error) {
			return m.AddCredential(c.Context(), in.Credential)
		}),
	}, {
		method: "DELETE", path: credentials + "/{type}", name: "removeHubCredential", summary: "Drop the credential of a type.",
		home: owner, status: http.StatusNoContent,
		serve: deleteAtHome(func(c *call, _ string) error { return m.RemoveCredential(c.Context(), c.PathValue("type")) }),
	}}
}

func (s *Server) addMissionProvider(w http.ResponseWriter, c *call) error {
	in, err := weekBody[MissionProvider](c)
	if err != nil {
		return err
	}
	var p *holder.Provider
	status := http.StatusCreated
	if in.Terms == "" {
		status = http.StatusOK
		p, err = s.Household.Missions.Meet(c.Context(), in.Contact)
	} else {
		p, err = s.Household.Missions.AddProvider(c.Context(), in.Contact, in.Terms)
	}
	if err != nil {
		return err
	}
	return reply(w, status, cookwalaJSON, p)
}
