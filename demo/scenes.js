/** What the page offers. `make(coarseness)` builds a scene as in `gallery.js`. */
import { dressObj } from './dress.js';
import {
  character,
  curtain,
  dress,
  fabrics,
  flag,
  pattern,
  tablecloth,
  unveiling,
} from './gallery.js';
import { markupFor } from './descriptions.js';
import { STRESS } from './stress.js';

/** What these reach depends on their edges, so those do not fit themselves to the device. */
const stress =
  (name, edge, options) =>
  (coarseness = 1) => {
    const fitted = Number((edge * Math.min(coarseness, 2)).toPrecision(2));
    const { describe, seconds } = STRESS[name]({ edge: fitted, ...options });
    const markup = markupFor(describe, seconds);
    return { markup, files: { [`${name}.obj`]: /blob:[^"]+/.exec(markup)?.[0] } };
  };

function crumple(coarseness) {
  const src = URL.createObjectURL(new Blob([dressObj(0.016 * (coarseness ?? 1))]));
  const edge = coarseness ? 'source' : 'fit';
  return {
    files: { 'dress.obj': src },
    markup: `<cloth-sim src="${src}" edge-length="${edge}" position="0 0.1 0"></cloth-sim>`,
  };
}

export const GALLERY = {
  dress: {
    title: 'Pleated dress',
    about: 'An emerald dress with a pleated skirt, on a mannequin that turns. Nothing is pinned.',
    make: dress,
  },
  character: {
    title: 'Walk',
    about: 'A figure that walks in a cream T-shirt and a red skirt. Only the waistband is pinned.',
    make: character,
  },
  pattern: {
    title: 'Sewing',
    about:
      'A sundress that is sewn from six flat panels. Change its size, and the strain view shows where it is tight.',
    make: pattern,
  },
  flag: {
    title: 'Flag',
    about: 'A flag with a sun over waves, on a pole in a gusty wind.',
    make: flag,
  },
  curtain: {
    title: 'Curtains',
    about: 'Red velvet curtains on hooks, which open and close.',
    make: curtain,
  },
  tablecloth: {
    title: 'Tablecloth',
    about: 'A blue gingham cloth that falls on a round table.',
    make: tablecloth,
  },
  unveiling: {
    title: 'Unveiling',
    about: 'A cloth that lies on a porcelain vase, and is lifted off it.',
    make: unveiling,
  },
  fabrics: {
    title: 'Three fabrics',
    about: 'The same square in yellow silk, red cotton and blue denim, each over a ball.',
    make: fabrics,
  },
};

export const TRIALS = {
  twist: {
    title: 'Twist',
    about: 'A sheet whose ends turn more than three times against each other.',
    make: stress('twist', 0.025),
  },
  wring: {
    title: 'Wring',
    about: 'A towel that is wrung three turns, and then unwound.',
    make: stress('wring', 0.025),
  },
  sphere: {
    title: 'Sphere',
    about: 'A sheet that a turning sphere winds round itself by friction.',
    make: stress('sphere', 0.02, { turning: 6.3 }),
  },
  funnel: {
    title: 'Funnel',
    about: 'Three sheets that a rod pushes through a funnel.',
    make: stress('funnel', 0.016),
  },
  knot: {
    title: 'Knot',
    about: 'Two ribbons in a reef knot that is pulled tight.',
    make: stress('knot', 0.007),
  },
  stack: {
    title: 'Stack',
    about: 'Twelve layers that fall on a cylinder, and stay in order.',
    make: stress('stack', 0.02),
  },
  crumple: {
    title: 'Crumple',
    about: 'A dress with nobody in it, which falls in a heap.',
    make: crumple,
  },
};

export const SCENES = { ...GALLERY, ...TRIALS };

/** A scene's `markup` and `figure`, and its `files` as `files.js` has them. */
export async function makeScene(key, coarseness) {
  const { files = {}, ...scene } = await SCENES[key].make(coarseness);
  const listed = Object.entries(files).map(([name, address]) => ({ name, address }));
  return { ...scene, files: listed.filter(({ address }) => address) };
}
