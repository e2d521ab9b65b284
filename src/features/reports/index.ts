export { reportJob } from "./job.ts";
export { lastRun, REPORT_INTERVAL, type ReportRun, reportedIndicators, reportedScores, runReport } from "./reports.ts";
