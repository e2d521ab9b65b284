// Loaded into a server with --import: from its start, no file may be written past 256 KB, which leaves room for SQLite's log index.
import { execFileSync } from "node:child_process";

execFileSync("prlimit", [`--pid=${process.pid}`, "--fsize=262144:unlimited"], { env: { PATH: process.env.PATH } });
