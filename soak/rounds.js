// A round lets the actors work while nodes are killed, and ends when each has finished its last step.
import { setTimeout as sleep } from "node:timers/promises";

/** The server gives up a job that keeps dying at one place, so no step is cut off more often than this. */
const MOST_KILLS_IN_A_STEP = 4;
/** A step that takes this long since the last kill is stuck. */
const STUCK_AFTER = 180_000;

/** `step` does one piece of work and brings the model up to date. `pause` is the longest rest between two steps. */
export const newActor = (name, random, pause, step) => ({ name, random, pause, step, kills: 0, isBusy: false });

async function keepWorking(nodes, actor, round) {
  while (!round.isOver) {
    actor.isBusy = true;
    await actor.step();
    Object.assign(actor, { kills: 0, isBusy: false });
    round.steps++;
    await nodes.rest(actor.random.between(0, actor.pause));
  }
}

async function waitForAll(actors, isBehind) {
  for (const deadline = performance.now() + STUCK_AFTER; actors.some(isBehind); await sleep(50)) {
    if (performance.now() > deadline) throw new Error(`${actors.find(isBehind).name} is stuck.`);
  }
}

async function keepKilling({ nodes, actors, random, tally, isDone }, round) {
  while (!isDone()) {
    await waitForAll(actors, ({ kills }) => kills >= MOST_KILLS_IN_A_STEP);
    // Counting steps, and not time, puts as much work between two kills on a slow machine as on a quick one.
    const due = round.steps + random.between(0, 16);
    await waitForAll(actors, () => round.steps < due);
    await nodes.rest(random.between(0, 200));
    const victims = random.oneIn(8) ? nodes.all : [random.pick(nodes.all)];
    for (const actor of actors) if (actor.isBusy) actor.kills++;
    tally("kills");
    await Promise.all(victims.map((node) => node.kill()));
    await Promise.all(victims.map((node) => node.start()));
  }
  round.isOver = true;
  await waitForAll(actors, ({ isBusy }) => isBusy);
}

export async function runRound(stage) {
  const round = { isOver: false, steps: 0 };
  const working = stage.actors.map((actor) => keepWorking(stage.nodes, actor, round));
  await Promise.all([keepKilling(stage, round), ...working]);
}
