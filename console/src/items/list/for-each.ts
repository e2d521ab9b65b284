import { notifications } from "@mantine/notifications";
import { ApiError, messageOf } from "../../api/http.ts";
import { counted } from "../../lib/format.ts";
import { notifyDone } from "../../ui/notify.ts";
import { type Item, shownName } from "../item.ts";

const AT_ONCE = 4;

/**
 * Changes each item, and shows the progress. A failure does not stop the others, and the error says how many succeeded.
 */
export async function forEachItem(
  items: readonly Item[],
  done: string,
  change: (item: Item) => Promise<unknown>,
): Promise<void> {
  const failures: { item: Item; error: unknown }[] = [];
  const queue = items.values();
  const progress = (count: number) => ({
    id: "progress",
    message: `Working: ${count} of ${items.length}`,
    loading: true,
    autoClose: false,
    withCloseButton: false,
    role: "status",
  });
  let finished = 0;
  async function work() {
    for (const item of queue) {
      await change(item).catch((error) => failures.push({ item, error }));
      notifications.update(progress(++finished));
    }
  }
  if (items.length > AT_ONCE) notifications.show(progress(0));
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  notifications.hide("progress");
  const [first] = failures;
  const outcome = `${done} ${counted(items.length - failures.length, items[0]?.kind ?? "item")}`;
  if (!first) return notifyDone(`${outcome}.`);
  const message = `${outcome}; ${failures.length} failed. ${shownName(first.item)}: ${messageOf(first.error)}`;
  throw new ApiError(first.error instanceof ApiError ? first.error.status : 0, message);
}
