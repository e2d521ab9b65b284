// The reports of an event.
import { COSTS } from "../../../core/admission/index.ts";
import { addReport, editReport, type SentRecord, searchEvents, viewReport } from "../../../core/misp-events/index.ts";
import { invalid, notFound } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { jsonArray, textAnswer } from "../answers.ts";
import { saving } from "../failures.ts";
import { Asked, namesIn } from "../request/asked.ts";
import { fieldsIn } from "../request/parameters.ts";
import { acknowledge, idIn, type MispCall, type MispRoute, readerOf } from "../route.ts";
import { isHard } from "./attributes.ts";

async function* reportsOf(call: MispCall): AsyncGenerator<object[]> {
  const asked = Asked.in(call);
  const [eventId, context] = [asked.terms("event_id"), asked.text("context") ?? "all"];
  asked.refuseOthers(namesIn("returnFormat"));
  if (!/^(all|default|deleted)$/.test(context)) throw invalid("The context must be all, default or deleted.");
  if (!eventId) await call.ticket.reserve(COSTS.stream);
  for await (const { contents } of searchEvents(readerOf(call), { eventId, deleted: "both" }))
    for await (const reports of contents.EventReport ?? [])
      yield reports
        .filter(({ deleted }) => context === "all" || deleted === (context === "deleted"))
        .map((EventReport) => ({ EventReport }));
}

const edit = (call: MispCall, changes: SentRecord, hard = false) =>
  saving("Could not edit EventReport", call.origin, () => editReport(readerOf(call), idIn(call), changes, { hard }));

export const reportRoutes: MispRoute[] = [
  { path: "/eventReports/index", handle: (call) => textAnswer(call, jsonArray(reportsOf(call))) },
  {
    path: "/eventReports/view/:report",
    async handle(call) {
      const EventReport = await viewReport(readerOf(call), idIn(call));
      if (!EventReport) throw notFound(`no report ${quote(idIn(call))}.`);
      return { EventReport };
    },
  },
  {
    path: "/eventReports/add/:event",
    action: "Add a report to a MISP event",
    async handle(call) {
      const write = () => addReport(readerOf(call), idIn(call), fieldsIn(call.body, "EventReport"));
      return { EventReport: await saving("Could not add EventReport", call.origin, write) };
    },
  },
  {
    path: "/eventReports/edit/:report",
    action: "Change a report of a MISP event",
    handle: async (call) => ({ EventReport: await edit(call, fieldsIn(call.body, "EventReport")) }),
  },
  {
    path: "/eventReports/delete/:report",
    action: "Delete a report of a MISP event",
    async handle(call) {
      await edit(call, { deleted: true }, isHard(call));
      return acknowledge(call, `Event Report ${idIn(call)} ${isHard(call) ? "hard" : "soft"} deleted`);
    },
  },
  {
    path: "/eventReports/restore/:report",
    action: "Restore a report of a MISP event",
    async handle(call) {
      await edit(call, { deleted: false });
      return acknowledge(call, `Event Report ${idIn(call)} restored`);
    },
  },
];
