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
