import type { ErrorDetail, Warn } from '../scene/errors.ts';
import { make, setAttribute, setText } from './dom.ts';
import { isFatal, type LoadState } from './loader.ts';

const DEFAULT_ALT = 'Cloth simulation';

/** The reasons of the other errors are for the page's author, who gets them in the event. */
const plainly = ({ code, message }: ErrorDetail) =>
  code === 'no-webgpu' ? message : 'The cloth could not be shown.';

/** The picture's frame, and what is shown and said until there is a picture, or in place of one. */
export class Overlay {
  /** It holds the canvas and takes the input, so a new canvas loses neither focus nor listeners. */
  readonly surface = make('div', { class: 'layer', role: 'img' });
  readonly #image = make('img', { alt: '', loading: 'lazy' });
  readonly #posterSlot = make('slot', { name: 'poster' }, this.#image);
  readonly #poster = make('div', { class: 'layer', part: 'poster' }, this.#posterSlot);
  readonly #message = make('p');
  readonly #fallbackSlot = make('slot', { name: 'fallback' });
  readonly #fallback = make(
    'div',
    { class: 'layer', part: 'fallback' },
    this.#fallbackSlot,
    this.#message,
  );
  readonly #bar = make('div', {
    part: 'progress-bar',
    role: 'progressbar',
    'aria-label': 'Loading',
  });
  readonly #progress = make('slot', { class: 'layer', name: 'progress-bar' }, this.#bar);
  readonly #status = make('div', { role: 'status' });
  readonly nodes = [this.surface, this.#poster, this.#fallback, this.#progress, this.#status];
  #alt = DEFAULT_ALT;
  #brokenPoster?: string;
  #news = '';

  constructor(
    private readonly state: () => LoadState,
    warn: Warn,
  ) {
    this.#posterSlot.onslotchange = this.#fallbackSlot.onslotchange = () => this.render();
    this.#image.onerror = () => {
      this.#brokenPoster = this.#image.src;
      this.render();
      const message = `The poster ${this.#image.src.slice(0, 200)} could not be loaded.`;
      warn({ code: 'missing-file', message });
    };
  }

  describe(alt: string | undefined, poster: string | undefined): void {
    this.#alt = alt || DEFAULT_ALT;
    setAttribute(this.surface, 'aria-label', this.#alt);
    setAttribute(this.#image, 'src', poster);
  }

  /** Tells a screen reader. */
  announce(text: string): void {
    setText(this.#status, text);
  }

  render(): void {
    const { shown, progress, error } = this.state();
    const failure = shown ? undefined : error;
    const isFilled = (slot: HTMLSlotElement) => slot.assignedNodes().length > 0;
    const hasImage = this.#image.src !== '' && this.#image.src !== this.#brokenPoster;
    const hasPoster = hasImage || isFilled(this.#posterSlot);
    // A page's fallback speaks of the browser, which is not to blame for a bad file.
    const fallsBack = failure !== undefined && isFatal(failure) && isFilled(this.#fallbackSlot);

    this.surface.classList.toggle('failed', failure !== undefined);
    this.#image.hidden = !hasImage;
    this.#poster.hidden = shown || fallsBack || !hasPoster;
    this.#fallback.hidden = !failure || !this.#poster.hidden;
    this.#fallbackSlot.hidden = !fallsBack;
    this.#message.hidden = fallsBack;
    setText(this.#message, failure ? plainly(failure) : '');

    this.#progress.hidden = progress === undefined;
    this.#bar.style.transform = `scaleX(${Math.max(progress ?? 0, 0.02)})`;
    this.#bar.ariaValueNow = String(Math.round(100 * (progress ?? 0)));

    const loaded = shown ? 'loaded' : '';
    const news = error ? 'failed to load' : progress === undefined ? loaded : 'loading';
    if (news !== this.#news) this.announce(news && `${this.#alt}: ${news}`);
    this.#news = news;
  }
}
