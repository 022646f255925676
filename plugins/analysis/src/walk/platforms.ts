import type { SyntaxNode } from 'replwright/services';
import type { Runtime } from '../tables/runtime.js';
import type { Surroundings } from './facts.js';

const isConditional = ({ kind }: SyntaxNode) => kind === 'conditional' || kind === 'conditional-splicing';

/** The forms with each reader conditional replaced by its branch for a platform. */
export function select(forms: readonly SyntaxNode[], platform: string): readonly SyntaxNode[] {
  if (!forms.some(isConditional)) return forms;
  return forms.flatMap((form) => {
    if (!isConditional(form)) return form;
    const pairs = form.forms[0]?.forms ?? [];
    const branchFor = (...features: string[]) =>
      pairs.find((_, index) => index % 2 === 1 && features.includes(pairs[index - 1]?.text ?? ''));
    // A dialect such as Babashka also takes the branches of Clojure.
    const branch =
      branchFor(platform, ':default') ?? (isMainPlatform(platform) ? undefined : branchFor(':clj'));
    return branch ? select(form.kind === 'conditional' ? [branch] : branch.forms, platform) : [];
  });
}

export const isMainPlatform = (platform: string): boolean => platform === ':clj' || platform === ':cljs';

/** The platforms for which a form must be read so that every branch of it is. */
export function platformsIn(node: SyntaxNode, found = new Set([':clj', ':cljs'])): Set<string> {
  if (isConditional(node)) {
    for (const [index, feature] of (node.forms[0]?.forms ?? []).entries()) {
      if (index % 2 === 0) found.add(feature.text);
    }
  }
  for (const child of node.children) platformsIn(child, found);
  return found;
}

export const FEATURES = { clj: ':clj', cljs: ':cljs' } as const;

const NONE: readonly Runtime[] = [];
const BOTH: readonly Runtime[] = ['clj', 'cljs'];
const JVM: readonly Runtime[] = ['clj'];
const JAVASCRIPT: readonly Runtime[] = ['cljs'];

/** The runtimes that load a file. Another dialect's is read as if it were for both. */
export const runtimesOfFile = (path: string): readonly Runtime[] =>
  /\.cljs$/i.test(path) ? JAVASCRIPT : /(\.clj|\.bb|[\\/][^.\\/]+)$/i.test(path) ? JVM : BOTH;

/** The runtimes that code is meant for, in a file that some load. */
export const runtimesOn = (platform: string | undefined, file: readonly Runtime[]): readonly Runtime[] =>
  platform === ':clj' ? JVM : platform === ':cljs' ? JAVASCRIPT : file;

/** Whether what was read for one platform holds on another. */
export const overlap = (one: string | undefined, other: string | undefined): boolean =>
  !one || !other || one === other || one === ':default' || other === ':default';

/** Of the runtimes that load a file, those that compile some code in it as it stands. */
export function compilersOf(
  { dormant, unchecked, platform }: Surroundings,
  file: readonly Runtime[],
): readonly Runtime[] {
  if (dormant || unchecked || (platform && !isMainPlatform(platform))) return NONE;
  const own = runtimesOn(platform, file);
  return file.includes(own[0] as Runtime) ? own : NONE;
}
