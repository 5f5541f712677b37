/** Each scene has the attributes of `<cloth-sim>`, its children, and what moves them over time. */
import { dressObj } from './dress.js';

const LEVEL = 'shape="sheet" rotation="-90 0 0"';

export const SCENES = {
  'Turning sphere': {
    attributes: { floor: '0', friction: '0.4' },
    children: `
      <cloth-piece ${LEVEL} position="0 0.45 0"></cloth-piece>
      <cloth-collider shape="sphere" size="0.4" position="0 0.2 0" friction="0.4"></cloth-collider>`,
    move(cloth, time) {
      cloth.querySelector('cloth-collider').rotation = [0, 180 * Math.max(time - 0.8, 0), 0];
    },
  },
  'Falling dress': {
    attributes: { src: URL.createObjectURL(new Blob([dressObj(0.018)])), position: '0 0.1 0' },
  },
  Flag: {
    attributes: { shape: 'sheet', size: '1.5 1', pin: 'left', wind: '6 0 0', fabric: 'polyester' },
    children:
      '<cloth-collider shape="capsule" size="3cm 1.8" position="-0.77 -0.35 0"></cloth-collider>',
  },
  'Silk, cotton and denim': {
    attributes: { floor: '0', 'edge-length': '18mm' },
    children: ['silk', 'cotton', 'denim']
      .map(
        (fabric, n) => `
          <cloth-piece ${LEVEL} fabric="${fabric}" size="0.4" position="${0.45 * n} 0.31 0"></cloth-piece>
          <cloth-collider shape="box" size="0.14 0.3" position="${0.45 * n} 0.15 0"></cloth-collider>`,
      )
      .join(''),
  },
  Curtain: {
    attributes: { shape: 'sheet', size: '1 1.2' },
    children: [-2, -1, 0, 1, 2]
      .map((n) => `<cloth-pin at="box(${n / 4 - 0.015} 0.59 0 ${n / 4 + 0.015} 1 0)"></cloth-pin>`)
      .join(''),
    move(cloth, time) {
      const open = (1 - Math.cos(time)) / 2;
      cloth.querySelectorAll('cloth-pin').forEach((ring, n) => {
        ring.offset = [-0.18 * n * open, 0, 0.03 * open * (-1) ** n];
      });
    },
  },
  'Piling strip': {
    attributes: { shape: 'sheet', size: '0.25 0.8', 'edge-length': '12mm', rotation: '4 0 0' },
  },
  'Sheet on two pins': {
    attributes: { shape: 'sheet', rotation: '-80 0 0', pin: 'top-left, top-right' },
  },
};
