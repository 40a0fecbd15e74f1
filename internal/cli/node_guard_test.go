package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	anyoneAtANode    = "stranger guesser member operator"
	everyNodesRoutes = "getIndex getOpenAPI getHealth listKeys "
	shopsRoutes      = "discoverProvider getProvider getOfferFeed getQuote placeOrder getOrder cancelOrder listProviders searchOffers referQuoteRequest "
	providersRoutes  = "getAdvert callProvider "
)

// mayCallANode is written out apart from the routes, so that a change to either is
// noticed. A member has the token of a registry's namespace, or the credential of an
// exchange's source. What anyone may send is judged by its signature, if at all.
var mayCallANode = map[string]map[string]string{
	"catalog": {
		anyoneAtANode: everyNodesRoutes + `getRoot getDiscovery getManifest getPage getRecipe getRevision getChanges getDump listRecalls listCertifications
			getCertification getSchema getVocabulary searchCatalog addRecall reportIncident witness witnessAtRoot`,
		"operator": "getMetrics publishRecipes withdrawRecipe addCertification getEvidence listPatches publishPatch withdrawPatch listIncidents clearIncidents",
	},
	"mirror": {
		anyoneAtANode: everyNodesRoutes + `getRoot getDiscovery getManifest getIndexPage getRecipe getRevision getChanges getDump listRecalls
			listCertifications getCertification listTombstones`,
		"operator": "getMetrics",
	},
	"registry": {
		anyoneAtANode: everyNodesRoutes + `getRoot getDiscovery getRegistry searchEntries getEntry validateEntry listRecalls getDirectory validateDirectoryEntry
			askChallenge listReports getReport certifyReport`,
		"member":          "publishEntry declareReport",
		"challenged":      "redeemChallenge", // with its secret, as each member has been
		"member operator": "setStatus publishDirectoryEntry revokeTokens",
		"operator":        "getMetrics bindKey verifyReport",
	},
	"exchange": {
		anyoneAtANode: everyNodesRoutes + "getRoot discoverExchange listDemand listSupply publishSupply getReserve listSupplierKeys",
		"member":      "contribute withdrawContributions",
		"operator":    "getMetrics listSources enrolSource enrolSupplier revokeMember",
	},
	"shop":     {anyoneAtANode: everyNodesRoutes + shopsRoutes + "getRoot", "operator": "getMetrics"},
	"provider": {anyoneAtANode: everyNodesRoutes + providersRoutes + "getRoot", "operator": "getMetrics"},
	"grocer":   {anyoneAtANode: everyNodesRoutes + shopsRoutes + providersRoutes + "getRoot", "operator": "getMetrics"},
}

// member returns a new token or credential at the kinds of node that give them.
func (n *network) member(kind string) string {
	switch kind {
	case "registry":
		n.run("registry bind example.kitchen own.pub.json --token " + nodeOperator + " --registry " + n.url(kind))
		return n.run("registry prove example.kitchen --method signature --key own.key --data publisher --registry " + n.url(kind))
	case "exchange":
		return regexp.MustCompile(`cws_\w+`).FindString(n.run("exchange enrol kitchen-1 --region EG/Cairo --exchange " + n.url(kind)))
	}
	return "none-is-given-here"
}

func TestWhoMayCallEachRouteOfANode(t *testing.T) {
	n, wildcard := newNetwork(t), regexp.MustCompile(`\{\w+\}`)
	n.urls["grocer"] = n.serve("provider serve grocer --sheet prices.csv --currency EUR --rate 0 --data grocer")
	for kind := range serverCommands {
		if mayCallANode[kind] == nil && kind != "hub" && kind != "rescue" { // internal/api has those
			t.Errorf("nothing says who may call a %s", kind)
		}
	}
	for kind, table := range mayCallANode {
		audience := map[string][]string{}
		for who, routes := range table {
			for name := range strings.FieldsSeq(routes) {
				audience[name] = strings.Fields(who)
			}
		}
		tokens := map[string]string{"stranger": "", "guesser": nodeOperator + "x", "member": n.member(kind), "operator": nodeOperator}
		for path, methods := range n.described(n.url(kind)).Paths {
			for method, op := range methods {
				may := audience[op.ID]
				if delete(audience, op.ID); may == nil {
					t.Errorf("nothing says who may call %s at a %s", op.ID, kind)
					continue
				}
				body := map[bool]string{true: `{"namespace":"example.kitchen","all":true}`, false: "{}"}[op.ID == "revokeTokens"]
				for who, token := range tokens {
					status, reply := n.ask(strings.ToUpper(method), n.url(kind)+wildcard.ReplaceAllString(path, "example.kitchen"), token, body)
					if refused := status == 401 || status == 403; refused == slices.Contains(may, who) || status >= 500 {
						t.Errorf("%s at a %s gives a %s %d: %.200s", op.ID, kind, who, status, reply)
					}
					if op.ID == "revokeTokens" && status == 200 {
						tokens["member"] = n.member(kind)
					}
				}
			}
		}
		for name := range audience {
			t.Errorf("a %s has no route %s", kind, name)
		}
	}

	// A witness knows no callers: it goes by the signatures of what it is sent.
	witness := n.serve("ledger witness --key own.key --keys own.pub.json --data witness")
	for method, want := range map[string]int{"POST": 400, "GET": 405, "PUT": 405, "DELETE": 405} {
		if status, reply := n.ask(method, witness, "", "["); status != want {
			t.Errorf("%s at a witness gives %d: %s", method, status, reply)
		}
	}
}
