import { Client, RefusalError } from "cookwala";

const hub = new Client(process.env.COOKWALA_HUB, { token: process.env.COOKWALA_HUB_TOKEN });

try {
  await hub.start("tomato-soup", { humanPresent: true, allergenBlocks: ["milk"] });
} catch (error) {
  if (!(error instanceof RefusalError)) throw error;
  console.log("Refused:", error.reason, "-", error.remedy);
}

const run = await hub.start("tomato-soup", { humanPresent: true });
for await (const status of hub.watch(run.id)) {
  console.log(status.state, status.humanNeeded?.why ?? status.step?.node ?? "");
  // In a real kitchen, only a person who has looked may say yes.
  if (status.state === "needs_human" && status["x-hub-simulated"]) {
    await hub.resume(run.id, status.seq);
  }
}
console.log("Outcome:", (await hub.log(run.id)).outcome);
