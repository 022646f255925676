import type { Splice } from 'replwright/services';

export const inOrder = (splices: Splice[]): Splice[] =>
  splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
