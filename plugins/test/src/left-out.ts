import { relative } from 'node:path';
import { listed } from 'replwright/plugin';
import type { Errand } from './errand.js';
import type { Survey } from './reload/survey.js';

const MOST = 3;

/** The project's own build file comes first: at the root of a monorepo, its aliases add the modules' tests. */
function cureFor(errand: Errand, root: string): string {
  const { modules } = errand.use('analysis');
  const module = [modules.at(errand.projectDir), modules.of(root)].find(
    (one) => one && [...one.sourceFolders, ...one.testFolders, ...one.extraFolders].includes(root),
  );
  const [command] = module ? modules.startCommands(module, { including: root }) : [];
  if (!module || !command)
    return `Add it to the project's paths, as with :extra-paths ["${errand.display(root)}"] in an alias, and restart the REPL.`;
  const alias = module.builds
    .flatMap(({ aliases }) => aliases)
    .find(({ name, folders }) => folders.includes(root) && command.aliases.includes(name));
  const where = relative(errand.projectDir, command.folder);
  return `${alias ? `The alias :${alias.name} adds it. ` : ''}Restart the REPL${where && ` in ${where}`} with: ${command.text}`;
}

/** For each folder of tests that the REPL cannot load: what is left out, and the cure. */
export function offClassPath(errand: Errand, units: Survey['outside']): string[] {
  const roots = new Map(units.map(({ root = errand.projectDir, url }) => [root, url]));
  const sentences = [...roots].slice(0, MOST).map(([root, url]) => {
    const cure = url
      ? `It has ${url} in their place: start a REPL in this project, or set :path-map.`
      : cureFor(errand, root);
    return `The tests in ${errand.display(root)} are not on the REPL's class path. ${cure}`;
  });
  const more = [...roots.keys()].slice(MOST).map((root) => errand.display(root));
  return [...sentences, ...(more.length > 0 ? [`Nor are those in ${listed(more)}.`] : [])];
}

/** Only in a folder of tests: elsewhere such a file is a script, or another project's. */
export function misplacedTests(errand: Errand, { graph, misplaced }: Survey): string[] {
  const roots = graph.nodes.flatMap(({ hasTests, root }) => (hasTests && root ? errand.display(root) : []));
  const sentences = misplaced.flatMap(({ ns, source, resource, hasTests }) => {
    const file = errand.display(source.path);
    const root = hasTests && ['test', ...roots].find((folder) => file.startsWith(`${folder}/`));
    return root ? `${file} was not run: its namespace is ${ns}, which belongs in ${root}/${resource}.` : [];
  });
  return [
    ...sentences.slice(0, MOST),
    ...(sentences.length > MOST ? [`So it is with ${sentences.length - MOST} more files.`] : []),
  ];
}
