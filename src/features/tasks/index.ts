export { TASK_STATUSES } from "./deadlines.ts";
export { taskDeadlinesJob } from "./job.ts";
export { createTask, DUTIES, setPerson, taskFieldsOf, taskFilters, updateTask } from "./tasks.ts";
