import type { Standalone } from 'replwright/plugin';
import { analysisOf } from './analysis.js';
import type { Analysis } from './service.js';

export default async ({ projectDir, load }: Standalone): Promise<Analysis> =>
  analysisOf(projectDir, await load('syntax'), await load('project-files')).analysis;
