/** Runs jobs on the Vulkan driver of this process. */
import { createView, formatInfo, type DrawCall, type Framebuffer, type Image } from '@tepui/simulator';
import { Arena } from './arena.js';
import { VK } from './bindings.generated.js';
import type { Context } from './context.js';
import { bindDescriptors } from './descriptors.js';
import type { Struct } from './ffi.js';
import { writableMemory, type Job } from './job.js';
import { KeptImages } from './kept-images.js';
import { createPipeline, pipelineKey, type Pipeline } from './pipeline.js';
import { Submission } from './submission.js';

const mostPipelines = 16;

export class Driver {
  private readonly pipelines = new Map<string, Pipeline>();
  private readonly pipelineObjects: Arena;
  private readonly keptImages: KeptImages;

  constructor(readonly context: Context) {
    this.pipelineObjects = new Arena(context);
    this.keptImages = new KeptImages(context);
  }

  /** Returns the new contents of `writableMemory(job)`. */
  run(job: Job): Uint8Array[] {
    const { call } = job;
    const pipeline = this.pipelineFor(job);
    const submission = new Submission(this.context, this.keptImages);
    try {
      const bindPoint = 'framebuffer' in call ? VK.PIPELINE_BIND_POINT_GRAPHICS : VK.PIPELINE_BIND_POINT_COMPUTE;
      submission.record('vkCmdBindPipeline', bindPoint, pipeline.handle);
      bindDescriptors(submission, pipeline.layout, bindPoint, job);
      if ('framebuffer' in call) {
        recordDraw(submission, call);
      } else {
        submission.barrier();
        submission.record('vkCmdDispatch', ...call.workgroups);
      }
      return submission.finish(writableMemory(job));
    } finally {
      submission.dispose();
      this.keptImages.dropOldest();
    }
  }

  private pipelineFor(job: Job): Pipeline {
    const key = pipelineKey(job);
    const known = this.pipelines.get(key);
    if (known) return known;
    if (this.pipelines.size === mostPipelines) {
      this.pipelineObjects.dispose();
      this.pipelines.clear();
    }
    const pipeline = createPipeline(this.pipelineObjects, job);
    this.pipelines.set(key, pipeline);
    return pipeline;
  }
}

function renderingInfo(
  { images }: Submission,
  { width, height, colors, depth, stencil, resolves }: Framebuffer,
): Struct {
  const layout = VK.IMAGE_LAYOUT_GENERAL;
  const viewOf = (image: Image, use: 'color' | 'depth', withStencil?: Image) =>
    images.view(createView(image, { levelCount: 1 }), use, withStencil);
  const resolvedTo = (image: Image): Struct => ({
    resolveMode: formatInfo(image.format).kind.endsWith('int')
      ? VK.RESOLVE_MODE_SAMPLE_ZERO_BIT
      : VK.RESOLVE_MODE_AVERAGE_BIT,
    resolveImageView: viewOf(image, 'color'),
    resolveImageLayout: layout,
  });
  const tested = depth ?? stencil;
  const depthStencil = tested && { imageView: viewOf(tested, 'depth', depth && stencil), imageLayout: layout };
  return {
    renderArea: { extent: { width, height } },
    layerCount: (colors.at(0) ?? tested)?.layers ?? 1,
    pColorAttachments: colors.map((image, target) => ({
      imageView: viewOf(image, 'color'),
      imageLayout: layout,
      ...(resolves?.[target] && resolvedTo(resolves[target])),
    })),
    pDepthAttachment: depth && depthStencil,
    pStencilAttachment: stencil && depthStencil,
  };
}

function recordDraw(submission: Submission, call: DrawCall): void {
  const { attributes, indices, first, count, firstInstance, instanceCount } = call;
  const rendering = renderingInfo(submission, call.framebuffer);
  attributes.forEach(({ data, offset }, binding) => {
    submission.record('vkCmdBindVertexBuffers', binding, 1, [submission.buffer(data)], [offset]);
  });
  submission.barrier();
  submission.record('vkCmdBeginRendering', rendering);
  if (indices) {
    const bytes = new Uint8Array(indices.buffer, indices.byteOffset, indices.byteLength);
    submission.record('vkCmdBindIndexBuffer', submission.buffer(bytes), 0, VK.INDEX_TYPE_UINT32);
    submission.record('vkCmdDrawIndexed', count, instanceCount, first, call.baseVertex, firstInstance);
  } else {
    submission.record('vkCmdDraw', count, instanceCount, first, firstInstance);
  }
  submission.record('vkCmdEndRendering');
}
