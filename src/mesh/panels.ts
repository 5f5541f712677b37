/** Finds the triangles that each `<cloth-panel>` names. */
import type { Warn } from '../scene/errors.ts';
import type { Panel } from '../scene/scene.ts';
import { coveringOf } from './layout.ts';
import type { Mesh } from './mesh.ts';
import type { PieceInput } from './piece.ts';

/** Each panel gets material numbers of its own, since every later stage keeps those apart. */
export function withPanels(
  { groups = [], ...mesh }: Mesh,
  panels: readonly Panel[] | undefined,
  warn: Warn,
): Pick<PieceInput, 'mesh' | 'panels'> {
  if (!panels) return { mesh };
  const known = new Set(groups.flatMap(({ names }) => names));
  const plain = [...known].filter((name) => name && !name.startsWith('material('));
  for (const name of panels.flatMap(({ names }) => names).filter((each) => !known.has(each))) {
    const has = plain.slice(0, 40).join(', ') || 'no names';
    warn({ code: 'attribute', message: `The panel "${name}" is ignored. Its piece has ${has}.` });
  }
  const size = (mesh.materials?.reduce((most, n) => Math.max(most, n), 0) ?? 0) + 1;
  const materials = mesh.materials?.slice() ?? new Uint32Array(mesh.indices.length / 3);
  let t = 0;
  for (const { names, triangles } of groups) {
    const panel = panels.findLastIndex((each) => each.names.some((name) => names.includes(name)));
    for (const end = t + triangles; t < end; t++) materials[t] += size * (panel + 1);
  }
  const numbers = [...Array(size * (panels.length + 1)).keys()];
  const of = numbers.map((n) => Math.floor(n / size));
  return {
    mesh: { ...mesh, materials, palette: numbers.map((n) => mesh.palette?.[n % size]) },
    panels: { count: panels.length, of, rigid: numbers.filter((n) => panels[of[n] - 1]?.isRigid) },
  };
}

/** The panel that a material number is on, as `panelsOf` numbers them. */
export const panelAt = ({ panels }: Pick<PieceInput, 'panels'>, material = 0): number =>
  panels?.of[material] ?? 0;

/** The transform of a print on a panel, which covers it once. That of panel 0 covers the piece. */
export function coveringOfPanel(
  { uvs, materials }: Pick<Mesh, 'materials'> & { uvs: Float32Array },
  piece: Pick<PieceInput, 'panels' | 'isLaidOut'>,
  panel: number,
) {
  if (panel === 0) return coveringOf(uvs, !piece.isLaidOut);
  return coveringOf(
    uvs.filter((_, n) => panelAt(piece, materials?.[Math.floor(n / 6)]) === panel),
    false,
  );
}
