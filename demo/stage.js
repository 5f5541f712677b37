/**
 * The scene on the stage, and the words that follow it. A scene has a `key`, its `cloth` element, a sentence `about` it,
 * its `files` as in `files.js`, and perhaps a `figure` to show beside it.
 */
import { chartIn } from './chart.js';
import { linksTo } from './download.js';
import { applyEdits } from './edits.js';
import { release } from './files.js';
import { markupOf, setAttributes } from './markup.js';
import { colorOf } from './model.js';
import { byId, create, isUnsupported } from './page.js';

const SCRIPT = '<script type="module" src="cloth-sim.js"></script>';
/** The note in which a warning of each code stands, which is beside the control that can mend it. */
const NOTES = { slow: 'resolution-note', range: 'fabric-note' };
const NOTES_OF_OWN = {
  units: 'cloth-units-note',
  'missing-file': 'cloth-note',
  ignored: 'cloth-note',
  intersections: 'cloth-parts-note',
  'over-constrained': 'pins-note',
};

const controls = byId('controls').elements;
const chart = chartIn(byId('statistics'));

export let shown;
/** What the user has set on this scene. It outlasts a change of resolution or of the scene's files. */
export let edits = {};
/** The latest scene that has been asked for. */
let wanted;

export const filesOf = (scene) => [
  ...scene.files,
  ...(scene.key === shown?.key && edits.print ? [edits.print] : []),
];

/** A message of the element, with file names for its `blob:` addresses. */
function inWords(message, scene) {
  const nameAt = (url) => filesOf(scene).find(({ address }) => address === url)?.name ?? url;
  return message
    .replace(
      /A blob: address has no files beside it.*/,
      'Open it together with the model, or open their folder.',
    )
    .replace(/blob:[^\s,]*\w/g, nameAt);
}

function warn({ code, message }, scene) {
  let id = NOTES[code] ?? (scene.key === 'own' && NOTES_OF_OWN[code]);
  if (id && message.startsWith('A collider')) id = id.replace('cloth', 'body');
  byId(id || 'status').append(create('span', {}, inWords(message, scene)));
}

/** Warnings wait while a scene loads out of sight. */
function listenTo(scene) {
  const { cloth } = scene;
  scene.warnings = [];
  scene.restarts = 0;
  const on = (type, handle) => cloth.addEventListener(type, ({ detail }) => handle(detail));
  on(
    'statistics',
    (statistics) => scene === shown && scene.restarts === 0 && chart.add(statistics),
  );
  on('warning', (warning) =>
    scene === shown ? warn(warning, scene) : scene.warnings.push(warning),
  );
  on('error', (error) => {
    if (scene !== shown) return;
    if (isUnsupported(error)) {
      document.body.classList.add('unsupported');
      Object.assign(byId('picture'), { src: `pictures/${scene.key}.webp`, alt: scene.about });
    }
    warn(error, scene);
  });
  // The element pauses itself for those who prefer reduced motion.
  new MutationObserver(() => scene === shown && describe()).observe(cloth, {
    attributes: true,
    subtree: true,
    childList: true,
  });
}

/** Has the dye's control show the colour of a scene that is not dyed. */
async function findColor(scene) {
  if (edits.color || edits.print) return;
  await scene.cloth.ready;
  const color = await colorOf(scene.cloth);
  if (scene === shown && !edits.color) controls.color.value = edits.ownColor = color;
}

function putOnStage(scene) {
  const { cloth, about, key } = scene;
  if (key !== shown?.key) {
    if (edits.print) release([edits.print]);
    edits = {};
  }
  const paused = shown?.cloth.paused;
  setAttributes(cloth, {
    alt: about,
    'camera-controls': true,
    'draggable-cloth': true,
    style: null,
    paused,
  });
  const old = shown;
  shown = scene;
  byId('stage').querySelector('.figure')?.remove();
  if (!cloth.isConnected) byId('stage').prepend(cloth);
  old?.cloth.remove();
  old?.release?.();
  if (scene.figure) byId('stage').append(create('img', { ...scene.figure, className: 'figure' }));

  for (const note of document.querySelectorAll('[role=status]')) note.textContent = '';
  for (const warning of scene.warnings) warn(warning, scene);
  chart.clear();
  byId('stage').dataset.scene = key;
  byId('about').textContent = about;
  byId('scenes').elements.scene.forEach((radio) => (radio.checked = radio.value === key));
  document.body.classList.toggle('own', key === 'own');
  controls.fabric.value = edits.fabric ?? '';
  controls.size.value = edits.size ?? 100;
  edit({});
  controls.wind.value = Math.hypot(...cloth.wind.split(' '));
  describe();
  // A load that fails has its own `error` event.
  findColor(scene).catch(() => {});
}

/** Shows the scene that `make` gives at once, unless another has been asked for meanwhile. */
export async function show(make) {
  const request = (wanted = {});
  const scene = await make();
  if (request !== wanted) return scene.release?.();
  listenTo(scene);
  putOnStage(scene);
}

/** Loads a scene out of sight, and shows it when `load` has succeeded. If that fails, the stage stays as it is. */
export async function showIfLoads(scene, load) {
  wanted = scene;
  listenTo(scene);
  setAttributes(scene.cloth, { style: 'visibility: hidden', paused: true });
  byId('stage').prepend(scene.cloth);
  try {
    await load(scene.cloth);
    if (scene === wanted) putOnStage(scene);
    return scene === shown;
  } catch (error) {
    throw new Error(inWords(error.message, scene), { cause: error });
  } finally {
    if (scene !== shown) scene.cloth.remove();
  }
}

export function edit(changes) {
  Object.assign(edits, changes);
  applyEdits(shown.cloth, edits);
  const view = controls.view.value;
  setAttributes(shown.cloth, { view: view !== 'shaded' && view, stats: controls.stats.checked });
  if (edits.color ?? edits.ownColor) controls.color.value = edits.color ?? edits.ownColor;
  describe();
}

/** Frames that are under way still send their events, so `restarts` counts the resets yet to land. */
export async function restart() {
  const scene = shown;
  chart.clear();
  scene.restarts++;
  scene.cloth.reset();
  // A failure has its own `error` event.
  await scene.cloth.step(0).catch(() => {});
  scene.restarts--;
}

export function markupOnStage() {
  const names = new Map(filesOf(shown).map(({ address, name }) => [address, name]));
  return `${SCRIPT}\n\n${markupOf(shown.cloth, names)}`;
}

/** Brings the words on the page up to date. */
function describe() {
  byId('pause').textContent = shown.cloth.paused ? 'Play' : 'Pause';
  controls.speed.value = `${controls.wind.value} m/s`;
  controls.share.value = `${controls.size.value}%`;
  byId('undye').disabled = !edits.color;
  byId('unprint').disabled = !edits.print;
  for (const legend of document.querySelectorAll('[data-view]'))
    legend.hidden = legend.dataset.view !== controls.view.value;
  byId('markup').textContent = markupOnStage();
  byId('files').replaceChildren(...linksTo(filesOf(shown)));
  byId('files').parentElement.hidden = filesOf(shown).length === 0;
}
