// The child process of memory.test.ts. It parses each claim, and prints what came of it.
import { parseMatrixMarket } from "@flow/blas/io";

function outcomeOf({ kind, lines, padding = 0, options }) {
  const text = `%%MatrixMarket matrix ${kind}\n${lines.join("\n")}\n%`;
  const bytes = Buffer.alloc(text.length + padding, " ");
  bytes.write(text);
  try {
    const result = parseMatrixMarket(bytes, options);
    result.dispose();
    return `read ${result.shape.join("×")}`;
  } catch (error) {
    return `${error.code} ${error.message}`;
  }
}

for (const claim of JSON.parse(process.argv[2])) {
  console.log(outcomeOf(claim));
  // Lets this claim's memory go before the next.
  await new Promise((resolve) => setImmediate(resolve));
  globalThis.gc();
}
