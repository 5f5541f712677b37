import { expect } from 'chai';
import { countIntersections } from '../../src/geometry/intersections.ts';
import { surfaceArea, usedBox } from '../../src/geometry/surface.ts';
import { resamplePieces } from '../../src/prepare/resample/pieces.ts';
import { IDENTITY } from '../../src/scene/scene.ts';
import { cushion, shirt, solidified } from '../../bench/formats/garments.mjs';
import { deformed, joined, shaken } from '../support/meshes.js';
import { cleaned, grid, tube } from '../support/resample.js';

const WAVY = grid(16, 16, (u, v) => [0.5 * u, 0.5 * v, 0.02 * Math.sin(9 * u)]);
const trianglesOf = ({ indices }) => indices.length / 3;
const reversed = (mesh) => ({ ...mesh, indices: mesh.indices.toReversed() });
const lifted = (mesh, by) => deformed(mesh, ([x, y, z]) => [x, y, z + by]);

function load(file) {
  const warnings = [];
  const mesh = cleaned(file, (warning) => warnings.push(warning), [], { isOneSheet: true });
  return { mesh, said: warnings.filter(({ code }) => code === 'ignored').map((w) => w.message) };
}

describe('cloth with thickness', () => {
  const FOLDED = grid(20, 10, (u, v) => [0.4 * Math.abs(u - 0.5), 0.3 * v, 0.3 * (u - 0.5)]);
  for (const [name, surface] of [
    ['a flat sheet', grid(4, 4)],
    ['a wavy one', WAVY],
    ['one with a sharp crease', FOLDED],
    ['a strap', grid(40, 1, (u, v) => [0.5 * u, 0.015 * v, 0])],
    ['a tube', reversed(tube(24, 8, 0.15, 0.5))],
  ]) {
    it(`keeps just one skin of ${name}, whichever way its faces point`, () => {
      const solid = solidified(surface, 0.002);
      for (const file of [solid, reversed(solid)]) {
        const { mesh, said } = load(file);
        expect(trianglesOf(mesh)).to.equal(trianglesOf(surface));
        expect(surfaceArea(mesh) / surfaceArea(surface)).to.be.within(0.9999, 1.02);
        expect(new Set(mesh.indices).size).to.equal(solid.positions.length / 6);
        expect(said).to.have.length(1);
        expect(said[0]).to.match(/thickness of (2|1\.[789]) mm.*one sheet/);
      }
    });
  }

  it('keeps the outer skin with its material, though the file has the inner one first', () => {
    const inner = tube(24, 8, 0.15, 0.5);
    const file = solidified(inner, 0.002);
    const count = trianglesOf(inner);
    const materials = new Uint32Array(trianglesOf(file)).map((_, t) => Math.floor(t / count));
    const { mesh } = load({ ...file, materials });
    expect(usedBox(mesh).high[0]).to.be.closeTo(0.152, 1e-4);
    expect([...new Set(mesh.materials)]).to.deep.equal([1]);
  });

  it('halves a shirt with hems, and leaves its buttons whole', () => {
    const file = shirt(30_000);
    const { mesh } = load(file);
    const buttons = 6 * 4 * 6 * 6;
    expect((trianglesOf(mesh) - buttons) / (trianglesOf(file) - buttons)).to.be.within(0.48, 0.5);
    expect(countIntersections(mesh)).to.equal(0);
  });

  it('lets a signal stop its clean-up, before it has found the thickness', async () => {
    const piece = { mesh: shirt(30_000), transform: IDENTITY, isRaw: true, edgeLength: 'auto' };
    const [ending, warnings] = [new AbortController(), []];
    const progress = (share) => share > 0 && ending.abort();
    const listeners = { signal: ending.signal, progress, warn: (each) => warnings.push(each) };
    const failure = await resamplePieces([piece], [], listeners).catch((cause) => cause);
    expect([failure.name, warnings]).to.deep.equal(['AbortError', []]);
  });

  it('gets about 20,000 triangles at most from auto', async () => {
    const mesh = solidified(grid(120, 120), 0.002);
    const piece = { mesh, transform: IDENTITY, isRaw: true, edgeLength: 'auto' };
    expect(trianglesOf((await resamplePieces([piece]))[0])).to.be.within(19_000, 21_000);
  });

  it('keeps all its triangles at edge-length="source"', async () => {
    const mesh = solidified(WAVY, 0.002);
    const piece = { mesh, transform: IDENTITY, isRaw: true };
    const [source] = await resamplePieces([{ ...piece, edgeLength: 'source' }]);
    const [coarse] = await resamplePieces([{ ...piece, edgeLength: 0.04 }]);
    expect(trianglesOf(source)).to.equal(trianglesOf(mesh));
    expect(surfaceArea(coarse) / surfaceArea(WAVY)).to.be.closeTo(1, 0.01);
  });
});

describe('a surface that is stored twice', () => {
  const otherDiagonals = grid(16, 16, (v, u) => [0.5 * u, 0.5 - 0.5 * v, 0.02 * Math.sin(9 * u)]);
  for (const [name, copy] of [
    ['with noise', shaken(WAVY, 5e-5)],
    ['back to back, a tenth of a millimetre apart', reversed(lifted(WAVY, 1e-4))],
    ['in other triangles', lifted(otherDiagonals, 1e-5)],
  ]) {
    it(`becomes the first of the two, ${name}`, () => {
      const { mesh, said } = load(joined(WAVY, copy));
      expect(trianglesOf(mesh)).to.equal(trianglesOf(WAVY));
      expect(Math.max(...mesh.indices)).to.be.below(WAVY.positions.length / 3);
      expect(said).to.have.length(1);
      expect(said[0]).to.match(/surface twice/);
    });
  }
});

describe('two layers that are meant', () => {
  const lens = (u, v) => Math.sin(Math.PI * u) * Math.sin(Math.PI * v);
  const folded = grid(41, 10, (u, v) => [Math.abs(u - 0.5), 0.5 * v, u < 0.5 ? 0 : 0.002]);
  for (const [name, file] of [
    ['a lining', joined(WAVY, lifted(WAVY, 0.001))],
    [
      'a pocket',
      joined(
        grid(8, 8),
        lifted(
          grid(2, 2, (u, v) => [u / 4, v / 4, 0]),
          1e-4,
        ),
      ),
    ],
    ['a folded sheet', folded],
    ['a filled cushion', cushion(0.4, 16, (u, v) => 0.05 * lens(u, v))],
    ['a thin cushion', cushion(0.4, 16, (u, v) => 0.003 * lens(u, v))],
    ['an empty cushion', cushion(0.4, 30, (u, v) => (lens(u, v) > 1e-6 ? 0.001 : 0))],
    ['a mattress', solidified(grid(8, 8), 0.1)],
  ]) {
    it(`stay two in ${name}`, () => {
      const { mesh, said } = load(file);
      expect(surfaceArea(mesh)).to.be.closeTo(surfaceArea(cleaned(file)), 1e-12);
      expect(said).to.deep.equal([]);
    });
  }
});
