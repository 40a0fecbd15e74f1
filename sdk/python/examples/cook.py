import os

from cookwala import Client, RefusalError

hub = Client(os.getenv("COOKWALA_HUB", "http://127.0.0.1:7878"), token=os.getenv("COOKWALA_HUB_TOKEN"))

try:
    hub.start("tomato-soup", human_present=True, allergen_blocks=["milk"])
except RefusalError as refusal:
    print("Refused:", refusal.reason, "-", refusal.remedy)

run = hub.start("tomato-soup", human_present=True)
for status in hub.watch(run["id"]):
    print(status["state"], status.get("humanNeeded", {}).get("why") or status.get("step", {}).get("node", ""))
    # In a real kitchen, only a person who has looked may say yes.
    if status["state"] == "needs_human" and status.get("x-hub-simulated"):
        hub.resume(run["id"], status["seq"])
print("Outcome:", hub.log(run["id"])["outcome"])
