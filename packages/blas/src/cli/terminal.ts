/** All that the command knows of the process that runs it. */
export interface Terminal {
  /** What a user types before the arguments. */
  readonly command: string;
  /** Where relative paths start. */
  readonly folder: string;
  /** npm keeps for itself the flags that come before "--". */
  readonly wasTakenByNpm?: (flag: string) => boolean;
  readonly signal: AbortSignal;
  readonly print: (line: string) => void;
  readonly warn: (line: string) => void;
  /** Replaces the last such line, where the output is a screen. "" erases it. */
  readonly showStatus?: (line: string) => void;
}
