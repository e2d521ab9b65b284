import type { AlertKind } from "../../../src/values/terms/alerts.ts";

export const KINDS: Record<AlertKind, { label: string; color: string }> = {
  retroHit: { label: "Retro hit", color: "red" },
  hit: { label: "Hit", color: "red" },
  watch: { label: "Watch", color: "indigo" },
  held: { label: "Held", color: "yellow" },
  feedFailing: { label: "Feed failing", color: "yellow" },
  task: { label: "Task", color: "gray" },
};

export const kindOptions = Object.entries(KINDS).map(([value, { label }]) => ({ value, label }));
