package facet

import (
	"strings"

	"github.com/cookwala/cookwala/document"
)

// The values about money and deliveries.

// A Posture is set by the owner, and never guessed.
type Posture struct {
	Posture    string          `json:"posture,omitzero" enum:"tight,moderate,open"`
	PerMealCap *document.Money `json:"perMealCap,omitzero"`
}

func (v *Posture) check() *Flaw { return checkCap("perMealCap", v.PerMealCap) }

// A Budget is for all the food of a period.
type Budget struct {
	Cap    document.Money `json:"cap"`
	Period string         `json:"period" enum:"day,week,month"`
}

func (v *Budget) check() *Flaw { return checkCap("cap", &v.Cap) }

// Payment is a house rule. Only a mandate lets an agent spend.
type Payment struct {
	PerOrderCap document.Money `json:"perOrderCap"`
}

func (v *Payment) check() *Flaw { return checkCap("perOrderCap", &v.PerOrderCap) }

func checkCap(member string, m *document.Money) *Flaw {
	if m != nil && strings.HasPrefix(m.Amount, "-") {
		return flaw(document.Pointer(member, "amount"), "a cap cannot be below zero")
	}
	return nil
}

// A Point is as much as a courier needs to know of the way in.
type Point string

// Values lists the points.
func (Point) Values() []Point {
	return []Point{"front_door", "back_door", "lobby", "gate", "reception", "locker"}
}

// A Door is where to hand things over.
type Door struct {
	Point Point `json:"point"`
}

// Receiving says when and where a delivery is welcome.
type Receiving struct {
	Window        *Period `json:"window,omitzero"`
	Point         Point   `json:"point,omitzero"`
	RobotReceives bool    `json:"robotReceives,omitzero"`
}

// Packaging is what a home would like of a shop.
type Packaging struct {
	Prefer []string `json:"prefer" maxItems:"10" enum:"reusable_box,glass_jar,insulated,paper,no_plastic,no_bags"`
}
