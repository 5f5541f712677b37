import { expect } from 'chai';
import { LOWER, slabs } from '../support/characters.js';
import { mount, photograph } from '../support/element.js';
import { meanOf } from '../support/meshes.js';

const file = slabs({
  Drop: [
    [
      LOWER,
      'translation',
      [0, 9],
      [
        [0, -0.1, 0],
        [0, -0.1, 0],
      ],
    ],
  ],
});
const src = URL.createObjectURL(new Blob([file.glb()]));

describe('a character in markup', () => {
  it('is posed, drawn and followed, and is drawn at rest again after a reset', async () => {
    const { element, seen } = mount(
      'paused floor="none" timestep="0.25" camera-orbit="0 90deg 3m"',
    );
    element.innerHTML = `
      <cloth-collider id="body" src="${src}"></cloth-collider>
      <cloth-piece shape="sheet" size="0.1" edge-length="5cm" position="0 0.08 0">
        <cloth-pin at="box(-1 -1 -1 1 1 1)"></cloth-pin>
      </cloth-piece>`;
    const [body, pin] = ['cloth-collider', 'cloth-pin'].map((tag) => element.querySelector(tag));
    await element.step();
    expect(seen.load[0].animations).to.deep.equal(['Drop']);
    const atRest = (await photograph(element)).data;

    body.id = pin.follow = 'renamed';
    body.animation = 'Drop';
    body.pose = { Upper: { translation: Float32Array.of(0.25, 0, 0) } };
    expect(body.pose).to.deep.equal({ Upper: { translation: [0.25, 0, 0] } });
    await element.step(3);
    const { positions, colliders } = await element.snapshot({ colliders: true });
    expect(meanOf(positions, 1)).to.be.closeTo(-0.02, 0.005);
    expect(meanOf(colliders[0].positions, 0)).to.be.closeTo(0.125, 1e-5);
    const changed = async () =>
      (await photograph(element)).data.filter((x, n) => Math.abs(x - atRest[n]) > 40).length;
    expect(await changed()).to.be.above(1000);

    body.animation = body.pose = pin.follow = null;
    await element.reset();
    expect(await changed()).to.be.below(50);
    expect([seen.load.length, seen.warning]).to.deep.equal([1, []]);
  });
});
