import { expect, test } from "vitest";
import { asField } from "../../console/src/api/wording.ts";
import { asFlag, wordError } from "../../src/cli/wording.ts";
import { option, wordMessage, wordReports } from "../../src/values/options.ts";
import { quote } from "../../src/values/text.ts";

test.each([
  [option("encoding"), "--encoding", "“Encoding”"],
  [option("dateOrder"), "--date-order", "“Order in dates”"],
  [option("dateOrder", "dmy"), "--date-order dmy", "“Order in dates: Day first”"],
  [option("format", "html"), "--format html", "“Format: html”"],
  [option("notInTheConsole"), "--not-in-the-console", "`notInTheConsole`"],
])("%s is a flag on the command line and a field in the console", (named, flag, field) => {
  expect(wordMessage(`Use ${named}.`, asFlag)).toBe(`Use ${flag}.`);
  expect(wordMessage(`Use ${named}.`, asField)).toBe(`Use ${field}.`);
});

test.each(["`type`", 'a " then `type`', "ends in \\", '\\" `format=html`'])("quoted text is kept: %s", (text) => {
  expect(wordMessage(`${quote(text)} is unknown. Use ${option("type")}.`, asFlag)).toBe(
    `${quote(text)} is unknown. Use --type.`,
  );
});

test("only the messages of a report are worded, however deep it lies in the answer", () => {
  const theirs = option("type");
  const answer = (ours: string) => ({
    feed: [
      {
        name: theirs,
        lastRun: {
          failure: ours,
          notes: [{ text: ours, examples: [theirs] }],
          rejected: [{ text: theirs, reason: ours }],
          rejectedCount: 1,
          sample: [{ summary: theirs }],
        },
      },
    ],
    indicator: { failure: theirs, text: theirs, reason: theirs, rating: null },
  });
  expect(wordReports(answer(option("type")), asFlag)).toEqual(answer("--type"));
});

test("the command line adds the command that helps, but not because of a user's text", () => {
  expect(wordError('The requested resource was not found: no user "bo".')).toMatch(/"bo"\. "threatkeep user list"/);
  const other = `The requested resource was not found: no tag ${quote("no user ")}.`;
  expect(wordError(other)).toBe(other);
});
