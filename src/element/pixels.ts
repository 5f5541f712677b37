type Size = [width: number, height: number];

/** Reports an element's size in the screen's own pixels, now and whenever it changes. */
export class PixelWatch {
  readonly #observer = new ResizeObserver(([entry]) => {
    this.#exact = entry.devicePixelContentBoxSize?.[0];
    this.measure();
  });
  #exact?: ResizeObserverSize;
  #density?: MediaQueryList;

  constructor(
    private readonly element: HTMLElement,
    private readonly report: (size: Size) => void,
  ) {
    try {
      this.#observer.observe(element, { box: 'device-pixel-content-box' });
    } catch {
      this.#observer.observe(element); // Safari has no such box.
    }
    this.#watchDensity();
  }

  /** Reports at once, without waiting for the page's next frame. */
  measure(): void {
    const { clientWidth, clientHeight } = this.element;
    const rough = [clientWidth, clientHeight].map((side) => Math.round(side * devicePixelRatio));
    const exact = [this.#exact?.inlineSize ?? NaN, this.#exact?.blockSize ?? NaN];
    // The exact size is out of date between frames, and ignores an emulated screen's density.
    const agrees = exact.every((side, k) => Math.abs(side - rough[k]) <= devicePixelRatio);
    this.report((agrees ? exact : rough) as Size);
  }

  stop(): void {
    this.#observer.disconnect();
    if (this.#density) this.#density.onchange = null;
  }

  #watchDensity(): void {
    if (this.#density) this.#density.onchange = null;
    this.#density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    this.#density.onchange = () => this.#watchDensity();
    this.measure();
  }
}
