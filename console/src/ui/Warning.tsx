import { Alert } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { ReactNode } from "react";

/** What an action would do that the user may not expect. */
export const Warning = ({ title, children }: { title?: string; children: ReactNode }) => (
  <Alert color="yellow" title={title} icon={<IconAlertTriangle size={18} aria-hidden />} p="sm">
    <div className="prose">{children}</div>
  </Alert>
);
