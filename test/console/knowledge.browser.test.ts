import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { pluck } from "../support/helpers.ts";
import { addGroup, idOf } from "../support/items.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();

test("an analyst gives an actor an alias and a relationship, merges it, exports it and unmerges it", async () => {
  const user = await server.org();
  const actor = await addGroup(user, "intrusionSets", { name: "Heron" });
  await addGroup(user, "adversaries", { name: "Egret" });
  await addGroup(user, "malware", { name: "Quill" });
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open(`/groups/${idOf(actor)}`);

  await tab.press("Edit aliases");
  await tab.fill({ Aliases: "egret" });
  await tab.field("Aliases").press("Enter");
  await tab.submit("Save");
  await tab.sees("Both are called egret.");

  await tab.press("Add a relationship");
  await tab.press(/^Quill/);
  await tab.submit("Add");
  await tab.press("Edit Heron uses Quill");
  await tab.choose("Relationship", "owns");
  await tab.choose("Its own TLP label", "TLP:GREEN");
  await tab.submit("Save");
  await tab.sees("owns", tab.panel("Relationships"));
  expect(await user.all(`${actor}/relationships`)).toMatchObject([{ type: "owns", securityLabel: "TLP:GREEN" }]);

  await tab.press("Merge Egret");
  await tab.submit("Merge");
  await tab.sees("merged by a person");
  expect(await tab.seriousFindings()).toEqual([]);

  await tab.press("STIX");
  const { objects } = JSON.parse((await tab.download(() => tab.submit("Download"))).text);
  expect(pluck(objects, "type").sort()).toEqual(["intrusion-set", "malware", "relationship"]);

  await tab.press("Unmerge");
  await tab.submit("Unmerge");
  await tab.sees("that may be the same");
  await tab.press("Remove Heron owns Quill");
  await tab.submit("Remove");
  expect([await user.count("/v2/groups"), await user.count(`${actor}/relationships`)]).toEqual([3, 0]);
});
