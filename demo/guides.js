/** Shows a guide of `docs/guides`, and runs its first block of markup beside that block. */
import { marked } from '../node_modules/marked/lib/marked.esm.js';
import { zipOf } from './download.js';
import { release } from './files.js';
import { byId, create, reportingIn, save } from './page.js';
import { makeScene } from './scenes.js';

/** The title of each, and the `scene` of the gallery whose files its example uses. */
const GUIDES = {
  flag: { title: 'A flag', scene: 'flag' },
  shop: { title: 'A garment in a shop', scene: 'dress' },
  curtains: { title: 'Curtains on scroll' },
  character: { title: 'A character', scene: 'character' },
  pattern: { title: 'A pattern', scene: 'pattern' },
  three: { title: 'three.js' },
  baking: { title: 'Baking' },
  speed: { title: 'Making it fast' },
  troubleshooting: { title: 'When it looks wrong' },
};
const FOLDER = new URL('../docs/guides/', import.meta.url);

let files = [];

const linked = () => Object.keys(GUIDES).find((key) => location.hash === `#${key}`) ?? 'flag';

/** This page has loaded the element and mapped the imports already, and its files have `blob:` addresses. */
function run(markup) {
  const addressed = files.reduce(
    (text, { name, address }) => text.replaceAll(`"${name}"`, `"${address}"`),
    markup,
  );
  const example = document.createRange().createContextualFragment(addressed);
  for (const script of example.querySelectorAll('script[src], script[type=importmap]'))
    script.remove();
  for (const type of ['warning', 'error']) {
    const say = ({ detail }) => byId('outcome').append(create('span', {}, detail.message));
    example.querySelector('cloth-sim')?.addEventListener(type, say);
  }
  byId('live').append(example);
}

async function show() {
  const key = linked();
  const { title, scene } = GUIDES[key];
  const [response, made] = await Promise.all([
    fetch(new URL(`${key}.md`, FOLDER)),
    scene && makeScene(scene),
  ]);
  const text = await response.text();
  if (key !== linked()) return release(made?.files ?? []);
  release(files);
  files = made?.files ?? [];

  const guide = byId('guide');
  guide.innerHTML = marked.parse(text);
  for (const link of guide.querySelectorAll('a')) {
    const href = link.getAttribute('href');
    const other = Object.keys(GUIDES).find((each) => href === `${each}.md`);
    link.href = other ? `#${other}` : new URL(href, FOLDER);
  }
  for (const block of guide.querySelectorAll('pre')) block.tabIndex = 0;
  const block = guide.querySelector('pre');
  const markup = block.textContent;
  block.before(document.querySelector('template').content.cloneNode(true));
  guide.querySelector('.source').prepend(block);
  const used = files.filter(({ name }) => markup.includes(`"${name}"`));
  byId('download').onclick = reportingIn('outcome', async () =>
    save(await zipOf(markup, used), `${key}.zip`),
  );
  byId('download').hidden = !markup.includes('"cloth-sim.js"');
  run(markup);

  document.title = `cloth-sim: ${title}`;
  for (const link of byId('guides').children)
    link.ariaCurrent = link.hash === `#${key}` ? 'page' : null;
}

byId('guides').append(
  ...Object.entries(GUIDES).map(([key, { title }]) => create('a', { href: `#${key}` }, title)),
);
window.onhashchange = show;
await show();
