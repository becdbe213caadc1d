// Follows a script that defines maintain(place). The last argument is the place to maintain once. If it is "-", each line
// of input is one, and is answered with the milliseconds that it took.
(async () => {
  const place = process.argv.at(-1);
  if (place !== "-") return maintain(place);
  for await (const line of require("node:readline").createInterface({ input: process.stdin })) {
    const start = performance.now();
    await maintain(line);
    console.log(String(performance.now() - start));
  }
})();
