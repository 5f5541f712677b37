import { dressObj } from './dress.js';

const SCENES = {
  'Falling dress': { src: URL.createObjectURL(new Blob([dressObj(0.018)])), position: '0 0.1 0' },
  'Piling strip': { shape: 'sheet', size: '0.25 0.8', 'edge-length': '12mm', rotation: '4 0 0' },
  'Sheet on two pins': { shape: 'sheet', rotation: '-80 0 0', pin: 'top-left, top-right' },
  'Sheet on one pin': { shape: 'sheet', rotation: '-90 0 0', pin: 'box(-1cm -1cm -1 2cm 1cm 1)' },
};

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

function show(attributes) {
  say('');
  for (const name of cloth.getAttributeNames()) if (name !== 'paused') cloth.removeAttribute(name);
  for (const [name, value] of Object.entries(attributes)) cloth.setAttribute(name, value);
}

byId('scene').append(...Object.keys(SCENES).map((name) => new Option(name)));
byId('scene').onchange = ({ target }) => show(SCENES[target.value]);

let ownFile;
byId('file').onchange = ({ target }) => {
  if (target.files.length === 0) return;
  URL.revokeObjectURL(ownFile);
  ownFile = URL.createObjectURL(target.files[0]);
  byId('scene').selectedIndex = -1;
  show({ src: ownFile });
};

byId('pause').onclick = ({ target }) => {
  cloth.paused = !cloth.paused;
  target.textContent = cloth.paused ? 'Play' : 'Pause';
};
byId('reset').onclick = () => cloth.reset();
byId('count').onclick = () =>
  cloth.countIntersections().then(
    (count) => say(`${count} intersections, by an exact test.`),
    (error) => say(error.message),
  );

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
