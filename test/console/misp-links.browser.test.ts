import { test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { MispClient } from "../support/peers/misp-client.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();

test("the link that a MISP client makes leads to the event, or to the indicators that it stands in for", async () => {
  const team = await server.org();
  const misp = await MispClient.add(server, team.owner);
  const { uuid } = await misp.addEvent({ info: "Parcel lure" });
  await team.client.intake.import("listed.example\n", { source: "Partner" });
  const [{ event_id: standIn }] = await misp.attributes({ value: "listed.example" });

  const tab = await signedIn(server, team.owner, "reader");
  await tab.open(`/events/view/${uuid}`);
  await tab.heading("Parcel lure");
  await tab.open(`/events/view/${standIn}`);
  await tab.sees("listed");
  await tab.open("/events/view/999999999");
  await tab.sees("This event does not exist");
});
