import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { transform } from 'esbuild';
import { generateShaders } from '../../scripts/link-shaders.mjs';
import { packDeclarations } from '../../scripts/pack-wgsl.mjs';
import { globalName, shorten } from '../../scripts/shorten-wgsl.mjs';

async function importTypeScript(text) {
  const { code } = await transform(text, { loader: 'ts' });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

const { unpackDeclarations, unpackShader } = await importTypeScript(
  await readFile('scripts/unpack-shaders.ts', 'utf8'),
);

/** The shaders that a page gets. */
function ship(...modules) {
  const { declarations, roots } = shorten(modules);
  const unpacked = unpackDeclarations(packDeclarations(declarations));
  assert.deepEqual(
    [...unpacked],
    declarations.map((text, n) => [globalName(n), text]),
  );
  return roots.map((names) => unpackShader(unpacked, 'test', names.join(' ')));
}

const linesOf = ({ code }) => code.trim().split('\n');
const short = (code) => linesOf(ship(code)[0]);
const entry = (statements) => `@fragment fn f(x: f32) { ${statements} }`;
const bodyOf = (statements) => /\{(.*)\}$/.exec(short(entry(statements))[0])[1];

test('a name is shortened by what it refers to', () => {
  assert.deepEqual(
    short(`const size = 1 + 1;
      struct Ball { size: f32, x: f32, }
      @fragment fn f(ball: Ball) -> f32 {
        let length = length(vec2f(ball.size, ball.x).yx) * size;
        { let size = size + length; return size; }
      }`),
    [
      '@fragment fn f(a:C0)->f32{let b=length(vec2f(a.a,a.x).yx)*B0;{let c=B0+b;return c;}}',
      'struct C0{a:f32,x:f32}',
      'const B0=1+1;',
    ],
  );
});

test('entry points, overrides and built-in values keep their names', () => {
  assert.deepEqual(
    short(`const SIZE = 64u;
      override gain = 1;
      @compute @workgroup_size(SIZE)
      fn run(@builtin(workgroup_id) workgroup_id: vec3u) { _ = workgroup_id * gain; }`),
    [
      'override gain=1;',
      '@compute@workgroup_size(64u)fn run(@builtin(workgroup_id)a:vec3u){_=a*gain;}',
    ],
  );
  assert.throws(() => short('override Gain = 1;'), /Gain .* must start in lower case/);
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

test('a constant that is a plain number is written in place, and no other', () => {
  assert.deepEqual(
    short(`const HALF = 0.50; const TINY = 1e-30; const LOW = -1; const TYPED: f32 = 2;
      ${entry('_ = HALF * TINY - LOW * TYPED; let HALF = 3; _ = HALF;')}`),
    ['@fragment fn f(a:f32){_=.5*1e-30-C0*B0;let b=3;_=b;}', 'const C0=-1;', 'const B0:f32=2;'],
  );
});

test('members share a short name unless some struct has both', () => {
  const { declarations } = shorten([
    `struct P { one: f32 } struct Q { two: u32 } ${entry('_ = P(); _ = Q();')}`,
    `struct R { a: u32, two: u32 } ${entry('_ = R();')}`,
  ]);
  assert.deepEqual(
    declarations.flatMap((text) => /^struct \w+(.*)/.exec(text)?.[1] ?? []),
    ['{a:f32}', '{a:u32,b:u32}', '{b:u32}'],
  );
});

test('a declaration is stored once, unless what it names differs', () => {
  const module = (n) =>
    `const N = ${n} + 1; fn fetch() -> u32 { return N; } ${entry('_ = fetch();')}`;
  assert.equal(shorten([module(1), `fn unused() {} ${module(1)}`]).declarations.length, 3);
  const constants = ship(module(1), module(2)).map((shader) => linesOf(shader).slice(2));
  assert.deepEqual(constants, [['const C0=1+1;'], ['const D0=2+1;']]);
});

test('variables that are alike stay apart', () => {
  assert.deepEqual(short(`var<private> p: u32; var<private> Q1: u32; ${entry('p = Q1;')}`), [
    '@fragment fn f(a:f32){C0=B0;}',
    'var<private>C0:u32;//p',
    'var<private>B0:u32;//Q1',
  ]);
});

test('directives stay first, and assertions are kept', () => {
  assert.deepEqual(short(`enable f16; const_assert 1 < 2; ${entry('')}`), [
    'enable f16;',
    'const_assert 1<2;',
    '@fragment fn f(a:f32){}',
  ]);
});

test('names do not run out', () => {
  const numbers = [...Array(1000).keys()];
  const functions = numbers.map((n) => `fn g${n}() -> u32 { return ${n}; }`).join('');
  const lines = short(functions + entry(numbers.map((n) => `let v${n} = g${n}();`).join('')));
  assert.equal(lines.length, 1001);
  assert.equal(new Set(lines[0].match(/let \w+/g)).size, 1000);
});

test('a kernel binds the buffers that it reaches', () => {
  const [{ kernels }] = ship(`
    @group(0) @binding(1) var<uniform> index: u32;
    @group(0) @binding(20) var<storage, read> source: array<u32>;
    @binding(3) @group(0) var<storage, read_write> sink: u32;
    fn fetch() -> u32 { return source[index]; }
    @compute @workgroup_size(1) fn copy() { sink = fetch(); }
    @compute @workgroup_size(1) fn idle() {}
    ${entry('_ = index;')}`);
  assert.deepEqual(kernels, {
    copy: [
      { name: 'sink', binding: 3, type: 'storage' },
      { name: 'source', binding: 20, type: 'read-only-storage' },
      { name: 'index', binding: 1, type: 'uniform' },
    ],
    idle: [],
  });
});

test("the project's kernels bind what their types say", async () => {
  async function bindings(readable) {
    process.env.READABLE_WGSL = readable;
    const text = await generateShaders(new URL('../../shaders/', import.meta.url));
    return Object.values(await importTypeScript(text)).flatMap(({ name, kernels = {} }) =>
      Object.entries(kernels).map(([kernel, list]) => [name, kernel, new Set(list)]),
    );
  }
  const reflected = await bindings('1');
  assert.ok(reflected.length > 0);
  assert.deepEqual(await bindings(''), reflected);
});
