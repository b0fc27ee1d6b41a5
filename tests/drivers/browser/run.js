// What the driver calls.
"use strict";

/** A lost context or device. It fails the whole call, so that the driver starts a new browser. */
class Lost extends Error {}

/**
 * Gives the value for `key`, which is made the first time.
 * @template T
 * @param {Map<string, T>} cache
 * @param {unknown} key
 * @param {number} room How many values are kept.
 * @param {() => T} make
 * @param {(old: T) => void} [release]
 * @returns {T}
 */
function cached(cache, key, room, make, release) {
    const text = JSON.stringify(key);
    const value = cache.get(text) ?? make();
    cache.delete(text);
    cache.set(text, value);
    if (cache.size > room) {
        const [[oldest, old]] = cache;
        cache.delete(oldest);
        release?.(old);
    }
    return value;
}

/**
 * @param {(WebglPlan | WebgpuPlan)[]} plans
 * @returns {Promise<object[]>} What each gave, or its `error`.
 */
async function runAll(plans) {
    const replies = [];
    for (const plan of plans) {
        try {
            replies.push("context" in plan ? runWebgl(plan) : await runWebgpu(plan));
        } catch (error) {
            if (error instanceof Lost) throw error;
            replies.push({ error: error.message });
        }
    }
    return replies;
}

/** @returns {Promise<object>} The extensions, features and limits that a host could ask for. */
async function offer() {
    const { features, limits } = await navigator.gpu.requestAdapter();
    const webgpu = { features: [...features, ...navigator.gpu.wgslLanguageFeatures], limits: {} };
    for (const name in limits) webgpu.limits[name] = limits[name];
    const extensions = (/** @type {string} */ context) => webglContext(context, []).getSupportedExtensions();
    return { webgpu, webgl: extensions("webgl"), webgl2: extensions("webgl2") };
}
