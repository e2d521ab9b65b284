// Writes a small MaxMind DB of IPv4 networks.

const head = (type, size) => {
  const [small, extra] = size < 29 ? [size, []] : [29, [size - 29]];
  return Buffer.from(type < 8 ? [(type << 5) | small, ...extra] : [small, type - 7, ...extra]);
};

function encode(value) {
  if (typeof value === "string") return Buffer.concat([head(2, Buffer.byteLength(value)), Buffer.from(value)]);
  if (typeof value === "number") {
    return Buffer.concat([head(6, 4), Buffer.from(value.toString(16).padStart(8, "0"), "hex")]);
  }
  if (Array.isArray(value)) return Buffer.concat([head(11, value.length), ...value.map(encode)]);
  return Buffer.concat([head(7, Object.keys(value).length), ...Object.entries(value).flat().map(encode)]);
}

/** `records` maps blocks that do not overlap, such as "10.0.0.0/8", to their data. */
export function writeMmdb(records) {
  const nodes = [[]];
  let data = Buffer.alloc(0);
  for (const [block, record] of Object.entries(records)) {
    const [address, length] = block.split("/");
    const bits = address.split(".").flatMap((octet) => [...Number(octet).toString(2).padStart(8, "0")]);
    let node = nodes[0];
    for (const bit of bits.slice(0, length - 1)) {
      node[bit] ??= nodes.push([]) - 1;
      node = nodes[node[bit]];
    }
    node[bits[length - 1]] = { offset: data.length };
    data = Buffer.concat([data, encode(record)]);
  }
  const tree = Buffer.alloc(6 * nodes.length);
  for (const [index, node] of nodes.entries()) {
    for (const side of [0, 1]) {
      const next = node[side] ?? nodes.length;
      tree.writeUIntBE(typeof next === "number" ? next : nodes.length + 16 + next.offset, 6 * index + 3 * side, 3);
    }
  }
  const versions = { binary_format_major_version: 2, binary_format_minor_version: 0, ip_version: 4, build_epoch: 1 };
  const metadata = encode({ ...versions, node_count: nodes.length, record_size: 24, database_type: "Test" });
  return Buffer.concat([tree, Buffer.alloc(16), data, Buffer.from("\xab\xcd\xefMaxMind.com", "latin1"), metadata]);
}
