import type { FileAnalysis, Position, ProjectAnalysis, Reference, Syntax } from 'replwright/services';

const WIDTH = 120;

/** A position in a file. */
export interface Place extends Position {
  path: string;
}

/** A reference, with what stands around it. */
export interface Use extends Place {
  /** The form around it: `defn total`, or the start of a top-level form that defines nothing. */
  within: string;
  /** Its line, or the part of a long one around it. */
  excerpt: string;
  doubt: string | undefined;
  /** Whether it is the multimethod of a `defmethod`, the protocol of some method bodies, or one of those. */
  implements: boolean;
}

export function fileOf(project: ProjectAnalysis, path: string): FileAnalysis {
  const file = project.file(path);
  if (!file) throw new Error(`${path} can no longer be read. Try again.`);
  return file;
}

export function placeOf(project: ProjectAnalysis, { path, start }: { path: string; start: number }): Place {
  return { path, ...fileOf(project, path).position(start) };
}

export function enclosing(
  project: ProjectAnalysis,
  { path, within, form }: Reference,
  syntax: Syntax,
): string {
  if (within) return `${within.definer} ${within.label}`;
  const [top] = syntax.parse(fileOf(project, path).text.slice(form.start, form.end)).forms;
  const [head, subject] = top?.kind === 'list' ? top.forms.map(({ bare }) => bare) : [];
  if (head?.kind !== 'symbol') return 'the top level';
  return subject?.kind === 'symbol' || subject?.kind === 'keyword'
    ? `${head.text} ${subject.text}`
    : head.text;
}

export function useOf(project: ProjectAnalysis, reference: Reference, syntax: Syntax): Use {
  const { start, role, doubt } = reference;
  const place = placeOf(project, reference);
  const from = start - Math.min(place.column - 1, WIDTH - 40);
  const [line = ''] = fileOf(project, place.path)
    .text.slice(from, from + WIDTH)
    .split(/\r?\n|\r/, 1);
  return {
    ...place,
    within: enclosing(project, reference, syntax),
    excerpt: line.replace(/\p{Surrogate}/gu, '').trim(),
    doubt,
    implements: role === 'implementation' || role === 'method' || role === 'extension',
  };
}
