import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';

import type { Browser, Page } from 'playwright-core';

import { boundWork } from '../playground/src/bound_work.js';
import { toFragment } from '../playground/src/link.js';
import { PLAYGROUND, ROOT } from '../scripts/paths.js';
import { serve } from '../scripts/server.js';
import { launchChromium, NATIVE, run } from './support.js';

const server = await serve(PLAYGROUND, 0);
after(server.close);

const BLUR = readFileSync(join(ROOT, 'examples/blur.hlsl'), 'utf8');
const flat = (colour: string) => `float4 main() : SV_Target { return float4(${colour}, 1); }`;

/** A page whose faults, and whose requests to anywhere else, fail the test that caused them. */
async function openPage(browser: Browser): Promise<{ page: Page; check: () => void }> {
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, reducedMotion: 'reduce' });
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on('pageerror', error => faults.push(error.message));
  page.on('console', message => {
    if (message.type() === 'error') faults.push(message.text());
  });
  page.on('request', request => {
    if (!request.url().includes(server.address)) faults.push(request.url());
  });
  await page.goto(server.address);
  await page.waitForSelector('#api:not(:empty)');
  await settled(page);
  return {
    page,
    check: () => {
      assert.deepEqual(faults.splice(0), []);
    },
  };
}

const settled = (page: Page) => page.waitForSelector('#status:not([data-state="busy"])');

async function type(page: Page, source: string): Promise<void> {
  await page.focus('#source .cm-content');
  await page.keyboard.press('Control+A');
  await page.keyboard.insertText(source);
}

async function compile(page: Page, source: string): Promise<void> {
  await type(page, source);
  await settled(page);
}

/** Waits for the picture to have about this colour, at these fractions of its width and height. */
async function expectColour(page: Page, [x, y]: [number, number], colour: number[]): Promise<void> {
  await page
    .waitForFunction(
      ({ x, y, colour }) => {
        const canvas = document.querySelector('canvas');
        const pixel = canvas?.getContext('2d')?.getImageData(x * canvas.width, y * canvas.height, 1, 1).data;
        return colour.every((wanted, channel) => Math.abs((pixel?.[channel] ?? NaN) - wanted) <= 8);
      },
      { x, y, colour },
      { polling: 50 },
    )
    .catch(async (cause: unknown) => {
      throw new Error(`no ${colour.join()}: ${(await page.textContent('#picture-message')) ?? ''}`, { cause });
    });
}

function describePicture(api: string, open: () => Promise<Page>): void {
  test(`draws on ${api} with Direct3D's coordinates and bytes`, async () => {
    const page = await open();
    assert.equal(await page.textContent('#api'), api);
    await compile(
      page,
      `
      cbuffer Frame { float unused; float2 resolution; float2x2 m = {0, 0.5, 0, 0}; float w[2] = {0, 0.25}; int n = 2; };
      float4 main(float4 p : SV_Position, float2 uv : TEXCOORD3) : SV_Target {
        return float4(p.y / resolution.y, uv.x, m[0][1] + w[1] * n / 2, 0);
      }`,
    );
    await expectColour(page, [0.75, 0.25], [64, 191, 191, 255]);
  });

  test(`binds the test card on ${api}`, async () => {
    const page = await open();
    await compile(
      page,
      `Texture2D card; SamplerState s;
      float4 main() : SV_Target { return card.Sample(s, float2(0.8125, 0.0625)); }`,
    );
    await expectColour(page, [0.5, 0.5], [205, 118, 235]);
  });

  test(`ends endless loops on ${api}`, async () => {
    const page = await open();
    await compile(
      page,
      `Texture2D card; SamplerState s; float limit = -1;
      float4 main(float2 uv : UV) : SV_Target {
        float x = uv.x, iterations = x;  // while (true) {
        while (x > limit) { do { x = frac(x + 0.1); } while (x > limit); x += card.Sample(s, uv).r; }
        for (; x > limit;) x = abs(x);
        return float4(x >= iterations - 2, 0, 1, 1);
      }`,
    );
    await expectColour(page, [0.5, 0.5], [255, 0, 255]);
    await compile(page, flat('0, 1, 0'));
    await expectColour(page, [0.5, 0.5], [0, 255, 0]);
  });

  test(`compiles every example, and draws the pixel shaders on ${api}`, async () => {
    const page = await open();
    for (const label of (await page.locator('#examples option').allTextContents()).slice(1)) {
      await page.selectOption('#examples', { label });
      await settled(page);
      assert.equal(await page.getAttribute('#status', 'data-state'), 'good', label);
      await page.waitForSelector('#picture-message[hidden], #picture-message:has-text("shows pixel shaders")', {
        state: 'attached',
      });
    }
  });
}

function withBrowser(webGpu: boolean, describeTests: (open: () => Promise<Page>) => void): void {
  let browser: Promise<Browser> | undefined, opened: ReturnType<typeof openPage> | undefined;
  after(async () => {
    await (await browser)?.close();
  });
  test.afterEach(async () => {
    (await opened)?.check();
  });
  describeTests(async () => {
    browser ??= launchChromium({ webGpu });
    opened ??= browser.then(openPage);
    return (await opened).page;
  });
}

function describeEditing(open: () => Promise<Page>): void {
  test("saves the native program's output from each tab", async () => {
    const page = await open();
    const path = join(ROOT, 'tools/web/playground/examples/packing.hlsl');
    await compile(page, readFileSync(path, 'utf8'));
    for (const target of ['spirv', 'msl', 'vulkan-glsl', 'essl', 'glsl', 'webgl2', 'wgsl']) {
      await page.click(`#tab-${target}`);
      await settled(page);
      const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
      const native = run(NATIVE, [path, '-t', target]).stdout;
      assert.equal(readFileSync(await download.path(), 'latin1'), native, target);
      const shown = await page.locator('#output .cm-line').allTextContents();
      if (target === 'spirv') assert.match(shown.join('\n'), /OpEntryPoint Vertex %main "main"/);
      else assert.equal(shown[0], native.split('\n')[0]);
    }
  });

  test('underlines an error where it is, after text that is not ASCII', async () => {
    const page = await open();
    await compile(page, 'float4 main(float4 colour : C) : SV_Target {\n/* é😀 */ return colur; }');
    assert.equal(await page.textContent('.cm-lintRange-error'), 'colur');
    assert.match(await page.innerText('#problems'), /^Line 2: .*colur/);
    await compile(page, flat('1, 0, 0'));
    assert.equal(await page.locator('.cm-lintRange, #problems li').count(), 0);
    const colourOf = (word: string) =>
      page
        .locator('#source span', { hasText: word })
        .first()
        .evaluate(span => getComputedStyle(span).color);
    assert.notEqual(await colourOf('float4'), await colourOf('return'));
  });

  test("draws a constant buffer's rows", async () => {
    const page = await open();
    await compile(page, BLUR);
    assert.deepEqual(
      await page
        .locator('#layout .span')
        .evaluateAll(boxes => boxes.map(box => `${(box as HTMLElement).title} ${box.style.gridColumn}`)),
      ['int radius: 4 bytes at 0 1 / 5', 'int2 direction: 8 bytes at 4 5 / 13'],
    );
    await compile(page, `cbuffer Huge { float4 many[4000]; }; ${flat('many[7].rgb')}`);
    assert.deepEqual(await page.locator('#layout .span').allTextContents(), ['many[0]', 'many[1]', 'many[3999]']);
  });

  test('keeps source text as text', async () => {
    const page = await open();
    const markup = '<img id=injected src=x>';
    await compile(page, `#warning ${markup}\n// ${markup}\n${flat('1, 0, 0')}`);
    assert.ok((await page.innerText('#problems')).includes(markup));
    assert.ok((await page.innerText('#output')).includes(markup));
    assert.equal(await page.locator('#injected').count(), 0);
  });

  test('goes on editing while a huge macro expands, and can stop it', async () => {
    const page = await open();
    const macros = Array.from({ length: 40 }, (_, level) => `#define M${level + 1} M${level} + M${level}\n`).join('');
    // The first reply is held back, as it would be on a machine that is slow enough.
    await page.evaluate(`{
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (message) { if (!message.operand?.source?.endsWith('held')) post.call(this, message); };
    }`);
    await type(page, '// held');
    await page.click('#stop');
    assert.match(await page.innerText('#status'), /^Stopped/);
    await compile(page, `#define M0 1\n${macros}${flat('M40, 0, 0')}`);
    assert.equal(await page.getAttribute('#status', 'data-state'), 'error');
    await type(page, '// held');
    await page.waitForSelector('#stop');
    await compile(page, flat('0, 0, 1'));
    await expectColour(page, [0.5, 0.5], [0, 0, 255]);
  });

  test('makes a link that carries the source, the entry point and the target', async () => {
    const page = await open();
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    const source = `// é😀 #&%\n${flat('1, 1, 0')}\nfloat4 other() : SV_Target { return float4(0, 1, 1, 1); }`;
    await compile(page, source);
    await page.fill('#entry', 'other');
    await page.click('#tab-msl');
    await page.click('#share');
    await page.waitForSelector('#share:has-text("Copied")');
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await page.goto('about:blank');
    await page.goto(link);
    await expectColour(page, [0.5, 0.5], [0, 255, 255]);
    assert.equal((await page.locator('#source .cm-line').allTextContents()).join('\n'), source);
    assert.equal(await page.getAttribute('#tab-msl', 'aria-selected'), 'true');

    await page.goto(link.slice(0, -10));
    await page.waitForSelector('#notice:has-text("cut short")');
    await page.goto(server.address + (await toFragment({ source: flat('1, 0, 0'), entry: '', target: 'wgsl' })));
    await expectColour(page, [0.5, 0.5], [255, 0, 0]);
  });

  test("fits a phone's width", async () => {
    const page = await open();
    await page.setViewportSize({ width: 360, height: 740 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
}

describe('with WebGPU', () => {
  withBrowser(true, open => {
    describePicture('WebGPU', open);
    describeEditing(open);
  });
});

describe('without WebGPU', () => {
  withBrowser(false, open => {
    describePicture('WebGL 2', open);
  });
});

test('a shader that doubles with each call is not drawn', () => {
  const doubling = (levels: number) =>
    'float f0(float x) { return sin(x); }\n' +
    Array.from(
      { length: levels },
      (_, level) => `float f${level + 1}(float x) { return f${level}(f${level}(x)); }\n`,
    ).join('');
  assert.equal(boundWork(doubling(8), 'glsl'), doubling(8));
  assert.throws(() => boundWork(doubling(40), 'glsl'), /too large/);
});
