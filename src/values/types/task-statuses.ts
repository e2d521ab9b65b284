export const TASK_STATUSES = ["Not Started", "In Progress", "Completed", "Waiting on Someone", "Deferred"] as const;
