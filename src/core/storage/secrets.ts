import {
  createCipheriv,
  createDecipheriv,
  createHash,
  hkdfSync,
  randomBytes,
  scrypt,
  timingSafeEqual,
} from "node:crypto";
import { tuning } from "./tuning.ts";

const [IV_BYTES, TAG_BYTES] = [12, 16];

/** Encrypts what the server must be able to read back, with a key that is kept outside the database. */
export class Secrets {
  readonly #key: Buffer;

  constructor(secret: string) {
    this.#key = Buffer.from(hkdfSync("sha256", secret, "threatkeep", "secrets at rest", 32));
  }

  seal(text: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#key, iv);
    const sealed = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
    return Buffer.concat([iv, cipher.getAuthTag(), sealed]).toString("base64");
  }

  /** Throws if another key sealed it, or if it was changed. */
  open(sealed: string): string {
    const bytes = Buffer.from(sealed, "base64");
    const decipher = createDecipheriv("aes-256-gcm", this.#key, bytes.subarray(0, IV_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]).toString("utf8");
  }
}

/** Hexadecimal, so that it never starts like a flag and survives any URL, shell or double click. */
export const randomToken = (bytes = 32) => randomBytes(bytes).toString("hex");

/**
 * A token is stored and looked up by its digest, so the time that a search takes reveals nothing about a real token.
 */
export const digestOf = (token: string) => createHash("sha256").update(token).digest("hex");

export function sameSecret(one: string, other: string): boolean {
  const [a, b] = [Buffer.from(one), Buffer.from(other)];
  return a.length === b.length && timingSafeEqual(a, b);
}

// One of the equivalent scrypt costs that OWASP recommends; this one needs only 16 MiB.
const COST = { N: tuning.passwordCost, r: 8, p: 5 };

function derive(password: string, salt: string, cost: typeof COST): Promise<string> {
  return new Promise((resolve, reject) => {
    scrypt(password.normalize("NFC"), salt, 32, cost, (error, key) =>
      error ? reject(error) : resolve(key.toString("hex")),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomToken(16);
  return ["scrypt", COST.N, COST.r, COST.p, salt, await derive(password, salt, COST)].join("$");
}

export async function verifyPassword(password: string, hash: string): Promise<boolean> {
  const [, N, r, p, salt = "", expected = ""] = hash.split("$");
  return sameSecret(await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) }), expected);
}
