export { taskDeadlinesJob } from "./job.ts";
export { createTask, DUTIES, setPerson, taskFieldsOf, taskFilters, updateTask } from "./tasks.ts";
