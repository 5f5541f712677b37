/** The cantilever and Cusick's drape test. */
import { FABRICS } from '../../build/engine.js';
import { box, centreOf, G, LEVEL, mean, most, startScene } from '../scene.mjs';

/** Tip drop over reach of a clamped strip with Γ = ρgL³/D, from θ″ = −Γ(1 − s) cos θ, by shooting. */
export function elastica(gamma) {
  const steps = 4000;
  const shoot = (curvature) => {
    let [angle, reach, drop] = [0, 0, 0];
    for (let n = 0; n < steps && angle < Math.PI / 2; n++) {
      const middle = angle + curvature / (2 * steps);
      const change = (-gamma * (1 - (n + 0.5) / steps) * Math.cos(middle)) / steps;
      angle += (curvature + change / 2) / steps;
      curvature += change;
      reach += Math.cos(middle);
      drop += Math.sin(middle);
    }
    return { curvature, ratio: drop / reach };
  };
  let [low, high] = [0, gamma / 2];
  for (let n = 0; n < 50; n++) {
    const middle = (low + high) / 2;
    if (shoot(middle).curvature > 0) high = middle;
    else low = middle;
  }
  return shoot(low).ratio;
}

/**
 * Returns the mean tip drop over reach in the last third of the time. The strip runs along the
 * sheet's X axis, where the mesh has edges, or `across` them, where it has `edges` rows.
 */
export async function cantilever(device, options) {
  const {
    gamma,
    edges = 25,
    length = 0.1,
    across = false,
    seconds = 2.4,
    timestep = 0.01,
  } = options;
  const cell = length / edges;
  const [total, width] = [length + 2 * cell, length / 5];
  const clamp = 2 * cell - total / 2;
  const bendStiffness = (FABRICS.cotton.density * G * length ** 3) / gamma;
  // Along X, the last pinned vertices alternate between the clamp and half an edge behind it.
  const free = across ? length : length + cell / 4;
  const strip = across
    ? { size: [width, total], edge: cell / Math.sqrt(0.75), rotation: [-90, -90, 0] }
    : { size: [total, width], edge: cell, rotation: LEVEL };
  const held = box([-1, -1, -1], across ? [1, clamp, 1] : [clamp, 1, 1]);
  const fabric = { bendStiffness: bendStiffness * (free / length) ** 3 };
  const scene = await startScene(device, {
    pieces: [{ ...strip, fabric, pins: [{ at: [held] }] }],
    timestep,
  });
  const isTip = (await scene.points()).map(([x]) => x > total / 2 - 1e-6);
  const tips = [];
  await scene.run((2 * seconds) / 3);
  await scene.run(seconds / 3, { after: (p) => tips.push(centreOf(p.filter((_, i) => isTip[i]))) });
  scene.simulation.destroy();
  const [x, y] = centreOf(tips);
  return -y / (x - (total / 2 - free));
}

const [SPECIMEN, STAND] = [0.15, 0.09];

/** Rings of 6n vertices around one in the middle, facing up. */
function disc(rings) {
  const [positions, indices] = [[0, 0, 0], []];
  const at = (ring, n) => (ring === 0 ? 0 : 1 + 3 * ring * (ring - 1) + (n % (6 * ring)));
  for (let ring = 1; ring <= rings; ring++) {
    for (let n = 0; n < 6 * ring; n++) {
      const [radius, angle] = [(SPECIMEN * ring) / rings, (Math.PI * n) / (3 * ring)];
      positions.push(radius * Math.cos(angle), 0, -radius * Math.sin(angle));
      const inner = n - Math.floor(n / ring);
      indices.push(at(ring - 1, inner), at(ring, n), at(ring, n + 1));
      if ((n + 1) % ring)
        indices.push(at(ring - 1, inner), at(ring, n + 1), at(ring - 1, inner + 1));
    }
  }
  return { positions: Float64Array.from(positions), indices: Uint32Array.from(indices) };
}

/** The share of the ring outside the stand that lies under the cloth, on a grid of 2 mm. */
function shadowShare(points, indices) {
  const cell = 0.002;
  const shaded = new Set();
  for (let t = 0; t < indices.length; t += 3) {
    const corners = [0, 1, 2]
      .map((k) => points[indices[t + k]])
      .map(([x, , z]) => [x / cell, z / cell]);
    const range = (k) => [-most(corners.map((c) => -c[k])), most(corners.map((c) => c[k]))];
    const [[left, right], [near, far]] = [range(0), range(1)];
    for (let x = Math.ceil(left); x <= right; x++) {
      for (let z = Math.ceil(near); z <= far; z++) {
        const turns = corners.map(([ax, az], k) => {
          const [bx, bz] = corners[(k + 1) % 3];
          return Math.sign((bx - ax) * (z - az) - (bz - az) * (x - ax));
        });
        const inside = !(turns.includes(1) && turns.includes(-1));
        if (inside && cell * Math.hypot(x, z) > STAND) shaded.add(`${x} ${z}`);
      }
    }
  }
  return (shaded.size * cell ** 2) / (Math.PI * (SPECIMEN ** 2 - STAND ** 2));
}

/** The drape coefficient. `rings` is a multiple of 5, so that one of them is the stand's rim. */
export async function cusick(device, { fabric, rings = 20, seconds = 1.5 }) {
  const mesh = disc(rings);
  const onStand = Math.round((rings * STAND) / SPECIMEN);
  const indices = [...Array(1 + 3 * onStand * (onStand + 1)).keys()];
  const pins = [{ at: [{ kind: 'vertices', indices, text: 'stand' }] }];
  const scene = await startScene(device, { pieces: [{ mesh, fabric, pins }] });
  const shares = [];
  await scene.run(seconds / 2);
  for (let n = 0; n < 5; n++) shares.push(shadowShare(await scene.run(seconds / 10), mesh.indices));
  scene.simulation.destroy();
  return mean(shares);
}
