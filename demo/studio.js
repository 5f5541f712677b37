/**
 * A scene of the user's own files. Its `cloth` and `body` each have their `files`, the `parts` on offer, and the attributes
 * that the user has set. A change takes effect only if the scene then loads, so a bad file loses nothing.
 */
import { chosenIn, droppedIn, linkFiles, modelAmong, release } from './files.js';
import { setAttributes } from './markup.js';
import { partsIn } from './model.js';
import { byId, create, reportingIn } from './page.js';
import { placePins, selectorOf } from './pinning.js';
import { chosenCoarseness, edgeFor } from './resolution.js';
import { edits, showIfLoads, shown } from './stage.js';

const ROLES = ['cloth', 'body'];
const form = byId('studio');

let own = { pins: [] };
/** What `placePins` gave, while it is under way. */
let placing;

export const ownFiles = ({ cloth, body } = own) => [
  ...new Set([cloth, body].flatMap((role) => role?.files ?? [])),
];

function setPins(cloth, { pins, pinsTop, body }) {
  const at = [...(pinsTop ? ['top'] : []), ...pins.map(selectorOf)].join(', ');
  const pin = cloth.querySelector('cloth-pin') ?? create('cloth-pin');
  setAttributes(pin, { at, follow: body && 'body' });
  if (!at) pin.remove();
  else if (!pin.parentElement) cloth.querySelector('cloth-piece').append(pin);
}

function elementFor(state) {
  const partFor = (tag, { files, units, up, mesh = [], animation }, id) => {
    const part = create(tag);
    setAttributes(part, { id, src: files[0].address, mesh: mesh.join(', '), units, up, animation });
    return part;
  };
  const cloth = create('cloth-sim', {}, partFor('cloth-piece', state.cloth));
  if (state.body) cloth.append(partFor('cloth-collider', state.body, 'body'));
  setAttributes(cloth, { 'edge-length': !chosenCoarseness() && 'fit' });
  setPins(cloth, state);
  return cloth;
}

/** The parts of a file that are not taken, if those that are come from one list. */
const restOf = ({ parts = [], mesh = [] }) =>
  parts
    .find((list) => mesh.length > 0 && mesh.every((part) => list.includes(part)))
    ?.filter((part) => !mesh.includes(part)) ?? [];

function fillForm() {
  for (const role of ROLES) {
    const { title = '', parts = [], mesh = [], units = '', up = '', isPattern } = own[role] ?? {};
    byId(`${role}-settings`).hidden = !own[role] || isPattern;
    byId(`${role}-name`).textContent = title;
    form.elements[`${role}-units`].value = units;
    form.elements[`${role}-up`].value = up;
    const list = byId(`${role}-parts`);
    // The boxes are kept while they are the same, and so is the focus on one.
    if (list.parts !== parts) {
      const boxFor = (value) => create('input', { type: 'checkbox', name: `${role}-mesh`, value });
      list.replaceChildren(...parts.flat().map((part) => create('label', {}, boxFor(part), part)));
    }
    list.parts = parts;
    for (const box of list.querySelectorAll('input')) box.checked = mesh.includes(box.value);
    list.parentElement.hidden = parts.length === 0;
  }
  const { animations = [], animation = '' } = own.body ?? {};
  const clips = form.elements.animation;
  clips.replaceChildren(new Option('None', ''), ...animations.map((name) => new Option(name)));
  clips.value = animation;
  clips.parentElement.hidden = animations.length === 0;
  byId('pins').hidden = Boolean(own.cloth?.isPattern);
  form.elements.top.checked = own.pinsTop;
  byId('unpin').disabled = own.pins.length === 0;
  byId('place').textContent = placing ? 'Done' : 'Place pins';
  byId('turn').hidden = !placing;
  byId('rest-is-body').hidden = restOf(own.cloth ?? {}).length === 0;
}

export function stopPlacing() {
  placing?.end();
  placing = undefined;
  fillForm();
}

/** Shows the scene with those `changes`, if it loads. */
export async function showOwn(changes = {}) {
  const [before, next, coarseness] = [own, { ...own, ...changes }, chosenCoarseness()];
  const about = `Your file ${next.cloth.title}${next.body && next.body.file !== next.cloth.file ? `, on ${next.body.title}` : ''}.`;
  const scene = { key: 'own', cloth: elementFor(next), files: ownFiles(next), about };
  const load = async (cloth) => {
    const { animations } = await cloth.ready;
    if (next.body) next.body = { ...next.body, animations };
    for (const role of ROLES) if (next[role]) next[role].parts ??= await partsIn(next[role].file);
    const edge = coarseness && edgeFor(await cloth.snapshot(), coarseness);
    if (edge) setAttributes(cloth, { 'edge-length': edge.toPrecision(2) });
    await cloth.ready;
  };
  if (placing) stopPlacing();
  try {
    if (!(await showIfLoads(scene, load))) return;
    const replaced = ownFiles();
    own = next;
    release(replaced.filter((file) => !ownFiles().includes(file)));
    byId('own-scene').hidden = false;
    history.replaceState(null, '', location.pathname);
  } finally {
    const kept = [...ownFiles(before), ...ownFiles()];
    release(scene.files.filter((file) => !kept.includes(file)));
    fillForm();
  }
}

async function open(role, given) {
  const { model, others } = modelAmong(given);
  const { file } = model;
  byId(`${role}-note`).textContent = `Loading ${file.name}…`;
  const staying = [
    ...(own[role === 'cloth' ? 'body' : 'cloth']?.files ?? []),
    edits.print ?? [],
  ].flat();
  const files = await linkFiles(model, given, staying);
  const opened = { file, title: file.name, files, isPattern: /\.json$/i.test(file.name) };
  await showOwn({ [role]: opened, ...(role === 'cloth' && { pins: [], pinsTop: false }) });
  const more = `${others + 1} models were among the files, and this is the first. Open another by itself to see it.`;
  if (others > 0) byId(`${role}-note`).append(create('span', {}, more));
}

function changePins(changes) {
  Object.assign(own, changes);
  setPins(shown.cloth, own);
  fillForm();
}

for (const role of ROLES) {
  for (const input of byId(role).querySelectorAll('[type=file]')) {
    input.onchange = reportingIn(`${role}-note`, () => {
      const given = chosenIn(input);
      input.value = '';
      return open(role, given);
    });
  }
  // Pins are places in metres, which another unit or axis moves.
  const change = (values) =>
    showOwn({
      [role]: { ...own[role], ...values },
      ...(role === 'cloth' && !values.mesh && { pins: [] }),
    });
  for (const name of ['units', 'up']) {
    form.elements[`${role}-${name}`].onchange = reportingIn(`${role}-units-note`, ({ target }) =>
      change({ [name]: target.value }),
    );
  }
  byId(`${role}-parts`).onchange = reportingIn(`${role}-parts-note`, () =>
    change({ mesh: new FormData(form).getAll(`${role}-mesh`) }),
  );
}

byId('rest-is-body').onclick = reportingIn('body-note', () =>
  showOwn({ body: { ...own.cloth, mesh: restOf(own.cloth) } }),
);
byId('no-body').onclick = reportingIn('body-note', () => showOwn({ body: undefined }));
form.elements.animation.onchange = ({ target: { value: animation } }) => {
  own.body.animation = animation;
  setAttributes(shown.cloth.querySelector('cloth-collider'), { animation });
};

form.elements.top.onchange = ({ target }) => changePins({ pinsTop: target.checked });
byId('unpin').onclick = () => (stopPlacing(), changePins({ pins: [] }));
byId('turn').onclick = () => placing.turn();
byId('place').onclick = reportingIn('pins-note', async () => {
  if (placing) return stopPlacing();
  form.inert = true;
  placing = await placePins(shown.cloth, own.pins, (pins, outcome) => {
    changePins({ pins });
    byId('pins-note').textContent = outcome;
  }).finally(() => (form.inert = false));
  fillForm();
  return 'Click the cloth to pin it, and a pin to take it out. The arrow keys and Enter work too.';
});
byId('picker').addEventListener(
  'keyup',
  ({ key }) => key === 'Escape' && (stopPlacing(), byId('place').focus()),
);

/** Files that are dropped on the body's controls are the body, and elsewhere the cloth. */
window.ondragover = (event) => {
  if (!event.dataTransfer.types.includes('Files')) return;
  event.preventDefault();
  document.body.classList.add('dropping');
};
window.ondragleave = () => document.body.classList.remove('dropping');
window.ondrop = (event) => {
  if (!event.dataTransfer.types.includes('Files')) return;
  event.preventDefault();
  window.ondragleave();
  const role = byId('body').contains(event.target) ? 'body' : 'cloth';
  byId(role).scrollIntoView({ block: 'nearest' });
  reportingIn(`${role}-note`, async () => open(role, await droppedIn(event.dataTransfer)))();
};
