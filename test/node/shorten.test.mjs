import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shorten as shortenAll } from '../../scripts/shorten-wgsl.mjs';

const shorten = (code) => shortenAll([code])[0].join('');
const bodyOf = (statements) => /\{(.*)\}$/.exec(shorten(`fn f(x: f32) { ${statements} }`))[1];

test('a name is shortened by what it refers to', () => {
  assert.equal(
    shorten(`const size = 1 + 1;
      struct Ball { size: f32, x: f32, }
      fn f(ball: Ball) -> f32 {
        let length = length(vec2f(ball.size, ball.x).yx) * size;
        { let size = size + length; return size; }
      }`),
    'const A=1+1;struct B{a:f32,x:f32}' +
      'fn C(a:B)->f32{let b=length(vec2f(a.a,a.x).yx)*A;{let c=A+b;return c;}}',
  );
});

test('entry points, overrides and built-in values keep their names', () => {
  assert.equal(
    shorten(`const SIZE = 64u;
      override gain = 1;
      @compute @workgroup_size(SIZE)
      fn run(@builtin(workgroup_id) workgroup_id: vec3u) { _ = workgroup_id * gain; }`),
    'override gain=1;' +
      '@compute@workgroup_size(64u)fn run(@builtin(workgroup_id)a:vec3u){_=a*gain;}',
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
  const shared = 'fn twice(n: u32) -> u32 { return 2u * n; }';
  const [first, second] = shortenAll([shared, `fn other() {} ${shared}`]);
  assert.equal(second[1], first[0]);
});

test('a constant that is a plain number is written in place, and no other', () => {
  assert.equal(
    shorten(`const HALF = 0.50; const TINY = 1e-30; const LOW = -1; const TYPED: f32 = 2;
      fn f() { _ = HALF * TINY - LOW * TYPED; let HALF = 3; _ = HALF; }`),
    'const A=-1;const B:f32=2;fn C(){_=.5*1e-30-A*B;let a=3;_=a;}',
  );
});

test('members share a short name unless some struct has both', () => {
  const modules = ['struct P { one: u32 } struct Q { two: u32 }', 'struct R { a: u32, two: u32 }'];
  assert.deepEqual(shortenAll(modules), [
    ['struct A{a:u32}', 'struct B{b:u32}'],
    ['struct C{a:u32,b:u32}'],
  ]);
});
