import { expect } from 'chai';
import { mount, next, pixelsOf, rejectionOf, urlOf } from '../support/element.js';
import { meanOf } from '../support/meshes.js';

const SHEET = 'shape="sheet" size="0.1 0.1" rotation="-90 0 0"';
const piece = (attributes, inside = '') =>
  `<cloth-piece ${SHEET} ${attributes}>${inside}</cloth-piece>`;
const TABLE =
  '<cloth-collider shape="box" size="0.3 2cm 0.3" position="0 -1cm 0"></cloth-collider>';
const codes = ({ warning }) => warning.map(({ code }) => code);

function scene(children, attributes = '') {
  const mounted = mount(`paused edge-length="4cm" ${attributes}`);
  mounted.element.innerHTML = children;
  return mounted;
}

/** The positions of one piece. */
async function positionsOf(element, number) {
  const { positions, pieces } = await element.snapshot();
  return positions.filter((_, n) => pieces[Math.floor(n / 3)] === number);
}

describe('<cloth-piece>', () => {
  it('lands on the piece before it, which lands on a collider', async () => {
    const { element, seen } = scene(
      piece('position="0 1cm 0"') + TABLE + piece('position="1cm 6cm 0" fabric="Denim"'),
    );
    await element.step(20);
    const [lower, upper] = [await positionsOf(element, 0), await positionsOf(element, 1)];
    expect(meanOf(lower, 1)).to.be.within(0.001, 0.005);
    expect(meanOf(upper, 1)).to.be.within(0.015, 0.04);
    expect(await element.countIntersections()).to.equal(0);
    expect(seen.load.map(({ vertices }) => vertices)).to.deep.equal([(2 * lower.length) / 3]);
    expect(seen.warning).to.deep.equal([]);
  });

  it('inherits a fabric from its parent, and overrides it', async () => {
    const { element } = scene(
      piece('') + piece('position="1 0 0" damping="0"') + piece('position="2 0 0" damping="bad"'),
      'damping="100" air-density="0" floor="none"',
    );
    await element.step(1);
    const fallen = await Promise.all(
      [0, 1, 2].map(async (n) => -meanOf(await positionsOf(element, n), 1)),
    );
    [0.5, 1, 0.5].forEach((share, n) => expect(fallen[n]).to.be.closeTo(share * 9.81e-4, 2e-5));
  });

  it('comes, changes and goes while the others carry on', async () => {
    const { element, seen } = scene(piece(''), 'air-density="0" floor="none"');
    await element.step(5);
    const falling = await positionsOf(element, 0);

    element.insertAdjacentHTML('afterbegin', piece('position="1 0 0"'));
    expect(await positionsOf(element, 1)).to.deep.equal(falling);
    expect((await element.step(5)).step).to.equal(10);
    expect(-meanOf(await positionsOf(element, 1), 1), 'it kept its speed').to.be.closeTo(
      55 * 9.81e-4,
      5e-4,
    );

    element.firstChild.position = [2, 0, 0];
    expect(meanOf(await positionsOf(element, 0), 0)).to.be.closeTo(2, 1e-5);
    const kept = await positionsOf(element, 1);
    element.firstChild.remove();
    expect((await element.snapshot()).positions).to.deep.equal(kept);
    expect(seen.load).to.have.length(4);

    element.firstChild.fabric = 'wool';
    await element.step(1);
    expect(seen.load, 'a fabric applies live').to.have.length(4);
    element.reset();
    expect(meanOf((await element.snapshot()).positions, 1)).to.be.closeTo(0, 1e-6);
  });

  it('loses nothing when a new one fails to load', async () => {
    const { element, seen } = scene(piece(''), 'floor="none"');
    await element.step(3);
    const before = await element.snapshot();
    element.insertAdjacentHTML(
      'beforeend',
      '<cloth-piece src="/missing.obj" edge-length="auto"></cloth-piece>',
    );
    expect((await rejectionOf(element.ready)).code).to.equal('fetch');
    element.lastChild.remove();
    expect(await element.snapshot()).to.deep.equal(before);
    expect(seen.error).to.have.length(1);
  });

  it('tells a playing parent of its changes by itself', async () => {
    const { element } = scene(piece(''));
    await element.ready;
    element.firstChild.setAttribute('size', '0.2 0.1');
    const { vertices } = await next(element, 'load');
    element.append(
      Object.assign(document.createElement('cloth-piece'), {
        shape: 'sheet',
        size: [0.2, 0.1],
        position: '1 0 0',
      }),
    );
    expect((await next(element, 'load')).vertices).to.equal(2 * vertices);
  });

  it('takes its garment from the same file as the body, in the same guessed unit and way up', async () => {
    const square = (z, half) =>
      [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ]
        .map(([x, y]) => `v ${x * half} ${y * half} ${z}\n`)
        .join('');
    const src = urlOf(
      `o Table top\n${square(0, 150)}f 1 2 3 4\no cloth\n${square(3, 20)}f 5 6 7 8`,
    );
    const { element, seen } = scene(
      `<cloth-piece src="${src}" mesh="cloth"></cloth-piece><cloth-collider src="${src}" mesh="Table top" position="0 1cm 0"></cloth-collider>`,
      'up="z" floor="none" air-density="0"',
    );
    element.edgeLength = 'source';
    expect(await element.ready).to.include({ vertices: 4, sourceTriangles: 2 });
    expect(codes(seen)).to.deep.equal(['units']);
    await element.step(20);
    expect(meanOf((await element.snapshot()).positions, 1)).to.be.within(0.01, 0.06);
  });
});

describe('<cloth-pin>', () => {
  it('holds its own piece, moves over the next step, and lets go when removed', async () => {
    const { element, seen } = scene(
      piece('') + piece('position="1 0 0"', '<cloth-pin at="top-left"></cloth-pin>'),
    );
    const pin = element.querySelector('cloth-pin');
    await element.step(2);
    pin.offset = [0, 0.01, 0];
    await element.step(1);
    expect((await positionsOf(element, 1))[1]).to.be.closeTo(0.01, 1e-5);
    expect((await positionsOf(element, 0))[1]).to.be.below(-0.004);
    element.floor = 'none';
    pin.remove();
    await element.step(15);
    expect((await positionsOf(element, 1))[1]).to.be.below(0);
    expect(seen.load).to.have.length(1);
  });

  it('warns once of a selector that matches nothing, a bad value, and a missing piece', async () => {
    const pins = '<cloth-pin at="box(5 5 5 6 6 6)" offset="up"></cloth-pin>';
    const { element, seen } = scene(`${piece('', pins)}<cloth-pin at="top"></cloth-pin>`);
    await element.step(1);
    element.querySelector('cloth-pin').offset = '0 1 0';
    await element.step(1);
    expect(codes(seen)).to.deep.equal(Array(3).fill('attribute'));
    const messages = seen.warning.map(({ message }) => message).join('\n');
    expect(messages)
      .to.include('<cloth-pin> offset="up"')
      .and.include('matches no vertex')
      .and.include('belongs in');
  });

  it('warns of a look on the root that its pieces do not inherit', async () => {
    const { element, seen } = scene(piece(), 'color="red" texture-size="2cm" scale="1"');
    await element.ready;
    expect(seen.warning.map(({ message }) => message.split('. ')[0])).to.deep.equal([
      'color is ignored',
      'texture-size is ignored',
    ]);
  });
});

describe('<cloth-collider>', () => {
  it('catches cloth when added, lifts it when moved, and drops it when removed', async () => {
    const { element, seen } = scene(piece('position="0 2cm 0"'), 'floor="none"');
    const height = async (steps) => (
      await element.step(steps),
      meanOf((await element.snapshot()).positions, 1)
    );
    await element.step(2);
    element.insertAdjacentHTML('beforeend', TABLE);
    expect(await height(10)).to.be.closeTo(0.0035, 0.001);
    element.lastChild.position = '0 -9mm 0';
    expect(await height(5)).to.be.closeTo(0.0045, 0.001);
    expect(seen.load).to.have.length(2);
    element.lastChild.remove();
    expect(await height(5)).to.be.below(-0.005);
    expect(seen.warning).to.deep.equal([]);
  });

  it('has a short form, and is counted when the cloth starts through it', async () => {
    const blade = urlOf('v 0.01 1 0.005\nv 0.01 -1 -1\nv 0.01 -1 1\nf 1 2 3');
    const { element, seen } = scene(piece(''), `collider="${blade}"`);
    const { intersections } = await element.ready;
    expect(intersections).to.be.above(3);
    expect(await element.countIntersections()).to.equal(intersections);
    expect(seen.warning[0].message).to.include(`a collider (${intersections} crossings)`);
  });

  it('is refused beyond the limit', async () => {
    const error = await rejectionOf(scene(piece('') + TABLE.repeat(33)).element.ready);
    expect(error).to.include({ code: 'too-large' });
    expect(error.message).to.include('32 colliders');
  });
});

describe('colours and textures', () => {
  const share = (pixels, test) => pixels.filter(test).length / pixels.length;
  const isGreen = ({ r, g, b }) => g > 1.5 * r && g > 1.5 * b;
  const isRed = ({ r, g, b }) => r > 2 * g && r > 2 * b;

  it('show a collider where it is, unless it is invisible', async () => {
    const ball =
      '<cloth-collider shape="sphere" size="0.1" position="0.15 0 0" color="lime"></cloth-collider>';
    const { element } = scene(
      `<cloth-piece shape="sheet" size="0.1" pin="top" color="hsl(0 100% 50%)"></cloth-piece>${ball}`,
    );
    const middle = (pixels) => pixels.reduce((sum, { y }) => sum + y / pixels.length, 0);
    await element.ready;
    const before = await pixelsOf(element);
    expect(share(before, isGreen)).to.be.above(0.03);
    expect(share(before, isRed)).to.be.above(0.03);
    element.lastChild.position = '0.15 0.03 0';
    await element.step(1);
    expect(middle((await pixelsOf(element)).filter(isGreen))).to.be.below(
      middle(before.filter(isGreen)) - 0.05,
    );
    element.lastChild.invisible = true;
    await element.step(0);
    expect(share(await pixelsOf(element), isGreen)).to.equal(0);
  });

  it('show a texture upright, and warn of one that is missing', async () => {
    const context = new OffscreenCanvas(64, 64).getContext('2d');
    Object.assign(context, { fillStyle: '#0f0' }).fillRect(0, 0, 64, 64);
    Object.assign(context, { fillStyle: '#f00' }).fillRect(0, 0, 32, 32);
    const texture = URL.createObjectURL(await context.canvas.convertToBlob());
    const { element, seen } = mount(
      `shape="sheet" edge-length="0.5" pin="top" texture="${texture}" paused`,
    );
    await element.ready;
    const pixels = await pixelsOf(element);
    expect(share(pixels, isGreen) / share(pixels, isRed)).to.be.within(2, 4);
    expect(pixels.filter(isRed).every(({ x, y }) => x < 0.55 && y < 0.55)).to.equal(true);

    element.texture = '/missing.png';
    await element.step(1);
    expect(codes(seen)).to.deep.equal(['missing-file']);
    expect(share(await pixelsOf(element), isGreen)).to.equal(0);
  });
});
