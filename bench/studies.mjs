/**
 * What `npm run validate` measures. A study reports each result through `row(name, measured,
 * wanted, holds)`, and may return a chart.
 */
import { FABRICS } from '../build/engine.js';
import { cantilever, cusick, elastica } from './experiments/bending.mjs';
import { crush, impact, rotatingSphere } from './experiments/colliders.mjs';
import { folding } from './experiments/crease.mjs';
import { incline, inclineTheory, pile } from './experiments/friction.mjs';
import { layers } from './experiments/layers.mjs';
import { movingPin } from './experiments/pins.mjs';
import { hanging, hangingTheory } from './experiments/stretch.mjs';
import { flag } from './experiments/wind.mjs';
import { MOTION_STUDIES } from './motion-studies.mjs';
import { against, mm, signed } from './rows.mjs';

const curve = (from, to, f) =>
  Array.from({ length: 41 }, (_, n) => from + ((to - from) * n) / 40).map((x) => [x, f(x)]);

export const STUDIES = {
  async cantilever(device, row) {
    const ratio = (value) => value.toFixed(3);
    const variants = { 'half the step': { timestep: 0.005 }, 'half the edge': { edges: 50 } };
    const series = ['Default', ...Object.keys(variants)].map((name) => ({ name, dots: [] }));
    for (const gamma of [3, 8, 15, 30]) {
      const measured = await cantilever(device, { gamma });
      against(
        row,
        `Cantilever, Γ = ${gamma}: drop over reach`,
        measured,
        elastica(gamma),
        0.1,
        ratio,
      );
      series[0].dots.push([gamma, measured]);
      for (const { name, dots } of gamma === 3 || gamma === 30 ? series.slice(1) : []) {
        const refined = await cantilever(device, { gamma, ...variants[name] });
        against(row, `… with ${name}`, refined, measured, 0.05, ratio);
        dots.push([gamma, refined]);
      }
    }
    return {
      title: 'Cantilever',
      x: { label: 'Γ = ρgL³/D', ticks: [0, 8, 16, 24, 32] },
      y: { label: 'Tip drop over reach', ticks: [0, 1, 2, 3] },
      series: [{ name: 'Theory', line: curve(0, 32, elastica) }, ...series],
    };
  },

  async crease(device, row) {
    const angles = [
      15, 30, 60, 105, 150, 120, 90, 45, 0, -45, -105, -150, -120, -90, -45, 0, 45, 105, 150,
    ];
    const series = [];
    for (const [crease, least, most] of [
      [0, -0.02, 0.02],
      [0.5, 0.3, 0.5],
      [1, 0.7, 1],
    ]) {
      const { results, crossings } = await folding(device, { crease, angles });
      const { kept, angle } = results[angles.indexOf(150)];
      const holds = kept / angle > least && kept / angle < most && crossings === 0;
      const wanted = `${Math.round(least * angle)}° to ${Math.round(most * angle)}°`;
      row(
        `Strip with a crease of ${crease}, folded by 150° and let go: angle`,
        `${Math.round(kept) + 0}°`,
        wanted,
        holds,
      );
      series.push({
        name: `crease ${crease}`,
        line: [[0, 0], ...results.map(({ curvature, moment }) => [curvature, moment])],
      });
    }
    return {
      title: 'Bending there and back',
      x: { label: 'Curvature, 1/m', ticks: [-50, -25, 0, 25, 50] },
      y: { label: 'Moment over stiffness, 1/m', ticks: [-50, -25, 0, 25, 50] },
      series,
    };
  },

  async hanging(device, row) {
    const dots = [];
    for (const [name, fabric] of Object.entries(FABRICS)) {
      const [measured, theory] = [await hanging(device, { fabric }), hangingTheory(fabric)];
      against(row, `Hanging 1 m strip of ${name}: lengthening`, measured, theory, 0.1, mm);
      dots.push([1000 * theory, 1000 * measured]);
    }
    const sheet = await hanging(device, { width: 1, edge: 0.01, seconds: 0.4 });
    row(
      'Hanging 1 m cotton sheet at 10 mm edges',
      mm(sheet),
      'under 20 mm',
      sheet > 0 && sheet < 0.02,
    );
    const axis = { ticks: [1, 3, 10, 30], log: true };
    return {
      title: 'Hanging strip of each preset',
      x: { label: 'ρgL²/2k, mm', ...axis },
      y: { label: 'Lengthening, mm', ...axis },
      series: [
        {
          name: 'Theory',
          line: [
            [1, 1],
            [30, 30],
          ],
        },
        { name: 'Measured', dots },
      ],
    };
  },

  async drape(device, row) {
    const dots = [];
    for (const micro of [0.3, 1, 3, 10, 30, 100]) {
      const share = await cusick(device, { fabric: { bendStiffness: micro * 1e-6 } });
      row(
        `Cusick coefficient of cotton at ${micro} µN·m`,
        share.toFixed(2),
        'rising',
        share > (dots.at(-1)?.[1] ?? 0),
      );
      dots.push([micro, share]);
    }
    return {
      title: 'Cusick drape',
      x: { label: 'Bending stiffness, µN·m', ticks: [0.1, 1, 10, 100], log: true },
      y: { label: 'Drape coefficient', ticks: [0, 0.5, 1] },
      series: [{ name: 'Measured', dots }],
    };
  },

  async incline(device, row) {
    const series = [];
    const grounds = [
      ['floor', { on: 'floor' }, 0.1],
      ['collider', { on: 'collider' }, 0.1],
      ['cloth', { on: 'cloth' }, 0.15],
      ['2 mm thick cloth', { on: 'cloth', thickness: 0.002 }, 0.15],
    ];
    for (const [on, ground, tolerance] of grounds) {
      const dots = [];
      for (const degrees of [10, 20, 25, 30, 40, 50]) {
        const { travel, acceleration } = await incline(device, { degrees, ...ground });
        const name = `Friction 0.5 on ${on} at ${degrees}°`;
        dots.push([degrees, acceleration]);
        if (degrees === 20)
          row(`${name}: creep in 0.3 s`, mm(travel), 'under 1 mm', travel < 0.001);
        if (degrees !== 40) continue;
        const [theory, format] = [
          inclineTheory(degrees, 0.5),
          (value) => `${value.toFixed(2)} m/s²`,
        ];
        against(row, `${name}: acceleration`, acceleration, theory, tolerance, format);
      }
      series.push({ name: ground.thickness ? 'thin' : on, dots });
    }
    return {
      title: 'Incline, friction 0.5',
      x: { label: 'Slope, degrees', ticks: [5, 15, 25, 35, 45, 55] },
      y: { label: 'Acceleration, m/s²', ticks: [0, 2, 4, 6] },
      series: [
        { name: 'Theory', line: curve(5, 55, (degrees) => inclineTheory(degrees, 0.5)) },
        ...series,
      ],
    };
  },

  async pile(device, row) {
    const { creep, slump, contacts, crossings } = await pile(device);
    const isPile = contacts > 100 && crossings === 0;
    row(
      'Settled pile over 3 s: sinking of its centre',
      mm(slump, 3),
      'under 0.1 mm',
      isPile && Math.abs(slump) < 1e-4,
    );
    row('… largest move of a vertex', mm(creep), 'under 1 mm', creep < 0.001);
  },

  async layers(device, row) {
    for (const turn of [0, 17]) {
      const { gaps, creep, travels, crossings } = await layers(device, { turn });
      const [narrowest, widest] = [Math.min(...gaps), Math.max(...gaps)];
      const name = `Five 2 mm layers at 20 mm edges, ${turn ? 'each turned' : 'aligned'}: gaps`;
      row(
        name,
        `${mm(narrowest)} to ${mm(widest)}`,
        '1 to 3 mm',
        narrowest > 0.001 && widest < 0.003,
      );
      row('… largest move in 0.1 s, after 1 s', mm(creep, 3), 'under 0.1 mm', creep < 1e-4);
      const [bottom, ...rest] = travels;
      const out = bottom - Math.max(...rest);
      row(
        '… bottom one pulled out: its lead',
        mm(out, 0),
        'above 200 mm',
        out > 0.2 && crossings === 0,
      );
    }
  },

  async colliders(device, row) {
    const hit = await impact(device);
    row(
      `Sheet on a thin plate at ${hit.fastest.toFixed(1)} m/s: lowest point`,
      mm(hit.lowest),
      'above 0',
      hit.lowest > 0 && hit.height < 0.01,
    );
    const wound = await rotatingSphere(device);
    row(
      'Sphere that turns 540° in 3 s: turn of the cloth on it',
      `${wound.top.toFixed(0)}°`,
      'above 270°',
      wound.top > 270,
    );
    const { released, warnings, ...pressed } = await crush(device);
    const recovered = released.maxStretch < 1.03 && released.lag < 1e-4 && warnings.length === 1;
    row(
      'Three layers crushed and released: largest stretch 1 s later',
      signed(released.maxStretch - 1),
      'under 3%',
      recovered,
    );
    const crossings = hit.crossings + wound.crossings + pressed.crossings;
    row('Intersections in those three scenes', crossings, 0, crossings === 0);
  },

  async pin(device, row) {
    const { error, crossings } = await movingPin(device);
    row(
      'Pin at 1 m/s: largest error after a step',
      mm(error, 4),
      'under 0.1 mm',
      error < 1e-4 && crossings === 0,
    );
  },

  async flag(device, row) {
    const { path, swing, frequency, crossings } = await flag(device);
    const measured = `${mm(swing, 0)} rms, ${frequency.toFixed(1)} Hz`;
    row(
      '1.5 m flag at 6 m/s: flutter after 10 s',
      measured,
      'above 50 mm',
      swing > 0.05 && crossings === 0,
    );
    return {
      title: 'Flag in a 6 m/s wind',
      x: { label: 'Time, s', ticks: [0, 4, 8, 12] },
      y: { label: 'Free end sideways, m', ticks: [-0.8, 0, 0.8] },
      series: [{ name: 'Measured', line: path.filter((_, n) => n % 2) }],
    };
  },

  ...MOTION_STUDIES,
};
