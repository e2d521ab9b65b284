import { expect, test } from "vitest";
import { isPublicAddress } from "../../src/io/public-address.ts";

test.for([
  ...["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.31.0.1", "192.168.0.1", "169.254.0.9", "100.64.0.1", "224.0.0.1"],
  ...[
    "::",
    "::1",
    "fe80::1%eth0",
    "fd00::1",
    "::ffff:10.0.0.1",
    "::10.0.0.1",
    "64:ff9b::a00:1",
    "2002:a00:1::",
    "text",
  ],
])("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));

test.for(["172.32.0.1", "::ffff:172.32.0.1", "64:ff9b::ac20:1", "2a00::1"])("%s is public", (address) =>
  expect(isPublicAddress(address)).toBe(true),
);
