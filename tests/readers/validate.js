// Prints, for each file, the errors that the Khronos validator finds.
const { readFileSync } = require("fs");
const { dirname, join } = require("path");
const { validateBytes } = require("gltf-validator");

async function errors(file) {
  const read = (path) => new Uint8Array(readFileSync(path));
  const externalResourceFunction = async (uri) => read(join(dirname(file), decodeURIComponent(uri)));
  const report = await validateBytes(read(file), { maxIssues: 0, externalResourceFunction });
  return report.issues.messages.filter((issue) => issue.severity === 0).map((issue) => `${file}: ${issue.message}`);
}

Promise.all(process.argv.slice(2).map(errors)).then((all) => console.log(JSON.stringify(all)));
