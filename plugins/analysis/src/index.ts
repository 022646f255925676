import { definePlugin } from 'replwright/plugin';
import { analysisOf } from './analysis.js';

export default definePlugin(({ use, projectDir, stateDir }) => {
  const { analysis, close } = analysisOf(projectDir, use('syntax'), use('project-files'), stateDir);
  return { services: { analysis: { scope: 'server', create: () => analysis, dispose: close } } };
});
