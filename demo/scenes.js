/** Each scene has its markup, and may have `move`, which sets attributes for a given time. */
import { dressObj } from './dress.js';
import { STRESS } from './stress.js';

const dress = URL.createObjectURL(new Blob([dressObj(0.018)]));

const drape = (fabric, n) => `
  <cloth-piece shape="sheet" rotation="-90 0 0" fabric="${fabric}" size="0.4" position="${0.45 * n} 0.31 0"></cloth-piece>
  <cloth-collider shape="box" size="0.14 0.3" position="${0.45 * n} 0.15 0"></cloth-collider>`;

const ring = (x) => `<cloth-pin at="box(${x - 0.015} 0.59 0 ${x + 0.015} 1 0)"></cloth-pin>`;

export const SCENES = {
  'Turning sphere': STRESS.sphere({ edge: 0.025 }),
  'Falling dress': { markup: `<cloth-sim src="${dress}" position="0 0.1 0"></cloth-sim>` },
  Flag: {
    markup: `<cloth-sim shape="sheet" size="1.5 1" pin="left" wind="6 0 0" fabric="polyester">
      <cloth-collider shape="capsule" size="3cm 1.8" position="-0.77 -0.35 0"></cloth-collider>
    </cloth-sim>`,
  },
  'Silk, cotton and denim': {
    markup: `<cloth-sim floor="0" edge-length="18mm">${['silk', 'cotton', 'denim'].map(drape).join('')}</cloth-sim>`,
  },
  Curtain: {
    markup: `<cloth-sim shape="sheet" size="1 1.2">${[-0.5, -0.25, 0, 0.25, 0.5].map(ring).join('')}</cloth-sim>`,
    move(cloth, time) {
      const open = (1 - Math.cos(time)) / 2;
      cloth.querySelectorAll('cloth-pin').forEach((pin, n) => {
        pin.offset = [-0.18 * n * open, 0, 0.03 * open * (-1) ** n];
      });
    },
  },
  'Piling strip': {
    markup:
      '<cloth-sim shape="sheet" size="0.25 0.8" edge-length="12mm" rotation="4 0 0"></cloth-sim>',
  },
  'Sheet on two pins': {
    markup: '<cloth-sim shape="sheet" rotation="-80 0 0" pin="top-left, top-right"></cloth-sim>',
  },
  Twist: STRESS.twist(),
  Wringing: STRESS.wring(),
  Funnel: STRESS.funnel(),
  'Reef knot': STRESS.knot(),
  'Stack on a cylinder': STRESS.stack(),
};
