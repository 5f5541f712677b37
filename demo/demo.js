import { SCENES } from './scenes.js';

const FIGURES = {
  Vertices: (s) => s.vertices,
  'Simulated time': (s) => `${s.time.toFixed(2)} s`,
  Step: (s) => `${s.stepMs.toFixed(1)} ms`,
  'Share of real time': (s) => `${(100 * s.realTimeRatio).toFixed(0)}%`,
  Contacts: (s) => s.contacts,
  Guards: (s) => s.guards,
  'Collision steps per step': (s) => (s.collisionSteps / s.steps).toFixed(1),
  'Hard phases': (s) => s.hardPhases,
  'Largest stretch': (s) => `${(100 * (s.maxStretch - 1)).toFixed(1)}%`,
};

const cloth = document.querySelector('cloth-sim');
const byId = (id) => document.getElementById(id);
const say = (text) => (byId('status').textContent = text);
const element = (name, textContent) => Object.assign(document.createElement(name), { textContent });

let animate;

function show({ markup, move }) {
  const scene = new DOMParser().parseFromString(markup, 'text/html').querySelector('cloth-sim');
  say('');
  for (const name of cloth.getAttributeNames()) if (name !== 'paused') cloth.removeAttribute(name);
  for (const { name, value } of scene.attributes) cloth.setAttribute(name, value);
  cloth.replaceChildren(...scene.children);
  byId('fabric').value = cloth.fabric;
  byId('wind').value = parseFloat(cloth.wind);
  animate = move;
}

byId('scene').append(...Object.keys(SCENES).map((name) => new Option(name)));
byId('scene').onchange = ({ target }) => show(SCENES[target.value]);
byId('fabric').onchange = ({ target }) => cloth.setAttribute('fabric', target.value);
byId('wind').oninput = ({ target }) => cloth.setAttribute('wind', `${target.value} 0 0`);

let ownFile;
byId('file').onchange = ({ target }) => {
  if (target.files.length === 0) return;
  URL.revokeObjectURL(ownFile);
  ownFile = URL.createObjectURL(target.files[0]);
  byId('scene').selectedIndex = -1;
  show({ markup: `<cloth-sim src="${ownFile}"></cloth-sim>` });
};

byId('pause').onclick = ({ target }) => {
  cloth.paused = !cloth.paused;
  target.textContent = cloth.paused ? 'Play' : 'Pause';
};
byId('reset').onclick = () => {
  animate?.(cloth, 0);
  cloth.reset();
};
byId('count').onclick = () =>
  cloth.countIntersections().then(
    (count) => say(`${count} intersections, by an exact test.`),
    (error) => say(error.message),
  );

cloth.addEventListener('frame', ({ detail }) => animate?.(cloth, detail.time));
cloth.addEventListener('warning', ({ detail }) => say(detail.message));
cloth.addEventListener('error', ({ detail }) => say(detail.message));
cloth.addEventListener('statistics', ({ detail }) => {
  const rows = Object.entries(FIGURES).flatMap(([name, figure]) => [
    element('dt', name),
    element('dd', figure(detail)),
  ]);
  byId('statistics').replaceChildren(...rows);
});

show(Object.values(SCENES)[0]);
