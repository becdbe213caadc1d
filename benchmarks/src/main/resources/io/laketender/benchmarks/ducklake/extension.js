// One call of the DuckLake extension. The arguments are the number of threads and the call.
const [threads, call] = process.argv.slice(1, -1);
const { DuckDBInstance } = require("@duckdb/node-api");
const literal = (text) => `'${text.replaceAll("'", "''")}'`;

const loaded = (async () => {
  const database = await DuckDBInstance.create(":memory:", {
    threads,
    allow_unsigned_extensions: "true",
    autoinstall_known_extensions: "false",
    // Clones reuse their paths, and each run has to read its own.
    enable_external_file_cache: "false",
  });
  const connection = await database.connect();
  await connection.run(`LOAD ${literal(process.env.DUCKLAKE_EXTENSION)}`);
  return connection;
})();

async function maintain(directory) {
  const connection = await loaded;
  await connection.run(`ATTACH ${literal(`ducklake:${directory}/catalog.ducklake`)} AS lake
    (DATA_PATH ${literal(`${directory}/data/`)}, OVERRIDE_DATA_PATH true)`);
  await connection.runAndReadAll(call);
  await connection.run("DETACH lake");
}
