import { Button } from "@mantine/core";
import { IconMapOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link, useRouteError } from "react-router";
import { Empty } from "../ui/Empty.tsx";
import { Failure } from "../ui/Loaded.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";

export function NotFound({ children = "No page has this address." }: { children?: ReactNode }) {
  return (
    <Page title="Not found">
      <Panel>
        <Empty
          icon={IconMapOff}
          title="There is nothing here"
          action={
            <Button component={Link} to="/">
              Go to the home page
            </Button>
          }
        >
          {children}
        </Empty>
      </Panel>
    </Page>
  );
}

/** A fault in a page, or a script that an upgrade of the server has replaced. */
export const Crashed = () => (
  <Failure title="This page failed" error={useRouteError()} retry={() => location.reload()} />
);
