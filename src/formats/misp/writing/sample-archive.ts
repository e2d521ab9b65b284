// A malware sample as MISP keeps it: a ZIP file with the password "infected". That hides nothing from a person, but it
// keeps a virus scanner from removing the file, and a double click from running it.
import { crc32 } from "node:zlib";

const PASSWORD = "infected";

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});
const crcStep = (crc: number, byte: number) => (CRC_TABLE[(crc ^ byte) & 0xff] ?? 0) ^ (crc >>> 8);

/** ZIP's traditional cipher. The last byte of its header lets a reader check the password. */
function encrypt(content: Buffer, checksum: number): Buffer {
  let [first, second, third] = [0x12345678, 0x23456789, 0x34567890];
  function absorb(byte: number) {
    first = crcStep(first, byte);
    second = (Math.imul(second + (first & 0xff), 134775813) + 1) | 0;
    third = crcStep(third, second >>> 24);
  }
  for (const byte of Buffer.from(PASSWORD)) absorb(byte);
  const bytes = Buffer.concat([Buffer.alloc(12, checksum >>> 24), content]);
  for (let at = 0; at < bytes.length; at++) {
    const [plain, key] = [bytes[at] ?? 0, (third | 2) & 0xffff];
    bytes[at] = plain ^ (Math.imul(key, key ^ 1) >>> 8);
    absorb(plain);
  }
  return bytes;
}

/** Little-endian numbers, each given as its width in bytes and its value. */
function pack(...fields: [width: number, value: number][]): Buffer {
  return Buffer.concat(
    fields.map(([width, value]) => {
      const bytes = Buffer.alloc(width);
      bytes.writeUIntLE(value, 0, width);
      return bytes;
    }),
  );
}

const [VERSION, IS_ENCRYPTED, STORED, FIRST_DAY] = [20, 1, 0, 0x21];

/** It holds the sample under its MD5, and its name in a second file. */
export function sampleArchive(sample: Buffer, fileName: string, md5: string): Buffer {
  const [files, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries({ [md5]: sample, [`${md5}.filename.txt`]: Buffer.from(fileName) })) {
    const checksum = crc32(content);
    const data = encrypt(content, checksum);
    const method = pack([2, VERSION], [2, IS_ENCRYPTED], [2, STORED], [2, 0], [2, FIRST_DAY]);
    const sizes = pack([4, checksum], [4, data.length], [4, content.length], [2, name.length], [2, 0]);
    const file = Buffer.concat([pack([4, 0x04034b50]), method, sizes, Buffer.from(name), data]);
    const place = pack([6, 0], [4, 0], [4, offset]);
    directory.push(Buffer.concat([pack([4, 0x02014b50], [2, VERSION]), method, sizes, place, Buffer.from(name)]));
    files.push(file);
    offset += file.length;
  }
  const listing = Buffer.concat(directory);
  const end = pack(
    [4, 0x06054b50],
    [4, 0],
    [2, files.length],
    [2, files.length],
    [4, listing.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...files, listing, end]);
}
