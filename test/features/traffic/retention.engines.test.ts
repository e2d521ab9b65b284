import { expect, test } from "vitest";
import { until } from "../../support/helpers.ts";
import { restartTomorrow } from "../../support/inside/tomorrow.ts";
import { startServer } from "../../support/server.ts";
import { clients, contact, daysAgo } from "../../support/traffic.ts";

const server = await startServer();

test("what is past its retention is not taken, not shown, and then removed", async () => {
  const { admin } = server;
  const { traffic } = admin.client;
  expect(await contact(admin, { "ancient.example": clients(1) }, daysAgo(91))).toEqual({ values: 0, tooOld: 1 });
  await contact(admin, { "both.example": clients(1), "old.example": clients(1) }, daysAgo(40));
  await contact(admin, { "both.example": clients(1, 1) }, daysAgo(2));
  const { host } = await admin.post("/v2/indicators/hosts", { hostName: "hunted.example" });
  await traffic.record([
    { indicatorId: host.id, line: "one", client: "10.7.0.0", time: new Date(daysAgo(40)).toISOString() },
  ]);
  const remembered = async () => [
    (await traffic.show("both.example")).clients,
    (await traffic.show("old.example")).count,
    (await traffic.recorded("hosts", "hunted.example")).map(({ client }) => client),
  ];
  expect(await remembered()).toEqual([["10.7.0.1", "10.7.0.0"], 1, ["10.7.0.0"]]);

  await server.set("trafficRetention", "30d");
  const recent = [["10.7.0.1"], 0, [undefined]];
  expect(await remembered()).toEqual(recent);
  await restartTomorrow(server);
  await until(
    "upkeep",
    async () => (await server.sql("select 1 from observation where client is not null")).length === 0,
  );
  expect(await server.sql("select keys from traffic_page")).toEqual([{ keys: "example.both." }]);
});
