/* global document, window */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, redOf, seen, setUp, SHEET, sleep, until } from './guest-support.mjs';

const { sharePage } = await setUp();

/** From 2 m, this many pixels of a picture 150 high are a metre. */
const SCALE = 75 / (2 * Math.tan(Math.PI / 12));
const FACING = `${SHEET} camera-orbit="0 90 2m" camera-target="0 0 0" paused`;
const MIDDLE = { x: 100, y: 125 };
/** Over the element, and beside the cloth. */
const BESIDE = { x: 20, y: 125 };

const sharedPage = sharePage('<cloth-sim hidden></cloth-sim><main></main>');

/** Each case puts its own element 50 px down a long page. */
async function openStage(t) {
  const page = await sharedPage(t);
  const element = page.locator('main cloth-sim');
  const show = async (attributes, children = '') => {
    await page.mouse.move(390, 10);
    await page.evaluate((markup) => {
      document.querySelector('main').innerHTML = markup;
      window.scrollTo(0, 0);
    }, `<p style="margin: 0; height: 50px"></p><cloth-sim style="width: 200px" ${attributes}>${children}</cloth-sim><p style="height: 3000px"></p>`);
    await element.evaluate((cloth) => cloth.ready);
    return redOf(element);
  };
  const scrolled = () => page.evaluate(() => window.scrollY);
  return { page, element, show, scrolled };
}

const positionsOf = (element) =>
  element.evaluate(async (cloth) => {
    const { positions } = await cloth.snapshot();
    return Array.from({ length: positions.length / 3 }, (_, i) => [
      ...positions.subarray(3 * i, 3 * i + 3),
    ]);
  });
const most = (points, k, sign = 1) => sign * Math.max(...points.map((point) => sign * point[k]));

/** Steps, and asserts after each step that nothing crosses. Resolves to the last statistics. */
async function stepSafely(element, count) {
  const { crossings, statistics } = await element.evaluate(async (cloth, count) => {
    await cloth.snapshot(); // Any grab has been answered by now.
    let [crossings, statistics] = [0];
    for (let n = 0; n < count; n++) {
      statistics = await cloth.step();
      crossings += await cloth.countIntersections();
    }
    return { crossings, statistics };
  }, count);
  assert.equal(crossings, 0);
  return statistics;
}

test('mouse and keyboard', async (t) => {
  const { page, element, show, scrolled } = await openStage(t);
  const { mouse, keyboard } = page;
  const press = async (from, [x, y], options) => {
    await mouse.move(from.x, from.y);
    await mouse.down(options);
    await mouse.move(from.x + x, from.y + y, { steps: 3 });
  };
  const drag = async (from, by, options) => {
    await press(from, by, options);
    await mouse.up(options);
  };
  const share = async ({ count }) => (await redOf(element)).count / count;
  const untilShare = (start, expected) =>
    until(`the cloth was ${expected} of its size`, async () => {
      return Math.abs((await share(start)) / expected - 1) < 0.08;
    });

  await t.test('a drag orbits, and with the right button pans', async () => {
    const start = await show(`${FACING} camera-controls`);
    await drag(MIDDLE, [50, 0]);
    await untilShare(start, Math.cos(Math.PI / 3));
    await drag(MIDDLE, [-50, 0]);
    await drag(MIDDLE, [30, -20], { button: 'right' });
    const { x, y } = await redOf(element);
    assertNear(x - start.x, 30, 1);
    assertNear(y - start.y, -20, 1);
    await element.evaluate((cloth) => (cloth.cameraTarget = '0 0 1mm'));
    assertNear((await redOf(element)).x, start.x, 1);
  });

  await t.test(
    'the wheel scrolls the page, and zooms only while the element is in use',
    async () => {
      const start = await show(`${FACING} camera-controls`);
      await mouse.move(MIDDLE.x, MIDDLE.y);
      await mouse.wheel(0, 20);
      await until('the page scrolled', async () => (await scrolled()) === 20);
      assert.equal(await share(start), 1);

      await mouse.click(MIDDLE.x, MIDDLE.y);
      await mouse.wheel(0, 100);
      await untilShare(start, Math.exp(-0.4));
      assert.equal(await scrolled(), 20);

      await mouse.move(390, 10);
      await mouse.move(MIDDLE.x, MIDDLE.y);
      await keyboard.down('Control');
      await mouse.wheel(0, -20);
      await keyboard.up('Control');
      await untilShare(start, 1);
      await mouse.wheel(0, 20);
      await until('the page scrolled again', async () => (await scrolled()) === 40);
    },
  );

  await t.test('keys orbit, pan, zoom and reset, and others are left to the page', async () => {
    const start = await show(`${FACING} camera-controls`);
    await mouse.click(390, 10);
    await keyboard.press('Tab');
    assert.ok(await element.evaluate((cloth) => document.activeElement === cloth));
    for (let n = 0; n < 4; n++) await keyboard.press('ArrowDown');
    await untilShare(start, Math.cos(Math.PI / 3));
    await keyboard.press('Home');
    await keyboard.press('Shift+ArrowRight');
    assertNear((await redOf(element)).x - start.x, 150 / 12, 1);
    await keyboard.press('+');
    await untilShare(start, 1.2 ** 2);
    assert.equal(await scrolled(), 0);
    await keyboard.press('Space');
    await until('the page scrolled', async () => (await scrolled()) > 0);
    await until('it came to rest', async () => {
      const [from] = [await scrolled(), await sleep(200)];
      return from === (await scrolled());
    });
  });

  await t.test('without the attributes, no input is taken', async () => {
    const start = await show(FACING);
    await drag(MIDDLE, [50, 0]);
    await mouse.wheel(0, 20);
    await until('the page scrolled', async () => (await scrolled()) === 20);
    assert.equal(await share(start), 1);
    assert.equal(await element.locator('[tabindex]').count(), 0);
  });

  await t.test('the cloth follows a drag, over its floor and under a still camera', async () => {
    const lying = 'shape="sheet" size="0.4 0.4" edge-length="10cm" rotation="-90 0 0" color="red"';
    await show(`${lying} draggable-cloth camera-controls paused camera-orbit="0 45"`);
    await stepSafely(element, 5);
    const [start, floor] = [await redOf(element), most(await positionsOf(element), 1, -1)];
    await press({ x: start.x, y: start.y + 50 }, [0, -20]);
    assert.deepEqual(await redOf(element), start);
    await stepSafely(element, 8);
    const lifted = await positionsOf(element);
    assert.ok(most(lifted, 1) > floor + 0.05);
    assertNear(most(lifted, 1, -1), floor, 1e-3);

    await mouse.move(start.x, 290);
    await stepSafely(element, 10);
    assert.ok(most(await positionsOf(element), 1, -1) > floor - 1e-3);
    await mouse.up();
  });

  await t.test('dragged cloth passes through no other', async () => {
    const piece = (x, turn, size, pin) =>
      `<cloth-piece shape="sheet" color="red" position="${x} 0 0" rotation="0 ${turn} 0" size="${size}" pin="${pin}"></cloth-piece>`;
    await show(
      'edge-length="10cm" camera-orbit="0 90 2m" camera-target="0 0 0" draggable-cloth paused',
      piece(0, 0, 0.4, 'top') + piece(0.3, 90, 0.6, 'top, bottom, left, right'),
    );
    const before = await positionsOf(element);
    await press({ x: MIDDLE.x + 0.19 * SCALE, y: MIDDLE.y + 0.19 * SCALE }, [250, 0]);
    await stepSafely(element, 25);
    const after = await positionsOf(element);
    const [dragged, wall] = [true, false].map((near) =>
      most(
        before.flatMap(([x], i) => (x < 0.25 === near ? [after[i]] : [])),
        0,
      ),
    );
    assert.ok(dragged > 0.24 && dragged < wall, `It is at ${dragged}, and the other at ${wall}.`);
    assert.deepEqual(await seen(element, 'warning'), []);
    await mouse.up();
  });

  await t.test('the hand falls behind when the cloth is taut, and lets go on removal', async () => {
    await show(`${FACING} pin="top" draggable-cloth`);
    const corner = { x: MIDDLE.x + 0.19 * SCALE, y: MIDDLE.y + 0.19 * SCALE };
    const pullFarRight = async () => {
      await press(corner, [250, 0]);
      const { maxStretch } = await stepSafely(element, 30);
      assert.ok(most(await positionsOf(element), 0) > 0.25);
      assert.ok(maxStretch < 1.25, `It was stretched to ${maxStretch}.`);
      await mouse.up();
    };
    await pullFarRight();

    await element.evaluate((cloth) => {
      const place = cloth.previousElementSibling;
      cloth.onpointerdown = () => {
        cloth.onpointerdown = null;
        cloth.remove();
        setTimeout(() => place.after(cloth));
      };
    });
    await drag(corner, [0, 0]);
    await element.evaluate((cloth) => cloth.ready);
    await pullFarRight();
  });

  await t.test('a drag beside the cloth orbits, and keys drag it too', async () => {
    const start = await show(`${FACING} floor="none" draggable-cloth camera-controls`);
    await drag(BESIDE, [50, 0]);
    await untilShare(start, Math.cos(Math.PI / 3));
    await keyboard.press('Home');
    await redOf(element);
    await keyboard.press('Enter');
    await element.getByRole('status').getByText('Holding the cloth').waitFor({ state: 'attached' });
    const before = await positionsOf(element);
    for (let n = 0; n < 2; n++) await keyboard.press('ArrowUp');
    await stepSafely(element, 12);
    const rise = async () =>
      Math.max(...(await positionsOf(element)).map(([, y], i) => y - before[i][1]));
    const held = await rise();
    assert.ok(held > 12.5 / SCALE, `It rose ${held} m.`);
    await keyboard.press('Enter');
    await element.evaluate((cloth) => cloth.step(25));
    assert.ok((await rise()) < held - 0.02);
  });
});

test('touch', async (t) => {
  const { page, element, show, scrolled } = await openStage(t);
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setTouchEmulationEnabled', { enabled: true });
  const touch = (type, touchPoints = []) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints });
  /** Each finger is a start and a way. `meanwhile` runs once they are down. */
  async function slide(fingers, meanwhile) {
    const at = (share) =>
      fingers.map(([from, [x, y]], id) => ({ id, x: from.x + share * x, y: from.y + share * y }));
    await touch('touchStart', at(0));
    await meanwhile?.();
    for (let n = 1; n <= 5; n++) await touch('touchMove', at(n / 5));
    await sleep(200); // No fling.
  }

  await t.test('sideways orbits, a pinch zooms, and upwards scrolls the page', async () => {
    const start = await show(`${FACING} camera-controls`);
    const share = async () => (await redOf(element)).count / start.count;
    await slide([[MIDDLE, [50, 0]]]);
    await touch('touchEnd');
    assertNear(await share(), Math.cos(Math.PI / 3), 0.04);
    await slide([
      [{ x: 100, y: 95 }, [0, -15]],
      [{ x: 100, y: 155 }, [0, 15]],
    ]);
    await touch('touchEnd');
    const zoomed = await redOf(element);
    assertNear(zoomed.count / start.count, 0.5 * 1.5 ** 2, 0.1);
    assert.equal(await scrolled(), 0);

    await slide([[MIDDLE, [0, -60]]]);
    await touch('touchEnd');
    assert.ok((await scrolled()) > 20);
    assert.deepEqual(await redOf(element), zoomed);
  });

  await t.test('with touch-action: none, upwards orbits too', async () => {
    const start = await show(`${FACING} camera-controls`);
    await element.evaluate((cloth) => (cloth.style.touchAction = 'none'));
    await element.screenshot(); // The compositor has to know of it.
    await slide([[MIDDLE, [0, -50]]]);
    await touch('touchEnd');
    assert.equal(await scrolled(), 0);
    assert.ok((await redOf(element)).count < 0.6 * start.count);
  });

  await t.test('a finger that rests on the cloth lifts it, and does not scroll', async () => {
    await show(`${FACING} floor="none" draggable-cloth`);
    await slide([[MIDDLE, [0, -40]]], () => Promise.all([stepSafely(element, 0), sleep(400)]));
    await stepSafely(element, 10);
    assert.equal(await scrolled(), 0);
    assert.ok(most(await positionsOf(element), 1) > 0.22);
    await touch('touchEnd');
  });
});
