/**
 * The gallery's own scenes. `coarseness` multiplies their edge lengths, which without it fit the device.
 * Each resolves to its markup, which is all that moves it, and the addresses of its `files` by name. Some have a `figure` to show beside it.
 */
import { formAddress, pleatedDress, standAddress } from './atelier.js';
import { glb } from './glb.js';
import { drawingOf, sundress } from './pattern.js';
import { ensign, gingham, porcelain, weave } from './prints.js';
import { lathe, patch, sample } from './shapes.js';
import { walker } from './walker.js';
import { skirt, tShirt } from './wardrobe.js';

const edgeOf = (millimetres, coarseness) =>
  coarseness ? `${Math.round(millimetres * coarseness)}mm` : 'fit';
const addressOf = (blob) => URL.createObjectURL(blob);
/** From 0 to 1 as `t` goes to 1, slowly at both ends. */
const eased = (t) => (1 - Math.cos(Math.PI * t)) / 2;
/** A list of values that goes there and back. `valueAt` takes a share of the way. */
const thereAndBack = (valueAt) => sample(12, (t) => valueAt(eased(2 * t))).join('; ');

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
      fabric="polyester" stretch-stiffness="800 800 80" bend-stiffness="2e-5" floor="0" detail="smooth" camera-orbit="45deg 80deg 88%">
      <cloth-collider src="${files['mannequin.obj']}" color="#d6c6ac" friction="1"
        rotation="${thereAndBack((share) => `0 ${Math.round(80 * share)} 0`)}" duration="3.3" loop></cloth-collider>
      <cloth-collider src="${files['stand.obj']}" color="#3b2a20"></cloth-collider>
    </cloth-sim>`,
  };
}

export function character(coarseness) {
  const files = { 'figure.glb': addressOf(walker()), 'skirt.obj': skirt(), 'shirt.obj': tShirt() };
  // A sleeve needs several edges around it.
  const edge = edgeOf(20, coarseness && Math.min(coarseness, 1.6));
  return {
    files,
    markup: `<cloth-sim edge-length="${edge}" floor="0" detail="smooth" camera-orbit="35deg 82deg 80%">
      <cloth-collider id="figure" src="${files['figure.glb']}" animation="Walk"></cloth-collider>
      <cloth-piece src="${files['skirt.obj']}" fabric="wool" color="#8c2f39">
        <cloth-pin at="top" follow="figure"></cloth-pin>
      </cloth-piece>
      <cloth-piece src="${files['shirt.obj']}" color="#e9e2d0"></cloth-piece>
    </cloth-sim>`,
  };
}

export async function pattern(coarseness) {
  const colors = { bodice: '#f1ead9', waistband: '#7a4a2b', skirt: '#7f9cc4' };
  const files = {
    'sundress.json': addressOf(new Blob([JSON.stringify(sundress(), null, 1)])),
    'gingham.png': addressOf(await gingham()),
    'mannequin.obj': formAddress(),
    'stand.obj': standAddress(),
    'panels.svg': addressOf(drawingOf(sundress(), ({ label = 'bodice' }) => colors[label])),
  };
  return {
    files,
    figure: {
      src: files['panels.svg'],
      alt: 'The six flat panels: a bodice, a waistband and a skirt, front and back.',
    },
    markup: `<cloth-sim src="${files['sundress.json']}" edge-length="${edgeOf(18, coarseness && Math.min(coarseness, 1.7))}"
      color="${colors.bodice}" floor="0" detail="smooth" camera-orbit="30deg 82deg 85%">
      <cloth-panel name="waistband" fabric="leather" color="${colors.waistband}"></cloth-panel>
      <cloth-panel name="skirt" texture="${files['gingham.png']}" texture-size="4cm"></cloth-panel>
      <cloth-collider src="${files['mannequin.obj']}" color="#b9a584"></cloth-collider>
      <cloth-collider src="${files['stand.obj']}" color="#3b2a20"></cloth-collider>
    </cloth-sim>`,
  };
}

export function flag(coarseness) {
  const files = { 'flag.svg': addressOf(ensign()) };
  return {
    files,
    markup: `<cloth-sim shape="sheet" size="1.5 1" edge-length="${edgeOf(26, coarseness)}"
      pin="left" print="${files['flag.svg']}" detail="smooth" fabric="polyester" density="0.1"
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
  const hookAt = (side, u) => {
    const offsets = thereAndBack(
      (open) => `${+(0.55 * width * side * open * (1 - u)).toFixed(3)} 0 0`,
    );
    const motion = u < 1 ? ` offset="${offsets}" duration="7" loop` : '';
    return `<cloth-pin at="vertices(${Math.round(12 * waves * u)})"${motion}></cloth-pin>`;
  };
  const half = (side) =>
    `<cloth-piece src="${files['curtain.glb']}" rotation="0 ${90 - 90 * side} 0">${sample(waves, (u) => hookAt(side, u)).join('')}</cloth-piece>`;
  return {
    files,
    markup: `<cloth-sim edge-length="${edgeOf(28, coarseness)}" fabric="wool" bend-stiffness="3e-5"
      floor="0" stretch-stiffness="600 600 40" detail="smooth" camera-orbit="12deg 82deg 90%">
      ${half(1)}${half(-1)}
      <cloth-collider shape="capsule" size="1.7 28mm 28mm" position="0 1.655 0" color="#b08a48"></cloth-collider>
    </cloth-sim>`,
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
      position="0 0.85 0" rotation="-86 25 0" texture="${files['gingham.png']}" texture-size="7.5cm" detail="smooth" bend-stiffness="1e-5"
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
    markup: `<cloth-sim floor="0" detail="smooth" edge-length="${edgeOf(13, coarseness)}" camera-orbit="auto 75deg 97%">${drapes.join('')}</cloth-sim>`,
  };
}

export async function unveiling(coarseness) {
  const radiusAt = (v) =>
    0.035 + 0.075 * Math.sin(Math.PI * v ** 1.6) ** 2 + 0.02 * (1 - v) ** 6 + 0.02 * v;
  const vase = patch(48, 32, (u, v) => {
    const [angle, radius] = [2 * Math.PI * u, radiusAt(v)];
    return [radius * Math.sin(angle), 0.3 * (1 - v), radius * Math.cos(angle)];
  });
  const glaze = { baseColorTexture: { index: 0 }, metallicFactor: 0, roughnessFactor: 0.2 };
  const parts = [{ ...vase, material: { pbrMetallicRoughness: glaze } }];
  const files = { 'vase.glb': addressOf(glb(vase, parts, [await porcelain()])) };
  const lift = sample(
    6,
    (t) => `${+(0.35 * eased(t) ** 4).toFixed(3)} ${+(0.55 * eased(t)).toFixed(3)} 0`,
  ).join('; ');
  return {
    files,
    markup: `<cloth-sim shape="sheet" size="0.7" edge-length="${edgeOf(16, coarseness)}" position="0 0.31 0" rotation="-90 20 0"
      fabric="silk" color="#8e1f3a" detail="smooth" floor="0" settle="1" camera-orbit="auto 78deg auto">
      <cloth-pin at="box(-2cm -2cm -1 2cm 2cm 1)" grab offset="0 0 0; ${lift}" duration="4"></cloth-pin>
      <cloth-collider src="${files['vase.glb']}"></cloth-collider>
    </cloth-sim>`,
  };
}
