// What the back ends use of Node, in a form that a browser's bundler leaves alone.

export interface NodeProcess {
  readonly versions?: { readonly node?: string };
  readonly platform: string;
  readonly execPath: string;
  readonly env: Partial<Record<string, string>>;
  geteuid?(): number;
  on(event: "exit", listener: () => void): unknown;
  off(event: "exit", listener: () => void): unknown;
}

/** Undefined in a browser, where a bundler may have put a `process` of its own. */
export function nodeProcess(): NodeProcess | undefined {
  const { process } = globalThis as { process?: NodeProcess };
  return process?.versions?.node ? process : undefined;
}

/** A name that is only known at run time keeps a module out of browser bundles. */
export function importLate<Module>(...pieces: string[]): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ pieces.join(""));
}
