package access

import (
	"fmt"
	"slices"
)

// A Member is a token's role in the household, as the standard names them. The
// zero value is none, and opens no household data.
type Member string

// The household roles.
const (
	Owner    Member = "owner"
	Adult    Member = "adult_member"
	Guardian Member = "guardian"
	Worker   Member = "worker"
	Guest    Member = "guest"
	Child    Member = "child"
)

// Members lists the household roles.
func Members() []Member { return []Member{Owner, Adult, Guardian, Worker, Guest, Child} }

// Values is [Members], for schemas.
func (Member) Values() []Member { return Members() }

// Authority ranks a member against others where the household has not: the
// higher decides. A token with no household role counts as an adult's.
func (m Member) Authority() int {
	switch m {
	case Owner:
		return 4
	case Adult, Guardian, "":
		return 3
	case Worker:
		return 2
	case Guest:
		return 1
	}
	return 0
}

// UsualRole is the role that a member's token has unless another is asked for.
func (m Member) UsualRole() Role {
	if m == Owner {
		return Operator
	}
	return Cook
}

// ActsAs is the role that a caller counts as unless children are provided for. A
// child's is a viewer's, so that a route or page added later is closed to them.
func (c Caller) ActsAs() Role {
	if c.Member == Child {
		return Viewer
	}
	return c.Role
}

// memberFor returns the household role of a token that is asked for with these.
// An operator can make any token, so it would be pretence to call one less than the owner.
func memberFor(role Role, asked Member) (Member, error) {
	switch {
	case asked != "" && !slices.Contains(Members(), asked):
		return "", fmt.Errorf("%.20q is not a household role; those are %v", asked, Members())
	case role == Operator && asked != "" && asked != Owner:
		return "", fmt.Errorf("an operator's token is always the owner's; for the household role %s, choose the role cook or viewer", asked)
	case role == Operator:
		return Owner, nil
	case asked != "" && (role == Agent || role == Device):
		return "", fmt.Errorf("only a person has a household role; leave it out for the role %s", role)
	case asked == Owner:
		return "", fmt.Errorf("the owner's token is always an operator's; for the role %s, choose another household role", role)
	}
	return asked, nil
}
