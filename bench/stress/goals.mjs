/**
 * What each stress scene has to achieve, since frozen cloth would never intersect. A goal takes the
 * scene and its first state. It is shown every later state, and then gives its verdict.
 */
import { surfaceArea } from '../../build/engine.js';
import { centreOf, distance, least, mean, most, movesOf, pointsOf } from '../scene.mjs';

const mm = (metres) => `${(1000 * metres).toFixed(1)} mm`;
const DEGREES = 180 / Math.PI;

const piecesOf = ({ positions, pieces }) => {
  const points = pointsOf(positions);
  return Array.from({ length: most(pieces) + 1 }, (_, p) =>
    points.filter((_, i) => pieces[i] === p),
  );
};

const longestEdge = ({ positions, indices }) => {
  const points = pointsOf(positions);
  const next = (corner) => indices[corner % 3 === 2 ? corner - 2 : corner + 1];
  return most(Array.from(indices, (i, corner) => distance(points[i], points[next(corner)])));
};

/** Follows the mean angle by which the `chosen` vertices have gone round, over any number of turns. */
function turnOf(start, chosen, bearing) {
  let points = pointsOf(start.positions);
  const vertices = [...points.keys()].filter((i) => chosen(points[i]));
  let turn = 0;
  return (state) => {
    const next = pointsOf(state.positions);
    const changes = vertices.map((i) => bearing(next[i]) - bearing(points[i]));
    points = next;
    return (turn += DEGREES * mean(changes.map((by) => Math.atan2(Math.sin(by), Math.cos(by)))));
  };
}

export const GOALS = {
  twist({ degrees }, start) {
    const corners =
      (side) =>
      ([x, y]) =>
        side * x > 0.499 && Math.abs(y) > 0.4;
    const ends = [-1, 1].map((side) =>
      turnOf(start, corners(side), ([, y, z]) => Math.atan2(z, y)),
    );
    let between;
    return {
      see: (state) => (between = ends[1](state) - ends[0](state)),
      verdict: () => [
        `The ends turn ${between.toFixed(0)}° of ${2 * degrees}°`,
        Math.abs(between - 2 * degrees) < 5,
      ],
    };
  },

  wring({ edge, turns, inward, wound }, start) {
    const rest = pointsOf(start.positions);
    const ends = [...rest.keys()].filter((i) => Math.abs(rest[i][0]) > 0.4999);
    const pinOf = ([x, y], time) => {
      const angle = Math.sign(x) * Math.PI * turns * wound(time);
      return [x - Math.sign(x) * inward * wound(time), y * Math.cos(angle), y * Math.sin(angle)];
    };
    let [astray, longest, peak] = [0, 0, 0];
    return {
      see(state) {
        const points = pointsOf(state.positions);
        astray = Math.max(
          astray,
          ...ends.map((i) => distance(points[i], pinOf(rest[i], state.time))),
        );
        longest = Math.max(longest, longestEdge(state));
        peak = Math.max(peak, points.length);
      },
      verdict(end) {
        const area = surfaceArea(end) / surfaceArea(start);
        const points = pointsOf(end.positions);
        const bulge = most(points.map(([, , z]) => Math.abs(z)));
        const text =
          `Ends within ${mm(astray)}, edges under ${mm(longest)}, ${rest.length} → ${peak} → ` +
          `${points.length} vertices; unwound: area ${(100 * area).toFixed(1)}%, within ${mm(bulge)} of flat`;
        const isSheet =
          Math.abs(area - 1) < 0.03 && points.length < 1.2 * rest.length && bulge < 0.1;
        return [text, astray < 0.01 && longest < 1.8 * edge && peak > rest.length && isSheet];
      },
    };
  },

  sphere({ degrees }, start) {
    const onTop = ([x, , z]) => Math.abs(Math.hypot(x, z) - 0.075) < 0.025;
    const follow = turnOf(start, onTop, ([x, , z]) => Math.atan2(-z, x));
    let turn;
    return {
      see: (state) => (turn = follow(state)),
      verdict: () => [
        `The cloth on top turns ${turn.toFixed(0)}° of ${degrees}°`,
        turn > degrees / 2,
      ],
    };
  },

  funnel: ({ spout }) => ({
    verdict(end) {
      const top = most(pointsOf(end.positions).map(([, y]) => y));
      return [`The last of the cloth is ${mm(spout - top)} below the spout`, top < spout];
    },
  }),

  knot({ settled, width }, start) {
    // The two loops reach past one another for as long as they are tied.
    const lengthOf = (state) => {
      const [first, second] = piecesOf(state).map((points) => points.map(([x]) => x));
      return most(first) - least(second);
    };
    let tied;
    return {
      see: (state) => (tied = state.time < settled ? lengthOf(state) : tied),
      verdict(end) {
        const held = lengthOf(end);
        const text = `The knot goes from ${mm(lengthOf(start))} to ${mm(tied)} long, and holds at ${mm(held)}`;
        return [text, held > 0 && held < 2 * width && Math.abs(held - tied) < width / 10];
      },
    };
  },

  stack({ thickness }, start) {
    const middles = piecesOf(start).map((points) =>
      [...points.keys()].filter((i) => Math.hypot(points[i][0], points[i][2]) < 6 * thickness),
    );
    let [before, last] = [start, start];
    return {
      see: (state) => ([before, last] = [last, state]),
      verdict(end) {
        const centres = piecesOf(end).map((points, p) =>
          centreOf(middles[p].map((i) => points[i])),
        );
        const gaps = centres
          .slice(1)
          .map(([x, y], p) => Math.hypot(x, y) - Math.hypot(centres[p][0], centres[p][1]));
        const speed =
          mean(movesOf(pointsOf(before.positions), pointsOf(end.positions))) /
          (end.time - before.time);
        const text = `${centres.length} layers lie in order, ${mm(least(gaps))} to ${mm(most(gaps))} apart, moving ${mm(speed)}/s`;
        const onTop = centres.every(([, y]) => y > 0.08);
        return [
          text,
          onTop && least(gaps) > thickness / 2 && most(gaps) < 1.5 * thickness && speed < 0.02,
        ];
      },
    };
  },

  walk({ across }, start) {
    const area = surfaceArea(start);
    const hem = pointsOf(start.positions).findIndex(([x, y, z]) => y < 0.61 && z > 0.2 && x > 0.1);
    const [areas, swings] = [[], []];
    return {
      see(state) {
        areas.push(surfaceArea(state) / area);
        if (state.positions[3 * hem] < 1 && state.time > 0.5)
          swings.push(state.positions[3 * hem + 2]);
      },
      verdict(end) {
        const [before, after] = [start, end].map((state) => piecesOf(state).map(centreOf));
        const wanted = before.map(([x, y, z]) => [
          across.position[0] - x,
          y,
          across.position[2] - z,
        ]);
        const [off, swing] = [most(movesOf(wanted, after)), most(swings) - least(swings)];
        const change = most(areas.map((share) => Math.abs(share - 1)));
        const text = `the hem swings by ${mm(swing)}, the area changes by ${(100 * change).toFixed(1)}% at most, and the garments end within ${mm(off)} of their places across the room`;
        return [text, swing > 0.1 && change < 0.05 && off < 0.15];
      },
    };
  },
};
