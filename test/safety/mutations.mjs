/** Deliberate breaks of the proof, as [what is broken, file, text, replacement]. See `scripts/mutate.mjs`. */
const [margins, storage, bounds, search, guards, colliderGuards, certificate, commit] = [
  'margins',
  'storage',
  'bounds',
  'search',
  'guards',
  'collider_guards',
  'certificate',
  'commit',
].map((name) => `shaders/safety/${name}.wgsl`);

// prettier-ignore
export const MUTATIONS = [
  ['no relative margin on a bound', bounds, '(LENGTH_MARGIN * localBound', '(localBound'],
  ['no roundoff on a bound', bounds, ' + margin + TINY', ' + TINY'],
  ['no relative margin on the search', margins, 'SEARCH_MARGIN = 1.01', 'SEARCH_MARGIN = 1.0'],
  ['no roundoff in the search', search, 'slack = 4.0 *', 'slack = 0.0 *'],
  ['no gap floor', margins, 'min(gapFloor, start)', '0.0'],
  ['a gap floor that ignores the roundoff', certificate, 'max(world.gapFloor, 4.0 * margin)', 'world.gapFloor'],
  ['a gap under the floor may shrink', margins, 'min(gapFloor, start)', 'min(gapFloor, 0.5 * start)'],
  ['a gap within the roundoff may slide', margins, 'start > margin', 'start > 0.0'],
  ['a cut right at the gap floor', margins, 'return 0.8 * (start', 'return (start'],
  ['normals of any length', certificate, 'within(guardPlanes[n].normal, LENGTH_MARGIN)', 'guardPlanes[n].normal'],
  ['everything counts as finite', margins, '!= vec3u(0x7f800000u)', '!= vec3u(1u)'],
  ["a collider's gap floor ignores the roundoff", certificate, 'max(world.gapFloor, 2.0 * margin)', 'max(world.gapFloor, 1.1 * margin)'],

  ["the search ignores the balls' radii", search, 'bound + leaf.radius + node.radius', 'bound'],
  ['the search ignores that edges grow', search, ' + radii.yzx + radii.zxy', ''],
  ['a candidate may leave its ball', guards, '<= paths[i].radius', '<= 1e9'],
  ['bounds are taken at the start only', guards, 'max(before, edgeSquares(end, endOf(k.x, drift), endOf(k.y, drift)))', 'before'],
  ['a pair is measured at the end only', bounds, 'start + time * change', 'start + change'],
  ['neighbours are exempt', search, 'count += u32(found[count] > i);', ''],
  ['a guard is dropped by its start alone', guards, ' - 2.0 * LENGTH_MARGIN * radius', ''],
  ['one tangled corner exempts a guard', guards, 'if all(tangled', 'if any(tangled'],

  ['islands are not checked', certificate, 'demand(areApart(id.x, other));', ''],
  ["an island's box ignores its balls", search, '(leaf.radius + 0.5774', '(0.5774'],
  ["an island's box ignores its bounds", search, ' + 0.5774 * leaf.longest', ''],
  ["an island's box ignores its drift", search, 'padding - min(leaf.low, paths[i].end)', 'padding - leaf.low'],
  ['a moving collider may be on another island', colliderGuards, 'path.island == island || path.isStill != 0u', 'true'],

  ['a full list of pairs is ignored', search, 'demand(first + n < arrayLength(&pairs))', 'first + n < arrayLength(&pairs)'],
  ['a full list of guards is ignored', guards, 'demand(slot < arrayLength(&guards))', 'slot < arrayLength(&guards)'],
  ['a full list of collider guards is ignored', colliderGuards, 'demand(slot < arrayLength(&colliderGuards))', 'slot < arrayLength(&colliderGuards)'],
  ['a rejected move is committed', storage, 'atomicStore(&proof.isRejected, 1u);', ''],

  ['a split where a guard is tight', commit, ' && atomicLoad(&tight[i]) == 0u', ''],
  ['a split of a sliver', commit, ' && isRoomy(sides[0], sides[1])', ''],
  ['a split in a tangle', commit, '!isExempt && ', ''],
  ['a split after a rejected move', commit, ' && atomicLoad(&proof.isRejected) == 0u', ''],
  ['a split into a slot that is in use', commit, ' && !isVertex(split.slot)', ''],
  ['a split on an old certificate', search, 'argument == 1u || isDue(0u)', 'argument == 2u || isDue(0u)'],
  ['a merge off the middle of its edge', commit, ' && all(newPositions[m] == middleOf(vertices[m].parents))', ''],

  ['no term for a turning collider', certificate, 'vec2f(0, bulge)', 'vec2f()'],
  ["a collider's reach ignores its turn", colliderGuards, ' + chord * (length(a.start[k]) + shift)', ''],
  ["a collider's box ignores its turn", colliderGuards, 'colliders[c].size * chordBetween(poses[c].rotation, own.rotation) + ', ''],
  ["a collider's reach ignores its shift", colliderGuards, ' + length(path.offered.shift)', ''],
  ["a collider's reach ignores the cloth's drift", colliderGuards, ' + select(length(drift), 0.0, path.island == island)', ''],
  ["a collider's radius is ignored", colliderGuards, ' + colliders[a.collider].radius * max(length(cover.normal), 1.0)', ''],
  ['one buried corner exempts a triangle', colliderGuards, 'isBuried(corners.x, c) && isBuried(corners.y, c) &&', 'isBuried(corners.x, c) || isBuried(corners.y, c) ||'],
];
