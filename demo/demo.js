/** The gallery's page: its list of scenes, its controls and its buttons. */
import { linksTo, packageFiles, zipOf } from './download.js';
import { chosenIn, linkFiles, release } from './files.js';
import { elementOf } from './markup.js';
import { byId, create, reportingIn, save } from './page.js';
import { chosenCoarseness, LEVELS } from './resolution.js';
import { GALLERY, makeScene, SCENES, TRIALS } from './scenes.js';
import { edit, edits, filesOf, markupOnStage, restart, show, shown } from './stage.js';
import { ownFiles, showOwn, stopPlacing } from './studio.js';

const controls = byId('controls').elements;

/** Whether a trial has been too slow for this device. */
let areTrialsSlow = false;

async function lowerTrials() {
  areTrialsSlow = true;
  await showScene(shown.key);
  byId('resolution-note').textContent = 'Lowered the resolution, to keep up.';
}

/** `key` is one of `SCENES`, or `own`. */
function showScene(key) {
  if (key === 'own') return showOwn();
  stopPlacing();
  const coarseness =
    chosenCoarseness() ?? (key in TRIALS && areTrialsSlow ? LEVELS[0].coarseness : undefined);
  return show(async () => {
    const { markup, files, figure } = await makeScene(key, coarseness);
    const cloth = elementOf(markup);
    if (key in TRIALS && !coarseness)
      cloth.addEventListener('warning', ({ detail }) => detail.code === 'slow' && lowerTrials());
    return { key, cloth, files, figure, about: SCENES[key].about, release: () => release(files) };
  });
}

/** The cloth is held meanwhile, so that the count is that of the step which is named. */
async function check() {
  const { cloth } = shown;
  const { paused } = cloth;
  byId('status').textContent = 'Checking…';
  cloth.pause();
  try {
    const { step } = await cloth.step(0);
    const count = await cloth.countIntersections();
    return `Step ${step} had ${count || 'no'} ${count === 1 ? 'intersection' : 'intersections'}, by an exact test.`;
  } finally {
    cloth.paused = paused;
  }
}

async function setPrint(picture) {
  await (picture && Object.assign(new Image(), { src: picture.address }).decode())?.catch(() => {
    release([picture]);
    throw new Error(`${picture.name} is not a picture that this browser can read.`);
  });
  if (edits.print) release([edits.print]);
  byId('print-note').textContent = '';
  edit({ print: picture });
}

for (const [id, scenes] of Object.entries({ gallery: GALLERY, trials: TRIALS })) {
  for (const [value, { title }] of Object.entries(scenes))
    byId(id).append(
      create('label', {}, create('input', { type: 'radio', name: 'scene', value }), title),
    );
}
controls.resolution.append(...LEVELS.map(({ name }, level) => new Option(name, level)));

const linked = () => Object.keys(SCENES).find((key) => location.hash === `#${key}`);
await showScene(linked() ?? 'dress');

window.onhashchange = () => linked() && showScene(linked());
byId('scenes').onchange = reportingIn('status', ({ target: { value } }) => {
  if (value !== 'own') history.replaceState(null, '', `#${value}`);
  return showScene(value);
});
controls.resolution.onchange = reportingIn('resolution-note', () => showScene(shown.key));
byId('controls').oninput = ({ target: { name, value } }) =>
  edit(['fabric', 'color', 'wind', 'size'].includes(name) ? { [name]: value } : {});
byId('undye').onclick = () => (edit({ color: undefined }), controls.color.focus());
byId('unprint').onclick = () => (setPrint(undefined), controls.print.focus());
controls.print.onchange = reportingIn('print-note', async ({ target }) => {
  const [given] = chosenIn(target);
  target.value = '';
  const [picture] = await linkFiles(given, [], [...shown.files, ...ownFiles()]);
  return setPrint(picture);
});

byId('pause').onclick = () => {
  const { cloth } = shown;
  const { paused } = cloth;
  stopPlacing();
  cloth.paused = !paused;
};
byId('restart').onclick = restart;
byId('check').onclick = reportingIn('status', check);

byId('copy').onclick = reportingIn('outcome', async () => {
  if (!navigator.clipboard)
    return 'This page may not use the clipboard. Select the markup instead.';
  await navigator.clipboard.writeText(markupOnStage());
  return 'The markup is copied. It needs the files above beside it.';
});
byId('download').onclick = reportingIn('outcome', async () => {
  const { key } = shown;
  return `${save(await zipOf(markupOnStage(), filesOf(shown)), `${key}.zip`)} Unpack it on any web server that has HTTPS, or on localhost.`;
});
for (const button of document.querySelectorAll('[data-save]')) {
  button.onclick = reportingIn('outcome', async () => {
    const { save: format } = button.dataset;
    const { cloth, key } = shown;
    return save(
      await (format === 'png' ? cloth.toBlob() : cloth.export(format)),
      `${key}-drape.${format}`,
    );
  });
}
byId('scripts').replaceChildren(...linksTo(await packageFiles()));
