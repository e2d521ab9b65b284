import { expect, test } from "vitest";
import { importBuilt } from "../support/in-process.mjs";

const { createProgram, TASKS } = await importBuilt("cli/program", "cli/help");
const examples = Object.values(TASKS).flat();

test("every command is listed under one task, with an example", () => {
  const names = createProgram().commands.map((command) => command.name());
  expect(examples.map((example) => example.split(" ")[0]).sort()).toEqual(names.sort());
  const headings = createProgram()
    .helpInformation()
    .match(/^\S.*(?=, as in: threatkeep )/gm);
  expect(headings).toEqual(Object.keys(TASKS));
});

test("every example is a command line that its command accepts", async () => {
  const ran = [];
  function disarm(command) {
    command.exitOverride();
    if (command.commands.length === 0) command.action(() => ran.push(command.name()));
    command.commands.forEach(disarm);
    return command;
  }
  for (const example of examples) await disarm(createProgram()).parseAsync(example.split(" "), { from: "user" });
  expect(ran).toHaveLength(examples.length);
});
