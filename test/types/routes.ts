// A handler that returns the wrong shape must fail to compile. `npm run check` compiles this file, and nothing runs it.
import { Indicator } from "../../src/api/threatconnect/schema/index.ts";
import { created, fileOfType, listed, route } from "../../src/core/routes/index.ts";
import { Exclusion } from "../../src/features/exclusions/schema.ts";
import { MetricValue } from "../../src/features/metrics/schema.ts";
import { integer, object } from "../../src/values/fields.ts";

declare const exclusion: Exclusion;
declare const host: Indicator;
const read = { method: "GET", path: "/", summary: "Read" } as const;
const page = { total: 1, rows: [exclusion] };
const same = <T>(row: T) => row;

const single = { ...read, returns: Exclusion };
route({ ...single, handle: () => ({ exclusion }) });
route({ ...single, handle: async () => created({ exclusion }) });
// @ts-expect-error A field is missing.
route({ ...single, handle: () => ({ exclusion: { id: 1, type: "Host", value: "a" } }) });
// @ts-expect-error A field has the wrong type.
route({ ...single, handle: async () => ({ exclusion: { ...exclusion, id: "1" } }) });
// @ts-expect-error The entity is under the wrong key.
route({ ...single, handle: () => ({ excluded: exclusion }) });
// @ts-expect-error A list is not a single entity.
route({ ...single, handle: () => ({ exclusion: [exclusion] }) });
// @ts-expect-error Another status does not excuse another shape.
route({ ...single, handle: () => created({ exclusion: host }) });
// @ts-expect-error The handler returns nothing.
route({ ...single, async handle() {} });

const list = { ...read, returns: Exclusion.list };
route({ ...list, handle: () => listed("exclusion", page, same) });
// @ts-expect-error The list is under the wrong key.
route({ ...list, handle: () => listed("exclusions", page, same) });
// @ts-expect-error The view gives too little.
route({ ...list, handle: () => listed("exclusion", page, ({ id }) => ({ id })) });
// @ts-expect-error A single entity is not a list.
route({ ...list, handle: () => ({ exclusion }) });

route({ ...read, returns: Indicator, handle: () => ({ host }) });
// @ts-expect-error An item may have any key, but not any shape.
route({ ...read, returns: Indicator, handle: () => ({ host: exclusion }) });

route({ ...read, returns: MetricValue, handle: () => ({ value: 1, date: "" }) });
// @ts-expect-error A whole body is checked too.
route({ ...read, returns: MetricValue, handle: () => ({ value: 1 }) });

route({ ...read, returns: fileOfType("text/plain"), handle: () => Buffer.from("") });
// @ts-expect-error A download is not JSON.
route({ ...read, returns: fileOfType("text/plain"), handle: () => ({ exclusion }) });

route({ method: "DELETE", path: "/", action: "Delete", async handle() {} });
// @ts-expect-error Data that the route does not describe would be lost in an acknowledgement.
route({ method: "DELETE", path: "/", action: "Delete", handle: async () => ({ exclusion }) });
// @ts-expect-error A route that writes must name its audit action.
route({ method: "DELETE", path: "/", summary: "Delete", async handle() {} });

// @ts-expect-error The query has only the fields of its schema.
route({ ...read, query: object({ id: integer() }), handle: ({ query }) => void query.name });
