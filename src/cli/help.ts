// How --help lists the commands: by task, with an example of each.
import { type Command, Help } from "commander";

/** An example starts with its command's name. The first of each task is also shown in the list of all commands. */
export const TASKS: Record<string, string[]> = {
  Start: ["serve --port 8443", "demo"],
  "Bring data in": [
    "import report.pdf --source Vendor",
    "imports",
    "undo 12",
    "cancel 12",
    "feed add Vendor https://feeds.example.com/c2.csv --every 1h",
    "catalog add --starter",
  ],
  "Weigh the sources": [
    "sources Host lure.example",
    "decide Host lure.example --verdict benign",
    "hand-back Host lure.example",
    "take-back Host lure.example --observations",
    "source report --since 30d",
    "ageing set Address 30d",
  ],
  Investigate: [
    "lookup lure.example 203.0.113.7",
    "search invoice portal --since 30d",
    "profile Paper Heron",
    "history 12",
    "relationship add 12 uses 34",
    "suggest-merges 12",
    "merge 12 34",
    "unmerge 12",
    "bulk tag phishing --type URL --dry-run",
  ],
  "Hunt, and be told": [
    "hunt /var/log --record",
    "traffic add /var/log/squid",
    "alerts --since 7d",
    "watch add Ours --filters within=198.51.100.0/24",
    "channel add SOC https://hooks.example.com/soc --format slack",
  ],
  "Block and share": [
    "list add firewall --types Address,CIDR",
    "explain firewall 203.0.113.7",
    "warninglist add our-services.txt",
    "exclusion add Host corporation.example --subdomains",
    "export heron.json --format stix2 --group 12",
    "publication add 12 --to Partners --dry-run",
  ],
  Administer: [
    "user add siem --org Acme --role reader --misp",
    "owner add Partners --community",
    "member add siem --owner Partners --role reader",
    "sso map Company soc --role editor",
    "type add Wallet --branch wallets --entity wallet --label Address",
    "attribute-type add Ticket --max-length 20",
    "setting set trafficRetention 30d",
    "audit --since 1d",
    "api GET /v2/whoami",
  ],
  "Keep it running": ["backup nightly.backup", "restore nightly.backup", "doctor", "health", "reindex", "recover"],
};

const nameIn = (example: string) => example.split(" ")[0];

/** Call this once every command has been added. */
export function groupByTask(program: Command): void {
  const inOrder = Object.entries(TASKS).flatMap(([task, examples]) =>
    examples.flatMap((example) =>
      program.commands
        .filter((command) => command.name() === nameIn(example))
        .map((command) =>
          command
            .helpGroup(`${task}, as in: threatkeep ${examples[0]}`)
            .addHelpText("after", `\nExample:\n  threatkeep ${example}`),
        ),
    ),
  );
  program
    .configureHelp({
      visibleCommands: () => [...new Set([...inOrder, ...program.commands])],
      subcommandTerm: (command) => command.name(),
      // Commander would order the tasks by when their commands were added.
      groupItems: (_all, visible, groupOf) => new Help().groupItems(visible, visible, groupOf),
    })
    .addHelpText("after", '\n"threatkeep COMMAND --help" gives the options of a command, and an example.');
}
