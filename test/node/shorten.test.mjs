import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createShortener } from '../../scripts/shorten-wgsl.mjs';

const shorten = (code) => createShortener()(code).join('');
const bodyOf = (statements) => /\{(.*)\}$/.exec(shorten(`fn f(x: f32) { ${statements} }`))[1];

test('a name is shortened by what it refers to', () => {
  assert.equal(
    shorten(`const size = 2;
      struct Ball { size: f32, x: f32, }
      fn f(ball: Ball) -> f32 {
        let length = length(vec2f(ball.size, ball.x).yx) * size;
        { let size = size + length; return size; }
      }`),
    'const A=2;struct B{A:f32,x:f32}' +
      'fn C(a:B)->f32{let b=length(vec2f(a.A,a.x).yx)*A;{let c=A+b;return c;}}',
  );
});

test('entry points, overrides and built-in values keep their names', () => {
  assert.equal(
    shorten(`const SIZE = 64u;
      override gain = 1;
      @compute @workgroup_size(SIZE)
      fn run(@builtin(workgroup_id) workgroup_id: vec3u) { _ = workgroup_id * gain; }`),
    'const A=64u;override gain=1;' +
      '@compute@workgroup_size(A)fn run(@builtin(workgroup_id)a:vec3u){_=a*gain;}',
  );
});

test('numbers keep their values and types', () => {
  assert.equal(
    bodyOf('_ = array(0.0, 0.50, 10.0, 100, 1.05, 1.0e-10, 1.5e10, 0x100u, 0.0f, 20.020);'),
    '_=array(0.,.5,10.,100,1.05,1.0e-10,1.5e10,0x100u,0.0f,20.02);',
  );
});

test('tokens do not run together', () => {
  assert.equal(bodyOf('_ = x - -x; _ = x / *&x;'), '_=a- -a;_=a/ *&a;');
  assert.equal(bodyOf('let v: vec2<f32> = vec2f();'), 'let b:vec2<f32> =vec2f();');
});

test('a declaration has the same text in every module', () => {
  const shortener = createShortener();
  const shared = 'fn twice(n: u32) -> u32 { return 2u * n; }';
  const [first] = shortener(shared);
  assert.equal(shortener(`const other = 1; ${shared}`)[1], first);
});
