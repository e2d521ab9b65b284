import { Anchor, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { Api } from "../api/client.ts";
import { withQuery } from "../api/http.ts";
import type { ItemFields } from "../api/types.ts";
import { Flags, ItemLink } from "../items/ItemLink.tsx";
import { useToItem } from "../items/item.ts";
import { filter, number } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";

export const OPEN_TASKS = "status!Completed";
const MOST_TASKS = 6;

/** The user's open tasks in each owner that has some. */
function useOpenTasks() {
  const { user, owners } = useSession();
  const names = owners.filter(({ isMember }) => isMember).map(({ name }) => name);
  const query = { filters: [OPEN_TASKS, ...filter("assignee=", user.userName)], resultLimit: 500 };
  return useQuery({
    queryKey: ["my tasks", names],
    async queryFn({ signal }) {
      const lists = names.map(async (owner) => ({
        owner,
        ...(await new Api(owner).list<ItemFields>("/tasks", query, signal)),
      }));
      return (await Promise.all(lists)).filter(({ rows }) => rows.length > 0);
    },
  });
}

const dueOf = ({ task }: { task: ItemFields }) => task.dueDate ?? "9999";

export function MyTasks() {
  const { userName } = useSession().user;
  const here = useOwner().name;
  const toItem = useToItem();
  const lists = useOpenTasks();
  const all = lists.data ?? [];
  const soonest = all
    .flatMap(({ owner, rows }) => rows.map((task) => ({ owner, task })))
    .toSorted((one, other) => dueOf(one).localeCompare(dueOf(other)))
    .slice(0, MOST_TASKS);
  return (
    <Panel title="My tasks" count={all.reduce((sum, { total = 0 }) => sum + total, 0)}>
      <Loaded query={lists}>
        {() =>
          soonest.length === 0 ? (
            <Hint>No open task is assigned to you.</Hint>
          ) : (
            <div className="rows">
              {soonest.map(({ owner, task }) => (
                <div key={task.id}>
                  <Group gap={6} wrap="nowrap" justify="space-between">
                    <ItemLink item={toItem("task", task)} />
                    <Flags fields={task} />
                  </Group>
                  <Text size="xs" c="dimmed" className="prose">
                    {task.status}
                    {task.dueDate && (
                      <>
                        {" "}
                        · due <Time at={task.dueDate} />
                      </>
                    )}
                    {owner !== here && ` · in ${owner}`}
                  </Text>
                </div>
              ))}
              <Group gap="0 1rem" className="prose">
                {all.map(({ owner, total = 0 }) => (
                  <Anchor
                    key={owner}
                    component={Link}
                    to={withQuery("/tasks", { assignee: userName, status: "Open", owner })}
                  >
                    See all in {owner} ({number(total)})
                  </Anchor>
                ))}
              </Group>
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}
