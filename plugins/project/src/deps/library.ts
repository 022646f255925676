import { didYouMean } from 'replwright/plugin';
import type { Library } from 'replwright/services';
import type { KnownLibraries } from './classpath.js';

/** The libraries that `wanted` names: by their full name, or else by group or by artifact. */
export function librariesNamed(wanted: string, { libraries, notes }: KnownLibraries): Library[] {
  const tests: ((library: Library) => boolean)[] = [
    ({ name }) => name === wanted,
    ({ name }) => name.split('/').includes(wanted),
    ({ name }) => name === wanted.split('/')[1],
  ];
  const found = tests.map((test) => libraries.filter(test)).find((list) => list.length > 0);
  if (found) return found;
  const hint = didYouMean(
    wanted,
    libraries.map(({ name }) => name),
  );
  throw new Error([`No library ${wanted} is on the class path.${hint} See deps_list.`, ...notes].join('\n'));
}
