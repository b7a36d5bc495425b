// Prints, for each file, the errors that the Khronos validator finds.
const { readFileSync } = require("fs");
const { validateBytes } = require("gltf-validator");

async function errors(file) {
  const report = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
  return report.issues.messages.filter((issue) => issue.severity === 0).map((issue) => `${file}: ${issue.message}`);
}

Promise.all(process.argv.slice(2).map(errors)).then((all) => console.log(JSON.stringify(all)));
