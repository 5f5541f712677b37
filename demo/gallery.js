/**
 * The gallery's own scenes. `coarseness` multiplies their edge lengths, which without it fit the device.
 * Each resolves to its markup, the addresses of its `files` by name, and perhaps `move`, which sets attributes for a given time.
 */
import { formAddress, pleatedDress, standAddress } from './atelier.js';
import { glb } from './glb.js';
import { ensign, gingham, weave } from './prints.js';
import { lathe, patch, sample } from './shapes.js';

const edgeOf = (millimetres, coarseness) =>
  coarseness ? `${Math.round(millimetres * coarseness)}mm` : 'fit';
const addressOf = (blob) => URL.createObjectURL(blob);
/** 0 at the start, and 1 from `seconds` on. */
const easeIn = (time, seconds) => (1 - Math.cos(Math.PI * Math.min(time / seconds, 1))) / 2;

/** A glTF material whose first picture is `weave`, repeated that many times. */
const woven = (repeats, surface, sheenColorFactor, sheenRoughnessFactor) => ({
  pbrMetallicRoughness: { metallicFactor: 0, ...surface },
  normalTexture: {
    index: 0,
    scale: 0.45,
    extensions: { KHR_texture_transform: { scale: repeats } },
  },
  extensions: { KHR_materials_sheen: { sheenColorFactor, sheenRoughnessFactor } },
});

export async function dress(coarseness) {
  const pleats = 6 * Math.min(Math.round(4.6 / (coarseness ?? 1)), 6);
  const { body, trim, ...mesh } = pleatedDress(pleats);
  const crepe = { baseColorFactor: [0.004, 0.14, 0.11, 1], roughnessFactor: 0.66 };
  const lame = { baseColorFactor: [0.8, 0.52, 0.17, 1], roughnessFactor: 0.5, metallicFactor: 0.7 };
  const parts = [
    { faces: body, material: woven([480, 320], crepe, [0.22, 0.26, 0.26], 0.45) },
    { faces: trim, material: woven([480, 320], lame, [0, 0, 0], 0.45) },
  ];
  const files = {
    'dress.glb': addressOf(glb(mesh, parts, [await weave()])),
    'mannequin.obj': formAddress(),
    'stand.obj': standAddress(),
  };
  return {
    files,
    markup: `<cloth-sim src="${files['dress.glb']}" edge-length="${edgeOf(19, coarseness)}"
      fabric="polyester" stretch-stiffness="800 800 80" bend-stiffness="2e-5" floor="0" camera-orbit="15deg 80deg 88%">
      <cloth-collider src="${files['mannequin.obj']}" color="#d6c6ac" friction="1"></cloth-collider>
      <cloth-collider src="${files['stand.obj']}" color="#3b2a20"></cloth-collider>
    </cloth-sim>`,
    move(cloth, time) {
      const degrees = 55 * easeIn(time, 2) * Math.sin(1.9 * time);
      cloth.querySelector('cloth-collider').setAttribute('rotation', `0 ${degrees.toFixed(2)} 0`);
    },
  };
}

export async function flag(coarseness) {
  const files = { 'flag.png': addressOf(await ensign()) };
  return {
    files,
    markup: `<cloth-sim shape="sheet" size="1.5 1" edge-length="${edgeOf(26, coarseness)}"
      pin="left" texture="${files['flag.png']}" fabric="polyester" density="0.1"
      stretch-stiffness="600 600 40" wind="7 0 1" camera-orbit="auto 82deg 96%">
      <cloth-collider shape="capsule" size="28mm 1.9" position="-0.772 -0.4 0" color="#8c8f94"></cloth-collider>
      <cloth-collider shape="sphere" size="6cm" position="-0.772 0.56 0" color="#c9a050"></cloth-collider>
    </cloth-sim>`,
  };
}

export async function curtain(coarseness) {
  const [width, height, waves] = [0.72, 1.6, coarseness > 1 ? 4 : 5];
  const panel = patch(12 * waves, 32, (u, v) => {
    // The folds are regular at the rail, and wander further down.
    const phase = 2 * Math.PI * waves * u + 0.9 * v * Math.sin(11 * u + 1);
    return [0.02 + width * u, 0.03 + height * (1 - v), (0.22 / waves) * Math.sin(phase)];
  });
  const velvet = { baseColorFactor: [0.16, 0.006, 0.02, 1], roughnessFactor: 0.9 };
  const material = woven([300, 400], velvet, [0.9, 0.2, 0.24], 0.45);
  const files = { 'curtain.glb': addressOf(glb(panel, [{ ...panel, material }], [await weave()])) };
  const hooks = sample(
    waves,
    (u) => `<cloth-pin at="vertices(${Math.round(12 * waves * u)})"></cloth-pin>`,
  );
  const half = (turn) =>
    `<cloth-piece src="${files['curtain.glb']}" rotation="0 ${turn} 0">${hooks.join('')}</cloth-piece>`;
  return {
    files,
    markup: `<cloth-sim edge-length="${edgeOf(28, coarseness)}" fabric="wool" bend-stiffness="3e-5"
      floor="0" stretch-stiffness="600 600 40" camera-orbit="12deg 82deg 90%">
      ${half(0)}${half(180)}
      <cloth-collider shape="capsule" size="1.7 28mm 28mm" position="0 1.655 0" color="#b08a48"></cloth-collider>
    </cloth-sim>`,
    move(cloth, time) {
      const open = (1 - Math.cos(0.9 * time)) / 2;
      cloth.querySelectorAll('cloth-pin').forEach((hook, n) => {
        const [side, place] = [n > waves ? -1 : 1, (n % (waves + 1)) / waves];
        hook.setAttribute('offset', `${(0.55 * width * side * open * (1 - place)).toFixed(4)} 0 0`);
      });
    },
  };
}

export async function tablecloth(coarseness) {
  const foot = sample(8, (t) => [0.03 + 0.23 * (1 - t) ** 3, 0.015 + 0.3 * t ** 2]);
  const neck = sample(4, (t) => [0.03 + 0.12 * t ** 3, 0.5 + 0.19 * t]);
  const rim = sample(4, (t) => [0.41 + 0.015 * Math.sin(Math.PI * t), 0.69 + 0.03 * t]);
  const files = {
    'gingham.png': addressOf(await gingham()),
    'table.obj': lathe([[0.26, 0], ...foot, ...neck, ...rim, [0.2, 0.72], [0, 0.72]], 48),
  };
  return {
    files,
    markup: `<cloth-sim shape="sheet" size="1.4 1.4" edge-length="${edgeOf(24, coarseness)}"
      position="0 0.85 0" rotation="-86 25 0" texture="${files['gingham.png']}" bend-stiffness="1e-5"
      floor="0" camera-orbit="auto 68deg 72%" camera-target="0 0.42 0">
      <cloth-collider src="${files['table.obj']}" color="#6b4a32"></cloth-collider>
    </cloth-sim>`,
  };
}

export function fabrics(coarseness) {
  const colors = { silk: '#d9a441', cotton: '#c65a48', denim: '#34517d' };
  const drapes = Object.entries(colors).map(
    ([fabric, color], n) => `
      <cloth-piece shape="sheet" size="0.42" rotation="-90 20 0" position="${n / 2} 0.37 0" fabric="${fabric}" color="${color}"></cloth-piece>
      <cloth-collider shape="sphere" size="0.16" position="${n / 2} 0.26 0"></cloth-collider>
      <cloth-collider shape="box" size="0.03 0.2" position="${n / 2} 0.1 0"></cloth-collider>`,
  );
  return {
    markup: `<cloth-sim floor="0" edge-length="${edgeOf(13, coarseness)}" camera-orbit="auto 75deg 97%">${drapes.join('')}</cloth-sim>`,
  };
}
