import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { sharedServer, tempFile } from "../support/server.ts";

const server = await sharedServer();

test("an analyst decides a disputed value from the queue, and hands the decision back", async () => {
  const { owner } = await server.org();
  const cli = (...args) => server.cli(...args, "--owner", owner);
  const file = tempFile("hosts.csv", "domain,confidence,description\na.example,80,A command server\n");
  await cli("import", file, "--source", "Vendor");
  await cli("import", tempFile("good.txt", "a.example\n"), "--source", "Partner", "--verdict", "benign");
  const verdict = async () => (await cli("lookup", "a.example"))[0].matches[0].verdict;
  expect(await verdict()).toBe("disputed");

  const tab = await signedIn(server, owner, "admin");
  await tab.open("/disputed");
  const address = await tab.page.locator("td[data-fills] a").getAttribute("href");
  await tab.press("Decide");
  await tab.choose("Verdict", "Benign");
  await tab.submit("Save the decision");
  await tab.sees("Nothing is disputed");
  expect(await verdict()).toBe("benign");

  await tab.visit(address);
  await tab.sees(`${tab.user.userName} decided the verdict`, tab.panel("Sources"));
  await tab.sees("Verdict: disputed → benign", tab.panel("History"));
  await tab.press("Let the sources decide");
  await tab.submit("Hand the decision back");
  expect(await verdict()).toBe("disputed");

  await tab.visit("/ageing");
  await tab.press("Use the defaults");
  await tab.submit("Set the lifetimes");
  await tab.sees("365d");
  expect(await cli("ageing", "list")).toContainEqual({ type: "File", lifetime: "365d" });
});

test("the source report compares the sources, and charts their overlap", async () => {
  const analyst = await server.org();
  const hosts = (from, to) => Array.from({ length: to - from }, (_, at) => `h${from + at}.example`).join("\n");
  await analyst.client.intake.import(hosts(0, 40), { source: "Vendor" });
  await analyst.client.intake.import(hosts(31, 41), { source: "Scraper" });
  const dateObserved = new Date(Date.now() - 10 * 86_400_000).toISOString();
  await analyst.post("/v2/indicators/hosts/h1.example/observations", { count: 77, dateObserved });

  const tab = await signedIn(server, analyst.owner, "reader");
  await tab.open("/source-report");
  await tab.sees("90%", tab.panel("Overlap"));
  const hits = tab.page.locator("td[data-title=Hits]").first();
  expect(await hits.innerText()).toBe("77");
  await tab.page.getByText("7 days").click();
  await expect.poll(() => hits.innerText()).toBe("0");
});
