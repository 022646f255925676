import type { Workspace } from 'replwright/services';

/** What a run has written. */
export interface Written {
  diff: string;
  /** As the reply to a write gives it: for a large change, the counts by file. */
  brief: string;
}

/** One run's writes in their order, with those of the agents that it calls, which work in other conversations. */
export class Changes {
  private readonly earlier: Written[] = [];
  private own: ReturnType<Workspace['track']> | undefined;

  constructor(private readonly workspace: Workspace | undefined) {
    this.own = workspace?.track();
  }

  addDelegated(written: Written): void {
    if (!written.diff) return;
    this.earlier.push(this.latest(), written);
    this.own = this.workspace?.track();
  }

  all(): Written {
    const parts = [...this.earlier, this.latest()];
    return { diff: parts.map(({ diff }) => diff).join(''), brief: parts.map(({ brief }) => brief).join('') };
  }

  private latest(): Written {
    const diff = this.own?.() ?? '';
    return { diff, brief: (diff && this.own?.({ brief: true })) ?? '' };
  }
}
