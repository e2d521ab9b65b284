import { Alert, List } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { Health } from "../../../src/features/health/schema.ts";
import { useOne } from "../api/hooks.ts";

/** Shows nothing while all is well. */
export function HealthWarnings() {
  const warnings = useOne<Health>("/health").data?.warnings ?? [];
  return warnings.map(({ check, message, count, examples }) => (
    <Alert key={check} color="yellow" p="sm" role="status" icon={<IconAlertTriangle size={18} aria-hidden />}>
      {message}
      {examples.length > 0 && (
        <List size="sm" mt={4}>
          {[...new Set(examples)].map((example) => (
            <List.Item key={example} className="prose">
              {example}
            </List.Item>
          ))}
          {count > examples.length && <List.Item>and {count - examples.length} more</List.Item>}
        </List>
      )}
    </Alert>
  ));
}
