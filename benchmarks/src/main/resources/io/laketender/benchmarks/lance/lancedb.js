// LanceDB's optimize(). The arguments are where to look for the package, the job, and storage options as name=value.
const [home, job, ...options] = process.argv.slice(1, -1);
const lancedb = require(require.resolve("@lancedb/lancedb", { paths: [home] }));
const storageOptions = Object.fromEntries(options.map((option) => option.split("=")));

async function maintain(uri) {
  const database = await lancedb.connect(uri, { storageOptions });
  const table = await database.openTable("table");
  // Without a cutoff, optimize() would also prune a cached input once that is a week old.
  await table.optimize({ cleanupOlderThan: job === "prune" ? new Date() : new Date(0) });
  table.close();
  database.close();
}
