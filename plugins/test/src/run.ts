import { extname } from 'node:path';
import { didYouMean, listed, messageOf } from 'replwright/plugin';
import { runInBuild } from './build.js';
import { caveats } from './caveats.js';
import { cljsGraph } from './cljs-units.js';
import { type Errand, Unfinished } from './errand.js';
import { misplacedTests, offClassPath } from './left-out.js';
import { type LoadFault, Reloader, refuseEmbedded } from './reload/reloader.js';
import { Scope } from './reload/scope.js';
import type { Survey } from './reload/survey.js';
import { Results } from './results.js';
import type { TestArguments, TestRun } from './schemas.js';
import { askedFor, type Choice, choose, filtersOf, isNamed } from './selection.js';

const NEEDS_BUILD =
  'They need a ClojureScript build: set {:cljs {:shadow-build :app}} or {:cljs {:figwheel-build "dev"}} in the config, and open the app.';

async function checkNames(errand: Errand, { graph }: Survey, { ns, tests }: Choice): Promise<void> {
  if (!tests && graph.get(ns)) return;
  const known = await errand.call<string[] | null>('runner/test-names', ns);
  const names = graph.nodes.map((unit) => unit.ns);
  if (!known) throw new Error(`There is no namespace ${ns}.${didYouMean(ns, names) || ' Check the name.'}`);
  const missing = tests?.find((test) => !known.includes(test));
  if (missing)
    throw new Error(`There is no test ${ns}/${missing}.${didYouMean(missing, known) || ' Check the name.'}`);
}

async function runHere(
  errand: Errand,
  reloader: Reloader,
  choices: Choice[],
  args: TestArguments,
  results: Results,
) {
  const { survey } = reloader;
  await reloader.require(choices.map(({ ns }) => ns));
  const blocked = new Map<LoadFault, string[]>();
  for (const { ns } of choices)
    for (const fault of reloader.faultsOf(ns)) blocked.set(fault, [...(blocked.get(fault) ?? []), ns]);
  for (const [fault, names] of blocked) results.addLoadFault(fault, names);
  if (blocked.size > 0) await errand.call('records/owe!', [], [...blocked.values()].flat());
  results.notes.push(...reloader.notes(new Set(blocked.keys()), 'These tests do not require it.'));
  const runnable = results.mustStop ? [] : choices.filter(({ ns }) => reloader.faultsOf(ns).length === 0);
  if (runnable.length === 0) return;
  for (const choice of runnable) await checkNames(errand, survey, choice);
  const names = runnable.map(({ ns }) => ns);
  results.notes.push(...(await caveats(errand, survey, names)));
  await results.follow(names, (tally) =>
    errand.listen((stream, text) => tally.hear(stream, text), 'runner/run-tests', runnable, filtersOf(args)),
  );
}

export async function reloadAndTest(args: TestArguments, errand: Errand): Promise<TestRun> {
  await refuseEmbedded(errand);
  const scope = await Scope.of(errand);
  const asked = await askedFor(args, scope, errand.use('analysis').modules);
  const reloader = await Reloader.open(errand, scope, asked);
  const { survey } = reloader;
  const { graph } = survey;
  const cljs = await cljsGraph(errand, survey, asked.paths);
  const onlyCljs = (ns: string) => extname(cljs.get(ns)?.source.path ?? '') === '.cljs';
  const own = [...graph.nodes, ...survey.outside, ...cljs.nodes].filter(({ source }) =>
    scope.isOwn(source.path),
  );
  const choices = choose(args, isNamed(args) ? [...own, ...graph.nodes] : own);
  // A .cljc test may need what only ClojureScript has.
  const needsCljs = (ns: string) =>
    cljs.get(ns) &&
    graph.get(ns) &&
    [...graph.withPrerequisites([ns])].some((name) => onlyCljs(name) && !graph.get(name));
  const forBuild = choices.filter(({ ns }) => onlyCljs(ns) || needsCljs(ns));
  const chosen = new Set(choices.map(({ ns }) => ns));
  const outside = survey.outside.filter(({ ns, hasTests }) => hasTests && chosen.has(ns));
  const isHere = (ns: string) => (graph.get(ns) ? !needsCljs(ns) : isNamed(args) && !onlyCljs(ns));
  const here = choices.filter(({ ns }) => isHere(ns) && !outside.some((unit) => unit.ns === ns));

  const hasBuild = errand.use('repl-config').hasBuild;
  const unbuilt = hasBuild ? [] : forBuild.map(({ ns }) => ns).filter((ns) => cljs.get(ns)?.hasTests);
  const leftOut = [
    ...offClassPath(errand, outside),
    ...(unbuilt.length > 0
      ? [`These ClojureScript tests did not run: ${listed(unbuilt)}. ${NEEDS_BUILD}`]
      : []),
  ];
  const anyRuns = here.some(({ ns }) => graph.get(ns)?.hasTests ?? true) || (hasBuild && forBuild.length > 0);
  if (leftOut.length > 0 && !anyRuns) throw new Error(leftOut.join('\n'));

  const results = new Results(errand, (file) => reloader.fileOf(file), args);
  try {
    await reloader.reload();
    const due = here.filter(({ ns }) => !args.changed || (graph.get(ns)?.untested ?? true));
    await runHere(errand, reloader, due, args, results);
    if (hasBuild && forBuild.length > 0 && !results.mustStop)
      await runInBuild(errand, scope, forBuild, filtersOf(args), results).catch((error: unknown) => {
        if (errand.signal?.aborted || error instanceof Unfinished) throw error;
        results.addUnfinished({ test: 'the ClojureScript build', context: messageOf(error) });
      });
    else if (due.length === 0)
      results.notes.push(
        here.length > 0
          ? 'No test requires a namespace that has changed. Leave out `changed` to run them all.'
          : args.exclude?.length
            ? 'No test is left to run.'
            : `${isNamed(args) ? 'What is named' : 'The project'} has no tests.`,
      );
  } catch (error) {
    if (!(error instanceof Unfinished)) throw error;
    results.addUnfinished({ test: 'loading', context: messageOf(error) });
  }
  results.notes.push(...leftOut, ...misplacedTests(errand, survey));
  if (errand.connection.embedded) results.notes.push("[embedded nbb: ClojureScript, not the project's JVM]");
  return results.report(reloader.reloaded);
}
