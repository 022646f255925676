export interface Command {
  text: string;
  /** `relative` is its path from `project`, for a REPL that has the project at another path. */
  directory: { absolute: string; project: string; relative: string } | undefined;
  /** May be `Infinity`. */
  timeoutMs: number;
  write(stream: 'out' | 'err', text: string): void;
  signal: AbortSignal;
  progress(message: string): void;
}

/** The exit status, or that the time ran out. */
export type Ending = number | 'timeout';

/** How long output may trail the command's end. A child left in the background never closes the pipes. */
export const TRAIL_MS = 200;

/** Has bash take the command from its input, since the system limits the length of an argument. */
export const FROM_INPUT = 'eval "$(cat)" </dev/null';
