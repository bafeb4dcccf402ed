/** The warnings that Flow gives while `action` runs. A message that it gave before is not repeated. */
export async function warningsOf(action) {
  const warnings = [];
  const original = process.emitWarning;
  process.emitWarning = (message, options) => warnings.push({ code: options?.code, message });
  try {
    await action();
  } finally {
    process.emitWarning = original;
  }
  return warnings;
}
