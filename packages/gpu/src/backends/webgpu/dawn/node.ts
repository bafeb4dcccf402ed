// What this folder uses of Node, in a form that a browser's bundler leaves alone.

export interface NodeProcess {
  readonly platform: string;
  readonly execPath: string;
  readonly env: Partial<Record<string, string>>;
  once(event: "exit", listener: () => void): unknown;
}

export function nodeProcess(): NodeProcess {
  return (globalThis as unknown as { process: NodeProcess }).process;
}

/** A name that is only known at run time keeps a module out of browser bundles. */
export function load<Module>(...pieces: string[]): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ pieces.join(""));
}
