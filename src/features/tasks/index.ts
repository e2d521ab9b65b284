export { handOverTask, tasksOf } from "./hand-over.ts";
export { taskDeadlinesJob } from "./job.ts";
export { completeTasks, createTask, DUTIES, setPerson, taskFieldsOf, taskFilters, updateTask } from "./tasks.ts";
