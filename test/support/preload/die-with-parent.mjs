// Loaded into every test server, so that none outlives the worker that started it, however that worker ends.
if (process.channel) {
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
  process.channel.unref();
}
