// Usage: node lancedb-judge.js TABLE OUTPUT_FOLDER BODY [STORAGE_OPTION=VALUE...]
// Runs BODY, the text of an async function, on the table and prints what it returns.
const fs = require("fs");
const path = require("path");
const lancedb = require("@lancedb/lancedb");

const [target, output, body, ...options] = process.argv.slice(2);
const [location, query = ""] = target.split(/(?=\?\w+=)/);
const storageOptions = Object.fromEntries(options.map((option) => option.split(/=(.*)/, 2)));

// Saves batches exactly as Lance encoded them: Arrow for JavaScript would round some values.
async function save(query) {
  const batches = await query.nativeExecute();
  for (let batch, index = 0; (batch = await batches.next()); index++) {
    fs.writeFileSync(path.join(output, String(index).padStart(9, "0") + ".arrow"), batch);
  }
}

async function main() {
  const db = await lancedb.connect(path.dirname(location) + query, { storageOptions });
  const name = path.basename(location, ".lance");
  const table = body.startsWith("/* no table yet */") ? null : await db.openTable(name);
  const AsyncFunction = main.constructor;
  const run = new AsyncFunction("lancedb", "db", "name", "table", "save", body);
  process.stdout.write(String((await run(lancedb, db, name, table, save)) ?? ""));
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
