import { demunged, isClassName } from 'replwright/plugin';
import type { CheckedFile, CheckedForm, HostName, LintRule, Verdict } from 'replwright/services';
import { isData } from '../forms.js';
import { importFor } from '../imports.js';
import { needsNewerJava } from '../java/members.js';
import { simpleName } from '../java/signatures.js';
import { isBabashkaScript } from '../scripts.js';
import { nearestName, slips, suggestionOr } from '../spelling.js';

const PRIMITIVE = /^((byte|short|int|long|float|double|char|boolean|object)s?|void)$/;

/** The class of a record or a type that a namespace of the project or of a library lacks. */
function missingType(namespace: string, name: string, file: CheckedFile): Verdict | undefined {
  const found = file.lookUp(`${namespace}/${name}`, 'clj');
  if (found.state !== 'absent' || found.open || file.required(`${namespace}.${name}`)[0]) return undefined;
  const classes = file
    .partsOf(namespace)
    .flatMap(({ vars }) => [...vars].filter(([, all]) => all.some(({ kind }) => kind === 'class')));
  // The project's Java may share a package with a namespace.
  const near = nearestName(
    name,
    classes.map(([one]) => one),
  );
  return near && slips(name, near) === 1 && !name.includes(near) && !near.includes(name)
    ? { message: `${namespace} seems to have no class ${name}: did you mean ${near}?` }
    : undefined;
}

function missingClass(name: string, file: CheckedFile): Verdict | undefined {
  const { java, bundled } = file;
  const simple = simpleName(name);
  const home = name.slice(0, -simple.length - 1);
  const { names, inJdk } = java.packageOf(home);
  if (names.includes(simple)) return undefined;
  if (java.newest(name)) return needsNewerJava(name, file);
  // `Map.Entry` is Java's way to write `Map$Entry`.
  const nested = `${home}$${simple}`;
  if (java.find(nested)) return { level: 'error', message: `there is no class ${name}: write ${nested}` };
  const isJdks = inJdk || (name.startsWith('java.') && java.version !== undefined);
  if (!isJdks && file.required(demunged(home))[0]) return missingType(demunged(home), simple, file);
  const near = nearestName(
    simple,
    names.filter((one) => !/\$\d/.test(one)),
  );
  const moved = isJdks ? bundled.packageOf(simple) : undefined;
  const meant = moved ? `${moved}.${simple}` : near && `${home}.${near}`;
  if (isJdks)
    return {
      // The table cannot tell what a later Java has gained, and it has only java.base.
      level: java.version && (meant || java.newest(`${home}.${names[0]}`) || !inJdk) ? 'error' : 'warning',
      message: `there is no class ${name}${meant ? `: did you mean ${meant}?` : ''}`,
    };
  // Another jar, which this class path leaves out, may add to the package.
  return names.length > 0 && (file.written || (near && slips(simple, near) === 1))
    ? {
        message: `no jar has ${name}: ${suggestionOr(meant, 'check its name and the version of its library')}`,
      }
    : undefined;
}

/** The compiler resolves a hint only where it needs the class, as it does for a parameter. */
function missingHint(
  { written, start, macros }: HostName,
  form: CheckedForm,
  file: CheckedFile,
): Verdict | undefined {
  const { namespace } = form.part;
  if (macros.length > 0 || !namespace.declared || form.isOpen() || form.ownNames().includes(written))
    return undefined;
  if (PRIMITIVE.test(written) || isBabashkaScript(file) || form.part.mappings.refers.has(written))
    return undefined;
  if (file.lookUp(`${namespace.name}/${written}`, 'clj').state === 'unknown') return undefined;
  const isParameter = form
    .code()
    .some(({ bindings }) =>
      bindings.some(
        ({ call, hint, node }) =>
          /^(defn-?|fn)$/.test(call?.coreForm ?? '') &&
          hint === written &&
          node?.start === start + written.length + 1,
      ),
    );
  if (!isParameter && (file.runtimes.length > 1 || !isClassName(written))) return undefined;
  const near = nearestName(written, [...form.part.mappings.imports.keys(), ...file.bundled.imports.keys()]);
  const cure =
    importFor(file, written) ??
    suggestionOr(near, isClassName(written) ? 'import it' : 'the JVM has no such type');
  return {
    level: isParameter && file.runtimes.length === 1 ? 'error' : 'warning',
    message: `unknown class ${written} in a hint: ${cure}`,
  };
}

export const javaClass: LintRule = {
  id: 'java-class',
  form: (form, file) =>
    form.hostNames().flatMap((host) => {
      const { class: name, written, role, runtime, start, macros } = host;
      // A class that is imported is checked where it is.
      if (runtime !== 'clj' || (name && written !== name) || !file.targets.includes('clj')) return [];
      const verdict = name ? missingClass(name, file) : role === 'hint' && missingHint(host, form, file);
      if (!verdict || (role !== 'import' && isData(form, start))) return [];
      // A macro may leave out the code for a class that is absent.
      const level = macros.length > 0 ? 'warning' : verdict.level;
      return { ...verdict, level, start, subjects: [written] };
    }),
};
