/** `Safety` with no solver and no contact around it, so that a test can propose anything at all. */
import { probePlanesShader } from '../../build/probes.ts';
import * as gpu from '../../src/generated/shaders.ts';
import { addScaled, length, pointAt } from '../../src/geometry/vector.ts';
import { atOnce } from '../../src/geometry/work.ts';
import { kernelsOf } from '../../src/gpu/kernel.ts';
import { Memory } from '../../src/gpu/memory.ts';
import { Recorder } from '../../src/gpu/recorder.ts';
import { offsetOf, StructArray } from '../../src/gpu/struct.ts';
import { gapFloorOf } from '../../src/safety/gap-floor.ts';
import { Safety } from '../../src/safety/safety.ts';
import { Tangles } from '../../src/safety/tangles.ts';
import { Colliders } from '../../src/state/colliders.ts';
import { packForest } from '../../src/state/forest.ts';
import { GpuCloth } from '../../src/state/gpu-cloth.ts';
import { orderOf, VertexOrder } from '../../src/state/order.ts';
import { packRecords } from '../../src/state/rest-shape.ts';
import { device, readStructs } from './gpu.js';
import { clothOf, deformed, surfaceOf } from './meshes.js';

export const EDGE = 0.02;
export const STILL = [0, 0, 0];

/** An equilateral triangle about `centre`, parallel to the xy plane. */
export const triangle = (centre, edge = EDGE) =>
  deformed(
    surfaceOf(
      [0, 1, 2].map((k) => [Math.cos((2 * Math.PI * k) / 3), Math.sin((2 * Math.PI * k) / 3), 0]),
      [[0, 1, 2]],
    ),
    (corner) => addScaled(centre, corner, edge / Math.sqrt(3)),
  );

/**
 * `surface` is the rest shape, and `place(point, i)` says where a vertex starts. A collider has a
 * `shape` and a `position`. What intersects is exempt only if it `isSuspect`. `edit` may change the
 * records of the mesh, which has so many `spare` slots.
 */
export async function openSafety(surface, options = {}) {
  const { place = (point) => point, colliders: given = [], isSuspect = false } = options;
  const { spare = 0, thickness = 0, capacity, edit } = options;
  const cloth = clothOf(surface);
  const memory = new Memory(device);
  const gpuCloth = new GpuCloth(memory, cloth, given.length > 0);
  const shapes = given.map(({ shape }) => shape);
  const colliders = new Colliders(gpuCloth, shapes, atOnce(packForest(shapes)));
  const safety = new Safety(gpuCloth, colliders);
  const probe = kernelsOf(device, probePlanesShader);
  const { partCount } = cloth.topology;
  const gapFloor = gapFloorOf(cloth);
  gpuCloth.setWorld({ gapFloor, partCount, colliderCount: given.length });
  gpuCloth.setFabrics([{ density: 1, thickness }]);
  colliders.configure(given.map(() => ({ position: STILL, rotation: STILL, friction: 0 })));

  const poses = given.map(({ position = STILL }) => ({ position, rotation: [0, 0, 0, 1] }));
  const records = atOnce(packRecords(cloth, spare));
  const positions = new Float32Array(3 * records.vertices.length);
  for (let i = 0; i < cloth.pieceOf.length; i++) {
    positions.set(place(addScaled(pointAt(cloth.positions, i), cloth.origin, 1), i), 3 * i);
  }
  edit?.(records, positions);
  gpuCloth.restart(records, positions, positions);
  const suspects = { vertex: () => isSuspect, collider: () => isSuspect };
  const state = { positions, indices: cloth.indices, poses };
  safety.load(atOnce(Tangles.judge(cloth, shapes, state, suspects)));
  colliders.restart(poses);
  new VertexOrder(gpuCloth).restart(atOnce(orderOf(records.vertices)));
  const sizes = { pairs: 100_000, guards: 100_000, colliderGuards: 10_000, ...capacity };
  for (const [list, size] of Object.entries(sizes)) safety.lists.resize(list, size);

  const write = (name, bytes, offset = 0) =>
    device.queue.writeBuffer(safety.shared[name], offset, bytes);
  const record = (commands) => {
    const recorder = new Recorder(device);
    commands(recorder);
    recorder.submit();
  };

  /**
   * Takes one collision step. Vertex `i` asks to move `by(i)` on top of its island's drift, in a ball of
   * `radius(i)`. `islands` and `drifts` are those of the parts and then the colliders. `turns` and `shifts`
   * are those of the colliders. `way(i)` moves the anchor too, and `isLong` does so for the colliders. `distortion` is that of `planes.wgsl`.
   */
  async function move(proposal = {}) {
    const {
      by = () => STILL,
      radius,
      islands = [],
      drifts = [],
      shifts = [],
      turns = [],
    } = proposal;
    const { distortion = [0, 0, 0, 1], isDue = true } = proposal;
    const { way = () => STILL, isLong = false, lookahead = 1 } = proposal;
    const before = await safety.read();
    const candidates = new StructArray(gpu.CandidateLayout, positions.length / 3);
    for (let i = 0; i < candidates.length; i++) {
      const drift = drifts[islands[records.vertices.get(i, 'part')] ?? 0] ?? STILL;
      const own = by(i);
      const drifted = addScaled(pointAt(before.positions, i), drift, 1);
      const anchor = addScaled(drifted, way(i), 1);
      const point = addScaled(anchor, own, 1);
      candidates.set(i, { point, anchor, radius: radius?.(i) ?? 1.1 * length(own) });
    }
    const members = new StructArray(gpu.MemberLayout, gpu.ISLANDS);
    for (let n = 0; n < members.length; n++) members.set(n, { island: islands[n] });
    const moves = new StructArray(gpu.ColliderMoveLayout, gpu.COLLIDERS);
    before.poses.forEach(({ rotation, position }, c) => {
      const drift = drifts[islands[partCount + c] ?? 0] ?? STILL;
      const drifted = addScaled(position, drift, 1);
      const goal = [...(turns[c] ?? rotation), ...addScaled(drifted, shifts[c] ?? STILL, 1)];
      moves.set(c, { anchor: isLong ? goal : [...rotation, ...drifted], goal, kept: 1 });
    });
    write('newPlan', Float32Array.of(lookahead), offsetOf(gpu.PlanLayout, 'lookahead'));
    write('candidates', candidates.bytes);
    write('newPlan', members.bytes);
    write('newPlan', moves.bytes, offsetOf(gpu.PlanLayout, 'colliders'));
    write('schedule', Uint32Array.of(Number(isDue)));
    const uniform = memory.uniform('distortion', Float32Array.from(distortion));
    const buffers = { ...gpuCloth.buffers, ...safety.shared, distortion: uniform };
    record((recorder) =>
      safety.move(recorder, (examine) => {
        examine('certificate');
        recorder.run(probe.pickPlanes, buffers, candidates.length);
      }),
    );
    const proof = await readStructs(gpu.ProofLayout, safety.shared.listed);
    const deepestCut = new Float32Array(Uint32Array.of(proof.get(0, 'deepestCut')).buffer)[0];
    return {
      before,
      after: await safety.read(),
      isRejected: proof.get(0, 'isRejected') === 1,
      guards: proof.get(0, 'triedGuards'),
      fraction: 1 - deepestCut,
    };
  }

  /** Repeats a proposal, and returns the last state. */
  async function press(proposal) {
    for (let n = 0; n < 25; n++) await move(proposal);
    return safety.read();
  }

  open.push(memory);
  return { safety, gpuCloth, colliders, cloth, gapFloor, write, record, move, press };
}

const open = [];
export const closeSafeties = () => open.splice(0).forEach((memory) => memory.destroy());
