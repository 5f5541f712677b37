import type { ProgressDetail } from '../src/scene/reports.ts';

const WIDTH = 30;

/** Messages, and under them a progress bar. In a log, the bar is a line for each tenth. */
export class Terminal {
  #bar = '';
  readonly #said = new Set<string>();

  constructor(private readonly stream: NodeJS.WriteStream) {}

  readonly progress = ({ stage, fraction }: ProgressDetail): void => {
    const { isTTY } = this.stream;
    const percent = isTTY ? Math.floor(100 * fraction) : 10 * Math.floor(10 * fraction);
    const filled = '#'.repeat(Math.round((WIDTH * percent) / 100)).padEnd(WIDTH, '-');
    const bar = `${stage === 'bake' ? 'Baking ' : 'Loading'} [${filled}] ${percent}%`;
    if (bar !== this.#bar) this.stream.write(isTTY ? `\r${bar}\x1b[K` : `${bar}\n`);
    this.#bar = bar;
  };

  /** Each message is said once. */
  readonly note = (message: string): void => {
    if (this.#said.has(message)) return;
    this.#said.add(message);
    this.stream.write(`${this.stream.isTTY ? '\r\x1b[K' : ''}${message}\n`);
  };
}
