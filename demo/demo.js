import { chartIn } from './chart.js';
import { open, save } from './files.js';
import { blobsIn, elementOf, markupOf, setAttributes } from './markup.js';
import { edgeFor, LEVELS } from './resolution.js';
import { GALLERY, TRIALS } from './scenes.js';

const SCENES = { ...GALLERY, ...TRIALS };
const SCRIPT = '<script type="module" src="cloth-sim.js"></script>';
/** What a scene may set over its fabric, and what gives way when the user picks another. */
const TUNING = ['fabric', 'density', 'stretch-stiffness', 'bend-stiffness'];
const WINDWARD = [0.96, 0, 0.28];

const byId = (id) => document.getElementById(id);
const create = (name, properties) => Object.assign(document.createElement(name), properties);
const say = (text) => (byId('status').textContent = text);
const controls = byId('controls').elements;
const chart = chartIn(byId('statistics'));

/** What is on the stage: its `key`, `cloth`, `move` and its `clock`, `restarts`, and the `names` of its files by address. */
let shown;
/** The user's `cloth` and `body`, as `open` gives them. */
const own = {};
/** The attributes that the user has set on this scene. They outlast a change of resolution. */
let edits = {};
/** Whether a trial has been too slow for this device. */
let areTrialsSlow = false;
let requests = 0;

function ownScene(coarseness) {
  const cloth = create('cloth-sim');
  setAttributes(cloth, { src: own.cloth.address, collider: own.body?.address });
  if (!coarseness) setAttributes(cloth, { 'edge-length': 'fit' });
  const coarsen = async () => {
    const edge = edgeFor(await cloth.snapshot(), coarseness);
    if (edge) setAttributes(cloth, { 'edge-length': edge.toPrecision(2) });
    describe();
  };
  if (coarseness) {
    // The snapshot fails if another scene has taken the stage, and then it is not needed.
    cloth.addEventListener('load', () => coarsen().catch(() => {}), { once: true });
  }
  const names = new Map(Object.values(own).map(({ address, name }) => [address, name]));
  return { cloth, names, about: `Your file ${own.cloth.name}.` };
}

async function galleryScene(key, coarseness) {
  const { markup, move, figure, files = {} } = await SCENES[key].make(coarseness);
  const cloth = elementOf(markup);
  const names = new Map(blobsIn(cloth).map((address) => [address, `${key}.obj`]));
  for (const [name, address] of Object.entries(files)) names.set(address, name);
  return { cloth, names, move, figure, about: SCENES[key].about, generated: [...names] };
}

const release = (scene) => scene?.generated?.forEach(([address]) => URL.revokeObjectURL(address));

function forget(role) {
  own[role]?.release();
  delete own[role];
}

/** `key` is one of `SCENES`, or `own`. */
async function show(key) {
  const request = ++requests;
  const level = controls.resolution.value || (key in TRIALS && areTrialsSlow ? 0 : undefined);
  const coarseness = LEVELS[level]?.coarseness;
  const scene = key === 'own' ? ownScene(coarseness) : await galleryScene(key, coarseness);
  if (request !== requests) return release(scene);

  const { cloth, about, generated = [] } = scene;
  if (key !== shown?.key) edits = {};
  if (shown?.key === 'own' && key !== 'own') Object.keys(own).forEach(forget);
  const paused = shown?.cloth.paused;
  setAttributes(cloth, { alt: about, 'camera-controls': true, 'draggable-cloth': true, paused });
  byId('stage').replaceChildren(cloth, ...(scene.figure ? [create('img', scene.figure)] : []));
  release(shown);
  shown = { ...scene, key, clock: 0, restarts: 0 };
  listenTo(cloth, key in TRIALS && !coarseness);
  applyControls();

  say('');
  chart.clear();
  byId('about').textContent = about;
  byId('scenes').elements.scene.forEach((radio) => (radio.checked = radio.value === key));
  controls.animate.disabled = !scene.move;
  controls.fabric.value = edits.fabric ?? '';
  controls.color.value = edits.color ?? controls.color.defaultValue;
  controls.size.value = edits.size ?? 100;
  controls.wind.value = Math.hypot(...cloth.wind.split(' '));
  const links = generated.map(([href, name]) => create('a', { href, download: name, text: name }));
  byId('files').replaceChildren(...links);
  byId('files').parentElement.hidden = links.length === 0;
  describe();
}

function listenTo(cloth, mayBeLowered) {
  const on = (type, handle) =>
    cloth.addEventListener(type, ({ detail }) => cloth === shown.cloth && handle(detail));
  // The script's clock stops while it is switched off, so that it carries on without a jump.
  let before = 0;
  on('frame', ({ time }) => {
    if (shown.restarts > 0) return;
    if (controls.animate.checked) shown.clock += Math.max(time - before, 0);
    before = time;
    shown.move?.(cloth, shown.clock);
  });
  on('statistics', (statistics) => shown.restarts === 0 && chart.add(statistics));
  on('warning', ({ code }) => {
    if (code !== 'slow' || !mayBeLowered) return;
    areTrialsSlow = true;
    show(shown.key).then(() => say('Lowered the resolution, to keep up.'));
  });
  for (const type of ['warning', 'error']) {
    on(type, ({ message }) => {
      const named = message.replace(/blob:[^\s,]*\w/g, (url) => shown.names.get(url) ?? url);
      byId('status').append(create('span', { textContent: named }));
    });
  }
  // The element pauses itself for those who prefer reduced motion.
  new MutationObserver(describe).observe(cloth, { attributeFilter: ['paused'] });
}

/** Frames that are under way still send their events, so `restarts` counts the resets yet to land. */
async function restart(scene) {
  scene.clock = 0;
  scene.move?.(scene.cloth, 0);
  chart.clear();
  scene.restarts++;
  scene.cloth.reset();
  // A failure has its own `error` event.
  await scene.cloth.step(0).catch(() => {});
  scene.restarts--;
}

function applyControls() {
  const { cloth } = shown;
  for (const part of [cloth, ...cloth.querySelectorAll('cloth-piece')]) {
    if (edits.fabric) TUNING.forEach((name) => part.removeAttribute(name));
    if (edits.color && (part !== cloth || cloth.src || cloth.shape)) {
      setAttributes(part, { color: edits.color, texture: null, 'texture-size': null, print: null });
    }
  }
  const { fabric, wind, size } = edits;
  if (size) setAttributes(cloth, { 'rest-scale': size !== '100' && size / 100 });
  if (fabric) setAttributes(cloth, { fabric });
  if (wind) setAttributes(cloth, { wind: WINDWARD.map((k) => +(k * wind).toFixed(2)).join(' ') });
  const view = controls.view.value;
  setAttributes(cloth, { view: view !== 'shaded' && view, stats: controls.stats.checked });
}

/** Brings the words on the page up to date. Returns the markup. */
function describe() {
  byId('pause').textContent = shown.cloth.paused ? 'Play' : 'Pause';
  controls.speed.value = `${controls.wind.value} m/s`;
  controls.share.value = `${controls.size.value}%`;
  for (const legend of document.querySelectorAll('[data-view]')) {
    legend.hidden = legend.dataset.view !== controls.view.value;
  }
  return (byId('markup').textContent = `${SCRIPT}\n\n${markupOf(shown.cloth, shown.names)}`);
}

/** Runs what a button does, and says what came of it. */
const reporting =
  (action, report = say) =>
  async (event) => {
    try {
      const outcome = await action(event);
      if (outcome) report(outcome);
    } catch (error) {
      report(error.message);
    }
  };

async function take(role, files) {
  if (files.length === 0) return undefined;
  const opened = await open([...files]);
  forget(role);
  own[role] = opened;
  if (!own.cloth) return `${own.body.name} is the body. Now open the cloth to put on it.`;
  history.replaceState(null, '', location.pathname);
  // Off screen, the element would wait with its load.
  byId('stage').scrollIntoView({ block: 'nearest' });
  return show('own');
}

for (const [id, scenes] of Object.entries({ gallery: GALLERY, trials: TRIALS })) {
  for (const [value, { title }] of Object.entries(scenes)) {
    const label = create('label');
    label.append(create('input', { type: 'radio', name: 'scene', value }), title);
    byId(id).append(label);
  }
}
controls.resolution.append(...LEVELS.map(({ name }, level) => new Option(name, level)));

const linked = () => Object.keys(SCENES).find((key) => location.hash === `#${key}`);
await show(linked() ?? 'dress');

window.onhashchange = () => linked() && show(linked());
byId('scenes').onchange = ({ target }) => {
  history.replaceState(null, '', `#${target.value}`);
  show(target.value);
};
byId('controls').oninput = ({ target: { name, value } }) => {
  if (['fabric', 'color', 'wind', 'size'].includes(name)) edits[name] = value;
  if (name === 'resolution' || (name === 'fabric' && !value)) return show(shown.key);
  applyControls();
  return describe();
};

byId('pause').onclick = () => (shown.cloth.paused = !shown.cloth.paused);
byId('restart').onclick = () => restart(shown);
byId('check').onclick = reporting(async () => {
  say('Checking…');
  const count = await shown.cloth.countIntersections();
  return `${count || 'No'} ${count === 1 ? 'intersection' : 'intersections'}, by an exact test.`;
});

const tell = (text) => (byId('outcome').textContent = text);
byId('copy').onclick = reporting(async () => {
  const markup = describe();
  if (!navigator.clipboard)
    return 'This page may not use the clipboard. Select the markup instead.';
  await navigator.clipboard.writeText(markup);
  return 'The markup is copied.';
}, tell);
for (const button of document.querySelectorAll('[data-save]')) {
  button.onclick = reporting(async () => {
    const { save: format } = button.dataset;
    const { cloth, key } = shown;
    const name = `${key}-drape.${format}`;
    save(await (format === 'png' ? cloth.toBlob() : cloth.export(format)), name);
    return `Saved ${name}.`;
  }, tell);
}

for (const input of document.querySelectorAll('[type=file]')) {
  input.onchange = reporting(() => take(input.name, input.files).finally(() => (input.value = '')));
}
window.ondragover = (event) => {
  if (!event.dataTransfer.types.includes('Files')) return;
  event.preventDefault();
  document.body.classList.add('dropping');
};
window.ondragleave = () => document.body.classList.remove('dropping');
window.ondrop = reporting((event) => {
  event.preventDefault();
  window.ondragleave();
  return take('cloth', event.dataTransfer.files);
});
