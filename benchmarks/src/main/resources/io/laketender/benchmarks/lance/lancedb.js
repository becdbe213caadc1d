// A benchmark worker: reads a directory per line, and answers with the milliseconds that optimize() took.
const [home, job] = process.argv.slice(1);
const lancedb = require(require.resolve("@lancedb/lancedb", { paths: [home] }));
const readline = require("node:readline");

async function serve() {
  for await (const directory of readline.createInterface({ input: process.stdin })) {
    const start = performance.now();
    const database = await lancedb.connect(directory);
    const table = await database.openTable("table");
    // Without a cutoff, optimize() would also prune a cached input once that is a week old.
    await table.optimize({ cleanupOlderThan: job === "prune" ? new Date() : new Date(0) });
    const milliseconds = performance.now() - start;
    table.close();
    database.close();
    console.log(String(milliseconds));
  }
}

serve();
