#!/bin/sh
# Writes the upgrade fixture of a release: a data folder that the release's own
# program fills through its commands and routes, a backup of it, and what the
# program then says of each thing. It needs curl and jq.
#
#	cmd/cookwala/hubtest/testdata/upgrade/write.sh PROGRAM RELEASE
#
# Leave nothing in the folder that makes a server call out when it starts: the
# ports of today are someone else's by the time that a test opens it.
set -eu

[ $# = 2 ] || { echo "usage: $0 PROGRAM RELEASE" >&2; exit 2; }
program=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
here=$(cd "$(dirname "$0")" && pwd)
fixture=$here/$2
examples=$here/../../../../../examples
[ ! -e "$fixture" ] || { echo "$fixture is there already, and a release's fixture is never written again" >&2; exit 1; }

work=$(mktemp -d)
running=
trap '[ -z "$running" ] || kill $running; rm -rf "$work"' EXIT
cd "$work"
now=2026-11-02T09:00:00Z
echo $now >clock
export TZ=UTC COOKWALA_DATA=data COOKWALA_NODE_TOKEN=throwaway-operators-secret
unset COOKWALA_HOUSEHOLD_KEY COOKWALA_DATABASE COOKWALA_HUB_TOKEN

cookwala() { "$program" "$@"; }
quietly() { cookwala "$@" >said 2>&1 || { echo "cookwala $*" >&2; cat said >&2; exit 1; }; }

# serve ARGS... starts a server, and sets url and server.
serve() {
	server="$*"
	: >address
	"$program" "$@" --port 0 >address 2>log &
	running="$! $running"
	until url=$(grep -Eom1 'http://127\.0\.0\.1:[0-9]+' address); do
		kill -0 $! || { cat log >&2; exit 1; }
		sleep 0.1
	done
}

stop() {
	kill $running
	wait
	running=
}

# call METHOD PATH [CURL-ARGS...] prints the reply to the holder of $token.
call() {
	method=$1 path=$2
	shift 2
	curl -sS --fail-with-body -o reply -X "$method" -H "Authorization: Bearer $token" -b "cookwala=$token" \
		-H "Idempotency-Key: $(od -An -N8 -tx8 /dev/urandom)" "$@" "$url$path" || { echo "$method $path" >&2; head -c 2000 reply >&2; exit 1; }
	cat reply
}
send() { call "$1" "$2" -H 'Content-Type: application/json' --data-binary "$3" >/dev/null; }

# await PATH CONDITION polls until a reply meets a jq condition.
await() {
	for _ in $(seq 600); do
		call GET "$1" | jq -e "$2" >/dev/null && return
		sleep 0.1
	done
	echo "$1 never had $2: $(cat reply)" >&2
	exit 1
}

# These three note what a later release has to say too. Where a reply has more than
# what is stored, such as what bundled recipes hold, $only is a jq filter for the rest.
only=.
keep() {
	for path; do
		call GET "$path" >/dev/null
		jq -c --arg server "$server" --arg token "$token" --arg get "$path" "{\$server, \$token, \$get, reply: ($only)}" reply >>reads
	done
}
keep_page() {
	call GET "$1" | grep -qF "$2" || { echo "$1 does not say $2" >&2; exit 1; }
	jq -nc --arg server "$server" --arg token "$token" --arg get "$1" --arg says "$2" '{$server, $token, $get, $says}' >>reads
}
keep_output() {
	cookwala "$@" >output || [ -s output ] # a refusal is an answer too
	jq -c --arg run "$*" "{\$run, reply: ($only)}" output >>outputs
}

# A rescue program. Its webhook hears only of handovers, and none is to come.
cookwala rescue demo --data data --now $now --json >demo.json
echo 'Every key, token and secret of this folder was made for a test and is public. Never trust one.' >data/THROWAWAY-KEYS.txt
bank=$(jq -r 'first(.organizations[] | select(.coordinator)).id' demo.json)
quietly rescue number add "$bank" +12025550143 --now $now
quietly rescue webhook add https://stock.example/hook --event handover.recorded --now $now
quietly production add "$examples"/kitchen/*.json --now $now
quietly production plan north-hall split-pea-stew --meals 150 --by 18:00 --id supper --save --now $now
serve rescue serve --now $now
token=$(jq -r 'first(.organizations[] | select(.coordinator)).secret' demo.json)
call GET /audit/ledger >/dev/null # which seals the entries so far
keep /offers /claims /handovers /distributions /needs /vehicles /kitchens /runs/supper /audit
stop
keep_output rescue org list --json --now $now
keep_output rescue number list --json --now $now
keep_output rescue webhook list --json --now $now

# One node's database, as a catalog's, a registry's and an exchange's.
printf '>> title: Mint tea\n>> servings: 2\n\nBoil @water{500%%ml} for ~{5%%minutes}.\n\nAdd the @mint{10%%g}.\n' >tea.cook
sed 's/Mint tea/Garden tea/' tea.cook >garden.cook
mkdir recipes
quietly import garden.cook --id garden-tea -o recipes/garden-tea.cookwala.json
token=$COOKWALA_NODE_TOKEN
serve catalog serve --now $now
quietly catalog publish recipes/garden-tea.cookwala.json --catalog "$url"
call GET /v1/keys >node.pub.json
quietly catalog bundle "$url" --keys node.pub.json --output catalog.zip
quietly recall issue flatbread --key data/node.key --action warn --reason quality --now $now -o warning.json
send POST /v1/recalls @warning.json
keep /v1/keys /v1/recalls /v1/recipes/garden-tea.cookwala.json /v1/recipes/garden-tea/revisions/1.cookwala.json
stop

cookwala key new --actor person:me -o me.key --now $now >me.pub.json
serve registry serve --now $now
quietly registry bind example.kitchen me.pub.json --registry "$url" --token "$token"
proof=$(cookwala registry prove example.kitchen --method signature --key me.key --registry "$url" --now $now --data publisher)
quietly registry publish example.kitchen/tea@1.0.0 recipes/garden-tea.cookwala.json --kind extension --url https://kitchen.example/tea.json --registry "$url" --token "$proof"
keep /v1/registry/entries/example.kitchen/tea
stop

serve exchange serve --publisher did:web:exchange.example --now $now
quietly exchange enrol kitchen-12 --region EG/Cairo --exchange "$url"
keep /v1/sources
stop

# A hub: who may call, whom it trusts, and its recipes. No token expires, since
# that goes by the real date whatever --clock says.
owner=$(cookwala token create --household owner --name owner --now $now)
agent=$(cookwala token create --role agent --actor agent:planner --now $now)
child=$(cookwala token create --household child --name tablet --now $now)
quietly token create --role viewer --name lost --now $now
quietly token revoke "$(cookwala token list --json --now $now | jq -r '.tokens[] | select(.name == "lost").id')" --now $now
quietly key trust me.pub.json --for mandates,recalls
quietly mandate issue --key me.key --agent agent:planner --expires 7d --scope plan_meals,order_groceries,start_cooking \
	--spend-cap 40.00 --currency EUR --now $now -o mandate.json
quietly mandate issue --key me.key --agent agent:planner --expires 1d --scope start_cooking --now $now -o revoked.json
quietly mandate revoke revoked.json --now $now
quietly import tea.cook --id mint-tea --save -o tea.json

printf 'name,size,pieces,price,allergens\nrice,1kg,,1.50,none\n' >prices.csv
serve market serve --sheet prices.csv --currency EUR --lead 0s --now $now --data shop
shop=$url
call GET /v1/keys >shop.pub.json
cp data/THROWAWAY-KEYS.txt shop
serve hub --clock clock --speed max --rate 0
token=$owner home=/cookwala/household
export COOKWALA_HUB="$url" COOKWALA_HUB_TOKEN="$owner"

# Runs and their ledgers, a recall, an incident and a device.
cooked=$(cookwala start steel-cut-oats --human-present --json | jq -r .id)
await "/v1/executions/$cooked" '.state == "completed"'
refused=$({ cookwala start steel-cut-oats --block-allergen gluten --json || true; } | jq -r .id)
quietly recall issue flatbread --key me.key --action block --reason food_safety --now $now -o recall.json
quietly recall send recall.json
send POST /v1/incidents '{"core":"0.2.1","kind":"IncidentReport","id":"spill","date":"2026-11-01","category":"cw.incident.boilover","severity":"low","description":"The pot boiled over."}'
send POST /v1/devices "$(cookwala init --device my-hob -o -)"

# A guided cook that has ended and one under way, and an alert.
hash=$(cookwala hash tea.json --json | jq -r '..|.hash? // empty')
for cook in firstpot secondpot; do
	call POST /guided/new/mint-tea -d key=$cook -d "hash=$hash" >/dev/null
done
call POST /guided/end/firstpot -d how=give-up >/dev/null
call POST /alerts/test -d '' >/dev/null

# The household: facts, a consent, the pantry, the plan and an order.
send PUT $home/facets '[{"id":"allergy","facet":"cw.facet.household.health.allergies","subject":"household","value":{"allergens":["peanuts"]},
	"source":{"kind":"declared"},"observedAt":"'$now'","privacy":"sensitive"}]'
send POST $home/consents '{"id":"support","grantedBy":"owner","scope":{"families":["self"]},"recipientRole":"device_maker","purpose":"support","grantedAt":"'$now'","withdrawable":true}'
send POST $home/incidents '{"id":"burn","date":"2026-11-01","category":"cw.incident.spill","involved":["child"],"note":"Tea was spilt.","resolved":false}'
quietly pantry add milk 1l --expires 2026-11-05 --price 1.20EUR
quietly pantry use milk 250ml
quietly pantry add rice 1kg --reorder --expires 2026-01-01
quietly week plan
quietly market providers add corner "$shop" shop.pub.json
quietly market address '1 Example Street' --country EG --postal-code 11511
send POST $home/market/quotes '{}'
quietly market order "$(jq -r '.bids[0].id' reply)" --accept-doubts
order=$(call GET $home/market/orders | jq -r 'first(..|.id? // empty)')
send POST "$home/market/orders/$order/cancel" '{}'
quietly market providers remove corner

# An agent's charge and its request, and a Mission.
token=$agent
send POST /v1/mandates/charges "$(jq -c '{mandate: ., action: "order_groceries", amount: "12.50", currency: "EUR"}' mandate.json)"
send POST $home/mission-requests "$(jq -c '{mandate: ., text: "breakfast for 2 tomorrow at 8am, under 20 EUR"}' mandate.json)"
keep /v1/caller
token=$child
keep /v1/caller
token=$owner
for food in salt oats_steel_cut milk sugar_brown; do
	quietly pantry add $food 1kg --expires 2026-12-01
done
mission=$(cookwala mission new "breakfast for 2 tomorrow at 8am, under 20 EUR" --yes --json | jq -r .id)
await "$home/missions/$mission" '.mission.plan != null'
send POST "$home/missions/$mission/cancel" '{}'
await "$home/missions/$mission" '.mission.closure != null'

# A log as open data, which makes the key of its ids.
call GET "/v1/executions/$cooked/log" | cookwala consent open - --now $now -o log.json
call GET /v1/tools/recipes/steel-cut-oats >oats.json

keep /v1/keys /v1/executions "/v1/executions/$refused" "/v1/executions/$cooked/log" "/v1/executions/$cooked/ledger" "/v1/executions/$cooked/trace" \
	/v1/recalls /v1/incidents /v1/devices /v1/soil /v1/tools/recipes/mint-tea /guided/log/firstpot \
	$home/context $home/consents $home/departures $home/inventory $home/market $home/market/orders \
	$home/mission-requests "$home/missions/$mission/log"
only='{days: [.days[] | {day, meals: [.meals[] | {meal, dish: {recipe: .dish.recipe}}]}]}'
keep $home/week
only=.
keep_page /guided/secondpot 'Mint tea'
for alert in $(call GET /alerts | grep -Eo 'data-alert="[a-z0-9]+"' | cut -d'"' -f2 | sort -u); do
	keep_page /alerts "$alert"
done
stop
keep_output market orders --all --json --data shop
keep_output token list --json --now $now
keep_output mandate check mandate.json --action order_groceries --amount 30.00 --json --now $now
keep_output mandate check revoked.json --action start_cooking --json --now $now
only='{resourceSpans: [.resourceSpans[] | {scopeSpans: [.scopeSpans[] | {spans: [.spans[] | {traceId}]}]}]}'
keep_output export otel oats.json log.json - --now $now
only=.

# A followed catalog comes last, and its reader unfollows it first: a hub would call it.
quietly catalog load catalog.zip --catalog https://catalog.example --keys node.pub.json --now $now
keep_output catalog list --json --now $now
keep_output get garden-tea --json
keep_output key list --json
echo '{"run": "catalog unfollow https://catalog.example --json", "reply": {"unfollowed": "https://catalog.example"}}' >>outputs

quietly backup backup.zip --now $now
quietly doctor --now $now
find data shop -name '*.lock' -delete
mkdir "$fixture"
jq -s . outputs reads >"$fixture/reads.json"
cp -R data shop backup.zip clock log.json oats.json mandate.json revoked.json "$fixture"
echo "Wrote $fixture"
