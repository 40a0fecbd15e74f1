package access

import (
	"errors"
	"fmt"
)

// An Identity is what a caller is told of itself.
type Identity struct {
	Role   Role   `json:"role"`
	Member Member `json:"householdRole,omitzero"`
	Actor  string `json:"actor,omitzero"`
	// Open says that the hub asks for no token, and none was recognised.
	Open bool `json:"open,omitzero"`
}

// Identity leaves out the id, which is the hub's own name for a token.
func (c Caller) Identity() Identity {
	return Identity{Role: c.Role, Member: c.Member, Actor: c.Actor, Open: c == Local}
}

// FitForModel says why a model must not call as this, to read or to act. With a
// person's token it would be told what only the household may know, and to an
// open hub it would be the very person who is to confirm what it does.
func (i Identity) FitForModel(toAct bool) error {
	const remedy = "make one with: cookwala token create --role agent --actor agent:NAME"
	switch {
	case i.Open && toAct:
		return errors.New("acting under a mandate needs an agent's token; " + remedy)
	case !i.Open && i.Role != Agent:
		return fmt.Errorf("a model needs an agent's token, and this one has the role %s; %s", i.Role, remedy)
	}
	return nil
}
