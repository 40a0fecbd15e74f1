package app

import (
	"context"
	"errors"

	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/inbox"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// openMissions comes after all that a Mission uses, since those under way go on at once.
func (h *Hub) openMissions(ctx context.Context, parties wire.Client, config *hub.Config) (err error) {
	h.Missions, err = holder.Open(ctx, holder.Config{
		Signer: config.Sequencer.Signer, Store: h.Store, Vault: h.Vault, Home: missionHome{h}, Kitchen: &missionKitchen{hub: h},
		Keys: config.Keys, Client: parties, Now: config.Now, Log: config.Log, Playbooks: h.remedies,
		WashedUp: func(ctx context.Context) error { return h.Washed(ctx, "") },
	})
	return err
}

// A MissionExport lists the Missions. Each has a bundle of its own, with its whole log.
type MissionExport struct {
	List        []holder.Summary         `json:"list"`
	Providers   []holder.Provider        `json:"providers"`
	Credentials []*credential.Credential `json:"credentials"`
	Portions    *holder.Portions         `json:"portions"`
	Requests    []inbox.MissionRequest   `json:"requests"`
}

func (h *Hub) exportMissions(ctx context.Context) (MissionExport, error) {
	list, errList := h.Missions.List()
	providers, errProviders := h.Missions.Providers()
	credentials, errCredentials := h.Missions.Credentials()
	portions, errPortions := h.Missions.Portions()
	requests, errRequests := h.Inbox.List(ctx)
	return MissionExport{list, providers, credentials, portions, requests}, errors.Join(errList, errProviders, errCredentials, errPortions, errRequests)
}
