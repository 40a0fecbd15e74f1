package conformance

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/trust"
)

// A Kind is a kind of document. Where documents have a kind member, it is that
// member's value in lower case with hyphens.
type Kind string

// The kinds of document.
const (
	KindRecipe         Kind = "recipe"
	KindCapabilities   Kind = "capabilities"
	KindLimits         Kind = "safety-limits"
	KindRequest        Kind = "execute-request"
	KindStopRequest    Kind = "stop-request"
	KindStatus         Kind = "execution-status"
	KindLog            Kind = "execution-log"
	KindRecall         Kind = "recall"
	KindIncidentReport Kind = "incident-report"
	KindMandate        Kind = "agent-mandate"
	KindReport         Kind = "conformance-report"
	KindCertification  Kind = "certification"
	KindKeyRecord      Kind = "key-record"
	KindOffer          Kind = "offer"
	KindClaim          Kind = "claim"
	KindHandover       Kind = "handover"
	KindDistribution   Kind = "distribution"
	KindRulePack       Kind = "rule-pack"
	KindManifest       Kind = "manifest"
	KindImpact         Kind = "impact-summary"
	KindRegistryEntry  Kind = "registry-entry"
	KindDirectoryEntry Kind = "directory-entry"
	KindKitchen        Kind = "kitchen"
	KindRun            Kind = "production-run"
	KindLease          Kind = "station-lease"
	KindDemand         Kind = "demand-signal"
	KindSupply         Kind = "supply-signal"
	KindProvider       Kind = "provider"
	KindMarketOffer    Kind = "market-offer"
	KindOfferFeed      Kind = "offer-feed"
	KindQuoteRequest   Kind = "quote-request"
	KindQuote          Kind = "quote"
	KindOrder          Kind = "order-intent"
	KindHousehold      Kind = "household-context"
	KindDiscovery      Kind = "discovery"
	KindCatalog        Kind = "catalog-manifest"
	KindIndexEntry     Kind = "index-entry"
	KindChanges        Kind = "changes"
	KindConstraint     Kind = "derived-constraint"
	KindMission        Kind = "mission"
	KindMissionEvent   Kind = "mission-event"
)

// definitions has a line for each kind. After adding one, run go generate.
var definitions = []*definition{
	define(KindRecipe, "dish yield ingredients process verification", checkRecipe).screenedBy(screenRecipe),
	define(KindCapabilities, "actor capabilities interfaces", checkCapabilities),
	define(KindLimits, "limits disclaimer", checkLimits),
	define(KindRequest, "recipeHash requestedBy idempotencyKey", noRules[execution.Request]),
	define(KindStopRequest, "execution requestedBy", noRules[execution.StopRequest]),
	define(KindStatus, "request seq", checkStatus),
	define(KindLog, "recipeHash steps privacy", checkLog),
	define(KindRecall, "issuer targets", noRules[execution.Recall]),
	define(KindIncidentReport, "category severity", checkIncidentReport),
	define(KindMandate, "principal agent scopes", noRules[trust.AgentMandate]),
	define(KindReport, "claim suites vectorsHash", checkClaim),
	define(KindCertification, "scheme subject authority", noRules[trust.Certification]),
	define(KindKeyRecord, "kid alg publicKey", noRules[trust.KeyRecord]),
	define(KindOffer, "donor items window", checkOffer),
	define(KindClaim, "claimant pickupBy", checkOfferClaim),
	define(KindHandover, "readings lines outcome", checkHandover),
	define(KindDistribution, "meals site people", checkDistribution),
	define(KindRulePack, "rules jurisdiction extends", checkRulePack),
	define(KindManifest, "levels contact dataProtection", noRules[humanitarian.Manifest]),
	define(KindImpact, "period measures", noRules[humanitarian.ImpactSummary]),
	define(KindRegistryEntry, "url sha256", checkRegistryEntry),
	define(KindDirectoryEntry, "roles country", noRules[listing.DirectoryEntry]),
	define(KindKitchen, "stations capacityMealsPerHour", checkKitchen),
	define(KindRun, "kitchen serveWindow", checkRun),
	define(KindLease, "station holder", checkLease),
	define(KindDemand, "ingredientClass contributingSources delayDays", checkDemand),
	define(KindSupply, "ingredientClass availability openToAll", checkSupply),
	define(KindOfferFeed, "offers updatedAt provider", checkFeed).screenedBy(screenMarket),
	define(KindQuote, "requestId total provider", checkQuote).screenedBy(screenMarket),
	define(KindMarketOffer, "provider title pricing", checkMarketOffer).screenedBy(screenMarket),
	define(KindProvider, "roles area standards credentials", checkProvider).screenedBy(screenMarket),
	define(KindQuoteRequest, "need cookwala", checkQuoteRequest).screenedBy(screenMarket),
	define(KindOrder, "kitchenId approval", noRules[market.OrderIntent]),
	define(KindHousehold, "facets consents retention", checkHousehold),
	define(KindDiscovery, "versions endpoints", noRules[layout.Discovery]),
	define(KindCatalog, "shards counts", checkCatalogManifest),
	define(KindIndexEntry, "title level", noRules[layout.IndexEntry]),
	define(KindChanges, "upserted removed", noRules[layout.Changes]),
	define(KindConstraint, "recipientRole derivedFrom", checkConstraint),
	define(KindMission, "header intent decisionRights", checkMission),
	define(KindMissionEvent, "mission prev payloadDigest", checkMissionEvent),
}

// A definition says how to recognise and check one kind of document.
type definition struct {
	kind   Kind
	goType reflect.Type
	// marks are members of which any two give the kind away.
	marks     []string
	validator func() *schema.Validator
	// screen, if set, runs before the schema and says whether to go on.
	screen func(*checker) bool
	rules  func(*checker)
}

func define[T any](kind Kind, marks string, rules func(*checker, *T)) *definition {
	return &definition{
		kind:      kind,
		goType:    reflect.TypeFor[T](),
		marks:     strings.Fields(marks),
		validator: compileLazily(func() ([]byte, error) { return schema.Source(string(kind)) }),
		rules: func(c *checker) {
			if v := new(T); c.decode(v) {
				rules(c, v)
			}
		},
	}
}

func (d *definition) screenedBy(screen func(*checker) bool) *definition {
	d.screen = screen
	return d
}

func noRules[T any](*checker, *T) {}

// compileLazily spares a command the cost of the schemas that it does not use.
func compileLazily(source func() ([]byte, error)) func() *schema.Validator {
	return sync.OnceValue(func() *schema.Validator {
		data, err := source()
		if err != nil {
			panic(err) // the schemas are built in, and tests compile each one
		}
		v, err := schema.Compile(data)
		if err != nil {
			panic(err)
		}
		return v
	})
}

// Kinds lists the kinds of document that can be validated.
func Kinds() []Kind {
	kinds := make([]Kind, len(definitions))
	for i, def := range definitions {
		kinds[i] = def.kind
	}
	return kinds
}

// ParseKind returns the kind with the given name, in which case and hyphens do
// not matter: "ExecutionLog" is [KindLog].
func ParseKind(name string) (Kind, error) {
	var names []string
	for _, def := range definitions {
		if strings.EqualFold(withoutHyphens(name), withoutHyphens(string(def.kind))) {
			return def.kind, nil
		}
		names = append(names, string(def.kind))
	}
	if near, ok := document.Nearest(name, names); ok {
		return "", fmt.Errorf("unknown kind of document %.80q (did you mean %q?)", name, near)
	}
	return "", fmt.Errorf("unknown kind of document %.80q (the kinds are %s)", name, strings.Join(names, ", "))
}

func withoutHyphens(s string) string { return strings.ReplaceAll(s, "-", "") }

// GoType returns the type that defines documents of kind k, or nil.
func (k Kind) GoType() reflect.Type {
	if def := k.definition(); def != nil {
		return def.goType
	}
	return nil
}

func (k Kind) definition() *definition {
	if i := slices.IndexFunc(definitions, func(def *definition) bool { return def.kind == k }); i >= 0 {
		return definitions[i]
	}
	return nil
}

// RecipeSuffix ends the name of a file that holds a recipe.
const RecipeSuffix = ".cookwala.json"

// detect returns the kind of a document, or "". It takes small hints, because
// the documents that most need validating are those with parts missing.
func detect(fileName string, tree any) Kind {
	members, _ := tree.(map[string]any)
	if isRegistryEntry(members) {
		return KindRegistryEntry
	}
	if kind, err := ParseKind(declaredKind(tree)); err == nil {
		return kind
	}
	for _, def := range definitions {
		found := 0
		for _, mark := range def.marks {
			if _, ok := members[mark]; ok {
				found++
			}
		}
		if found >= 2 {
			return def.kind
		}
	}
	if url, _ := members["$schema"].(string); strings.HasSuffix(url, "/recipe"+schema.Suffix) || strings.HasSuffix(fileName, RecipeSuffix) {
		return KindRecipe
	}
	return ""
}

func declaredKind(tree any) string {
	members, _ := tree.(map[string]any)
	kind, _ := members["kind"].(string)
	marketKind, _ := members["$kind"].(string)
	if marketKind == "Offer" { // which is not one of surplus food
		marketKind = string(KindMarketOffer)
	}
	return cmp.Or(kind, marketKind)
}

// refuseKind reports a document for which there is no definition.
func (c *checker) refuseKind(asked Kind) {
	_, isObject := c.tree.(map[string]any)
	switch name := cmp.Or(string(asked), declaredKind(c.tree)); {
	case name != "":
		c.errorf(nil, "this version cannot check documents of the kind %.80q", name)
	case isObject:
		c.errorf(nil, "this is not a kind of document that this version can check")
	default:
		c.errorf(nil, "this is not a document, which is one JSON object")
	}
}
