import type { CheckedFile, CheckedForm, HostName, LintRule } from 'replwright/services';
import { isData } from '../forms.js';

/** The classes of java.lang whose names mean something in JavaScript too. */
const IN_BOTH = /^(Math|String|Object|Number|Boolean|Error)$/;
const JVM_PACKAGE = /^(javax?|clojure\.lang)\./;

function onlyOnJvm(
  { class: name, written, member, role }: HostName,
  { part }: CheckedForm,
  file: CheckedFile,
): boolean {
  if (role === 'hint') return false;
  // A class that is imported is told of where it is.
  if (name) return name === written && JVM_PACKAGE.test(name);
  const { mappings, vars } = part;
  if (!member || vars.has(written) || mappings.refers.has(written)) return false;
  if (mappings.libraries.some(({ namespace }) => namespace === written)) return false;
  if (IN_BOTH.test(written)) return !(member in Reflect.get(globalThis, written));
  return file.bundled.imports.has(written) || mappings.imports.has(written);
}

const forJvm = new WeakMap<CheckedFile, boolean>();

/** A shared file that has Java in several forms, which no write has just brought, cannot be in use in ClojureScript. */
function isForJvm(file: CheckedFile): boolean {
  const hasJava = (form: CheckedForm) =>
    !file.written?.includes(form) &&
    form
      .hostNames()
      .some(
        (host) =>
          host.runtime === 'cljs' && onlyOnJvm(host, form, file) && form.isMeantFor('cljs', host.start),
      );
  const verdict = forJvm.get(file) ?? (file.runtimes.length > 1 && file.forms.filter(hasJava).length > 2);
  forJvm.set(file, verdict);
  return verdict;
}

/** The compiler knows only `Math` and `String` without `js/`. */
const bareGlobal = ({ written, class: name }: HostName, { part: { mappings, vars } }: CheckedForm) =>
  /^(JSON|Date|Promise|Array|Reflect|Intl)$/.test(written) &&
  !(name ?? vars.get(written) ?? mappings.refers.get(written));

export const otherPlatform: LintRule = {
  id: 'other-platform',
  form: (form, file) =>
    form.hostNames().flatMap((host) => {
      const { written, member, runtime, start, macros, role } = host;
      const global = runtime === 'cljs' && member && file.runtimes.length === 1 && bareGlobal(host, form);
      if (global) return { start, message: `${written} is no namespace: write js/${written}.${member}` };
      const isWrong =
        runtime === 'cljs'
          ? onlyOnJvm(host, form, file) && !isForJvm(file)
          : (written === 'js' && member && !form.part.mappings.aliases.has('js')) ||
            (role !== 'hint' && host.class === written && written.startsWith('goog.'));
      // A macro may send its code to the other platform.
      if (
        !isWrong ||
        macros.some(({ certain }) => certain || (file.runtimes.length === 1 && runtime === 'clj'))
      )
        return [];
      if (!form.isMeantFor(runtime, start) || (role !== 'import' && isData(form, start))) return [];
      const name = member ? `${written}/${member}` : written;
      const [home, feature, here] =
        runtime === 'clj' ? ['JavaScript', ':cljs', 'the JVM'] : ['Java', ':clj', 'ClojureScript'];
      const isShared = file.runtimes.length > 1;
      const cure = isShared
        ? `put it under #?(${feature} …), with a branch for the other`
        : runtime === 'clj'
          ? "use Java's own"
          : "use JavaScript's own, under js/";
      return {
        start,
        level: isShared || macros.length > 0 ? 'warning' : 'error',
        message: `${name} is ${home}, and this code is ${isShared ? 'also ' : ''}for ${here}: ${cure}`,
        subjects: [written, name],
      };
    }),
};
