import { existsSync } from 'node:fs';
import type { CallContext } from 'replwright/plugin';
import type { Archive, Library } from 'replwright/services';

export const MAX_ENTRY = 16 * 1024 * 1024;

export function openLibrary({ kind, path }: Library, { use }: CallContext): Archive {
  // A cloned project can name any folder in its cache, so only jars and git libraries are exempt from the usual rule.
  return use('analysis').libraries.open(kind === 'folder' ? use('workspace').resolve(path) : path);
}

/** The jar in which Maven keeps a library's Java source, if this machine has it. */
export function javaSourceOf(library: Library): Library | undefined {
  const path = library.path.replace(/\.jar$/i, '-sources.jar');
  return library.kind === 'jar' && existsSync(path) ? { ...library, path } : undefined;
}

export function linesOf(bytes: Uint8Array): string[] {
  return new TextDecoder()
    .decode(bytes)
    .replace(/(\r\n?|\n)$/, '')
    .split(/\r\n?|\n/);
}
