import { executeServerCommand } from '@web/test-runner-commands';
import '../../dist/cloth-sim.js';

export const EVENTS = ['progress', 'load', 'frame', 'settled', 'statistics', 'warning', 'error'];
export const SMALL_SHEET = 'shape="sheet" size="0.2 0.2" edge-length="4cm"';

export const urlOf = (text) => URL.createObjectURL(new Blob([text]));
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Puts a `<cloth-sim>` on the page. `seen` collects the details of its events, by type. */
export function mount(attributes, document = window.document) {
  document.body.insertAdjacentHTML(
    'beforeend',
    `<cloth-sim style="width: 240px; background: #00f" ${attributes}></cloth-sim>`,
  );
  const element = document.body.lastElementChild;
  const seen = Object.fromEntries(EVENTS.map((type) => [type, []]));
  for (const type of EVENTS)
    element.addEventListener(type, ({ detail }) => seen[type].push(detail));
  return { element, seen };
}

export const next = (element, type) =>
  new Promise((resolve) =>
    element.addEventListener(type, (e) => resolve(e.detail), { once: true }),
  );

export const rejectionOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It did not reject.')),
    (error) => error,
  );

/** The element's pixels as the page shows them, each as { x, y, r, g, b }. */
export async function pixelsOf(element) {
  await sleep(300); // A worker's canvas reaches the compositor in its own time.
  const { x, y, width, height } = element.getBoundingClientRect();
  const png = await executeServerCommand('screenshot', { x, y, width, height });
  const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  return Array.from({ length: data.length / 4 }, (_, n) => {
    const [r, g, b] = data.subarray(4 * n);
    return { x: (n % image.width) / image.width, y: n / image.width / image.height, r, g, b };
  });
}

// The worker and its compiled shaders last as long as any element is on the page.
document.head
  .appendChild(document.createElement('div'))
  .attachShadow({ mode: 'closed' })
  .append(document.createElement('cloth-sim'));

afterEach(() => document.querySelectorAll('cloth-sim, iframe').forEach((node) => node.remove()));
