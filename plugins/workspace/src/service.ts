import type { Tool, ToolAnnotations, ToolContext, z } from 'replwright/plugin';

/** Offsets into a text, in UTF-16 units; `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

/** Some of a file's `total` lines, counted from 0; `end` is exclusive. */
export interface LineRange {
  start: number;
  end: number;
  total: number;
}

/** Puts `text` in the place of a range. */
export interface Splice extends Range {
  text: string;
}

export type LineEnding = '\n' | '\r\n';

export interface TextFile {
  /** The real path. */
  path: string;
  /** Without the BOM. Line endings are as on disk, but where all are a bare CR: those are given as LF. */
  text: string;
  /** False when the bytes are not UTF-8. Such a file is shown with U+FFFD and is never edited. */
  utf8: boolean;
  /** Identifies the content and the time stamp, for `markRead`. */
  version: FileVersion;
}

export interface FileVersion {
  hash: string;
  modified: number;
}

export interface Entry {
  /** Absolute. */
  path: string;
  /** Symbolic links are listed and never followed. */
  kind: 'file' | 'directory' | 'link';
  /** Set for a folder that is a repository or a worktree of its own. Its content is left out. */
  repository?: true;
  /** Set for a folder whose content the user may not list. */
  unreadable?: true;
}

export interface WalkOptions {
  maxDepth?: number;
  /** Is told of each file or folder that is left out because git ignores it. */
  onIgnored?(entry: Entry): void;
  signal?: AbortSignal;
}

/**
 * Which files belong to the project: those that git tracks or would not ignore, outside nested
 * repositories. Server-scoped, so it takes absolute paths and does not ask whether they are allowed.
 */
export interface ProjectFiles {
  /** What lies under a directory, sorted, each folder before its content. The directory may be ignored. */
  walk(directory: string, options?: WalkOptions): Promise<Entry[]>;
  /** Whether a walk of the project gives this path, or would once the file exists. */
  includes(path: string): boolean;
  /** Differs whenever a walk of the directory may, for a cause outside its own folders and `.gitignore` files. */
  ruleStamp(directory: string): string;
}

/** For a file of a plugin's own that several servers write. The user's files go through `Workspace`. */
export interface FileLock {
  /** Runs `work` as the file's only writer, across processes. `replace` swaps in new content, once. */
  hold<Result>(
    file: string,
    signal: AbortSignal,
    work: (replace: (text: string) => Promise<void>) => Promise<Result>,
  ): Promise<Result>;
}

/** The file as a change finds it: after the earlier changes of the same write. */
export interface EditedFile {
  path: string;
  text: string;
  exists: boolean;
  eol: LineEnding;
}

export interface Edit {
  /** They must not overlap. Their line endings are converted to the file's. */
  splices: Splice[];
  /** Sentences for the reply, such as what was repaired. */
  notes?: string[];
  /** Sentences about the whole write. They come first, and without this file's name. */
  summary?: string[];
  /** The form that a change is about, for the write guard. Without it, that is the text that it replaces. */
  subject?: Range;
  /** The call has quoted all that this replaces, so a file that was never read needs no read. */
  quoted?: boolean;
}

export interface Change {
  /** Where the file is before the write, even if another change moves it. */
  path: string;
  /** What the write guard asks for: any read that counts (the default), a whole read, or none. */
  guard?: 'read' | 'whole' | 'none';
  /** Lets the file be missing. */
  create?: boolean;
  /** The caller has not seen a new file's text, so the reply shows it. */
  generated?: boolean;
  /** True formats the whole file and false nothing. Unset follows `:cljfmt`. */
  format?: boolean;
  /** Moves the file, with all its edits, to a path where there is none. Folders that this empties go. */
  moveTo?: string;
  /** Deletes the file. */
  remove?: boolean;
  /** Runs while the file is locked. Throws to refuse the whole write. */
  edit(file: EditedFile): Edit | Promise<Edit>;
}

export interface WrittenFile {
  path: string;
  /** Undefined for a new file. */
  before: string | undefined;
  /** Empty for a file that was removed. */
  after: string;
  /** Where a moved file was. `before` is the text that it had there. */
  movedFrom?: string;
  removed?: boolean;
  /** The net changes that turn `before` into `after`. Unset in an undo. */
  splices?: Splice[];
  /** Of a new file: its text before repair, formatting and the other steps. Empty for a `generated` one. */
  given?: string;
}

export interface WriteResult {
  files: WrittenFile[];
  /** Unified. Empty when nothing changed. */
  diff: string;
  notes: string[];
  dryRun: boolean;
}

/** The user's files, as one conversation may read and write them. */
export interface Workspace {
  /**
   * The real path for an absolute or project-relative one, which need not exist. Throws unless it lies
   * in an allowed directory. A missing `a-b/c.clj` resolves to an existing `a_b/c.clj`.
   */
  resolve(path: string): string;
  /** Relative to the project where it lies inside, with forward slashes. */
  display(path: string): string;
  /** Allows a directory for this client, and returns its real path. */
  allow(directory: string): string;
  /** Resolves and reads a file of up to 16 MB. Does not count for the write guard. */
  read(path: string): Promise<TextFile>;
  /** Tells the write guard that the model has seen a file: all, a part, or some of its lines. */
  markRead(file: Pick<TextFile, 'path' | 'version'>, seen: 'whole' | 'part' | LineRange): void;
  /**
   * Tells the write guard that the model has seen this source text in a file. An edit of it needs no read.
   * With a `name`, it counts as the new version of what was shown under that name before.
   */
  markShown(path: string, source: string, name?: string): void;
  /** `ProjectFiles.walk`, of an allowed directory. */
  walk(directory: string, options?: WalkOptions): Promise<Entry[]>;
  /** The one write path: guard, change, pipeline steps, atomic write. All changes land or none does. */
  write(changes: Change[], options?: { dryRun?: boolean; signal?: AbortSignal }): Promise<WriteResult>;
  /** The change that replaces literal text, which must occur once unless `all`. Line endings match any. */
  replaceText(path: string, oldText: string, newText: string, all?: boolean): Change;
  /** The change that moves a file. */
  move(from: string, to: string): Change;
  /** The change that deletes a file. The write guard asks for a whole read, as it does to overwrite one. */
  remove(path: string): Change;
  /**
   * Runs `work` after this client's earlier writes and before its later ones. A tool from `WritePipeline`
   * has its turn already.
   */
  inTurn<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result>;
  /**
   * A result as a reply: the diff, or for a large change the counts by file, and then the notes. Long stretches
   * of the texts that the caller has `sent` are cut to their ends.
   */
  report(result: WriteResult, sent?: string[]): string;
  /** Takes back this client's last `count` writes, unless a file has changed since. */
  undo(count: number, options?: { signal?: AbortSignal }): Promise<WriteResult>;
  /** Follows this conversation's writes from now on. The function gives their net diff, or with `brief` what `report` would. */
  track(): (options?: { brief?: boolean }) => string;
}

/** A file's new text on its way to disk. */
export interface Draft {
  path: string;
  before: string | undefined;
  text: string;
  /** Where `text` was changed, in order. A deletion is an empty range. */
  touched: Range[];
  /** The net changes so far, as offsets into `before`. Each has made the `touched` range of its index. */
  splices?: Splice[];
  eol: LineEnding;
  format: boolean | undefined;
  /** The file is being deleted or moved away from `path`. A step may refuse that; its splices are ignored. */
  leaving?: boolean;
  /** The formatter that a plugin has set, for the step that formats. It rejects after 5 s. */
  formatter?: { plugin: string; format(draft: Draft): Promise<string | undefined> };
}

export interface Formatter {
  /** The whole text of a Clojure file, formatted; undefined leaves it. It is thrown away if a token differs. */
  format(draft: Draft): string | undefined | Promise<string | undefined>;
}

/**
 * By default a step sees text that has been repaired, and is checked again after it.
 * It has 10 s, and 5 more for each MB of the file.
 */
export interface WriteStep {
  /** Runs before repair, so the delimiters may be unbalanced. */
  raw?: boolean;
  /** This is the repair: it runs after the `raw` steps, and again after each default one that splices. */
  repairs?: boolean;
  /** Runs after the other steps, as the formatter does. Nothing checks its splices. */
  final?: boolean;
  /** Its `comment` needs no file to be on disk. It is also asked in a dry run, and may be while a write lands. */
  previews?: boolean;
  /** Checks or improves a draft. Throws to refuse the whole write. Its splices go in as they are. */
  revise?(draft: Draft): Edit | undefined | Promise<Edit | undefined>;
  /** Lines for the end of the reply, once for each write or undo that landed. It cannot fail the write. */
  comment?(files: WrittenFile[], removed?: WrittenFile[], signal?: AbortSignal): string[] | Promise<string[]>;
}

export interface EditTool<Schema extends z.ZodObject> {
  name: string;
  title?: string;
  description: string;
  schema: Schema;
  annotations?: ToolAnnotations;
  changes(args: z.output<Schema>, context: ToolContext): Change[] | Promise<Change[]>;
}

/** Server-scoped, so that a plugin can use it at set-up. */
export interface WritePipeline {
  /** Every write then passes through the step. */
  add(step: WriteStep): void;
  /** Takes the built-in formatter's place, after repair. Only one plugin can. */
  setFormatter(formatter: Formatter): void;
  /** A tool that writes its `changes`, takes `dry_run` and replies with the diff. It needs `workspace`. */
  tool<Schema extends z.ZodObject>(tool: EditTool<Schema>): Tool;
  /** For any other tool that writes: its calls keep their place among a client's writes, middleware included. */
  ordered(tool: Tool): Tool;
}

declare module 'replwright/plugin' {
  interface Services {
    workspace: Workspace;
    'write-pipeline': WritePipeline;
    'project-files': ProjectFiles;
    'file-lock': FileLock;
  }
}
