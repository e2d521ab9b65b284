import { expect, test } from "vitest";
import { toCsv } from "../../console/src/lib/export.ts";
import { defang } from "../../src/values/indicators/defang.ts";
import { recognise } from "../../src/values/indicators/recognise.ts";

test.for([
  ["Address", "203.0.113.7", "203[.]0[.]113[.]7"],
  ["Address", "2001:db8::1", "2001[:]db8::1"],
  ["CIDR", "203.0.113.0/24", "203[.]0[.]113[.]0/24"],
  ["Host", "login.bad.example", "login[.]bad[.]example"],
  ["EmailAddress", "a.b@bad.example", "a[.]b[@]bad[.]example"],
  ["URL", "https://bad.example:8443/a.php", "hxxps://bad[.]example:8443/a.php"],
  ["URL", "ftp://bad.example/a", "fxp://bad[.]example/a"],
  ["URL", "wss://bad.example/a", "wss[:]//bad[.]example/a"],
])("a defanged %s %s is read back as itself", ([type, value, defanged]) => {
  expect(defang(type, value)).toBe(defanged);
  expect(recognise(defanged).value.summary).toBe(value);
});

test("a link inside another type's value is defanged, and the rest is left alone", () => {
  expect(defang("User Agent", "Bot/2.1 (+http://bad.example/bot)")).toBe("Bot/2.1 (+hxxp://bad[.]example/bot)");
  expect(defang("constructor", "a.b")).toBe("a.b");
});

test("an exported cell never starts a formula, or ends its row early", () => {
  expect(toCsv([["=1+1", "-x", "@a", 'say "hi",\nbye', -1, undefined]])).toBe(
    `'=1+1,'-x,'@a,"say ""hi"",\nbye",-1,\r\n`,
  );
});
