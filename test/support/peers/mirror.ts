import { serveFeed } from "./feed.ts";

const mispList = (type, list) => JSON.stringify({ name: "From MISP", type, list });

/** Invented answers in the shape of the real ones, by a part of the path. */
const ANSWERS = [
  ["/cloudflare/", mispList("cidr", ["198.51.100.0/28"])],
  ["/tranco10k/", mispList("hostname", ["shared-host.com"])],
  ["/misp-warninglists/", mispList("cidr", ["192.0.2.53"])],
  [
    "/drop/",
    '{"cidr":"198.51.100.0/27","sblid":"SBL1","rir":"arin"}\n' +
      '{"type":"metadata","timestamp":1,"records":1,"terms":"https://www.publisher.example/terms/"}\n',
  ],
  ["/hole.cert.pl/", "shared-host.com\nlure.shared-host.com\n"],
  [
    "/attack-stix-data/",
    JSON.stringify({
      type: "bundle",
      id: "bundle--00000000-0000-4000-8000-000000000001",
      objects: [
        {
          type: "intrusion-set",
          spec_version: "2.1",
          id: "intrusion-set--00000000-0000-4000-8000-000000000002",
          created: "2025-01-01T00:00:00.000Z",
          modified: "2025-01-01T00:00:00.000Z",
          name: "Paper Heron",
        },
      ],
    }),
  ],
  ["/torbulkexitlist", "203.0.113.66\n"],
  ["/", "203.0.113.7\n192.0.2.53\n"],
];

/** A mirror of the catalog on loopback. It records the paths that it is asked for, and lacks those that match `lacks`. */
export async function serveMirror() {
  const mirror = Object.assign(await serveFeed(), { paths: [], lacks: /^$/ });
  mirror.handle = ({ url }, response) => {
    mirror.paths.push(url);
    response.writeHead(mirror.lacks.test(url) ? 404 : 200).end(ANSWERS.find(([part]) => url.includes(part))[1]);
  };
  return mirror;
}
