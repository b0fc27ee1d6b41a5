// Carries out the plans of webgpu.rs.

/**
 * @typedef {GPUTextureDescriptor & {view: GPUTextureViewDescriptor, texelBytes: number,
 *     levels: {size: number[], bytes: number[]}[]}} WebgpuTexture
 * @typedef {{group: number, binding: number, isRead?: boolean, bytes?: number[], texture?: WebgpuTexture,
 *     sampler?: GPUSamplerDescriptor}} WebgpuResource
 * @typedef {{resources: WebgpuResource[], immediates: number[], counts: number[], vertices?: number[],
 *     targets?: WebgpuTexture[], depth?: WebgpuTexture}} WebgpuWork
 * @typedef {{device: GPUDeviceDescriptor, modules: Object<string, string>, groups: GPUBindGroupLayoutEntry[][],
 *     immediateSize: number, pipeline?: object, work?: WebgpuWork}} WebgpuPlan
 */

const devices = new Map();
const pipelines = new Map();

/**
 * @param {GPUDeviceDescriptor} descriptor
 * @returns {Promise<GPUDevice>}
 */
async function webgpuDevice({ requiredFeatures, requiredLimits }) {
    const adapter = await navigator.gpu.requestAdapter();
    if (!adapter) throw new Lost("the browser gives no adapter");
    requiredFeatures = requiredFeatures.filter(name => !navigator.gpu.wgslLanguageFeatures.has(name));
    const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });
    device.lost.then(() => (device.isLost = true));
    return device;
}

/**
 * @param {GPUDevice} device
 * @param {WebgpuPlan} plan
 * @returns {Promise<{layouts: GPUBindGroupLayout[], made?: GPUComputePipeline | GPURenderPipeline}>}
 */
async function webgpuPipeline(device, { modules, groups, immediateSize, pipeline }) {
    const descriptor = structuredClone(pipeline ?? {});
    for (const [stage, code] of Object.entries(modules)) {
        descriptor[stage] = { ...descriptor[stage], module: device.createShaderModule({ code }) };
    }
    if (!pipeline) return { layouts: [] };
    const layouts = groups.map(entries => device.createBindGroupLayout({ entries }));
    descriptor.layout = device.createPipelineLayout({ bindGroupLayouts: layouts, immediateSize });
    return { layouts, made: await device[modules.compute ? "createComputePipelineAsync" : "createRenderPipelineAsync"](descriptor) };
}

/**
 * @param {GPUDevice} device
 * @param {Awaited<ReturnType<webgpuPipeline>>} pipeline
 * @param {WebgpuWork} work
 * @returns {Promise<number[][]>} The bytes of each resource that is read, of each target, and of the depths.
 */
async function doWebgpu(device, { layouts, made }, work) {
    const { COPY_DST, COPY_SRC, MAP_READ, STORAGE, UNIFORM, VERTEX } = GPUBufferUsage;
    /** @type {(bytes: number[]) => GPUBuffer} */
    const buffer = bytes => {
        const made = device.createBuffer({ size: bytes.length, usage: COPY_DST | COPY_SRC | STORAGE | UNIFORM | VERTEX });
        device.queue.writeBuffer(made, 0, new Uint8Array(bytes));
        return made;
    };
    /** @type {(given: WebgpuTexture) => GPUTexture} */
    const texture = given => {
        const texture = Object.assign(device.createTexture(given), { texelBytes: given.texelBytes });
        given.levels.forEach(({ size, bytes }, mipLevel) => {
            const layout = { bytesPerRow: size[0] * given.texelBytes, rowsPerImage: size[1] };
            device.queue.writeTexture({ texture, mipLevel }, new Uint8Array(bytes), layout, size);
        });
        return texture;
    };
    const read = [];
    const entries = layouts.map(() => []);
    for (const own of work.resources) {
        const object = own.bytes ? buffer(own.bytes) : own.texture ? texture(own.texture) : device.createSampler(own.sampler);
        entries[own.group].push({ binding: own.binding, resource: own.texture ? object.createView(own.texture.view) : object });
        if (own.isRead) read.push(object);
    }
    const encoder = device.createCommandEncoder();
    const targets = work.targets?.map(texture);
    const depth = work.depth && texture(work.depth);
    const pass = !targets ? encoder.beginComputePass() : encoder.beginRenderPass({
        colorAttachments: targets.map(view => ({ view, loadOp: "load", storeOp: "store" })),
        depthStencilAttachment: depth && { view: depth, depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "store" },
    });
    pass.setPipeline(made);
    layouts.forEach((layout, group) => pass.setBindGroup(group, device.createBindGroup({ layout, entries: entries[group] })));
    if (work.immediates.length) pass.setImmediates(0, new Uint8Array(work.immediates));
    if (work.vertices?.length) pass.setVertexBuffer(0, buffer(work.vertices));
    pass[targets ? "draw" : "dispatchWorkgroups"](...work.counts);
    pass.end();
    const copies = [...read, ...(targets ?? []), ...(depth ? [depth] : [])].map(object => {
        const size = [object.width, object.height, object.depthOrArrayLayers];
        const row = object.size ?? object.width * object.texelBytes;
        const bytesPerRow = Math.ceil(row / 256) * 256;
        const copy = device.createBuffer({ size: object.size ?? bytesPerRow * size[1] * size[2], usage: COPY_DST | MAP_READ });
        if (object.size) encoder.copyBufferToBuffer(object, copy);
        else encoder.copyTextureToBuffer({ texture: object }, { buffer: copy, bytesPerRow, rowsPerImage: size[1] }, size);
        return async () => {
            await copy.mapAsync(GPUMapMode.READ);
            const bytes = [...new Uint8Array(copy.getMappedRange())].filter((_, at) => at % bytesPerRow < row);
            [copy, object].forEach(done => done.destroy());
            return bytes;
        };
    });
    device.queue.submit([encoder.finish()]);
    return Promise.all(copies.map(fetch => fetch()));
}

/**
 * @param {WebgpuPlan} plan
 * @returns {Promise<{read?: number[][]}>}
 */
async function runWebgpu({ work, ...plan }) {
    const release = async (/** @type {Promise<GPUDevice>} */ old) => {
        pipelines.clear();
        old.then(device => device.destroy(), () => {});
    };
    const device = await cached(devices, plan.device, 8, () => webgpuDevice(plan.device), release);
    const filters = ["validation", "internal", "out-of-memory"];
    filters.forEach(filter => device.pushErrorScope(filter));
    try {
        const pipeline = await cached(pipelines, plan, 1, () => webgpuPipeline(device, plan));
        return { read: work && (await doWebgpu(device, pipeline, work)) };
    } finally {
        // The first error is the cause of whatever was thrown.
        const error = (await Promise.all(filters.map(() => device.popErrorScope()))).find(Boolean);
        if (device.isLost) throw new Lost("WebGPU lost its device");
        if (error) pipelines.clear();
        if (error) throw new Error(error.message);
    }
}
