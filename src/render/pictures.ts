/** From an image file to a texture with mipmaps. */
import { decodeImage } from '../formats/image.ts';
import type { Bytes } from '../formats/reading.ts';
import { renderMipmapsShader } from '../generated/shaders.ts';
import { checked } from '../gpu/device.ts';
import { messageOf, type WarningDetail } from '../scene/errors.ts';
import { bindGroup, oncePerDevice } from './resources.ts';

/** Larger pictures are scaled down to this many texels a side, which take 85 MiB. */
const LARGEST = 4096;

/** Colours are stored in sRGB, and data such as normals as they are. */
export type PictureFormat = 'rgba8unorm-srgb' | 'rgba8unorm';

const halverFor = oncePerDevice((device, format: PictureFormat) => {
  const { name: label, code } = renderMipmapsShader;
  const module = device.createShaderModule({ label, code });
  return device.createRenderPipelineAsync({
    label,
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
});

async function decode(
  bytes: Bytes,
  colorSpaceConversion: ColorSpaceConversion,
  signal: AbortSignal,
) {
  const options = { premultiplyAlpha: 'none', colorSpaceConversion } as const;
  const image = await decodeImage(bytes, signal, options);
  const shrink = LARGEST / Math.max(image.width, image.height);
  if (shrink >= 1) return image;
  const [resizeWidth, resizeHeight] = [image.width, image.height].map((side) =>
    Math.max(Math.round(side * shrink), 1),
  );
  const resizing = { ...options, resizeWidth, resizeHeight, resizeQuality: 'high' } as const;
  return createImageBitmap(image, resizing).finally(() => image.close());
}

/** Fills every level of `texture` from its first. */
function drawMipmaps(device: GPUDevice, halver: GPURenderPipeline, texture: GPUTexture) {
  const level = (baseMipLevel: number) => texture.createView({ baseMipLevel, mipLevelCount: 1 });
  const sampler = device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  const encoder = device.createCommandEncoder({ label: 'mipmaps' });
  for (let n = 1; n < texture.mipLevelCount; n++) {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: level(n), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(halver);
    pass.setBindGroup(0, bindGroup(device, halver.getBindGroupLayout(0), level(n - 1), sampler));
    pass.draw(3);
    pass.end();
  }
  device.queue.submit([encoder.finish()]);
}

/** The caller owns the texture. A page's picture obeys its colour profile, and glTF forbids that. */
export async function loadPicture(
  device: GPUDevice,
  bytes: Bytes,
  format: PictureFormat,
  profile: ColorSpaceConversion,
  signal: AbortSignal,
): Promise<GPUTexture> {
  const halver = await halverFor(device, format);
  const source = await decode(bytes, profile, signal);
  const size = [source.width, source.height];
  const { TEXTURE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  let texture: GPUTexture | undefined;
  try {
    return await checked(device, () => {
      texture = device.createTexture({
        label: 'picture',
        size,
        format,
        mipLevelCount: 32 - Math.clz32(Math.max(...size)),
        usage: TEXTURE_BINDING | COPY_DST | RENDER_ATTACHMENT,
      });
      device.queue.copyExternalImageToTexture({ source }, { texture }, size);
      drawMipmaps(device, halver, texture);
      return texture;
    });
  } catch (cause) {
    texture?.destroy();
    throw cause;
  } finally {
    source.close();
  }
}

export const leftOut = (name: string, cause: unknown): WarningDetail => ({
  code: 'missing-file',
  message: `The texture ${name} is left out. ${messageOf(cause)}`,
});
