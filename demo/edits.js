/** Lays the user's choice of fabric, dye, print, wind and size over a scene, and takes it off again. */

/** What a scene may set over its fabric, and what gives way when the user picks another. */
const TUNING = { fabric: null, density: null, 'stretch-stiffness': null, 'bend-stiffness': null };
const PICTURES = { texture: null, 'texture-size': null, print: null };
const WINDWARD = [0.96, 0, 0.28];

/** For each element, the scene's own values of the attributes that have been edited. */
const originals = new WeakMap();

function override(element, values) {
  const own = originals.get(element) ?? {};
  for (const name in values) if (!(name in own)) own[name] = element.getAttribute(name);
  originals.set(element, own);
  for (const [name, value] of Object.entries({ ...own, ...values })) {
    if (value === null) element.removeAttribute(name);
    else if (value !== element.getAttribute(name)) element.setAttribute(name, value);
  }
}

export function applyEdits(cloth, { fabric, color, print, wind, size }) {
  const look = { ...(color && { ...PICTURES, color }), ...(print && { print: print.address }) };
  for (const part of cloth.querySelectorAll('cloth-piece, cloth-panel'))
    override(part, { ...(fabric && TUNING), ...look });
  override(cloth, {
    ...(fabric && { ...TUNING, fabric }),
    ...((cloth.src || cloth.shape) && look),
    ...(wind && { wind: WINDWARD.map((k) => +(k * wind).toFixed(2)).join(' ') }),
    ...(size && size !== '100' && { 'rest-scale': String(size / 100) }),
  });
}
