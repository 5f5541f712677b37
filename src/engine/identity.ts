/** Decides which pieces and colliders of a description are those of the one before. In markup, the elements say so. */
import { same } from '../scene/scene.ts';
import type { Described } from './description.ts';

interface Entry {
  id: number;
  /** Only entries that agree in this can be the same: their geometry, and any `id` of the user's. */
  key: string;
  settings: unknown;
}

const entriesOf = ({ scene, settings, names }: Described, list: 'pieces' | 'colliders'): Entry[] =>
  scene[list].map(({ id, ...geometry }, n) => ({
    id,
    key: JSON.stringify([geometry, names.get(id)]),
    settings: settings[list][n],
  }));

/**
 * The earlier entry of each, among entries with one key. They go by their order, unless some have
 * been added, removed or merely reordered. Then those whose settings are unchanged pair up first, so
 * that a collider does not sweep to its neighbour's place.
 */
function pair(entries: Entry[], earlier: Entry[]): (Entry | undefined)[] {
  const left = [...earlier];
  const unchanged = entries.map(({ settings }) => {
    const n = left.findIndex((old) => same(old.settings, settings));
    return n < 0 ? undefined : left.splice(n, 1)[0];
  });
  if (entries.length === earlier.length && left.length > 0) return earlier;
  return unchanged.map((old) => old ?? left.shift());
}

/** `next`, with the numbers of `earlier` for what it has kept, and unused ones for the rest. */
export function identify(next: Described, earlier: Described): Described {
  const ids = new Map<number, number>();
  const { pieces, colliders } = earlier.scene;
  let lastId = Math.max(...[...pieces, ...colliders].map(({ id }) => id));
  const names = new Map<number, string>();
  const renumber = <List extends 'pieces' | 'colliders'>(list: List) => {
    const [entries, old] = [entriesOf(next, list), entriesOf(earlier, list)];
    for (const key of new Set(entries.map((entry) => entry.key))) {
      const [alike, oldAlike] = [entries, old].map((all) => all.filter((each) => each.key === key));
      pair(alike, oldAlike).forEach((match, n) => ids.set(alike[n].id, match?.id ?? ++lastId));
    }
    return next.scene[list].map((item) => {
      const [id, name] = [ids.get(item.id) ?? item.id, next.names.get(item.id)];
      if (name !== undefined) names.set(id, name);
      return { ...item, id };
    }) as unknown as Described['scene'][List];
  };
  return {
    ...next,
    names,
    scene: { pieces: renumber('pieces'), colliders: renumber('colliders') },
  };
}
