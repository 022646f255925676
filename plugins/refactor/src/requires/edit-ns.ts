import type { ToolContext } from 'replwright/plugin';
import type { Change } from 'replwright/services';
import { Plan } from '../plan.js';
import { checkFindings, watchMeanings } from '../verify.js';
import { analyseRequired, cycleThrough } from './graph.js';
import { dropUnused, unusedIn } from './unused.js';

interface EditNsArgs {
  file_path: string;
  require?: string[];
  import?: string[];
  clean?: boolean;
}

/** The changes that add to an `ns` form, or clean it. Throws to refuse. */
export async function editNs(args: EditNsArgs, context: ToolContext): Promise<Change[]> {
  const plan = await Plan.start(context, 'Nothing was written');
  const { path } = await plan.workspace.read(args.file_path);
  const name = plan.workspace.display(path);
  const adds = Boolean(args.require?.length || args.import?.length);
  if (!adds && !args.clean) throw plan.refusal('give require, import or clean.');
  await plan.file(path).prepare();
  plan.open(path);
  const section = plan.file(path).namespaces.find(({ declared }) => declared);
  if (!section) throw plan.refusal(`${name} has no ns form. Add one with clojure_edit.`);
  await analyseRequired(plan, path);
  const hadCycle = cycleThrough(plan, path);
  const compare = watchMeanings(plan);

  await plan.pause();
  // Cleaning comes first, as nothing uses yet what this call adds.
  const isShared =
    (await plan.project.namespaces(section.name)).some(({ declared }) => !declared) ||
    section.loads.length > 0;
  const dropped = args.clean && !isShared ? dropUnused(plan, path, unusedIn(plan, path), 'clean') : [];
  if (args.clean && isShared)
    plan.notes.add(`Nothing was dropped, as other files are part of ${section.name} and may use it.`);
  plan.editNamespace(path, { require: args.require, import: args.import });
  await plan.file(path).prepare(false);
  const cycle = cycleThrough(plan, path);
  if (cycle && !hadCycle) throw plan.refusal(`that would make a cycle: ${cycle.join(' -> ')}.`);
  // A name that meant nothing, or stood for itself in a syntax quote, may well come to mean something.
  await compare((id, { role, qualifier }) => (role === 'code' && !qualifier ? id : undefined));
  await checkFindings(plan);
  return plan.changes(dropped.length > 0 ? `Dropped as unused: ${dropped.join(', ')}.` : '');
}
