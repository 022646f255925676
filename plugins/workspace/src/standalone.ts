import type { Standalone } from 'replwright/plugin';
import type { ProjectFiles } from './service.js';
import { ruleStamp } from './walk/rules.js';
import { includes, walk } from './walk/walk.js';

export default function projectFiles({ projectDir }: Pick<Standalone, 'projectDir'>): ProjectFiles {
  return {
    walk: (directory, options) => walk(directory, projectDir, options),
    includes: (path) => includes(path, projectDir),
    ruleStamp: (directory) => ruleStamp(directory, projectDir),
  };
}
