// Package device describes kitchen hardware: what it can do, the limits that it
// enforces whatever it is told, and the interface through which it is driven.
package device

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// Capabilities is a device's manifest. Everything in it is the maker's claim.
type Capabilities struct {
	Cookwala           string              `json:"cookwala" is:"version"`
	Actor              document.Actor      `json:"actor"`
	Firmware           string              `json:"firmware,omitzero"`
	Roles              []string            `json:"roles" minItems:"1" enum:"executor,appliance,sensor,inventory,orderer,notifier,safety_monitor,planner,hub,display,voice"`
	Location           Location            `json:"location,omitzero"`
	Capabilities       Abilities           `json:"capabilities"`
	Safety             Safety              `json:"safety"`
	Interfaces         Interfaces          `json:"interfaces"`
	Signature          *document.Signature `json:"signature,omitzero"`
	Meta               document.Meta       `json:"meta,omitzero"`
	CurrentLimitations []Degradation       `json:"currentLimitations,omitzero"`
	Extensions         document.Extensions `json:",embed"`
}

// DecodeCapabilities reads a manifest, or a fragment of one: members may be
// missing, and only their JSON types are checked.
func DecodeCapabilities(doc *document.Document) (*Capabilities, error) {
	c := new(Capabilities)
	if err := doc.Decode(c); err != nil {
		return nil, err
	}
	return c, nil
}

// Location is where a device stands.
type Location struct {
	KitchenID  string              `json:"kitchenId,omitzero"`
	Zone       string              `json:"zone,omitzero"`
	Mobile     bool                `json:"mobile,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Abilities is what a device can do and what it has to do it with. A nil list
// was not declared; an empty one declares that there are none.
type Abilities struct {
	Ops          []Op                `json:"ops,omitzero"`
	Heat         []HeatSource        `json:"heat,omitzero"`
	Vessels      []Vessel            `json:"vessels,omitzero"`
	Sensors      []Sensor            `json:"sensors,omitzero"`
	Dispensers   []Dispenser         `json:"dispensers,omitzero"`
	Manipulation *Manipulation       `json:"manipulation,omitzero"`
	Inventory    *Inventory          `json:"inventory,omitzero"`
	Notify       *Notify             `json:"notify,omitzero"`
	Languages    []string            `json:"languages,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// An Op is an operation that a device can perform.
type Op struct {
	Op string `json:"op" is:"vocabId" not:"cw.op.legacy_step"`
	// Params gives what each parameter may be: a list of values, or an object
	// with min and max.
	Params            recipe.Params       `json:"params,omitzero"`
	MaxMassG          *float64            `json:"maxMassG,omitzero"`
	IngredientClasses []string            `json:"ingredientClasses,omitzero"`
	Reliability       *float64            `json:"reliability,omitzero" minimum:"0" maximum:"1"`
	NeedsHumanFor     []string            `json:"needsHumanFor,omitzero"`
	Skill             string              `json:"skill,omitzero"`
	Extensions        document.Extensions `json:",embed"`
}

// A HeatSource is a hob zone, an oven or the like.
type HeatSource struct {
	ID                 string              `json:"id"`
	Class              string              `json:"class" is:"vocabId"`
	MaxTempC           *float64            `json:"maxTempC,omitzero"`
	PowerW             *float64            `json:"powerW,omitzero"`
	Modes              []string            `json:"modes,omitzero"`
	ClosedLoopTemp     bool                `json:"closedLoopTemp,omitzero"`
	RemoteStartAllowed *bool               `json:"remoteStartAllowed,omitzero"`
	Extensions         document.Extensions `json:",embed"`
}

// A Vessel is a kind of pot, pan or tray that a device has.
type Vessel struct {
	Class      string              `json:"class,omitzero"`
	CapacityMl *float64            `json:"capacityMl,omitzero"`
	DiameterMm *float64            `json:"diameterMm,omitzero"`
	Material   string              `json:"material,omitzero"`
	Count      *int                `json:"count,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Sensor is an instrument that a device has.
type Sensor struct {
	Sensor string `json:"sensor" is:"vocabId"`
	// Accuracy is the largest error either way, in Unit.
	Accuracy    *float64            `json:"accuracy,omitzero"`
	Unit        recipe.Unit         `json:"unit,omitzero"`
	RateHz      *float64            `json:"rateHz,omitzero"`
	VisionCues  []string            `json:"visionCues,omitzero"`
	State       SensorState         `json:"state,omitzero"`
	Calibration Calibration         `json:"calibration,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// SensorState is a sensor's health as the device sees it. Unset is SensorOK.
type SensorState string

// The states of a sensor.
const (
	SensorOK       SensorState = "ok"
	SensorDegraded SensorState = "degraded"
	SensorFault    SensorState = "fault"
	SensorUnknown  SensorState = "unknown"
)

// Values lists the states of a sensor.
func (SensorState) Values() []SensorState {
	return []SensorState{SensorOK, SensorDegraded, SensorFault, SensorUnknown}
}

// Calibration records when a sensor was last checked, and how long that holds.
type Calibration struct {
	LastAt document.Timestamp `json:"lastAt,omitzero"`
	// ValidUntil is a pointer because an empty date is unreadable, not absent.
	ValidUntil  *document.Timestamp `json:"validUntil,omitzero"`
	By          string              `json:"by,omitzero" maxLength:"200"`
	Method      string              `json:"method,omitzero" maxLength:"200"`
	Certificate string              `json:"certificate,omitzero" maxLength:"300"`
	Extensions  document.Extensions `json:",embed"`
}

// A Dispenser doses one ingredient.
type Dispenser struct {
	Slot       string              `json:"slot,omitzero"`
	Kind       string              `json:"kind,omitzero" enum:"solid,liquid,spice,oil,water"`
	CapacityG  *float64            `json:"capacityG,omitzero"`
	AccuracyG  *float64            `json:"accuracyG,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Manipulation describes a robot's arms.
type Manipulation struct {
	Arms        *int                `json:"arms,omitzero"`
	PayloadKg   *float64            `json:"payloadKg,omitzero"`
	ReachMm     *float64            `json:"reachMm,omitzero"`
	ToolChanger bool                `json:"toolChanger,omitzero"`
	CanOpen     []string            `json:"canOpen,omitzero" enum:"fridge,oven,drawer,cupboard,jar,can,packet"`
	Extensions  document.Extensions `json:",embed"`
}

// Inventory is what a device knows of the food in store, and how.
type Inventory struct {
	Tracks     []string            `json:"tracks,omitzero" enum:"presence,quantity,expiry,temperature,door_state"`
	Method     []string            `json:"method,omitzero" enum:"camera,weight,rfid,barcode,receipt,manual"`
	Extensions document.Extensions `json:",embed"`
}

// Notify is how a device gets a person's attention.
type Notify struct {
	Channels   []string            `json:"channels,omitzero" enum:"screen,speaker,push,sms,email,matter,webhook,light,haptic"`
	Extensions document.Extensions `json:",embed"`
}

// Safety is what a maker claims about a device's safeguards.
type Safety struct {
	Certifications    []Certification `json:"certifications"`
	PresenceDetection bool            `json:"presenceDetection"`
	EmergencyStop     string          `json:"emergencyStop" enum:"physical,remote,both,none"`
	// UnattendedOps, unless nil, are the only operations to run with nobody there.
	UnattendedOps        []string            `json:"unattendedOps,omitzero"`
	PolicyPacks          []string            `json:"policyPacks,omitzero"`
	MinVerificationLevel MinLevels           `json:"minVerificationLevel,omitzero"`
	Extensions           document.Extensions `json:",embed"`
}

// A Certification is a product standard that a device is said to meet.
type Certification struct {
	Standard     string              `json:"standard"`
	Body         string              `json:"body,omitzero"`
	Certificate  string              `json:"certificate,omitzero"`
	SelfDeclared bool                `json:"selfDeclared,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// MinLevels is how well a recipe must be verified before a device cooks it,
// with a person there and without.
type MinLevels struct {
	PresenceRequired recipe.Level        `json:"presence_required,omitzero" enum:"V1,V2,V3"`
	Unattended       recipe.Level        `json:"unattended,omitzero" enum:"V2,V3"`
	Extensions       document.Extensions `json:",embed"`
}

// A Degradation is something that a device cannot do properly at present.
type Degradation struct {
	ID            string             `json:"id"`
	Area          string             `json:"area" enum:"vision,low_light,glare,depth_sensing,touch_force,gripper,arm_reach,mobility,temperature_sensing,smell_sensing,audio,speech,compute,network,battery,calibration,tool_missing,appliance_fault,space_constraint,human_unavailable,custom"`
	Subject       string             `json:"subject,omitzero"`
	Severity      Impairment         `json:"severity"`
	Detail        string             `json:"detail,omitzero"`
	Measured      recipe.Params      `json:"measured,omitzero"`
	Since         document.Timestamp `json:"since,omitzero"`
	ExpectedUntil document.Timestamp `json:"expectedUntil,omitzero"`
	// Affects holds the ids of operations, sensors and vision cues.
	Affects    []string            `json:"affects,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Impairment grades a Degradation.
type Impairment string

// The grades of degradation.
const (
	Minor    Impairment = "minor"
	Moderate Impairment = "moderate"
	Severe   Impairment = "severe"
	Blocking Impairment = "blocking"
)

// Values lists the grades, mildest first.
func (Impairment) Values() []Impairment { return []Impairment{Minor, Moderate, Severe, Blocking} }
