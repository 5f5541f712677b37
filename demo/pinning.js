/** Places pins by clicking on the cloth. The camera is set meanwhile, so that the page knows where each vertex is drawn. */
import { setAttributes } from './markup.js';
import { byId, create } from './page.js';

const FIELD_OF_VIEW = 30;
const SLOPE = Math.tan((Math.PI * FIELD_OF_VIEW) / 360);
/** How far from a vertex or a pin a click may be, and how far an arrow key moves the cursor, in CSS pixels. */
const [REACH, NUDGE] = [14, 8];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const rounded = (value) => +value.toFixed(4);
const inThrees = (values) =>
  Array.from({ length: values.length / 3 }, (_, n) => [...values.subarray(3 * n, 3 * n + 3)]);
const apart = (a, b) => Math.hypot(...a.map((value, k) => value - b[k]));
const leastBy = (all, measure) =>
  all.reduce((best, each) => (measure(each) < measure(best) ? each : best), all[0]);

/** A box, so that it holds whatever mesh another device fits. */
export const selectorOf = ({ point, reach }) =>
  `box(${[-reach, reach].flatMap((side) => point.map((x) => rounded(x + side))).join(' ')})`;

/** A level camera that frames the points from `degrees` about the vertical. `project` gives pixels, and the depth. */
function cameraFor(points, degrees, { width, height }) {
  const extreme = (k, sign) => leastBy(points, (point) => sign * point[k])[k];
  const target = [0, 1, 2].map((k) => rounded((extreme(k, 1) + extreme(k, -1)) / 2));
  const radius = apart(
    target,
    leastBy(points, (point) => -apart(target, point)),
  );
  const distance = rounded(radius * Math.hypot(1, 1 / (SLOPE * Math.min(width / height, 1))));
  const [sin, cos] = [Math.sin, Math.cos].map((f) => f((Math.PI * degrees) / 180));
  return {
    attributes: {
      'camera-orbit': `${degrees}deg 90deg ${distance}m`,
      'camera-target': target.join(' '),
      'field-of-view': `${FIELD_OF_VIEW}deg`,
    },
    project(point) {
      const [x, y, z] = point.map((value, k) => value - target[k]);
      const depth = distance - (x * sin + z * cos);
      const scale = height / 2 / SLOPE / depth;
      return { at: [width / 2 + scale * (x * cos - z * sin), height / 2 - scale * y], depth };
    },
  };
}

/** The nearest corner of the foremost triangle under the `click`, or else a vertex just beside it. */
function pick(click, points, triangles, project) {
  const drawn = points.map(project);
  const side = (a, b) =>
    Math.sign((b[0] - a[0]) * (click[1] - a[1]) - (b[1] - a[1]) * (click[0] - a[0]));
  const covers = (corners) =>
    Math.abs(
      corners.reduce((sum, i, n) => sum + side(drawn[i].at, drawn[corners[(n + 1) % 3]].at), 0),
    ) > 1;
  const foremost = leastBy(triangles.filter(covers), ([i]) => drawn[i].depth);
  const nearest = leastBy(foremost ?? [...points.keys()], (i) => apart(click, drawn[i].at));
  return foremost || apart(click, drawn[nearest].at) < REACH ? points[nearest] : undefined;
}

/**
 * Takes the cloth back to its start, and lets the user edit `pins` on it. `onChange` gets each new list, and a sentence
 * that says what has happened. It resolves to the functions that `turn` the camera and `end` this.
 */
export async function placePins(cloth, pins, onChange) {
  const { paused } = cloth;
  cloth.pause();
  cloth.reset();
  await cloth.step(0);
  const snapshot = await cloth.snapshot();
  const [points, triangles] = [snapshot.restPositions, snapshot.indices].map(inThrees);
  const edges = Float32Array.from(triangles, ([a, b]) => apart(points[a], points[b])).sort();
  const picker = byId('picker');
  let [degrees, camera, cursor] = [0];

  function draw() {
    const box = picker.getBoundingClientRect();
    camera = cameraFor(points, degrees, box);
    setAttributes(cloth, camera.attributes);
    cursor = [box.width, box.height].map((size, k) =>
      Math.min(Math.max(cursor?.[k] ?? size / 2, 0), size),
    );
    const mark = (className, [x, y]) =>
      create('span', { className, style: `left: ${x}px; top: ${y}px` });
    picker.replaceChildren(
      mark('cursor', cursor),
      ...pins.map(({ point }) => mark('pin', camera.project(point).at)),
    );
  }

  // A click from the keyboard has no `detail`.
  picker.onclick = ({ detail, offsetX, offsetY }) => {
    if (detail > 0) cursor = [offsetX, offsetY];
    const old = pins.find(({ point }) => apart(camera.project(point).at, cursor) < REACH);
    const point = pick(cursor, points, triangles, camera.project);
    if (old) pins = pins.filter((pin) => pin !== old);
    else if (point) pins = [...pins, { point, reach: 0.9 * edges[edges.length >> 1] }];
    const count = `The cloth has ${pins.length} ${pins.length === 1 ? 'pin' : 'pins'}.`;
    onChange(pins, old || point ? count : 'There is no cloth there.');
    draw();
  };
  picker.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    cursor = cursor.map((value, k) => value + NUDGE * ARROWS[event.key][k]);
    draw();
  };
  picker.hidden = false;
  picker.focus();
  draw();
  const observer = new ResizeObserver(draw);
  observer.observe(picker);

  return {
    turn: () => ((degrees = (degrees + 90) % 360), draw()),
    end() {
      observer.disconnect();
      picker.hidden = true;
      for (const name in camera.attributes) cloth.removeAttribute(name);
      cloth.paused = paused;
    },
  };
}
