/**
 * The field's stress scenes, for the demo, `npm run stress` and the tests. Each has its markup, and
 * `move`, which sets attributes for a given time. The tests pass sizes that are quick in software.
 */
import { lathe, ribbon } from './shapes.js';

const LEVEL = 'shape="sheet" rotation="-90 0 0"';
const within = (value, least, most) => Math.min(Math.max(value, least), most);
const repeat = (count, markupOf) => Array.from({ length: count }, (_, n) => markupOf(n)).join('');

/** Turns the two ends opposite ways by `degrees` each, and moves each `inward`. */
function turnEnds(cloth, degrees, inward) {
  cloth.querySelectorAll('cloth-pin').forEach((end, n) => {
    const side = n === 0 ? -1 : 1;
    end.setAttribute('rotation', `${side * degrees} 0 0`);
    end.setAttribute('offset', `${-side * inward} 0 0`);
  });
}

const ENDS = '<cloth-pin at="left"></cloth-pin><cloth-pin at="right"></cloth-pin>';

/** Opposite edges turn at ±60°/s for 10 s, with no gravity. */
export const twist = ({ edge = 0.025, speed = 60, seconds = 10 } = {}) => ({
  markup: `<cloth-sim shape="sheet" edge-length="${edge}" stretch-limit="none" gravity="0 0 0">${ENDS}</cloth-sim>`,
  ...{ seconds, degrees: speed * seconds },
  move: (cloth, time) => turnEnds(cloth, speed * Math.min(time, seconds), 0),
  isTight: (time) => speed * time > 180,
});

/** Three full turns between the ends, while each moves inward, and then back. */
export function wring({ edge = 0.025, turns = 3, winding = 3.6, inward = 0.06 } = {}) {
  const wound = (time) => within(1 - Math.abs(time / winding - 1), 0, 1);
  return {
    markup: `<cloth-sim shape="sheet" size="1 0.5" edge-length="${edge}" stretch-limit="none">${ENDS}</cloth-sim>`,
    ...{ seconds: 2 * winding + 0.3, edge, turns, inward, wound },
    move: (cloth, time) => turnEnds(cloth, 180 * turns * wound(time), inward * wound(time)),
    isTight: (time) => turns * wound(time) > 1,
  };
}

/** A sheet falls on a sphere that stands on the floor and turns at 180°/s. */
export const sphere = ({ edge = 0.02, landing = 0.7, turning = 3 } = {}) => ({
  markup: `<cloth-sim floor="0" friction="0.4" edge-length="${edge}">
    <cloth-piece ${LEVEL} position="0 0.42 0"></cloth-piece>
    <cloth-collider shape="sphere" size="0.4" position="0 0.2 0" friction="0.4"></cloth-collider>
  </cloth-sim>`,
  ...{ seconds: landing + turning, landing, degrees: 180 * turning },
  move(cloth, time) {
    const degrees = 180 * Math.max(time - landing, 0);
    cloth.querySelector('cloth-collider').setAttribute('rotation', `0 ${degrees} 0`);
  },
});

/** A rod pushes three sheets through a funnel at 0.3 m/s. */
export function funnel({ size = 0.4, edge = 0.016, speed = 0.3, travel = 0.5 } = {}) {
  const spout = -0.16;
  const profile = [
    [0.3, 0.02],
    [0.12, -0.08],
    [0.085, -0.12],
    [0.085, spout],
  ];
  const rodAt = (time) => `0 ${0.34 - Math.min(speed * time, travel)} 0`;
  const sheet = (n) =>
    `<cloth-piece shape="sheet" size="${size}" rotation="-90 ${30 * n} 0" position="0 ${0.02 + 0.005 * n} 0"></cloth-piece>`;
  return {
    markup: `<cloth-sim floor="-0.55" edge-length="${edge}" thickness="${edge / 8}" friction="0.1">
      ${repeat(3, sheet)}
      <cloth-collider shape="capsule" size="4cm 0.6" position="${rodAt(0)}" friction="0.1"></cloth-collider>
      <cloth-collider src="${lathe(profile, 24)}" friction="0.1"></cloth-collider>
    </cloth-sim>`,
    ...{ seconds: travel / speed + 0.1, spout },
    move: (cloth, time) =>
      cloth.querySelector('cloth-collider').setAttribute('position', rodAt(time)),
  };
}

/** Two ribbons in a reef knot are pulled tight at ±0.1 m/s, and held. */
export function knot({ edge = 0.007, speed = 0.1, holding = 1 } = {}) {
  const [half, width, tail, pull] = [0.08, 0.024, 0.2, 0.13];
  // Seen from above it is a loop with two tails. It goes under, over and under the other ribbon,
  // which is the same turned round.
  const loop = (along) => {
    const angle = Math.PI * (2 * along - 1);
    const x = (half + tail) * Math.cos(angle / 2) - tail;
    const spread = 0.016 + 0.05 * within((x + half) / (2 * half), 0, 1) ** 1.5;
    const z = spread * Math.tanh(6 * Math.sin(angle / 2));
    return [x, 0.85 * width * Math.cos(Math.PI * within(x / (0.8 * half), -1, 1)), z];
  };
  const src = ribbon(loop, width, edge);
  const piece = (n) =>
    `<cloth-piece src="${src}" rotation="0 0 ${180 * n}"><cloth-pin at="left"></cloth-pin></cloth-piece>`;
  const pulled = (time) => Math.min(speed * time, pull);
  return {
    markup: `<cloth-sim gravity="0 0 0" edge-length="source" thickness="${edge / 4}">${repeat(2, piece)}</cloth-sim>`,
    ...{ seconds: pull / speed + holding, settled: pull / speed + holding / 2, width },
    move(cloth, time) {
      cloth.querySelectorAll('cloth-pin').forEach((ends, n) => {
        ends.setAttribute('offset', `${(2 * n - 1) * pulled(time)} 0 0`);
      });
    },
    isTight: (time) => pulled(time) > 0.6 * pull,
  };
}

/** Layers fall on a cylinder. */
export function stack({ layers = 12, size = 0.28, edge = 0.02, seconds = 1.5 } = {}) {
  const thickness = edge / 5;
  const layer = (n) =>
    `<cloth-piece shape="sheet" size="${size}" rotation="-90 ${37 * n} 0" position="0 ${0.11 + 0.6 * edge * n} 0"></cloth-piece>`;
  return {
    markup: `<cloth-sim floor="-0.1" edge-length="${edge}" thickness="${thickness}" friction="0.5">
      ${repeat(layers, layer)}
      <cloth-collider shape="capsule" size="0.2 0.2 0.6"></cloth-collider>
    </cloth-sim>`,
    ...{ seconds, thickness },
  };
}

export const STRESS = { twist, wring, sphere, funnel, knot, stack };
