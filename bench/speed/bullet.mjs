/** A cloth over a floor in Bullet, with self-collision between clusters. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { buildTopology } from '../../build/engine.js';
import { EDGE } from './meshes.mjs';

/** SDF_RS, CL_SS and CL_SELF: nodes meet the floor, and clusters meet one another. */
const COLLISIONS = 0x61;
const NEVER_SLEEP = 4;
const ASM_HEAP = 2 ** 27;
/** Bullet's units in a metre. Its tolerances are made for things far larger than a centimetre. */
const UNITS = 10;
/** Of those tried, these settings left few intersections at about the engine's stretch. */
const SUBSTEPS = 2;
const ITERATIONS = 10;
const BEND_STIFFNESS = 0.1;
/** Two margins make the gap between clusters. It is under a row's height, so flat cloth rests. */
const MARGIN = 0.4 * EDGE;
/** Rounds of k-means. With no limit, the set-up takes several times as long. */
const CLUSTERING_ROUNDS = 16;
/** A mesh that has been scaled down gets fewer clusters. */
const FEWEST_NODES_IN_CLUSTER = 5;

function worldOf(Ammo, gravity) {
  const configuration = new Ammo.btSoftBodyRigidBodyCollisionConfiguration();
  const world = new Ammo.btSoftRigidDynamicsWorld(
    new Ammo.btCollisionDispatcher(configuration),
    new Ammo.btDbvtBroadphase(),
    new Ammo.btSequentialImpulseConstraintSolver(),
    configuration,
    new Ammo.btDefaultSoftBodySolver(),
  );
  world.getWorldInfo().set_m_gravity(new Ammo.btVector3(...gravity.map((g) => UNITS * g)));

  const place = new Ammo.btTransform();
  place.setIdentity();
  place.setOrigin(new Ammo.btVector3(0, -UNITS, 0));
  const slab = new Ammo.btBoxShape(new Ammo.btVector3(10 * UNITS, UNITS, 10 * UNITS));
  const state = new Ammo.btDefaultMotionState(place);
  const floor = new Ammo.btRigidBody(new Ammo.btRigidBodyConstructionInfo(0, state, slab));
  // Bullet multiplies this by the cloth's.
  floor.setFriction(1);
  world.addRigidBody(floor);
  return world;
}

/** Bullet's own helpers for a mesh and its bending links take memory by the square of the nodes. */
function clothOf(Ammo, world, { positions, indices }) {
  const count = positions.length / 3;
  // A btVector3 is four floats.
  const points = Ammo._malloc(16 * count);
  positions.forEach((x, n) => (Ammo.HEAPF32[points / 4 + n + Math.floor(n / 3)] = UNITS * x));
  // With no masses, all nodes weigh the same.
  const body = new Ammo.btSoftBody(world.getWorldInfo(), count, points, 0);

  const stretching = body.get_m_materials().at(0);
  const bending = body.appendMaterial();
  bending.set_m_kLST(BEND_STIFFNESS);
  const { edges, hinges } = buildTopology(indices, count);
  for (let n = 0; n < hinges.length; n += 4) {
    body.appendLink(hinges[n + 2], hinges[n + 3], bending, false);
  }
  for (let n = 0; n < edges.length; n += 2) {
    body.appendLink(edges[n], edges[n + 1], stretching, false);
  }
  for (let n = 0; n < indices.length; n += 3) {
    body.appendFace(indices[n], indices[n + 1], indices[n + 2], stretching);
  }
  return body;
}

/** Either build sets a property of its `this`. */
async function start(asm) {
  const require = createRequire(import.meta.url);
  if (asm) return require('ammojs-typed').call({}, { INITIAL_MEMORY: ASM_HEAP });
  const wasmBinary = await readFile(require.resolve('ammojs-typed/ammo.wasm.wasm'));
  return require('ammojs-typed/wasm').call({}, { wasmBinary });
}

export async function load({ asm, clusters, timestep, gravity, fabric }) {
  const Ammo = await start(asm);
  const world = worldOf(Ammo, gravity);

  return (mesh) => {
    const body = clothOf(Ammo, world, mesh);
    const settings = body.get_m_cfg();
    settings.set_collisions(COLLISIONS);
    settings.set_piterations(ITERATIONS);
    // Contacts between clusters, and with the floor, are as hard as they can be.
    settings.set_kSSHR_CL(1);
    settings.set_kKHR(1);
    settings.set_kDF(fabric.friction);
    body.getCollisionShape().setMargin(MARGIN * UNITS);
    const most = Math.ceil(mesh.positions.length / 3 / FEWEST_NODES_IN_CLUSTER);
    body.generateClusters(Math.min(clusters, most), CLUSTERING_ROUNDS);
    body.setActivationState(NEVER_SLEEP);
    world.addSoftBody(body, 1, -1);
    const nodes = body.get_m_nodes();
    return {
      step() {
        for (let n = 0; n < SUBSTEPS; n++) world.stepSimulation(timestep / SUBSTEPS, 0);
      },
      positions() {
        const positions = new Float64Array(mesh.positions.length);
        for (let i = 0; i < positions.length / 3; i++) {
          const point = nodes.at(i).get_m_x();
          positions.set(
            [point.x(), point.y(), point.z()].map((x) => x / UNITS),
            3 * i,
          );
        }
        return positions;
      },
      destroy() {
        world.removeSoftBody(body);
        Ammo.destroy(body);
      },
    };
  };
}
