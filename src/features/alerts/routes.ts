import { COSTS } from "../../core/admission/index.ts";
import { type Call, idParam, listed, pageFields, pageFrom, pageQuery, route } from "../../core/routes/index.ts";
import { allOptional, flag, integer, object, oneOf, repeated, time } from "../../values/fields.ts";
import { ALERT_KINDS } from "../../values/terms/alerts.ts";
import { alertsIn, alertView, dismissAlerts, findAlert, itemView, markAlert } from "./inbox.ts";
import * as schema from "./schema.ts";

const ONE = "/alerts/:alertId";
const kind = repeated(oneOf(ALERT_KINDS));

const mark =
  (isDismissed: boolean) =>
  async ({ scope, params }: Call) => ({
    alert: alertView(scope, await markAlert(scope, idParam(params, "alertId"), isDismissed)),
  });

export const inboxRoutes = [
  route({
    method: "GET",
    path: "/alerts",
    summary: "List the unread alerts, newest first",
    query: object({ ...pageFields, ...allOptional({ since: time, kind, includeDismissed: flag }) }),
    returns: schema.Alert.list,
    cost: (query) => pageFrom(query).limit * COSTS.detailedRow,
    async handle({ scope, query }) {
      const filter = { since: query.since, kinds: query.kind, unread: !query.includeDismissed };
      return listed("alert", await alertsIn(scope, filter, pageFrom(query)), (alert) => alertView(scope, alert));
    },
  }),
  route({
    method: "POST",
    path: "/alerts/dismissal",
    action: "Dismiss all alerts",
    query: object(
      allOptional({ kind, upTo: integer().meta({ description: "Leaves the alerts with higher ids unread." }) }),
    ),
    returns: schema.AlertDismissal,
    handle: async ({ scope, query }) => ({
      dismissal: { count: await dismissAlerts(scope, { kinds: query.kind, upTo: query.upTo }) },
    }),
  }),
  route({
    method: "GET",
    path: ONE,
    summary: "Read an alert",
    returns: schema.Alert,
    handle: async ({ scope, params }) => ({
      alert: alertView(scope, await findAlert(scope, idParam(params, "alertId"))),
    }),
  }),
  route({
    method: "GET",
    path: `${ONE}/items`,
    summary: "List the items that an alert is about",
    query: pageQuery,
    returns: schema.AlertItem.list,
    async handle({ scope, params, query }) {
      const page = pageFrom(query);
      const { itemCount, items } = await findAlert(scope, idParam(params, "alertId"), page);
      return listed("item", { total: page.start === 0 ? itemCount : undefined, rows: items }, itemView);
    },
  }),
  route({
    method: "POST",
    path: `${ONE}/dismissal`,
    action: "Dismiss an alert",
    returns: schema.Alert,
    handle: mark(true),
  }),
  route({
    method: "DELETE",
    path: `${ONE}/dismissal`,
    action: "Mark an alert as unread",
    returns: schema.Alert,
    handle: mark(false),
  }),
];
