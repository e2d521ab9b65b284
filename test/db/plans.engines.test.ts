// The plans of the statements that the server really sends. Each planner hint in the source has a case here.
// SQLite plans from fixed statistics, so what holds for these few rows holds at any size. A case checks the plan and
// not the hint: with those statistics, SQLite finds some of these plans unaided.
import { describe, expect, test } from "vitest";
import { asSoonAs, filters, until } from "../support/helpers.ts";
import { startPlanningServer } from "../support/inside/plans.ts";
import { startResolver } from "../support/peers/resolver.ts";
import { TaxiiClient } from "../support/peers/taxii.ts";
import { engine } from "../support/server.ts";

const server = await startPlanningServer();
const user = await server.org();
for (const name of ["a", "b", "c", "gone"]) await user.host(`${name}.bad-host.com`);
await user.delete("/v2/indicators/hosts/gone.bad-host.com");
const taxii = await TaxiiClient.add(server, user.owner);

/** The plans of all that the server sends during `work`, as one text. */
const plansOf = async (work) => (await server.plansOf(work)).map(({ plan }) => plan).join("\n\n");

describe.runIf(engine === "sqlite")("on SQLite", () => {
  const BY_STAMP = "SEARCH item USING INDEX item_by_change (owner_id=? AND changed_at>?";
  const BY_ID = "SEARCH item USING INTEGER PRIMARY KEY (rowid=?)";
  const WALKS_THE_OWNER = /item_by_(kind|type)/;

  /** No request may scan a table that grows with the items. */
  async function expectPlans(work, wanted, unwanted) {
    const plans = await plansOf(work);
    for (const steps of wanted) expect(plans).toContain(steps);
    expect(plans).not.toMatch(/SCAN (item|item_key|item_tag|item_label|attribute|claim|link|tombstone)\b/);
    if (unwanted) expect(plans).not.toMatch(unwanted);
  }
  const get = (target) => () => user.get(target);

  test("an indicator is found by its key, and so is a prefix", async () => {
    const byKey = "SEARCH item_key USING PRIMARY KEY (owner_id=? AND key";
    await expectPlans(get("/v2/indicators/hosts/a.bad-host.com"), [`${byKey}=?`], WALKS_THE_OWNER);
    await expectPlans(get(`/v2/indicators?${filters("summary^a")}`), [`${byKey}>? AND key<?)`], WALKS_THE_OWNER);
  });

  test("a lookup starts from the keys", () =>
    expectPlans(
      () => user.post("/v2/lookup", { values: ["www.a.bad-host.com", "b.bad-host.com"] }),
      ["SEARCH item_key USING PRIMARY KEY (owner_id=? AND key=?)", BY_ID],
      WALKS_THE_OWNER,
    ));

  test("skipping to a page reads only an index, and the next page starts from its last id", async () => {
    const page = (start) => get(`/v2/indicators/hosts?resultStart=${start}&resultLimit=1`);
    await expectPlans(page(1), ["SEARCH item USING COVERING INDEX item_by_type (owner_id=? AND kind=? AND type=?)"]);
    await expectPlans(page(2), ["item_by_type (owner_id=? AND kind=? AND type=? AND id>?)"]);
  });

  test("modifiedSince reads only what has changed", () =>
    expectPlans(
      get("/v2/indicators?modifiedSince=2020-01-01"),
      ["item_by_change (owner_id=? AND changed_at>?)"],
      WALKS_THE_OWNER,
    ));

  test("the changes are read in the order of their stamps", () =>
    expectPlans(get("/v2/changes"), [BY_STAMP, "tombstone_by_item (item_id=?)"], WALKS_THE_OWNER));

  test("the hunting index is read in the order of the stamps", () =>
    expectPlans(() => user.client.hunting.keys({}), [BY_STAMP], /item_by_(kind|type)|TEMP B-TREE/));

  test("TAXII walks the stamps for a page, and goes straight to an object that is named", async () => {
    await expectPlans(() => taxii.objects(), [BY_STAMP], WALKS_THE_OWNER);
    await expectPlans(() => taxii.pollAll(), [BY_STAMP], WALKS_THE_OWNER);
    const ids = (await taxii.objects()).map(({ id }) => id);
    for (const named of [ids.slice(0, 1), ids]) {
      const statements = await server.plansOf(() => taxii.objects({ "match[id]": named.join() }));
      // The review that comes first walks the stamps, but only those that it has not seen yet.
      const plans = statements.filter(({ sql }) => sql.includes('"date_added"')).map(({ plan }) => plan);
      expect(plans.join()).toContain(BY_ID);
      expect(plans.join()).not.toMatch(/SCAN (item|tombstone)|changed_at[<>]\?|item_by_(kind|type)/);
    }
  });

  test("a block list reads only what changed, and its rows in the order in which it needs them", async () => {
    const { list } = await user.post("/v2/lists", {
      name: "Hosts",
      types: ["Host"],
      filters: `source=${user.userName}`,
    });
    const BY_ITEM = "INDEX list_member_by_item (list_id=? AND item_id=?";
    await user.host("a.bad-host.com", { rating: 3 });
    await expectPlans(
      () => server.fetch(list.url),
      [
        BY_STAMP,
        BY_ITEM,
        "claim USING PRIMARY KEY (item_id=?)",
        "list_member USING PRIMARY KEY (list_id=? AND went_at=?)",
      ],
      /item_by_(kind|type)|claim_by_source|went_at=\?\)\nUSE TEMP B-TREE/,
    );
    const history = "/v2/lists/Hosts/history";
    await expectPlans(
      get(history),
      ["list_member_by_arrival (list_id=? AND came_at>?", "(list_id=? AND went_at>?"],
      /TEMP B-TREE/,
    );
    await expectPlans(get(`${history}?value=a.bad-host.com`), [BY_ITEM], /list_member_by_arrival|went_at>\?/);
  });

  test("a watch reads only what changed, and an alert goes from its own rows to the items", async () => {
    await user.client.watches.add({ name: "Rated", filters: "rating>4" });
    await user.host("b.bad-host.com", { rating: 5 });
    await expectPlans(
      () => until("the alert", () => user.count("/v2/alerts")),
      [
        `${BY_STAMP} AND changed_at<?)`,
        "watch_match USING PRIMARY KEY (watch_id=? AND item_id=?)",
        `alert_item USING PRIMARY KEY (alert_id=?)\n${BY_ID}`,
      ],
      /SCAN (alert|alert_item|watch_match|audit)\b/,
    );
    await user.client.watches.remove("Rated");
  });

  test("a value's later deletions are found by its key", () =>
    expectPlans(get("/v2/indicators/hosts/deleted"), ["USING INDEX tombstone_by_key (owner_id=? AND key1=?)"]));

  test("an owner's metrics go from the few records to their items", () =>
    expectPlans(get("/v2/owners/metrics"), [
      `observation_by_time (owner_id=?)\n${BY_ID}`,
      `SCAN false_positive\n${BY_ID}`,
      `SCAN record\n${BY_ID}`,
      "(owner_id=? AND kind=?)\nSEARCH attribute USING PRIMARY KEY (item_id=?)",
      "(owner_id=? AND kind=?)\nSEARCH link USING PRIMARY KEY (from_id=?)",
      "(owner_id=? AND kind=?)\nSEARCH link USING COVERING INDEX link_by_target (to_id=?)",
    ]));

  test("the recurring jobs read only what is due", async () => {
    const resolver = await startResolver({});
    await user.host("watched.test", { dnsActive: true });
    await server.set("dnsResolver", resolver.address);
    const hasRun = async () =>
      (await server.sql("select id from job where owner_id is null and (run_at = 0 or lease is not null)")).length ===
      0;
    await expectPlans(async () => {
      await asSoonAs("a pause between the jobs", hasRun);
      await server.sql("update job set run_at = 0 where owner_id is null and kind <> 'upkeep'");
      await until("the jobs", hasRun);
    }, [
      "SCAN job USING INDEX job_pending",
      "job_pending (lane=? AND position<?)",
      "claim_by_due (due_at<?)",
      "item_by_wake (wake_at<?)",
      `dns_watch_by_time (due_at<?)\n${BY_ID}`,
    ]);
  });
});

test.runIf(engine === "postgres")("TAXII walks the stamps even when PostgreSQL takes the owner for tiny", async () => {
  await server.sql("analyze");
  for (const read of [() => taxii.objects(), () => taxii.pollAll()]) {
    const plans = await plansOf(read);
    expect(plans).toContain("Index Scan using item_by_change on item");
    expect(plans).not.toMatch(/Sort Key: (item|tombstone)\.changed_at/);
  }
});

test.runIf(engine === "postgres")(
  "nothing in a TAXII page is sorted, since its cost would hide that of the join",
  async () => {
    const statements = await server.plansOf(() => taxii.objects());
    const pages = statements.filter(({ plan }) => plan.includes("item_by_change") && plan.includes("on attribute"));
    expect(pages).not.toEqual([]);
    for (const { plan } of pages) expect(plan).not.toContain("Sort");
  },
);
