import { pacer } from 'replwright/plugin';
import type { Range } from 'replwright/services';
import { parseInSlices } from '../parse/cache.js';
import type { Repair, RepairContext, RepairJudge } from '../service.js';
import { repair, repairInSteps } from './index.js';

/** Less than a write step has, so that the refusal is the repair's own. */
const MOST_SECONDS = 8;

/** Repairs, with the judge that a plugin has given. */
export class Repairs {
  judge: RepairJudge | undefined;
  prepare: (() => Promise<unknown>) | undefined;

  /** Waits for the judge, which is loaded only when there is something to repair. */
  async repairJudged(text: string, context?: RepairContext, range?: Range): Promise<Repair> {
    const { problems } = await parseInSlices(text);
    const fault = problems.find(({ offset }) => offset >= (range?.start ?? 0));
    if (!fault) return { status: 'balanced', text };
    await this.prepare?.();
    const [pause, deadline] = [pacer(), performance.now() + MOST_SECONDS * 1000];
    for (
      const steps = repairInSteps(text, context, this.judge, range);
      performance.now() < deadline;
      await pause()
    ) {
      const { done, value } = steps.next();
      if (done) return value;
    }
    const message = `${fault.message}, and the form is too long to repair in ${MOST_SECONDS} s`;
    return { status: 'refused', problem: { ...fault, message } };
  }

  repair(text: string, context?: RepairContext): Repair {
    return repair(text, context, this.judge);
  }
}
