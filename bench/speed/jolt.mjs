/** A cloth over a floor in Jolt, which has no self-collision. */
import { availableParallelism } from 'node:os';
import { EDGE, ROW_HEIGHT } from './meshes.mjs';

/** Jolt calls them iterations. */
const SUBSTEPS = 15;
/** m/N. Much stiffer edges need more substeps, or the cloth gains energy and blows up. */
const COMPLIANCE = { edge: 0.03, bend: 10 };
/** The size of the threaded build's pool. */
const MOST_WORKERS = 16;
const LAYER = 0;

function worldOf(Jolt, gravity, friction) {
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(LAYER, LAYER);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(LAYER, new Jolt.BroadPhaseLayer(0));
  const settings = new Jolt.JoltSettings();
  settings.mMaxWorkerThreads = Math.min(availableParallelism() - 1, MOST_WORKERS);
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
    layers,
    1,
    pairs,
    1,
  );
  const world = new Jolt.JoltInterface(settings);
  world.GetPhysicsSystem().SetGravity(new Jolt.Vec3(...gravity));

  const floor = new Jolt.BodyCreationSettings(
    new Jolt.PlaneShape(new Jolt.Plane(new Jolt.Vec3(0, 1, 0), 0)),
    new Jolt.RVec3(0, 0, 0),
    Jolt.Quat.prototype.sIdentity(),
    Jolt.EMotionType_Static,
    LAYER,
  );
  floor.mFriction = friction;
  world
    .GetPhysicsSystem()
    .GetBodyInterface()
    .CreateAndAddBody(floor, Jolt.EActivation_DontActivate);
  return world;
}

function sharedSettingsOf(Jolt, { positions, indices }, fabric, compliance) {
  const shared = new Jolt.SoftBodySharedSettings();
  const vertex = new Jolt.SoftBodySharedSettingsVertex();
  vertex.mInvMass = 1 / (fabric.density * EDGE * ROW_HEIGHT);
  shared.mVertices.reserve(positions.length / 3);
  for (let n = 0; n < positions.length; n += 3) {
    const { mPosition } = vertex;
    [mPosition.x, mPosition.y, mPosition.z] = positions.subarray(n, n + 3);
    shared.mVertices.push_back(vertex);
  }
  const face = new Jolt.SoftBodySharedSettingsFace(0, 0, 0, 0);
  for (let n = 0; n < indices.length; n += 3) {
    for (const k of [0, 1, 2]) face.set_mVertex(k, indices[n + k]);
    shared.AddFace(face);
  }
  const attributes = new Jolt.SoftBodySharedSettingsVertexAttributes();
  attributes.mCompliance = attributes.mShearCompliance = compliance;
  attributes.mBendCompliance = COMPLIANCE.bend;
  shared.CreateConstraints(attributes, 1, Jolt.SoftBodySharedSettings_EBendType_Distance);
  shared.Optimize();
  return shared;
}

export async function load({ threads, compliance = COMPLIANCE.edge, timestep, gravity, fabric }) {
  const { default: start } = await import(
    `jolt-physics/wasm-compat${threads ? '-multithread' : ''}`
  );
  const Jolt = await start();
  const world = worldOf(Jolt, gravity, fabric.friction);
  const bodies = world.GetPhysicsSystem().GetBodyInterface();

  return (mesh) => {
    const settings = new Jolt.SoftBodyCreationSettings(
      sharedSettingsOf(Jolt, mesh, fabric, compliance),
      new Jolt.RVec3(0, 0, 0),
      Jolt.Quat.prototype.sIdentity(),
      LAYER,
    );
    settings.mNumIterations = SUBSTEPS;
    settings.mFriction = fabric.friction;
    settings.mLinearDamping = fabric.damping;
    settings.mAllowSleeping = false;
    // The vertices then stay in world space.
    settings.mUpdatePosition = false;
    const body = bodies.CreateSoftBody(settings);
    bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
    const motion = Jolt.castObject(body.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
    return {
      step: () => world.Step(timestep, 1),
      positions() {
        const positions = new Float64Array(mesh.positions.length);
        for (let i = 0; i < positions.length / 3; i++) {
          const point = motion.GetVertex(i).mPosition;
          positions.set([point.GetX(), point.GetY(), point.GetZ()], 3 * i);
        }
        return positions;
      },
      destroy: () => bodies.RemoveBody(body.GetID()),
    };
  };
}
