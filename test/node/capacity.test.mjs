import assert from 'node:assert/strict';
import { test } from 'node:test';
import { capacityText } from '../../bench/speed/report.mjs';

const textFor = (...rows) =>
  capacityText({ timestep: 0.01, flags: rows.map(([vertices, stepMs]) => ({ vertices, stepMs })) });

test('the quick run says where a step comes to take its own length', () => {
  assert.match(textFor([5000, 4], [15_000, 16]), /about 10,000 vertices/);
  assert.match(textFor([5000, 4], [15_000, 9]), /at least 15,000 vertices/);
  assert.match(textFor([150, 40]), /no flag in real time: one of 150 vertices plays at 25%/);
});
