import { Text } from "@mantine/core";
import type { ReactNode } from "react";

export const Facts = ({ children }: { children: ReactNode }) => <dl className="facts">{children}</dl>;

export const Fact = ({ label, children }: { label: string; children: ReactNode }) => (
  <>
    <dt>{label}</dt>
    <dd>{children ?? <Unset />}</dd>
  </>
);

export const Muted = ({ children }: { children: ReactNode }) => (
  <Text span inherit c="dimmed">
    {children}
  </Text>
);

export const Unset = () => (
  <Text span inherit c="dimmed" className="unset">
    –
  </Text>
);
