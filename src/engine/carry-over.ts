/** What passes between the scene that is shown and the one that the page has asked for. */
import type { Scene, Settings } from '../scene/scene.ts';
import { matchScenes } from './load.ts';
import type { Saved } from './start.ts';

interface Described {
  scene: Scene;
  settings: Settings;
}

/** The state of what is unchanged, in the order of the `next` scene. */
export function carryOver(saved: Saved, shown: Scene, next: Scene): Saved {
  const { pieces, colliders } = matchScenes(next, shown);
  return {
    ...saved,
    pieces: pieces.map((p) => saved.pieces[p]),
    poses: colliders.map((c) => saved.poses[c]),
    bodies: colliders.map((c) => saved.bodies[c]),
  };
}

/** The `asked` settings, for the `shown` scene. What is on its way out keeps those that it had. */
export function settingsFor(shown: Described, asked: Described): Settings {
  const { pieces, colliders } = matchScenes(shown.scene, asked.scene);
  return {
    ...asked.settings,
    pieces: pieces.map((p, n) => asked.settings.pieces[p] ?? shown.settings.pieces[n]),
    colliders: colliders.map((c, n) => asked.settings.colliders[c] ?? shown.settings.colliders[n]),
  };
}
