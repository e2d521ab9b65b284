import fc from "fast-check";
import { expect, test } from "vitest";
import { Asn, Host, Mutex, Url } from "../../../src/values/indicators/indicator-types.ts";
import { recognise, recogniseUnannounced, whyUnrecognised } from "../../../src/values/indicators/recognise.ts";

const [MD5, SHA1] = ["A1".repeat(16), "B2".repeat(20)];
const shown = (found) => found && `${found.type.name} ${found.value.summary}`;

test.for([
  ["203.0.113.7", "Address 203.0.113.7"],
  [" 203.0.113[.]7:8443 ", "Address 203.0.113.7"],
  ["203.0.113.7/32", "Address 203.0.113.7"],
  ["[2001:DB8::0001]:443", "Address 2001:db8::1"],
  ["2001:db8::1/128", "Address 2001:db8::1"],
  ["2001:db8::/32", "CIDR 2001:db8::/32"],
  ["198.51.100.0/255.255.255.0", "CIDR 198.51.100.0/24"],
  ['"Bad-Host.com.",', "Host bad-host.com"],
  ["bad-host [.] com", "Host bad-host.com"],
  ["bad-host[.com", "Host bad-host.com"],
  ["bad-host\\.com", "Host bad-host.com"],
  ["*.bad-host.com", "Host bad-host.com"],
  ["bad-host.com:8080", "Host bad-host.com"],
  ["bücher.example", "Host xn--bcher-kva.example"],
  ["<hxxps[://]bad-host[.]com/A?b=[PDF]>", "URL https://bad-host.com/A?b=[PDF]"],
  ["hXXp[s]://bad-host(.)com/", "URL https://bad-host.com/"],
  ["htxxp://bad-host[.]com/a,", "URL http://bad-host.com/a,"],
  ["bad-host.com/gate.php?to=a@b.com", "URL http://bad-host.com/gate.php?to=a@b.com"],
  ["Billing <Pay[at]bad-host[.]com>", "EmailAddress pay@bad-host.com"],
  [`md5:${MD5.toLowerCase()}`, `File ${MD5}`],
  [`${SHA1} : ${MD5}`, `File ${MD5} : ${SHA1}`],
  ["as64500", "ASN ASN64500"],
  ["HKCU\\Software\\.Run\\", "Registry Key HKEY_CURRENT_USER\\Software\\.Run :  : REG_NONE"],
])("%s is read as %s", ([text, expected]) => expect(shown(recognise(text))).toBe(expected));

test.for([
  ["203.0.113.999", /IPv4 or IPv6/],
  ["203.0.113.07", /leading zeros/],
  ["203.0.113.0/33", /prefix length/],
  ["203.0.113.7:70000", /IPv4 or IPv6/],
  [`${MD5}0`, /32, 40 and 64/],
  ["invoice.exe", /name of a file/],
  ["/gate.php", /no host/],
  ["64500", /`type`/],
])("%s is not repaired, and the reason is given", ([text, reason]) => {
  expect(recognise(text)).toBeUndefined();
  expect(whyUnrecognised(text)).toMatch(reason);
});

test("the expected type settles only what the shape cannot", () => {
  expect(shown(recognise("64500", Asn))).toBe("ASN ASN64500");
  expect(shown(recognise('"bad-host.com"', Mutex))).toBe('Mutex "bad-host.com"');
  expect(shown(recognise("bad-host.com", Url))).toBe("Host bad-host.com");
  expect(shown(recognise("203.0.113.7:443", Host))).toBe("Address 203.0.113.7");
});

test("a dotted word in running text is a host only if it is likely to be one", () => {
  const words = ["setup.py", "setup[.]py", "Win32.Agent.Gen", "System.IO", "and/or", "cdn.bad-host.com", "::"];
  expect(words.filter((word) => recogniseUnannounced(word))).toEqual(["setup[.]py", "cdn.bad-host.com"]);
});

test("whatever is recognised is recognised again from its summary", () => {
  const marks = ["a", "com", "1", "203.0.113.7", ".", "[.]", "/", ":", "@", "hxxp://", "é", "\ud800", "\0", " ", MD5];
  const text = fc.array(fc.constantFrom(...marks), { maxLength: 7 }).map((parts) => parts.join(""));
  const isStable = (pasted) => {
    const found = recognise(pasted);
    if (found) expect(shown(recognise(found.value.summary, found.type))).toBe(shown(found));
  };
  fc.assert(fc.property(text, isStable), { seed: 5, numRuns: 5000 });
});
