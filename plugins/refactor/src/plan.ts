import { messageOf, pacedFlatMap, pacer, spliced, type ToolContext } from 'replwright/plugin';
import type {
  Analysis,
  Change,
  Entry,
  FileAnalysis,
  NameId,
  NamespaceEdit,
  ProjectAnalysis,
  Range,
  Reference,
  Revision,
  Splice,
  Syntax,
  Tree,
  Workspace,
} from 'replwright/services';
import { groupBy } from './names.js';

const EXCERPT = 120;
/** The most places that a reply lists of one kind. */
const LISTED = 30;

/** Where something stands in a file. */
export interface Spot {
  path: string;
  start: number;
}

export interface FileSplice extends Splice {
  path: string;
}

/** One file on its way through a refactoring. */
interface PlannedFile {
  /** Where it is on disk. */
  path: string;
  /** Undefined for a new file. */
  before: string | undefined;
  text: string;
  movedTo: string | undefined;
  /** Each refers to the text that the one before it left. */
  steps: Splice[][];
}

export const replacing = (path: string, { start, end }: Range, text: string): FileSplice => ({
  path,
  start,
  end,
  text,
});

export const inserting = (path: string, start: number, text: string): FileSplice => ({
  path,
  start,
  end: start,
  text,
});

/** Where an offset is after some splices, which are in order. Undefined if they took it out. */
function shifted(offset: number, splices: Splice[], growth: number[]): number | undefined {
  let count = 0;
  for (let step = 2 ** 24; step >= 1; step /= 2)
    if ((splices[count + step - 1]?.end ?? Infinity) <= offset) count += step;
  const next = splices[count];
  const isGone = next && (next.start < offset || (next.start === offset && next.text === ''));
  return isGone ? undefined : offset + (growth[count - 1] ?? 0);
}

/** The first of a list's lines, and how many more there are. */
export function firstLines(lines: string[], limit = LISTED): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `… and ${lines.length - limit} more.`] : lines;
}

/** A refactoring in the making: the edits so far, and the project as they would leave it. Nothing is written. */
export class Plan {
  /** Sentences for the reply. */
  readonly notes = new Set<string>();
  /** The files that may have a use of what is to change, and do not parse. */
  readonly broken = new Set<string>();
  readonly analysis: Analysis;
  readonly syntax: Syntax;
  readonly workspace: Workspace;
  /** Lets other calls in. Await it for each file of many. */
  readonly pause: ReturnType<typeof pacer>;
  /** The project with the edits so far. */
  project: ProjectAnalysis;
  /** By the path that the file has now. */
  private readonly drafts = new Map<string, PlannedFile>();
  private readonly doubts: (Spot & { reason: string; project: ProjectAnalysis })[] = [];
  private readonly foreign = new Set<string>();
  private readonly trees = new WeakMap<FileAnalysis, Tree>();
  private listing: Promise<Entry[]> | undefined;

  constructor(
    readonly original: ProjectAnalysis,
    readonly context: ToolContext,
    /** How a refusal begins, such as `Nothing was renamed`. */
    private readonly verdict: string,
  ) {
    this.project = original;
    this.pause = pacer(context.signal);
    this.analysis = context.use('analysis');
    this.syntax = context.use('syntax');
    this.workspace = context.use('workspace');
  }

  static async start(context: ToolContext, verdict: string): Promise<Plan> {
    const { signal, progress } = context;
    return new Plan(await context.use('analysis').project({ signal, progress }), context, verdict);
  }

  refusal(cause: string): Error {
    return new Error(`${this.verdict}: ${cause}`);
  }

  /** A refusal of something that was not found, which names the files that could hold it unseen. */
  notFound(cause: string): Error {
    return this.refusal([cause, ...this.foreignLines(), ...this.skippedLines()].join('\n'));
  }

  file(path: string, project = this.project): FileAnalysis {
    const file = project.file(path);
    if (!file) throw this.notFound(`${this.workspace.display(path)} is not a Clojure file that can be read.`);
    return file;
  }

  tree(path: string): Tree {
    const file = this.file(path);
    const tree = this.trees.get(file) ?? this.syntax.parse(file.text);
    this.trees.set(file, tree);
    return tree;
  }

  /** The uses of what is to change. The files of other repositories that have some are noted for the reply. */
  async usesOf(id: NameId): Promise<Reference[]> {
    // A view of its own knows nothing of the files in which other questions found something.
    const view = this.project.with([]);
    const uses = await view.references(id);
    for (const path of view.foreign) this.foreign.add(path);
    for (const { path } of view.broken) this.broken.add(path);
    return uses;
  }

  /** As `FILE:LINE:COLUMN`. */
  at({ path, start }: Spot, project = this.project): string {
    const { line, column } = this.file(path, project).position(start);
    return `${this.workspace.display(path)}:${line}:${column}`;
  }

  /** As `FILE:LINE`. */
  atLine({ path, start }: Spot, project = this.project): string {
    return `${this.workspace.display(path)}:${this.file(path, project).position(start).line}`;
  }

  /** The line at a spot, or the part of a long one around it. */
  excerpt({ path, start }: Spot, project = this.project): string {
    const file = this.file(path, project);
    const from = start - Math.min(file.position(start).column - 1, EXCERPT - 40);
    const [line = ''] = file.text.slice(from, from + EXCERPT).split(/\r?\n|\r/, 1);
    return line.replace(/\p{Surrogate}/gu, '').trim();
  }

  /** A line for each file of some places, as `src/app.clj: 3`, those with the most first. */
  countsByFile(spots: readonly { path: string }[]): string[] {
    const files = [...groupBy(spots, ({ path }) => path)].sort(([, a], [, b]) => b.length - a.length);
    return firstLines(files.map(([path, some]) => `${this.workspace.display(path)}: ${some.length}`));
  }

  /** Notes a place that is left as it is, and may need a change. */
  doubt({ path, start }: Spot, reason: string): void {
    this.doubts.push({ path, start, reason, project: this.project });
  }

  /** Changes names, and shifts the lines that are aligned to them. */
  async respell(splices: FileSplice[]): Promise<void> {
    for (const [path, some] of groupBy(splices, (splice) => splice.path)) {
      this.splice(path, some, this.syntax.realign);
      await this.pause();
    }
    this.refresh();
  }

  apply(splices: FileSplice[]): void {
    for (const [path, some] of groupBy(splices, (splice) => splice.path)) this.splice(path, some);
    this.refresh();
  }

  editNamespace(path: string, edit: NamespaceEdit): void {
    if (Object.values(edit).every((list) => !list?.length)) return;
    this.open(path);
    let splices: Splice[];
    try {
      splices = this.syntax.editNamespace(this.tree(path), edit);
    } catch (error) {
      throw this.refusal(`${this.workspace.display(path)}: ${messageOf(error)}`);
    }
    this.apply(splices.map((splice) => ({ ...splice, path })));
  }

  /** `work` for each of many files or places, with pauses. */
  flatMap<Item, Result>(items: Iterable<Item>, work: (item: Item) => Result | Result[]): Promise<Result[]> {
    return pacedFlatMap(items, this.context.signal, work);
  }

  /** All of the project's files, folders and links. */
  entries(): Promise<Entry[]> {
    this.listing ??= this.workspace.walk('.', { signal: this.context.signal });
    return this.listing;
  }

  /** Refuses a file that cannot be edited. */
  open(path: string): void {
    this.draftOf(path);
  }

  create(path: string, text: string): void {
    this.drafts.set(path, { path, before: undefined, text, movedTo: undefined, steps: [] });
    this.noteIfIgnored(path);
    this.refresh();
  }

  move(path: string, to: string): void {
    const draft = this.draftOf(path);
    draft.movedTo = to;
    this.drafts.delete(path);
    this.drafts.set(to, draft);
    this.noteIfIgnored(to);
    this.refresh();
  }

  /** Gives a function that tells where a spot of the project as it is now has got to by then. */
  tracker(): (spot: Spot) => Spot | undefined {
    const marks = new Map(
      [...this.drafts].map(([path, draft]) => [path, { draft, done: draft.steps.length }]),
    );
    const growths = new Map<Splice[], number[]>();
    const growthOf = (step: Splice[]) => {
      let sum = 0;
      const growth =
        growths.get(step) ?? step.map(({ start, end, text }) => (sum += text.length - (end - start)));
      growths.set(step, growth);
      return growth;
    };
    return ({ path, start }) => {
      const mark = marks.get(path);
      const draft =
        mark?.draft ?? this.drafts.get(path) ?? [...this.drafts.values()].find((one) => one.path === path);
      if (!draft) return { path, start };
      const offset = draft.steps
        .slice(mark?.done ?? 0)
        .reduce<number | undefined>(
          (at, step) => (at === undefined ? at : shifted(at, step, growthOf(step))),
          start,
        );
      return offset === undefined ? undefined : { path: draft.movedTo ?? draft.path, start: offset };
    };
  }

  /** The files that have been changed, each by the path that it had at first. */
  get touched(): string[] {
    return [...this.drafts.values()].map(({ path }) => path);
  }

  revisions(): Revision[] {
    return [...this.drafts.values()].flatMap(({ path, before, text, movedTo }): Revision | Revision[] =>
      movedTo
        ? [
            { path, before, after: undefined },
            { path: movedTo, before, after: text },
          ]
        : { path, before, after: text },
    );
  }

  /** A summary, followed by the notes and the unsure places. */
  report(summary: string): string {
    return [summary, ...this.foreignLines(), ...this.notes, ...this.doubtLines()].filter(Boolean).join('\n');
  }

  /** The write, whose reply ends with `summary` and the unsure places. */
  changes(summary: string): Change[] {
    const note = this.report(summary);
    const notes = note ? [note] : [];
    return [...this.drafts.values()].flatMap(({ path, before, text, movedTo, steps }): Change[] => {
      // The analysis has just read the file, and the comparison below does the guard's job.
      const base = {
        path,
        guard: 'none',
        format: false,
        create: before === undefined,
        generated: true,
      } as const;
      const [first = [], ...later] = before === undefined ? [[{ start: 0, end: 0, text }]] : steps;
      const checked: Change['edit'] = (file) => {
        if ((file.exists ? file.text : undefined) !== before)
          throw this.refusal(`${this.workspace.display(path)} changed meanwhile. Try again.`);
        return { splices: first, summary: notes.splice(0) };
      };
      return [
        { ...base, moveTo: movedTo, edit: checked },
        ...later.map((splices) => ({ ...base, edit: () => ({ splices }) })),
      ];
    });
  }

  private splice(path: string, given: Splice[], adjust = (_: string, some: Splice[]) => some): void {
    const draft = this.draftOf(path);
    const eol = /\r?\n/.exec(draft.text)?.[0] ?? '\n';
    // A form with reader conditionals gives the same splice once for each platform.
    const distinct = new Map(given.map((one) => [`${one.start} ${one.end} ${one.text}`, one]));
    const ordered = [...distinct.values()]
      .map(({ start, end, text }) => ({ start, end, text: text.replace(/\r?\n/g, eol) }))
      .sort((a, b) => a.start - b.start || a.end - b.end);
    const clash = ordered.find(({ start }, index) => start < (ordered[index - 1]?.end ?? 0));
    if (clash)
      throw this.refusal(
        `${this.at({ path, start: clash.start })} would need two changes at once. Edit it by hand first.`,
      );
    const step = adjust(draft.text, ordered);
    draft.steps.push(step);
    draft.text = spliced(draft.text, step);
  }

  private noteIfIgnored(path: string): void {
    if (!this.context.use('project-files').includes(path))
      this.notes.add(
        `Git ignores ${this.workspace.display(path)}, so commits will miss it. Change the ignore rule, or use git add -f.`,
      );
  }

  private doubtLines(): string[] {
    const lines = this.doubts.map(
      (doubt) =>
        `${this.atLine(doubt, doubt.project)} (${doubt.reason}): ${this.excerpt(doubt, doubt.project)}`,
    );
    return [
      ...(lines.length > 0 ? ['Unsure, and left for you to check:', ...firstLines([...new Set(lines)])] : []),
      ...this.skippedLines().map((line) => `Unsure: ${line}`),
    ];
  }

  private foreignLines(): string[] {
    const paths = firstLines([...this.foreign].map((path) => this.workspace.display(path)));
    return paths.length > 0
      ? [
          'These files of other repositories are on the class path and use the old name. They are left for you to change:',
          ...paths,
        ]
      : [];
  }

  private skippedLines(): string[] {
    return this.original.skipped.map(
      ({ path, reason }) => `${this.workspace.display(path)} was left out: ${reason}.`,
    );
  }

  private draftOf(path: string): PlannedFile {
    const known = this.drafts.get(path);
    if (known) return known;
    const { text, problem, utf8 } = this.file(path);
    const name = this.workspace.display(path);
    if (!utf8) throw this.refusal(`${name} is not UTF-8, so it cannot be edited. Convert it first.`);
    if (problem && this.syntax.conflict(text))
      throw this.refusal(`in ${name}, ${problem}. Resolve it first.`);
    if (problem) throw this.refusal(`${name} does not parse. Mend it first, as with paren_repair.`);
    const draft = { path, before: text, text, movedTo: undefined, steps: [] };
    this.drafts.set(path, draft);
    return draft;
  }

  private refresh(): void {
    this.project = this.original.with(this.revisions().map(({ path, after }) => ({ path, text: after })));
  }
}
