/** Starts a scene of the benchmark on a commit from before `createCloth`, such as the release. */
const NONE = [0, 0, 0];

/** As `startScene`, but it gives only the `simulation` and its `warnings`. */
export async function startLegacyScene(device, { pieces, colliders = [], ...rest }, { engine }) {
  const cloth = engine.prepareCloth(
    pieces.map(({ mesh, size, edge, position = NONE, rotation = NONE, scale = [1, 1, 1] }) => ({
      mesh: mesh ?? engine.makeSheet(size, edge),
      transform: { position, rotation, scale },
    })),
  );
  const shapes = colliders.map(({ mesh, scale = [1, 1, 1], ...solid }) =>
    mesh ? engine.meshShape(mesh, scale) : engine.solidShape(solid, scale),
  );
  const settings = {
    ...engine.DEFAULT_SETTINGS,
    ...rest,
    pieces: pieces.map(({ fabric, thickness = 'auto', pins = [] }) => ({
      thickness,
      fabric: { ...engine.FABRICS.cotton, ...fabric },
      pins: pins.map((pin) => ({ rotation: NONE, offset: NONE, ...pin })),
    })),
    colliders: colliders.map(
      ({ position = NONE, rotation = NONE, friction = engine.COLLIDER_FRICTION }) => {
        return { position, rotation, friction, invisible: false };
      },
    ),
  };
  const warnings = [];
  const warn = (warning) => warnings.push(warning);
  const simulation = await engine.Simulation.create(device, cloth, settings, { shapes, warn });
  return { simulation, warnings };
}
