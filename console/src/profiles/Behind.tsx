import type { Behind as Answer } from "../../../src/client/search.ts";
import { useOne } from "../api/hooks.ts";
import type { Item } from "../items/item.ts";
import { Panel } from "../ui/Panel.tsx";
import { GroupRow } from "./links.tsx";

/** The actors and reports behind an indicator, if it has any. */
export function Behind({ item }: { item: Item }) {
  const { actors = [], reports = [] } = useOne<Answer>(`${item.path}/behind`).data ?? {};
  if (actors.length + reports.length === 0) return null;
  return (
    <Panel title="Behind it">
      <div className="rows short-list">
        {actors.map((actor) => (
          <GroupRow key={actor.id} group={actor} />
        ))}
        {reports.map((report) => (
          <GroupRow key={report.id} group={report} date={report.date} />
        ))}
      </div>
    </Panel>
  );
}
