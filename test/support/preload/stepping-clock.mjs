// Loaded into a server with --import: its clock runs as far ahead as the test's last message says.
const { now } = Date;
let ahead = 0;
Date.now = () => now() + ahead;

process.on("message", (message) => {
  if (message?.clockAhead === undefined) return;
  ahead = message.clockAhead;
  process.send("stepped");
});
