const said = new Set<string>();

/** Messages name tasks, so a service that names them by request would otherwise never be done. */
const MOST_WARNINGS = 1000;

interface NodeGlobals {
  readonly process?: { emitWarning?(message: string, options: object): void };
}

/** For what is allowed but is probably a mistake. Each message is given once in a process. */
export function warnOnce(code: string, message: string): void {
  if (said.has(message) || said.size >= MOST_WARNINGS) return;
  said.add(message);
  const { process } = globalThis as NodeGlobals;
  if (process?.emitWarning) process.emitWarning(message, { type: "FlowWarning", code });
  else console.warn(`FlowWarning [${code}]: ${message}`);
}
