import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { User } from "../support/user.ts";

const server = await startServer();
const administrator = () => signedIn(server, server.admin.owner, "admin", { instanceAdmin: true });

test("a script gets a key and a place in a community, and is then disabled", async () => {
  const tab = await administrator();
  await tab.open("/admin");
  await tab.press("New user");
  await tab.fill({ "User name": "siem" });
  await tab.choose("Signs in with", "API key");
  await tab.press("Add the user");
  await tab.sees("It is never shown again");
  const [accessId, secretKey] = await tab.page.getByRole("dialog").locator("code").allInnerTexts();
  const script = new User({ ...server.admin.credentials, accessId, secretKey });
  await tab.submit("Done");

  await tab.follow("Owners");
  await tab.press("New owner");
  await tab.fill({ Name: "Circle" });
  await tab.submit("Add the owner");
  await tab.panel("Circle").getByRole("button", { name: "Add a member" }).click();
  await tab.choose("User", "siem");
  await tab.submit("Add the member");
  expect((await script.get("/v2/whoami?owner=Circle")).user).toMatchObject({
    userName: "siem",
    role: "reader",
    clearance: "amber",
  });

  await tab.follow("Users and keys");
  await tab.press("Edit siem");
  await tab.page.getByRole("switch", { name: "Disabled" }).check();
  await tab.submit("Save");
  await script.refused(403, "GET", "/v2/whoami");
});

test("a setting, an exclusion and new types take effect", async () => {
  const tab = await administrator();
  await tab.open("/admin/settings");
  await tab.field("bulkCsvEnabled").click();
  await tab.button("Return bulkCsvEnabled to its default").waitFor();
  await server.admin.refused(403, "GET", "/v2/indicators/bulk/csv");

  await tab.follow("Exclusions");
  await tab.press("Exclude a value");
  await tab.fill({ Value: "192.0.2.0/24" });
  await tab.submit("Exclude");
  await server.admin.refused(403, "POST", "/v2/indicators/addresses", { ip: "192.0.2.5" });

  await tab.follow("Types");
  await tab.press("New attribute type");
  await tab.fill({ Name: "Stage", "Choices or pattern": "Delivery;Control" });
  await tab.submit("Add the type");
  await tab.press("New indicator type");
  await tab.fill({
    Name: "Wallet",
    "Value fields": "Wallet ID",
    "Word in API paths": "wallets",
    "Key in API answers": "wallet",
  });
  await tab.submit("Add the type");
  await tab.settled();

  await tab.follow("Indicators");
  await tab.press("New indicator");
  await tab.field("Value").waitFor();
  await tab.choose("Type", "Wallet");
  await tab.fill({ Value: "bc1qexample" });
  await tab.submit("Create the indicator");
  await tab.settled();
  await tab.press("Add an attribute");
  await tab.choose("Type", "Stage");
  await tab.choose("Value", "Control");
  await tab.submit("Add the attribute");
  expect((await server.admin.get("/v2/indicators/wallets/bc1qexample/attributes")).attribute).toMatchObject([
    { type: "Stage", value: "Control" },
  ]);
});

test("the API reference finds a route, and shows its fields", async () => {
  const tab = await administrator();
  await tab.open("/reference");
  await tab.fill({ "Find a route": "post lookup" });
  await tab.page.getByRole("button", { name: "/v2/lookup" }).click();
  await tab.sees("includeInactive", tab.page.getByRole("table", { name: "Body" }));
  await tab.sees("warnings", tab.page.getByRole("table", { name: "Answer" }));
});
