import { randomUUID } from 'node:crypto';
import pTimeout from 'p-timeout';
import { ANSWER_MS, type Channel } from './channel.js';
import type { Message } from './frames.js';

export const hasStatus = ({ status }: Message, wanted: string): boolean =>
  Array.isArray(status) && status.includes(wanted);

interface Listener {
  hear(message: Message): void;
  fail(error: Error): void;
}

export interface Exchange {
  id: string;
  /** Resolves at the `done` status, and rejects when the channel ends first. */
  done: Promise<void>;
  /** Drops what comes for this request after `done`, which would otherwise count as late output. */
  disown(): void;
  /** Takes `disown` back. */
  reclaim(): void;
  /** Drops whatever else comes for this request. */
  abandon(): void;
}

/** One channel to an nREPL. */
export class Wire {
  private heardAt = -Infinity;
  private fault: Error | undefined;
  private readonly listeners = new Map<unknown, Listener>();
  private readonly abandoned = new Set<unknown>();

  /** `stray` gets the requests for input, and the messages that nobody waits for. */
  constructor(
    private readonly channel: Channel,
    private readonly stray: (message: Message, wire: Wire) => void,
  ) {
    channel.listen(
      (message) => this.deliver(message),
      (cause) => this.close(cause),
    );
  }

  get alive(): boolean {
    return !this.fault;
  }

  get busy(): boolean {
    return this.listeners.size > 0;
  }

  get quietMs(): number {
    return performance.now() - this.heardAt;
  }

  send(request: Message, hear: Listener['hear'] = () => {}): Exchange {
    const id = randomUUID();
    const done = new Promise<void>((resolve, fail) => {
      if (this.fault) return fail(this.fault);
      const hearUntilDone = (message: Message) => {
        hear(message);
        if (!hasStatus(message, 'done')) return;
        this.listeners.delete(id);
        resolve();
      };
      this.listeners.set(id, { hear: hearUntilDone, fail });
      this.channel.send({ ...request, id });
    });
    done.catch(() => {});
    const disown = () => void this.abandoned.add(id);
    const abandon = () => {
      this.listeners.delete(id);
      disown();
    };
    return { id, done, disown, abandon, reclaim: () => void this.abandoned.delete(id) };
  }

  /** Sends a request that is answered at once, and merges its replies. */
  async ask(request: Message, ms = ANSWER_MS, hear?: Listener['hear']): Promise<Message> {
    const reply: Message = {};
    const { done, abandon } = this.send(request, (message) => {
      hear?.(message);
      Object.assign(reply, message);
    });
    const fallback = () => {
      abandon();
      throw new Error(`it gave no answer in ${ms / 1000} s`);
    };
    await pTimeout(done, { milliseconds: Math.max(1, ms), fallback });
    return reply;
  }

  close(cause = new Error('it closed the connection')): void {
    this.fault ??= cause;
    this.channel.close();
    for (const { fail } of this.listeners.values()) fail(this.fault);
    this.listeners.clear();
  }

  private deliver(message: Message): void {
    this.heardAt = performance.now();
    const listener = hasStatus(message, 'need-input') ? undefined : this.listeners.get(message.id);
    if (listener) listener.hear(message);
    else if (!this.abandoned.has(message.id)) this.stray(message, this);
  }
}
