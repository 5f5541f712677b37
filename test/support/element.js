import { executeServerCommand } from '@web/test-runner-commands';
import '../../dist/cloth-sim.js';
import { hueOf } from './colors.js';

export const EVENTS = ['progress', 'load', 'frame', 'settled', 'statistics', 'warning', 'error'];
export const SMALL_SHEET = 'shape="sheet" size="0.2 0.2" edge-length="4cm"';

export const urlOf = (text) => URL.createObjectURL(new Blob([text]));
export const svgOf = (width, height, contents) =>
  urlOf(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}">${contents}</svg>`,
  );

/** The address of an OBJ file of a mesh, whose UVs are by corner. */
export function objOf({ positions, indices, uvs }) {
  const lines = (keyword, values, size) =>
    Array.from({ length: values.length / size }, (_, n) =>
      [keyword, ...values.slice(size * n, size * n + size)].join(' '),
    );
  const corners = Array.from(indices, (i, c) => (uvs ? `${i + 1}/${c + 1}` : i + 1));
  return urlOf(
    [...lines('v', positions, 3), ...lines('vt', uvs ?? [], 2), ...lines('f', corners, 3)].join(
      '\n',
    ),
  );
}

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

async function pixelsIn(blob) {
  const image = await createImageBitmap(blob);
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

/** The `ImageData` of `toBlob()`. */
export const photograph = async (element) => pixelsIn(await element.toBlob());

/** At a share of its width and height, from the top left. */
export function hueAt({ data, width, height }, x, y) {
  const first = 4 * (width * Math.floor(y * height) + Math.floor(x * width));
  return hueOf(data.subarray(first, first + 4));
}

/** The element's pixels as the page shows them, each as { x, y, r, g, b }. */
export async function pixelsOf(element) {
  await sleep(300); // A worker's canvas reaches the compositor in its own time.
  const { x, y, width, height } = element.getBoundingClientRect();
  const png = await executeServerCommand('screenshot', { x, y, width, height });
  const image = await pixelsIn(await (await fetch(`data:image/png;base64,${png}`)).blob());
  const { data } = image;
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
